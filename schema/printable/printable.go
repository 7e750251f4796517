// Package printable keeps a board's text from acting on a terminal or a CI log.
package printable

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Line returns s with escapes for line breaks, other control characters, marks that
// reorder text, bytes that are not UTF-8, and what would start a command to a CI runner.
func Line(s string) string { return defuseLine(escape(s, "", asGo)) }

// Text is like Line, but keeps tabs and line feeds, and turns CRLF into a line feed.
func Text(s string) string {
	s = escape(strings.ReplaceAll(s, "\r\n", "\n"), "\t\n", asGo)
	if !strings.Contains(s, "::") {
		return s
	}
	var out strings.Builder
	for line := range strings.Lines(s) {
		out.WriteString(defuseLine(line))
	}
	return out.String()
}

// JSON is like Text for the text of a JSON value, which stays the same value.
func JSON(s string) string { return escape(s, "\t\n", asJSON) }

// Cut returns at most that many characters of s, and then "…" if there were more. A run's
// text must be masked first, since a secret that is cut in two cannot be found.
func Cut(s string, characters int) string {
	for i := range s {
		characters--
		if characters < 0 {
			return s[:i] + "…"
		}
	}
	return s
}

// CutBytes is like Cut for a bound in bytes. It leaves no half of a character.
func CutBytes(s string, most int) string {
	if len(s) <= most {
		return s
	}
	return strings.ToValidUTF8(s[:most], "") + "…"
}

func escape(s, kept string, spell func(character string) string) string {
	var out strings.Builder
	written := 0
	for i := 0; i < len(s); {
		if c := s[i]; ' ' <= c && c <= '~' && (c != '#' || !opensCommand(s, i)) {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		if isInvalid := r == utf8.RuneError && size == 1; isInvalid || r == '#' || acts(r) && !strings.ContainsRune(kept, r) {
			out.WriteString(s[written:i])
			out.WriteString(spell(s[i : i+size]))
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

// opensCommand reports whether s[i] is the second "#" of a command that GitHub's
// or Azure's runner would obey anywhere in a line.
func opensCommand(s string, i int) bool {
	return i > 0 && s[i-1] == '#' && (strings.HasPrefix(s[i:], "#[") || strings.HasPrefix(s[i:], "#vso["))
}

// defuseLine breaks "::name::", which GitHub's runner obeys at the start of a line, after any white space.
func defuseLine(line string) string {
	rest, found := strings.CutPrefix(strings.TrimLeftFunc(line, unicode.IsSpace), "::")
	if !found || !strings.Contains(rest, "::") {
		return line
	}
	return strings.Replace(line, ":", `\x3a`, 1)
}

func asGo(character string) string {
	if character == "#" {
		return `\x23`
	}
	return strings.Trim(strconv.QuoteToASCII(character), `"`)
}

func asJSON(character string) string {
	r, _ := utf8.DecodeRuneInString(character)
	return fmt.Sprintf(`\u%04x`, r)
}
