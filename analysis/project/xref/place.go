package xref

import (
	"fmt"
	"path/filepath"
	"strings"

	"bgltools/analysis/edit"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// Place is where a name is written, without its quotes.
type Place struct {
	Doc  *schema.Document
	Span jsontree.Span
	// quotings counts the strings around it: none for a number, and two in a string of JSON text.
	quotings int
}

// Value returns the place of a string or a number.
func Value(doc *schema.Document, scalar *jsontree.Node) Place { return unquoted(doc, scalar.Span()) }

// Key returns the place of a member's key.
func Key(doc *schema.Document, member *jsontree.Node) Place { return unquoted(doc, member.KeySpan()) }

// Part returns the place of a span of a string's decoded text.
func Part(doc *schema.Document, text *jsontree.Node, span jsontree.Span) Place {
	return InString(doc, jsontree.Span{Start: text.OffsetOf(doc.Text, span.Start), End: text.OffsetOf(doc.Text, span.End)})
}

// InString returns the place of a span of the file that is between a string's quotes.
func InString(doc *schema.Document, span jsontree.Span) Place { return Place{doc, span, 1} }

// Declaration returns the key of a subgraph, a component or a module, and the beginning of any other board.
func Declaration(board *schema.Graph) Place {
	if board.Kind == schema.Subgraph || board.Kind == schema.Component {
		return Key(board.Doc, board.Source)
	}
	start := board.Source.Span().Start
	return Place{Doc: board.Doc, Span: jsontree.Span{Start: start, End: start}}
}

// NodeID returns the place of a node's id, or else of the node.
func NodeID(doc *schema.Document, node *schema.Node) Place {
	return unquoted(doc, schema.NameSpan(node.Source))
}

func unquoted(doc *schema.Document, token jsontree.Span) Place {
	inside, isQuoted := strings.CutPrefix(doc.Text[token.Start:token.End], `"`)
	if !isQuoted {
		return Place{Doc: doc, Span: token}
	}
	// A half-typed string may end in a quote that is escaped.
	if body, ends := strings.CutSuffix(inside, `"`); ends && (len(body)-len(strings.TrimRight(body, `\`)))%2 == 0 {
		token.End--
	}
	token.Start++
	return Place{doc, token, 1}
}

// Rewrite returns the edit that puts another name there.
func (p Place) Rewrite(name string) edit.Edit {
	if p.quotings == 0 {
		return edit.Edit{Span: p.Span, Text: value.JSON(name)}
	}
	for range p.quotings {
		name = value.Escaped(name)
	}
	return edit.Edit{Span: p.Span, Text: name}
}

// AtHash splits the place of a reference into its file and its fragment. Without "#", both are the whole.
func (p Place) AtHash() (file, fragment Place) {
	file, fragment = p, p
	if hash := strings.IndexByte(p.Doc.Text[p.Span.Start:p.Span.End], '#'); hash >= 0 {
		file.Span.End, fragment.Span.Start = p.Span.Start+hash, p.Span.Start+hash+1
	}
	return file, fragment
}

// Errorf returns an error that ends by naming the place.
func (p Place) Errorf(format string, args ...any) error {
	line := p.Doc.Lines().Line(p.Span.Start) + 1
	return fmt.Errorf("%s (%s:%d)", fmt.Sprintf(format, args...), filepath.Base(p.Doc.Location), line)
}
