// Package format lays out a board's JSON. It changes nothing but the white
// space between tokens, so key order, repeated keys, number spellings, escapes
// and comments stay as they were written.
package format

import (
	"strings"

	"bgltools/analysis/edit"
	"bgltools/schema"
	"bgltools/schema/jsontree"
)

// Options are the editor's.
type Options struct {
	// TabSize is the width of one level. Zero means two.
	TabSize int
	Tabs    bool
	// FinalNewline adds a line end where the text has none at its end.
	FinalNewline bool
	// TrimFinalNewlines leaves at most one.
	TrimFinalNewlines bool
}

const (
	defaultTabSize = 2
	maxTabSize     = 16
	// maxEdits is the most edits that are given one by one. Editors take minutes over far more.
	maxEdits = 5_000
)

// Edits returns, in order, the edits that format the part of a document that
// touches within. There are none if a syntax error leaves its structure in doubt.
func Edits(doc *schema.Document, within jsontree.Span, options Options) []edit.Edit {
	if doc.Root.Broken || doc.Root.Kind == jsontree.Missing {
		return nil
	}
	p := newPrinter(doc, within, options)
	p.file(doc.Root)
	if len(p.edits) > maxEdits {
		return []edit.Edit{merge(doc.Text, p.edits)}
	}
	return p.edits
}

func newPrinter(doc *schema.Document, within jsontree.Span, options Options) *printer {
	if options.TabSize <= 0 {
		options.TabSize = defaultTabSize
	}
	options.TabSize = min(options.TabSize, maxTabSize)
	p := &printer{
		Options: options, text: doc.Text, within: within,
		lineEnd: lineEndOf(doc.Text), level: strings.Repeat(" ", options.TabSize), alwaysOpen: structureOf(doc),
	}
	if options.Tabs {
		p.level = "\t"
	}
	return p
}

// lineEndOf returns the end of the text's first line.
func lineEndOf(text string) string {
	switch i := strings.IndexAny(text, "\r\n"); {
	case i < 0:
		return "\n"
	case strings.HasPrefix(text[i:], "\r\n"):
		return "\r\n"
	default:
		return text[i : i+1]
	}
}

// structureOf returns the values that never share a line, however short: boards and their lists.
func structureOf(doc *schema.Document) map[*jsontree.Node]bool {
	structure := map[*jsontree.Node]bool{doc.Root: true}
	for _, g := range doc.Graphs {
		structure[g.Source], structure[g.Source.Get("nodes")], structure[g.Source.Get("edges")] = true, true, true
	}
	return structure
}

func merge(text string, edits []edit.Edit) edit.Edit {
	whole := jsontree.Span{Start: edits[0].Span.Start, End: edits[len(edits)-1].Span.End}
	edited := edit.Apply(text, edits)
	return edit.Edit{Span: whole, Text: edited[whole.Start : len(edited)-(len(text)-whole.End)]}
}
