package jsontree

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

const notText = "the text is not UTF-8, nor UTF-16 with a byte-order mark (found the byte 0x%02X): save it as UTF-8"

// peek returns the byte at pos, or a space at the end of the text.
func (p *parser) peek() byte {
	if p.pos < len(p.text) {
		return p.text[p.pos]
	}
	return ' '
}

func (p *parser) atDelimiter() bool {
	c := p.peek()
	return c == ',' || c == '}' || c == ']' || p.pos == len(p.text)
}

// atKey reports whether a short string and a colon come next.
func (p *parser) atKey() bool {
	const longestKey = 200
	if p.peek() != '"' {
		return false
	}
	rest := p.text[p.pos+1:]
	end := strings.IndexByte(rest[:min(len(rest), longestKey)], '"')
	if end < 0 || !strings.HasPrefix(strings.TrimLeft(rest[end+1:], " \t"), ":") {
		return false
	}
	return !strings.ContainsAny(rest[:end], "\\\n")
}

func (p *parser) onNewLine(since int) bool {
	return strings.ContainsAny(p.text[since:p.pos], "\r\n")
}

func (p *parser) skipSpace() {
	text, i := p.text, p.pos
	for i < len(text) {
		if c := text[i]; c == ' ' || c == '\n' || c == '\t' || c == '\r' {
			i = pastSpaces(text, i+1)
		} else if c == '/' && p.skipComment(i) {
			i = p.pos
		} else {
			break
		}
	}
	p.pos = i
}

func (p *parser) skipComment(start int) bool {
	rest := p.text[start:]
	length := len(rest)
	switch {
	case strings.HasPrefix(rest, "//"):
		if end := strings.IndexAny(rest, "\r\n"); end >= 0 {
			length = end
		}
	case strings.HasPrefix(rest, "/*"):
		if end := strings.Index(rest[2:], "*/"); end >= 0 {
			length = end + len("/**/")
		}
	default:
		return false
	}
	p.pos = start + length
	// A comment after a half-typed member is skipped twice.
	if last := len(p.errors) - 1; last < 0 || p.errors[last].Span.Start < start {
		p.note(Span{start, p.pos}, Comment, "JSON allows no comments: remove this one")
	}
	return true
}

// unexpected reports what stands at pos, without consuming it.
func (p *parser) unexpected(wanted string) {
	r, size := utf8.DecodeRuneInString(p.text[p.pos:])
	span := Span{p.pos, p.pos + size}
	switch {
	case p.lost:
		p.doubts++
	case size == 0:
		p.lose(span, "the text ends early: expected "+wanted)
	case r == 0 || r == utf8.RuneError && size == 1:
		p.abandon(span, fmt.Sprintf(notText, p.text[p.pos]))
	case strings.ContainsRune("“”‘’„", r):
		p.lose(span, fmt.Sprintf(`found the curly quote %c: JSON needs straight double quotes`, r))
	case r > unicode.MaxASCII && !unicode.IsLetter(r) || unicode.IsControl(r):
		p.lose(span, fmt.Sprintf("expected %s, found the character %U", wanted, r))
	case r == '"':
		p.lose(span, fmt.Sprintf("expected %s, found a string", wanted))
	default:
		p.lose(span, fmt.Sprintf(`expected %s, found "%c"`, wanted, r))
	}
}

// word consumes at least one byte, and then all up to white space or punctuation.
func (p *parser) word() string {
	start := p.pos
	p.pos = min(p.pos+1, len(p.text))
	for p.pos < len(p.text) && !endsWord[p.text[p.pos]] {
		p.pos++
	}
	return p.text[start:p.pos]
}

var endsWord = [256]bool{
	0: true, ' ': true, '\t': true, '\r': true, '\n': true, ',': true, ':': true,
	'[': true, ']': true, '{': true, '}': true, '"': true, '/': true,
}

func (p *parser) bareValue(n *Node) {
	start := p.pos
	if text, ok := p.singleQuoted(); ok {
		n.setText(String, text)
		return
	}
	word := p.word()
	n.setText(Missing, word)
	switch {
	case word == "true" || word == "false":
		n.Kind = Bool
	case word == "null":
		n.Kind = Null
	case isNumber(word):
		n.Kind = Number
	case strings.ContainsAny(word[:1], "+-.0123456789"):
		p.doubt(Span{start, p.pos}, Malformed, "this is not a JSON number")
	case isName(word):
		p.lose(Span{start, p.pos}, "this word is not a JSON value: text needs double quotes, and true, false and null are lower case")
	default:
		p.unexpectedWord(start, "a value")
	}
}

func (p *parser) bareKey() string {
	start := p.pos
	if key, ok := p.singleQuoted(); ok {
		return key
	}
	key := p.word()
	if isName(key) && p.peek() == ':' {
		p.doubt(Span{start, p.pos}, Unquoted, "a key needs double quotes")
	} else {
		p.unexpectedWord(start, "a key in double quotes")
	}
	return key
}

func (p *parser) unexpectedWord(start int, wanted string) {
	end := p.pos
	p.pos = start
	p.unexpected(wanted)
	p.pos = max(p.pos, end)
}

func (p *parser) singleQuoted() (string, bool) {
	if p.peek() != '\'' {
		return "", false
	}
	rest := p.text[p.pos+1:]
	end := strings.IndexAny(rest, "'\r\n")
	if end < 0 || rest[end] != '\'' {
		return "", false
	}
	span := Span{p.pos, p.pos + end + len("''")}
	p.doubt(span, Unquoted, "JSON needs double quotes, not single ones")
	p.pos = span.End
	return rest[:end], true
}

func isName(word string) bool {
	return word != "" && !strings.ContainsFunc(word, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_$-.", r)
	})
}

func isNumber(s string) bool {
	digits := func() bool {
		before := len(s)
		for s != "" && s[0] >= '0' && s[0] <= '9' {
			s = s[1:]
		}
		return len(s) < before
	}
	skip := func(anyOf string) bool {
		found := s != "" && strings.IndexByte(anyOf, s[0]) >= 0
		if found {
			s = s[1:]
		}
		return found
	}
	skip("-")
	if !skip("0") && !digits() || skip(".") && !digits() {
		return false
	}
	if skip("eE") {
		skip("+-")
		return digits() && s == ""
	}
	return s == ""
}
