package jsontree

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"

	"bgltools/schema/value"
)

// quoted consumes the string at pos and returns its content.
func (p *parser) quoted() string {
	text, start := p.text, p.pos+1
	escaped := false
	for i := start; ; {
		i = pastPlain(text, i)
		if i == len(text) || text[i] == '\n' || text[i] == '\r' {
			return p.unterminated(start, i)
		}
		size := 1
		switch c := text[i]; {
		case c == '"':
			p.pos = i + 1
			if escaped {
				return unescape(text[start:i])
			}
			return text[start:i]
		case c == '\\':
			escaped = true
			if _, size = EscapeAt(text[i:]); size == 1 {
				p.doubt(Span{i, i + 1}, Unescaped, `this backslash starts no JSON escape: write \\ for a backslash`)
			}
		case c == 0:
			p.lose(Span{i, i + 1}, fmt.Sprintf(notText, c))
		case c < ' ':
			p.doubt(Span{i, i + 1}, Unescaped, fmt.Sprintf("a control character in a string must be escaped: write %s", strings.Trim(value.JSON(string(c)), `"`)))
		case c >= utf8.RuneSelf:
			if _, size = utf8.DecodeRuneInString(text[i:]); size == 1 {
				p.lose(Span{i, i + 1}, fmt.Sprintf(notText, c))
			}
		}
		i += size
	}
}

// unterminated ends a string at its line's end, before any punctuation there,
// which was most likely written before the author began this string.
func (p *parser) unterminated(start, lineEnd int) string {
	content := strings.TrimRight(p.text[start:lineEnd], ",]} \t")
	p.pos = start + len(content)
	p.lose(Span{start - 1, p.pos}, `this string is not closed on its line: add the closing quote, or write a line break as \n`)
	return unescape(content)
}

func unescape(raw string) string {
	out := make([]byte, 0, len(raw))
	for {
		i := strings.IndexByte(raw, '\\')
		if i < 0 {
			out = append(out, raw...)
			return unsafe.String(unsafe.SliceData(out), len(out))
		}
		r, size := EscapeAt(raw[i:])
		out = value.AppendRune(append(out, raw[:i]...), r)
		raw = raw[i+size:]
	}
}

// EscapeAt decodes the escape that starts s. An invalid one is a backslash, of size 1.
func EscapeAt(s string) (r rune, size int) {
	if len(s) > 1 {
		if i := strings.IndexByte(`n"\/bfrt`, s[1]); i >= 0 {
			return rune("\n\"\\/\b\f\r\t"[i]), 2
		}
	}
	r, ok := unitAt(s)
	if !ok {
		return '\\', 1
	}
	if low, ok := unitAt(s[6:]); ok {
		if pair := utf16.DecodeRune(r, low); pair != utf8.RuneError {
			return pair, 12
		}
	}
	return r, 6
}

func unitAt(s string) (rune, bool) {
	if len(s) < 6 || s[:2] != `\u` {
		return 0, false
	}
	unit, err := strconv.ParseUint(s[2:6], 16, 16)
	return rune(unit), err == nil
}

// OffsetOf returns where in text the byte at index of a string node's Text is written, allowing for escapes.
func (n *Node) OffsetOf(text string, index int) int {
	var scratch [utf8.UTFMax]byte
	offset, last := int(n.start)+1, max(int(n.end)-1, int(n.start))
	for index > 0 && offset < last {
		written, decoded := 1, 1
		if text[offset] == '\\' {
			var r rune
			r, written = EscapeAt(text[offset:])
			decoded = len(value.AppendRune(scratch[:0], r))
		}
		offset += written
		index -= decoded
	}
	return min(offset, last)
}
