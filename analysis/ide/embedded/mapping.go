package embedded

import (
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"

	"bgltools/analysis/edit"
	"bgltools/schema/jsontree"
	"bgltools/schema/lists"
	"bgltools/schema/value"
)

const byteOrderMark = "\uFEFF"

// Mapping relates a string of a board to the text that a document shows for it.
type Mapping struct {
	// Text is the string's value, less what an editor would change unasked: each line break is "\n", and half
	// a surrogate pair or a leading byte-order mark is U+FFFD. Replace keeps those where they are not edited.
	Text string
	// Span is what stands between the string's quotes in the board.
	Span jsontree.Span

	raw string
	// steps holds the start and the end of each character that is not written as it is shown.
	steps     []step
	lineBreak string
}

// step pairs an offset in Text with one in the board.
type step struct{ shown, written int }

// Map returns the mapping of a string in a board's text. The string must not be Broken.
func Map(board string, source *jsontree.Node) *Mapping {
	span := source.Span().Inside()
	m := &Mapping{Span: span, raw: board[span.Start:span.End], steps: []step{{0, span.Start}}, lineBreak: `\n`}
	if strings.Count(source.Text(), "\r\n")*2 > strings.Count(source.Text(), "\n") {
		m.lineBreak = `\r\n`
	}
	var text strings.Builder
	for rest, at := source.Text(), span.Start; rest != ""; {
		shown, size := firstShown(rest, at == span.Start)
		end := at + writtenSize(board[at:], rest[:size])
		if board[at:end] != shown {
			m.steps = append(m.steps, step{text.Len(), at}, step{text.Len() + len(shown), end})
		}
		text.WriteString(shown)
		rest, at = rest[size:], end
	}
	m.Text = text.String()
	return m
}

// firstShown returns how the first character of a value is shown, and its size in the value.
func firstShown(text string, isStart bool) (shown string, size int) {
	const halfPairSize = 3
	switch r, size := utf8.DecodeRuneInString(text); {
	case strings.HasPrefix(text, "\r\n"):
		return "\n", 2
	case r == '\r':
		return "\n", 1
	case r == utf8.RuneError, isStart && strings.HasPrefix(text, byteOrderMark):
		return string(utf8.RuneError), halfPairSize
	default:
		return text[:size], size
	}
}

// writtenSize returns how many bytes at the start of raw spell a character, or a CR and an LF.
func writtenSize(raw, character string) int {
	switch {
	case character == "\r\n":
		first := writtenSize(raw, "\r")
		return first + writtenSize(raw[first:], "\n")
	case raw[0] != '\\':
		return len(character)
	case raw[1] != 'u':
		return len(`\n`)
	case len(character) == utf8.UTFMax:
		return len(`\ud83d\ude00`)
	}
	return len(`\u00e9`)
}

// InBoard returns where an offset of Text is in the board.
func (m *Mapping) InBoard(offset int) int {
	offset = min(max(offset, 0), len(m.Text))
	before := m.steps[sort.Search(len(m.steps), func(i int) bool { return m.steps[i].shown > offset })-1]
	return before.written + offset - before.shown
}

// InText returns where an offset of the board is in Text. One outside the string, or within an escape, is moved to its edge.
func (m *Mapping) InText(offset int) int {
	offset = min(max(offset, m.Span.Start), m.Span.End)
	i := sort.Search(len(m.steps), func(i int) bool { return m.steps[i].written > offset }) - 1
	if isInEscape := i%2 == 1; isInEscape {
		return m.steps[i].shown
	}
	return m.steps[i].shown + offset - m.steps[i].written
}

// Contains reports whether a span of the board lies between the string's quotes.
func (m *Mapping) Contains(span jsontree.Span) bool {
	return m.Span.Start <= span.Start && span.End <= m.Span.End
}

// Replace returns the one edit that makes the string show text. What has not changed keeps its spelling.
func (m *Mapping) Replace(text string) edit.Edit {
	changes := udiff.Strings(m.Text, text)
	if len(changes) == 0 {
		return edit.Edit{Span: jsontree.Span{Start: m.Span.Start, End: m.Span.Start}}
	}
	edits := make([]edit.Edit, len(changes))
	for i, change := range changes {
		edits[i] = edit.Edit{Span: jsontree.Span{Start: m.InBoard(change.Start) - m.Span.Start, End: m.InBoard(change.End) - m.Span.Start}, Text: m.escape(change.New)}
	}
	raw := edit.Apply(m.raw, edits)
	// Pieces that were apart may join, as a CR and an LF do.
	if node, _ := jsontree.Parse(`"` + raw + `"`); shown(node.Text()) != shown(text) {
		return edit.Edit{Span: m.Span, Text: m.escape(text)}
	}
	kept := jsontree.Span{Start: edits[0].Span.Start, End: edits[len(edits)-1].Span.End}
	return edit.Edit{
		Span: jsontree.Span{Start: m.Span.Start + kept.Start, End: m.Span.Start + kept.End},
		Text: raw[kept.Start : len(raw)-(len(m.raw)-kept.End)],
	}
}

func (m *Mapping) escape(text string) string {
	return strings.Join(lists.Map(strings.Split(text, "\n"), value.Escaped), m.lineBreak)
}

// Unescape returns what a document shows for text that was written to go between a string's quotes.
func Unescape(raw string) string {
	node, _ := jsontree.Parse(`"` + jsontree.Escape(raw) + `"`)
	return shown(node.Text())
}

// shown is Mapping.Text for a value.
func shown(text string) string {
	if utf8.ValidString(text) && !strings.Contains(text, "\r") && !strings.HasPrefix(text, byteOrderMark) {
		return text
	}
	var out strings.Builder
	for text != "" {
		character, size := firstShown(text, out.Len() == 0)
		out.WriteString(character)
		text = text[size:]
	}
	return out.String()
}

// ToFile returns a document's content for a Text. It ends in a line break that is no part of the string, as editors would add one.
func ToFile(text string) string { return text + "\n" }

// FromFile is the inverse of ToFile, whatever line ends the editor has given the document.
func FromFile(content string) string {
	return strings.TrimSuffix(shown(strings.ToValidUTF8(strings.TrimPrefix(content, byteOrderMark), string(utf8.RuneError))), "\n")
}
