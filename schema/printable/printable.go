// Package printable keeps a board's text from acting on a terminal or a log.
package printable

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Line returns s with line breaks, other control characters, marks that
// reorder text, and bytes that are not UTF-8 shown as escapes.
func Line(s string) string { return escape(s, "") }

// Text is like Line, but keeps tabs and line feeds, and turns CRLF into a line feed.
func Text(s string) string { return escape(strings.ReplaceAll(s, "\r\n", "\n"), "\t\n") }

func escape(s, kept string) string {
	var out strings.Builder
	written := 0
	for i := 0; i < len(s); {
		if c := s[i]; ' ' <= c && c <= '~' {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		if isInvalid := r == utf8.RuneError && size == 1; isInvalid || acts(r) && !strings.ContainsRune(kept, r) {
			quoted := strconv.QuoteToASCII(s[i : i+size])
			out.WriteString(s[written:i])
			out.WriteString(quoted[1 : len(quoted)-1])
			written = i + size
		}
		i += size
	}
	if written == 0 {
		return s
	}
	return out.String() + s[written:]
}

func acts(r rune) bool {
	return unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}
