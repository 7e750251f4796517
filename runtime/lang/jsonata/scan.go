package jsonata

import (
	"strings"
	"unicode/utf8"

	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

type tokenKind uint8

const (
	endToken tokenKind = iota
	symbolToken
	wordToken // a name without quotes, which may be a keyword
	quotedNameToken
	variableToken
	stringToken
	numberToken
)

type token struct {
	span
	kind tokenKind
	text string // without quotes, escapes or $
}

const (
	spaces  = " \t\n\r\v"
	symbols = ".[]{}(),@#;:?+-*/%|=<>^&!~"
)

// scanner holds the next token, and has read nothing past it.
type scanner struct {
	text string
	next token
}

// advance consumes the next token and returns it.
func (s *scanner) advance() token {
	consumed := s.next
	s.resume(consumed.end)
	return consumed
}

// resume scans the first token at or after offset.
func (s *scanner) resume(offset int) {
	start := s.skipBlanks(offset)
	rest := s.text[start:]
	kind, text, length := endToken, "", 0
	switch {
	case rest == "":
	case strings.IndexByte(symbols, rest[0]) >= 0:
		kind, text = symbolToken, symbolAt(rest)
		length = len(text)
	case rest[0] == '"' || rest[0] == '\'':
		kind = stringToken
		text, length = s.quoted(start)
	case rest[0] == '`':
		name, _, closed := strings.Cut(rest[1:], "`")
		if !closed {
			reject(span{start, len(s.text)}, "this name has no closing backtick")
		}
		kind, text, length = quotedNameToken, name, len(name)+2
	case isDigit(rest[0]):
		length = numberLength(rest)
		kind, text = numberToken, rest[:length]
	default:
		if length = strings.IndexAny(rest, spaces+symbols); length < 0 {
			length = len(rest)
		}
		kind, text = wordToken, rest[:length]
		if rest[0] == '$' {
			kind, text = variableToken, text[1:]
		}
	}
	s.next = token{span{start, start + length}, kind, text}
}

func (s *scanner) skipBlanks(offset int) int {
	for {
		for offset < len(s.text) && strings.IndexByte(spaces, s.text[offset]) >= 0 {
			offset++
		}
		if !strings.HasPrefix(s.text[offset:], "/*") {
			return offset
		}
		length := strings.Index(s.text[offset+2:], "*/")
		if length < 0 {
			reject(span{offset, offset + 2}, "this comment has no closing */")
		}
		offset += length + 4
	}
}

func symbolAt(text string) string {
	switch pair := text[:min(2, len(text))]; pair {
	case "..", ":=", "!=", ">=", "<=", "**", "~>":
		return pair
	}
	return text[:1]
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func skipDigits(text string, i int) int {
	for i < len(text) && isDigit(text[i]) {
		i++
	}
	return i
}

// numberLength measures the unsigned decimal number that starts text.
func numberLength(text string) int {
	end := skipDigits(text, 0)
	if strings.HasPrefix(text[end:], ".") && skipDigits(text, end+1) > end+1 {
		end = skipDigits(text, end+1)
	}
	if end < len(text) && text[end]|0x20 == 'e' {
		digits := end + 1
		if digits < len(text) && (text[digits] == '+' || text[digits] == '-') {
			digits++
		}
		if after := skipDigits(text, digits); after > digits {
			end = after
		}
	}
	return end
}

// quoted returns the content and the written length of the string at start.
func (s *scanner) quoted(start int) (string, int) {
	var content []byte
	for i := start + 1; i < len(s.text); {
		switch c := s.text[i]; {
		case c == s.text[start]:
			return string(content), i + 1 - start
		case c == '\\' && i+1 < len(s.text):
			r, length := s.escape(i)
			content = value.AppendRune(content, r)
			i += length
		default:
			content = append(content, c)
			i++
		}
	}
	reject(span{start, len(s.text)}, "this string has no closing quote")
	return "", 0
}

func (s *scanner) escape(start int) (r rune, length int) {
	r, length = jsontree.EscapeAt(s.text[start:])
	if length > 1 {
		return r, length
	}
	escaped, size := utf8.DecodeRuneInString(s.text[start+1:])
	at := span{start, start + 1 + size}
	if escaped == 'u' {
		reject(at, `\u needs four hexadecimal digits`)
	}
	reject(at, `a backslash cannot escape %q: write \\ for a backslash`, escaped)
	return 0, 0
}

// regex consumes the regular expression that the next token, a slash, opens.
// A slash inside brackets needs no escape.
func (s *scanner) regex() (source, flags string, at span) {
	start := s.next.start
	depth, inClass := 0, false
	for i := start + 1; i < len(s.text); i++ {
		switch c := s.text[i]; {
		case c == '\\':
			i++
		case inClass || c == '[':
			inClass = c != ']'
		case c == '(':
			depth++
		case c == ')':
			depth--
		case c == '/' && depth <= 0:
			end := len(s.text) - len(strings.TrimLeft(s.text[i+1:], "im"))
			s.resume(end)
			return s.text[start+1 : i], s.text[i+1 : end], span{start, end}
		}
	}
	if depth > 0 || inClass {
		reject(span{start, len(s.text)}, "this regular expression has a bracket that is not closed")
	}
	reject(span{start, len(s.text)}, "this regular expression has no closing /")
	return "", "", span{}
}
