package complete

import (
	"strings"

	"bgltools/schema/jsontree"
)

// slot is the token that is being typed, and the punctuation around it. It is
// found in the text and not in the tree, since an unclosed string or a lone
// key makes the parser misread what follows.
type slot struct {
	// token spans the string, with the quotes that it has, or the bare word. It is empty between tokens.
	token          jsontree.Span
	cursor         int
	quoted, closed bool

	isKey    bool
	hasColon bool
	// fillsBraces is set when the token fills a pair of braces, with no white space before it.
	fillsBraces bool
	// commaAt is where a comma is missing before the token, or -1.
	commaAt int
	// needsComma is set when one is missing after it.
	needsComma bool
}

const (
	whiteSpace  = " \t\r\n"
	punctuation = `{}[],:`
)

// scanner reads tokens, without the comments and white space between them.
type scanner struct {
	text string
	pos  int
	// commentEnd is the first offset outside the last comment that was passed.
	commentEnd int
}

// next returns the next token, which is empty at the end of the text.
func (s *scanner) next() jsontree.Span {
	for {
		for s.pos < len(s.text) && isOneOf(s.text[s.pos], whiteSpace) {
			s.pos++
		}
		start, rest := s.pos, s.text[s.pos:]
		switch {
		case rest == "":
		case isOneOf(rest[0], punctuation):
			s.pos++
		case strings.HasPrefix(rest, "\uFEFF"):
			s.pos += len("\uFEFF")
			continue
		case strings.HasPrefix(rest, "//"):
			s.pos += indexOrEnd(rest, "\r\n")
			s.commentEnd = s.pos + 1
			continue
		case strings.HasPrefix(rest, "/*"):
			body, _, _ := strings.Cut(rest[len("/*"):], "*/")
			s.commentEnd = start + len(body) + len("/**/")
			s.pos = min(s.commentEnd, len(s.text))
			continue
		case rest[0] == '"':
			length, _ := stringLength(rest)
			s.pos += length
		default:
			s.pos += indexOrEnd(rest, whiteSpace+punctuation+`"`)
		}
		return jsontree.Span{Start: start, End: s.pos}
	}
}

// first returns the first byte of a token, and 0 for none.
func (s *scanner) first(token jsontree.Span) byte {
	if token.Start == token.End {
		return 0
	}
	return s.text[token.Start]
}

// stringLength measures the string that starts text. One that is not closed runs to the end of its line.
func stringLength(text string) (length int, closed bool) {
	for i, isEscaped := 1, false; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\n' || c == '\r':
			return i, false
		case c == '"' && !isEscaped:
			return i + 1, true
		default:
			isEscaped = c == '\\' && !isEscaped
		}
	}
	return len(text), false
}

func indexOrEnd(text, anyOf string) int {
	if i := strings.IndexAny(text, anyOf); i >= 0 {
		return i
	}
	return len(text)
}

func isOneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

// findSlot returns false where nothing can be typed: in a comment, right after
// a closing quote, between a key and its colon, and before a value that is already there.
// It reads from the offset from, which is 0 or that of a bracket around the cursor.
func findSlot(text string, from, cursor int) (slot, bool) {
	s := &scanner{text: text, pos: from}
	var open []byte
	var previous jsontree.Span
	afterKey := false
	token := s.next()
	for ; token.Start < cursor && s.first(token) != 0; previous, token = token, s.next() {
		c := s.first(token)
		if !isOneOf(c, punctuation) && token.End >= cursor {
			break
		}
		if c == '"' && text[token.End-1] != '"' { // As in the parser, brackets after an unclosed string still count.
			token.End = token.Start + len(strings.TrimRight(text[token.Start:token.End], ",]} \t"))
			s.pos = token.End
		}
		afterKey = c == '"' && len(open) > 0 && open[len(open)-1] == '{' && s.first(previous) != ':'
		if isOneOf(c, "{[") {
			open = append(open, c)
		} else if isOneOf(c, "}]") && len(open) > 0 {
			open = open[:len(open)-1]
		}
	}
	at := slot{cursor: cursor, commaAt: -1}
	if inComment(text, previous.End, cursor, token) || afterKey || !at.take(s, token) {
		return at, false
	}

	s.pos = at.token.End
	following := s.next()
	isValue := s.first(previous) == ':'
	if len(open) == 0 {
		return at, s.first(previous) == 0 && s.first(following) == 0
	}
	at.isKey = open[len(open)-1] == '{' && !isValue
	at.hasColon = s.first(following) == ':'
	at.fillsBraces = s.first(previous) == '{' && previous.End == at.token.Start && s.first(following) == '}'
	at.needsComma = s.first(following) != 0 && !isOneOf(s.first(following), ",:]}")
	if !isOneOf(s.first(previous), "{[,:") {
		at.commaAt = previous.End
	}
	valueFollows := isValue && at.needsComma && at.token.Start == at.token.End && s.first(s.next()) != ':'
	return at, !valueFollows && (at.isKey || !at.hasColon)
}

// inComment reports whether the cursor is in a comment between an offset and the next token.
func inComment(text string, from, cursor int, next jsontree.Span) bool {
	if next.Start < cursor && next.Start < next.End {
		return false
	}
	s := &scanner{text: text[:cursor], pos: from}
	s.next()
	return cursor < s.commentEnd
}

// take sets the slot's token, given the first one that does not end before the cursor.
func (at *slot) take(s *scanner, token jsontree.Span) bool {
	c := s.first(token)
	if c == 0 || token.Start > at.cursor || token.Start == at.cursor && isOneOf(c, punctuation+`"`) {
		at.token = jsontree.Span{Start: at.cursor, End: at.cursor}
		return true
	}
	if at.token, at.quoted = token, c == '"'; !at.quoted {
		return true
	}
	_, at.closed = stringLength(s.text[token.Start:])
	if at.closed && token.End == at.cursor {
		return false
	}
	// A quote that a word follows opens the next string, and does not close this one.
	if rest := strings.TrimLeft(s.text[token.End:], " \t"); !at.closed || rest != "" && !isOneOf(rest[0], punctuation+"\"/\r\n") {
		at.closed = false
		at.token.End = at.cursor + indexOrEnd(s.text[at.cursor:], whiteSpace+punctuation+`"`)
	}
	return true
}

// content returns the span of the token without its quotes.
func (at *slot) content() jsontree.Span {
	content := at.token
	if at.quoted {
		content.Start++
	}
	if at.closed {
		content.End--
	}
	return content
}

// blank stands for what is being typed. It is not "", since that names no port and is no reference.
const blank = "…"

// mend returns the text with the whole string blank in the slot, and the offset within that string.
func (at *slot) mend(text string) (string, int) {
	before, filler := text[:at.token.Start], `"`+blank+`"`
	if at.commaAt >= 0 {
		before += ","
	}
	if at.isKey && !at.hasColon {
		filler += ":null"
	}
	if at.needsComma {
		filler += ","
	}
	return before + filler + text[at.token.End:], len(before) + 1
}

// typed returns what the token holds before the cursor, unescaped.
func (at *slot) typed(text string) string {
	typed, _ := jsontree.Parse(`"` + text[at.content().Start:at.cursor] + `"`)
	return typed.Text()
}
