package mask

import (
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

func TestPiecesAreMaskedAsTheWholeIs(t *testing.T) {
	const secret, overlapping = "open sésame/42", "same/42-and-more"
	var m Masker
	m.Grant(secret, overlapping)
	words := []string{secret, secret[:9], overlapping[7:], url.QueryEscape(secret), `open s\u00e9same\/42`, " ghp_" + strings.Repeat("a1", 18) + " ", "100% ", "a", " ", "é"}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(words), 0, 8).Draw(t, "words"), "")
		stream, shown, events := m.Stream(), "", ""
		for rest := []rune(text); len(rest) > 0; {
			size := rapid.IntRange(1, len(rest)).Draw(t, "size")
			shown += stream.Add(string(rest[:size]))
			events += `data: {"id": "chats", "delta": [{"text": ` + value.JSON(string(rest[:size])) + "}]}\n\n"
			rest = rest[size:]
		}
		if shown += stream.End(); shown != m.Text(text) {
			t.Fatalf("%q became %q, not %q", text, shown, m.Text(text))
		}
		var whole, masked string
		for line := range strings.Lines(string(m.Rejoin([]byte(events)))) {
			event, _ := jsontree.Parse(strings.TrimPrefix(line, "data:"))
			whole += event.Find("/delta/0/text").Str()
			masked += m.Text(event.Find("/delta/0/text").Str())
		}
		if whole != text || masked != m.Text(text) {
			t.Fatalf("%s was rejoined as %q, and masked as %q", events, whole, masked)
		}
	})
}

func TestOnlyWhatMayBeginASecretIsHeldBack(t *testing.T) {
	var m Masker
	m.Grant("made-up-key-0123")
	for piece, want := range map[string]string{"Hello": "Hello", "It is made-u": "It is ", "R&D is fine": "R&D is fine", "use sk-ant": "use "} {
		if got := m.Stream().Add(piece); got != want {
			t.Errorf("%q gave %q, want %q", piece, got, want)
		}
	}
}
