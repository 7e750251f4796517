package mask

import (
	"strings"

	"bgltools/runtime/host/apikey"
)

// Stream hides every credential in a text that comes in pieces. It holds back only an end that may be the start of one.
type Stream struct {
	masker *Masker
	held   string
}

// Stream returns one that is empty.
func (m *Masker) Stream() *Stream { return &Stream{masker: m} }

// Add takes the next piece, and returns what can be shown now.
func (s *Stream) Add(piece string) string {
	known, text := s.masker.All(), s.held+piece
	cut := known.settledLength(text)
	s.held = text[cut:]
	return known.Text(text[:cut])
}

// End returns the rest of a text that is whole.
func (s *Stream) End() string { return s.masker.Text(s.held) }

// settledLength returns how much of a text is masked alike whatever follows it.
func (s *Set) settledLength(text string) int {
	text = text[:apikey.SettledLength(text)]
	if s.texts.isEmpty() {
		return len(text)
	}
	finder := search{text: text, shortToo: true, mayGoOn: true}
	start, end := 0, 0 // of the last secrets that overlap
	for i := range len(text) {
		if s.opens[text[i]] == nil {
			continue
		}
		if i >= end {
			start = i
		}
		end = max(end, finder.at(i, s.texts))
		if finder.ranOut {
			return start
		}
	}
	return len(text)
}

// mayBeCutEscape reports whether the end of a text is empty, or could be the start of an escape.
func mayBeCutEscape(rest string) bool {
	const longest = 64
	isForeign := func(r rune) bool { return r <= ' ' || r > '~' }
	return rest == "" || len(rest) < longest && strings.IndexByte(escapeMarks, rest[0]) >= 0 && !strings.ContainsFunc(rest, isForeign)
}
