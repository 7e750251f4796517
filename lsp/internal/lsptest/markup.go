package lsptest

import (
	"strings"
	"unicode/utf8"

	"go.lsp.dev/protocol"

	"bgltools/schema/jsontree"
)

// markup is a text without its marks, and where they stood.
type markup struct {
	text   string
	cursor int
	spans  []jsontree.Span
}

func unmark(marked string) markup {
	m := markup{cursor: -1}
	var text strings.Builder
	var unclosed []int
	for marked != "" {
		_, size := utf8.DecodeRuneInString(marked)
		switch character := marked[:size]; character {
		case "‸":
			m.cursor = text.Len()
		case "«":
			unclosed = append(unclosed, len(m.spans))
			m.spans = append(m.spans, jsontree.Span{Start: text.Len()})
		case "»":
			m.spans[unclosed[len(unclosed)-1]].End = text.Len()
			unclosed = unclosed[:len(unclosed)-1]
		default:
			text.WriteString(character)
		}
		marked = marked[size:]
	}
	m.text = text.String()
	return m
}

// Cursor returns the place of a file's ‸, as most requests take it.
func (c *Client) Cursor(name string) protocol.TextDocumentPositionParams {
	c.t.Helper()
	m := c.marked[name]
	if m.cursor < 0 {
		c.t.Fatalf("%s has no ‸", name)
	}
	return protocol.TextDocumentPositionParams{
		TextDocument: c.Document(name), Position: c.rangeOf(m.text, jsontree.Span{Start: m.cursor}).Start,
	}
}

// Marks returns a file's «...» ranges, in the order in which they begin.
func (c *Client) Marks(name string) []protocol.Range {
	var ranges []protocol.Range
	for _, span := range c.marked[name].spans {
		ranges = append(ranges, c.rangeOf(c.marked[name].text, span))
	}
	return ranges
}

// Find returns the range of the first occurrence of part in a file's present text.
func (c *Client) Find(name, part string) protocol.Range {
	c.t.Helper()
	text := c.Text(name)
	start := strings.Index(text, part)
	if start < 0 {
		c.t.Fatalf("%s does not contain %q", name, part)
	}
	return c.rangeOf(text, jsontree.Span{Start: start, End: start + len(part)})
}

// Whole returns the range of a file's present text.
func (c *Client) Whole(name string) protocol.Range { return c.Find(name, c.Text(name)) }

// TextIn returns what a range of a file's present text holds.
func (c *Client) TextIn(name string, within protocol.Range) string {
	text := c.Text(name)
	span := c.spanOf(jsontree.NewLines(text), within)
	return text[span.Start:span.End]
}

func (c *Client) rangeOf(text string, span jsontree.Span) protocol.Range {
	lines := jsontree.NewLines(text)
	position := func(offset int) protocol.Position {
		at := lines.Position(offset, c.unit)
		return protocol.Position{Line: uint32(at.Line), Character: uint32(at.Column)}
	}
	return protocol.Range{Start: position(span.Start), End: position(span.End)}
}

func (c *Client) spanOf(lines *jsontree.Lines, within protocol.Range) jsontree.Span {
	offset := func(at protocol.Position) int {
		return lines.Offset(jsontree.Position{Line: int(at.Line), Column: int(at.Character)}, c.unit)
	}
	return jsontree.Span{Start: offset(within.Start), End: offset(within.End)}
}
