package workspace

import (
	"go.lsp.dev/protocol"

	"bgltools/schema"
	"bgltools/schema/jsontree"
)

// Offset converts a position of the client's in any file. One past an end is moved back to it.
func (s *Snapshot) Offset(doc *schema.Document, at protocol.Position) int {
	return offsetOf(doc.Lines(), at, s.unit)
}

// Span converts a range of the client's in any file.
func (s *Snapshot) Span(doc *schema.Document, within protocol.Range) jsontree.Span {
	return spanOf(doc.Lines(), within, s.unit)
}

// Position converts an offset in any file for the client.
func (s *Snapshot) Position(doc *schema.Document, offset int) protocol.Position {
	return positionOf(doc, offset, s.unit)
}

// Range converts a span in any file for the client.
func (s *Snapshot) Range(doc *schema.Document, span jsontree.Span) protocol.Range {
	return RangeOf(doc, span, s.unit)
}

// Location converts a span in any file for the client.
func (s *Snapshot) Location(doc *schema.Document, span jsontree.Span) protocol.Location {
	return protocol.Location{URI: s.URI(doc.Location), Range: s.Range(doc, span)}
}

// RangeOf converts a span for a client that counts columns in unit.
func RangeOf(doc *schema.Document, span jsontree.Span, unit jsontree.Unit) protocol.Range {
	return protocol.Range{Start: positionOf(doc, span.Start, unit), End: positionOf(doc, span.End, unit)}
}

func positionOf(doc *schema.Document, offset int, unit jsontree.Unit) protocol.Position {
	at := doc.Lines().Position(offset, unit)
	return protocol.Position{Line: uint32(at.Line), Character: uint32(at.Column)}
}

func offsetOf(lines *jsontree.Lines, at protocol.Position, unit jsontree.Unit) int {
	return lines.Offset(jsontree.Position{Line: int(at.Line), Column: int(at.Character)}, unit)
}

func spanOf(lines *jsontree.Lines, within protocol.Range, unit jsontree.Unit) jsontree.Span {
	start, end := offsetOf(lines, within.Start, unit), offsetOf(lines, within.End, unit)
	return jsontree.Span{Start: min(start, end), End: max(start, end)}
}
