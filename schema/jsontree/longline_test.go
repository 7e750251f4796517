package jsontree

import (
	"strings"
	"testing"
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
