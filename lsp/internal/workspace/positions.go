package workspace

import (
	"go.lsp.dev/protocol"

	"bgltools/analysis/edit"
	"bgltools/analysis/ide/embedded"
	"bgltools/schema"
	"bgltools/schema/jsontree"
)

// Offset converts a position of the client's in any file. One past an end is moved back to it.
func (s *Snapshot) Offset(doc *schema.Document, at protocol.Position) int {
	if w := s.windowOn(doc); w != nil {
		return w.Mapping.InBoard(offsetOf(w.lines, at, s.unit))
	}
	return offsetOf(doc.Lines(), at, s.unit)
}

// Span converts a range of the client's in any file.
func (s *Snapshot) Span(doc *schema.Document, within protocol.Range) jsontree.Span {
	start, end := s.Offset(doc, within.Start), s.Offset(doc, within.End)
	return jsontree.Span{Start: min(start, end), End: max(start, end)}
}

// Position converts an offset in any file for the client. Through a window, one outside the string is moved to its edge.
func (s *Snapshot) Position(doc *schema.Document, offset int) protocol.Position {
	if w := s.windowOn(doc); w != nil {
		return s.PositionIn(w.lines, w.Mapping.InText(offset))
	}
	return s.PositionIn(doc.Lines(), offset)
}

// PositionIn converts an offset in any text for the client.
func (s *Snapshot) PositionIn(text *jsontree.Lines, offset int) protocol.Position {
	return positionOf(text, offset, s.unit)
}

// Range converts a span as Position does.
func (s *Snapshot) Range(doc *schema.Document, span jsontree.Span) protocol.Range {
	return protocol.Range{Start: s.Position(doc, span.Start), End: s.Position(doc, span.End)}
}

// Shows reports whether Range can convert a span of the request's board, which it cannot for one outside a window.
func (s *Snapshot) Shows(span jsontree.Span) bool {
	return s.Window == nil || s.Window.Mapping.Contains(span)
}

// Location converts a span in any file for the client. Through a window, that is in the string's document or else in the board.
func (s *Snapshot) Location(doc *schema.Document, span jsontree.Span) protocol.Location {
	path, within := s.place(doc, span)
	return protocol.Location{URI: s.URI(path), Range: within}
}

// TextEdit converts an edit of any file for the client, and returns the path of the document in which to make it.
func (s *Snapshot) TextEdit(doc *schema.Document, e edit.Edit) (string, protocol.TextEdit) {
	path, within := s.place(doc, e.Span)
	if path != doc.Location {
		e.Text = embedded.Unescape(e.Text)
	}
	return path, protocol.TextEdit{Range: within, NewText: e.Text}
}

func (s *Snapshot) place(doc *schema.Document, span jsontree.Span) (path string, _ protocol.Range) {
	switch w := s.windowOn(doc); {
	case w == nil:
		return doc.Location, s.Range(doc, span)
	case w.Mapping.Contains(span):
		return w.Path, s.Range(doc, span)
	default:
		return doc.Location, RangeOf(w.actual, jsontree.Span{Start: w.inActual(span.Start), End: w.inActual(span.End)}, s.unit)
	}
}

// RangeOf converts a span for a client that counts columns in unit.
func RangeOf(doc *schema.Document, span jsontree.Span, unit jsontree.Unit) protocol.Range {
	return protocol.Range{Start: positionOf(doc.Lines(), span.Start, unit), End: positionOf(doc.Lines(), span.End, unit)}
}

func positionOf(lines *jsontree.Lines, offset int, unit jsontree.Unit) protocol.Position {
	at := lines.Position(offset, unit)
	return protocol.Position{Line: uint32(at.Line), Character: uint32(at.Column)}
}

func offsetOf(lines *jsontree.Lines, at protocol.Position, unit jsontree.Unit) int {
	return lines.Offset(jsontree.Position{Line: int(at.Line), Column: int(at.Character)}, unit)
}

func spanOf(lines *jsontree.Lines, within protocol.Range, unit jsontree.Unit) jsontree.Span {
	start, end := offsetOf(lines, within.Start, unit), offsetOf(lines, within.End, unit)
	return jsontree.Span{Start: min(start, end), End: max(start, end)}
}
