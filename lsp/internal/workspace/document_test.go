package workspace

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"go.lsp.dev/protocol"
	"pgregory.net/rapid"

	"bgltools/schema/jsontree"
)

// positionAfter is the editor's side of a position, worked out from the characters before it.
func positionAfter(characters []string, unit jsontree.Unit) protocol.Position {
	var at protocol.Position
	for _, character := range characters {
		switch {
		case strings.HasSuffix(character, "\n"):
			at = protocol.Position{Line: at.Line + 1}
		case unit == jsontree.Bytes:
			at.Character += uint32(len(character))
		default:
			at.Character += uint32(len(utf16.Encode([]rune(character))))
		}
	}
	return at
}

func TestEditsOneByOneGiveTheFinalText(t *testing.T) {
	characters := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "{", " ", "é", "語", "🍞", "\n", "\r\n"}), 0, 12)
	rapid.Check(t, func(t *rapid.T) {
		unit := rapid.SampledFrom([]jsontree.Unit{jsontree.Bytes, jsontree.UTF16}).Draw(t, "unit")
		text := characters.Draw(t, "text")
		w := New(unit)
		doc, _ := w.Open(Item{URI: "file:///a.json", Text: strings.Join(text, "")})
		for range rapid.IntRange(1, 5).Draw(t, "messages") {
			var changes []Change
			for range rapid.IntRange(1, 6).Draw(t, "changes") {
				typed := characters.Draw(t, "typed")
				if rapid.IntRange(0, 20).Draw(t, "whole") == 20 {
					text = typed
					changes = append(changes, Change{Text: strings.Join(typed, "")})
					continue
				}
				start := rapid.IntRange(0, len(text)).Draw(t, "start")
				end := rapid.IntRange(start, len(text)).Draw(t, "end")
				changes = append(changes, Change{
					Range: &protocol.Range{Start: positionAfter(text[:start], unit), End: positionAfter(text[:end], unit)},
					Text:  strings.Join(typed, ""),
				})
				text = slices.Concat(text[:start], typed, text[end:])
			}
			_, after := w.Change(doc.URI, 1, changes)
			if want := strings.Join(text, ""); after.Text != want {
				t.Fatalf("got %q, want %q", after.Text, want)
			}
		}
	})
}

func TestDocumentThatIsNoFileHidesNone(t *testing.T) {
	w := New(jsontree.UTF16)
	old, _ := w.Open(Item{URI: "git:/boards/a.bgl.json?HEAD", Text: "{}"})
	snapshot := w.Snapshot()
	if snapshot.Document(snapshot.Path("file:///boards/a.bgl.json")) != nil {
		t.Error("an old revision stands in for the file")
	}
	if !old.IsBoard || snapshot.Path(old.URI) != old.Path || snapshot.URI(old.Path) != old.URI {
		t.Errorf("%+v is not found again", old)
	}
}
