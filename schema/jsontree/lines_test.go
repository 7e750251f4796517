package jsontree

import (
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestOffsetInvertsPositionOnALongLine(t *testing.T) {
	text := "é\n" + strings.Repeat("a🍞語é!", 3*blockSize/10) + "\nb"
	lines := NewLines(text)
	for unit := Bytes; unit <= CodePoints; unit++ {
		for offset := range text {
			if got := lines.Offset(lines.Position(offset, unit), unit); got != offset {
				t.Fatalf("unit %d: got %d, want %d", unit, got, offset)
			}
		}
		if got, want := lines.Offset(Position{1, len(text)}, unit), len(text)-2; got != want {
			t.Errorf("unit %d: past the end got %d, want %d", unit, got, want)
		}
	}
}

func TestLinesAgreeWithSplitting(t *testing.T) {
	piece := rapid.SampledFrom([]string{"\n", "\r\n", "\r", "a", strings.Repeat("b", 300), strings.Repeat("c", blockSize-1)})
	lineEnd := regexp.MustCompile(`\r\n|\r|\n`)
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(piece).Draw(t, "pieces"), "")
		lines, ends, start := NewLines(text), append(lineEnd.FindAllStringIndex(text, -1), []int{len(text), len(text)}), 0
		if lines.Count() != len(ends) {
			t.Fatalf("got %d lines, want %d", lines.Count(), len(ends))
		}
		for line, end := range ends {
			span := Span{start, end[0]}
			first, last := lines.Position(span.Start, Bytes), lines.Position(span.End, Bytes)
			if lines.Span(line) != span || first != (Position{line, 0}) || last != (Position{line, span.End - start}) {
				t.Fatalf("line %d is %v, but got %v, from %v to %v", line, span, lines.Span(line), first, last)
			}
			start = end[1]
		}
	})
}
