package jsontree

import (
	"strings"

	"bgltools/schema/value"
)

const (
	// A text of more bytes than this is not parsed a second time.
	longestReparse = 16 << 20
	// A string with raw line breaks or bare quotes is looked for within this many bytes.
	longestUnescaped = 256 << 10
)

// pasted consumes a member's string value into which text was put without escaping, so that
// it has raw line breaks or bare quotes. For any other string it consumes nothing.
func (p *parser) pasted() (content string, found bool) {
	start := p.pos + 1
	fault := start + unescapedIndex(p.text[start:], "\"\r\n")
	if fault < start || p.text[fault] == '"' && p.mayFollowString(fault+1) {
		return "", false
	}
	rest := p.text[:min(len(p.text), start+longestUnescaped)]
	for previous, next := -1, fault; ; {
		i := unescapedIndex(rest[min(next, len(rest)):], `"`)
		if i < 0 {
			p.seeksPasted = false // One search in vain keeps the parse linear.
			return "", false
		}
		// A quote that ends a member's value of its own, as in "key": "value", is none of this string's.
		quote := next + i
		if p.endsMember(quote+1) && (previous < 0 || !followsKey(p.text[:previous])) {
			message := `a string cannot go on to the next line: write a line break as \n`
			if p.text[fault] == '"' {
				message = `this quote ends the string early: write \" for a quote`
			}
			p.doubt(Span{fault, fault + 1}, Unescaped, message)
			p.pos = quote + 1
			return unescape(Escape(p.text[start:quote])), true
		}
		previous, next = quote, quote+1
	}
}

// unescapedIndex is strings.IndexAny, but passes over escaped quotes and backslashes.
func unescapedIndex(raw, anyOf string) int {
	for i := 0; i < len(raw); i++ {
		if strings.HasPrefix(raw[i:], `\"`) || strings.HasPrefix(raw[i:], `\\`) {
			i++
		} else if strings.IndexByte(anyOf, raw[i]) >= 0 {
			return i
		}
	}
	return -1
}

func followsKey(before string) bool {
	before, hasColon := strings.CutSuffix(strings.TrimRight(before, " \t"), ":")
	return hasColon && strings.HasSuffix(strings.TrimRight(before, " \t"), `"`)
}

// mayFollowString reports whether the text at pos is valid after a member, or has a simpler fault, such as a missing comma.
func (p *parser) mayFollowString(pos int) bool {
	after := parser{text: p.text, pos: len(p.text) - len(strings.TrimLeft(p.text[pos:], " \t"))}
	if after.atKey() || p.endsMember(pos) {
		return true
	}
	rest := strings.TrimLeft(p.text[pos:], " \t,]}")
	return rest == "" || rest[0] == '\r' || rest[0] == '\n' || strings.HasPrefix(rest, "// ")
}

// endsMember reports whether the text at pos goes on as JSON must after the value of a member.
func (p *parser) endsMember(pos int) bool {
	const space = " \t\r\n"
	rest := strings.TrimLeft(p.text[pos:], space)
	for depth := len(p.open) - 1; depth >= 0; depth-- {
		if next, hasComma := strings.CutPrefix(rest, ","); hasComma {
			after := parser{text: strings.TrimLeft(next, space)}
			return after.atKey() == (p.open[depth] == Object)
		}
		closer := "]"
		if p.open[depth] == Object {
			closer = "}"
		}
		if !strings.HasPrefix(rest, closer) {
			return false
		}
		rest = strings.TrimLeft(rest[1:], space)
	}
	return rest == ""
}

// Escape makes what stands between a string's quotes valid. It keeps the valid escapes, and escapes other
// backslashes, bare quotes and control characters. A line break becomes \n, whatever the file's line ends are.
func Escape(raw string) string {
	var out strings.Builder
	raw = strings.ReplaceAll(raw, "\r\n", "\n")
	for i := 0; i < len(raw); {
		size := 1
		if raw[i] == '\\' {
			_, size = EscapeAt(raw[i:])
		}
		if c := raw[i]; size == 1 && (c == '\\' || c == '"' || c < ' ') {
			out.WriteString(value.Escaped(raw[i : i+1]))
		} else {
			out.WriteString(raw[i : i+size])
		}
		i += size
	}
	return out.String()
}
