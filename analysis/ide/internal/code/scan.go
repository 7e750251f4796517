package code

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"bgltools/runtime/component"
	"bgltools/schema/jsontree"
	"bgltools/schema/words"
)

// Class is the kind of a token.
type Class uint8

// The classes.
const (
	// Punctuation is one character, or the "${" of a template literal.
	Punctuation Class = iota
	Word
	Keyword
	Number
	Quoted
	Regexp
	Comment
)

// Token is a piece of JavaScript or JSONata.
type Token struct {
	Class Class
	Text  string
	Span  jsontree.Span
}

const (
	jsonataKeywords    = " and or in true false null function λ "
	javascriptKeywords = " async await break case catch class const continue debugger default delete do else enum export extends false finally for function if" +
		" implements import in instanceof interface let new null of package private protected public return static super switch this throw true try typeof var void while with yield "
	// A slash after one of these divides.
	valueKeywords = " this super true false null "
)

func isAmong(keywords, word string) bool { return strings.Contains(keywords, " "+word+" ") }

// Scan splits any text into tokens. The parsers cannot serve here, since they stop at the first fault.
func Scan(language component.Content, text string) []Token {
	s := scanner{text: text, isScript: language != component.JSONata}
	for s.skipSpace(); s.at < len(text); s.skipSpace() {
		s.next()
	}
	return s.tokens
}

type scanner struct {
	text     string
	isScript bool
	at       int
	tokens   []Token
	// last is the latest token that is no comment.
	last Token
	// braces has an item for each open brace: true where it is the "${" of a template literal.
	braces []bool
}

func (s *scanner) skipSpace() {
	s.at = len(s.text) - len(strings.TrimLeftFunc(s.text[s.at:], unicode.IsSpace))
}

func (s *scanner) take(class Class, length int) {
	span := jsontree.Span{Start: s.at, End: min(s.at+length, len(s.text))}
	token := Token{class, s.text[span.Start:span.End], span}
	s.tokens, s.at = append(s.tokens, token), span.End
	if class != Comment {
		s.last = token
	}
}

func (s *scanner) next() {
	rest := s.text[s.at:]
	wordLength := len(rest) - len(strings.TrimLeftFunc(rest, words.IsIdentifierPart))
	switch c := rest[0]; {
	case strings.HasPrefix(rest, "/*"):
		body, _, _ := strings.Cut(rest[len("/*"):], "*/")
		s.take(Comment, len(body)+len("/**/"))
	case s.isScript && (strings.HasPrefix(rest, "//") || strings.HasPrefix(rest, "```")): // A script may be in a Markdown fence.
		line, _, _ := strings.Cut(rest, "\n")
		s.take(Comment, len(line))
	case c == '"' || c == '\'':
		s.take(Quoted, s.quotedLength(rest))
	case c == '`' && s.isScript:
		s.templateLiteral(1)
	case c == '`':
		name, _, _ := strings.Cut(rest[1:], "`")
		s.take(Word, len(name)+len("``"))
	case c == '/' && !s.afterValue():
		s.take(Regexp, regexpLength(rest))
	case '0' <= c && c <= '9':
		if fraction := strings.TrimPrefix(rest[wordLength:], "."); fraction != "" && '0' <= fraction[0] && fraction[0] <= '9' {
			wordLength = len(rest) - len(strings.TrimLeftFunc(fraction, words.IsIdentifierPart))
		}
		s.take(Number, wordLength)
	case wordLength > 0 && s.isKeyword(rest[:wordLength]):
		s.take(Keyword, wordLength)
	case wordLength > 0:
		s.take(Word, wordLength)
	default:
		s.punctuation(rest)
	}
}

func (s *scanner) isKeyword(word string) bool {
	if !s.isScript {
		return isAmong(jsonataKeywords, word)
	}
	isFrom := word == "from" && strings.IndexAny(strings.TrimLeft(s.text[s.at+len(word):], " "), `"'`) == 0
	return isFrom || s.last.Text != "." && isAmong(javascriptKeywords, word)
}

func (s *scanner) afterValue() bool {
	switch s.last.Class {
	case Punctuation:
		return s.last.Text == ")" || s.last.Text == "]" || s.last.Text == "}"
	case Keyword:
		return isAmong(valueKeywords, s.last.Text)
	}
	return true
}

func (s *scanner) punctuation(rest string) {
	first, _ := utf8.DecodeRuneInString(rest)
	s.take(Punctuation, len(string(first)))
	switch {
	case rest[0] == '{':
		s.braces = append(s.braces, false)
	case rest[0] == '}' && len(s.braces) > 0:
		inLiteral := s.braces[len(s.braces)-1]
		s.braces = s.braces[:len(s.braces)-1]
		if inLiteral {
			s.templateLiteral(0)
		}
	}
}

// templateLiteral takes the text of one up to its end or its next "${", after skipping some bytes.
func (s *scanner) templateLiteral(skipped int) {
	rest := s.text[s.at:]
	for i := skipped; i < len(rest); i++ {
		switch {
		case rest[i] == '\\':
			i++
		case rest[i] == '`':
			s.take(Quoted, i+1)
			return
		case strings.HasPrefix(rest[i:], "${"):
			s.take(Quoted, i)
			s.take(Punctuation, len("${"))
			s.braces = append(s.braces, true)
			return
		}
	}
	s.take(Quoted, len(rest))
}

// quotedLength ends a script's unclosed string with its line.
func (s *scanner) quotedLength(text string) int {
	for i := 1; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == text[0]:
			return i + 1
		case c == '\n' && s.isScript:
			return i
		}
	}
	return len(text)
}

func regexpLength(text string) int {
	for i, inClass := 1, false; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '\n':
			return i
		case inClass || c == '[':
			inClass = c != ']'
		case c == '/':
			return len(text) - len(strings.TrimLeftFunc(text[i+1:], words.IsIdentifierPart))
		}
	}
	return len(text)
}
