package script

import (
	"fmt"
	"strings"
	"unicode"

	"bgltools/schema/words"
)

// anonymousName is the global that holds a leading function without a name.
const anonymousName = "__entry"

// Prepared is a function's code, made into a valid script with the same lines.
type Prepared struct {
	Source string
	// Leading is the global that holds the function the code begins with, if any.
	Leading string
	// arrow is the code from its first token, if that may open an arrow function.
	// Only the engine can tell `(a) => a` from `(() => {})()`.
	arrow string
	// Source is the code with insertedLength more bytes at insertedAt.
	insertedAt, insertedLength int
}

// Prepare returns the script that is run for the code of a Function.
func Prepare(code string) Prepared {
	code = blankFence(code)
	first := strings.TrimLeftFunc(code, isSpace)
	word, rest := cutWord(first)
	if word == "async" {
		word, rest = cutWord(rest)
	}
	switch {
	case word == "function":
		rest = strings.TrimPrefix(rest, "*")
		if name, _ := cutWord(skipBlank(rest)); name != "" {
			return Prepared{Source: code, Leading: name}
		}
		return withName(code, rest, " "+anonymousName)
	case word == "" && strings.HasPrefix(first, "async"), strings.HasPrefix(first, "("), word != "" && strings.HasPrefix(rest, "=>"):
		p := withName(code, first, anonymousName+"=")
		p.arrow = first
		return p
	}
	return Prepared{Source: code}
}

// withName inserts text, which names the leading function, before the tail of code.
func withName(code, tail, text string) Prepared {
	at := len(code) - len(tail)
	return Prepared{Source: code[:at] + text + tail, Leading: anonymousName, insertedAt: at, insertedLength: len(text)}
}

// CodeOffset converts an offset in the source to one in the code as it was written.
func (p Prepared) CodeOffset(offset int) int {
	if offset <= p.insertedAt {
		return offset
	}
	return max(p.insertedAt, offset-p.insertedLength)
}

func unboundMessage(name string) string {
	return fmt.Sprintf("the code neither begins with a function nor declares one named %q", name)
}

// blankFence turns the marks of a Markdown fence into spaces, so that nothing else moves.
func blankFence(code string) string {
	const marks = "```"
	if !strings.Contains(code, marks) {
		return code
	}
	closing := strings.LastIndex(code, "\n"+marks) + 1
	for from := 0; ; {
		found := strings.Index(code[from:closing], marks)
		if found < 0 {
			return code
		}
		opening := from + found
		language, rest := splitWord(code[opening+len(marks):])
		if (language == "" || language == "js" || language == "javascript") && (rest[0] == '\n' || strings.HasPrefix(rest, "\r\n")) {
			body := len(code) - len(rest)
			return code[:opening] + strings.Repeat(" ", body-opening) + code[body:closing] + "   " + code[closing+len(marks):]
		}
		from = opening + 1
	}
}

// cutWord returns the identifier or keyword that text begins with, and the text from the next token.
func cutWord(text string) (word, rest string) {
	word, rest = splitWord(text)
	return word, skipBlank(rest)
}

func splitWord(text string) (word, rest string) {
	rest = strings.TrimLeftFunc(text, words.IsIdentifierPart)
	return text[:len(text)-len(rest)], rest
}

// skipBlank drops leading white space and comments.
func skipBlank(text string) string {
	for {
		text = strings.TrimLeftFunc(text, isSpace)
		rest, closed := "", false
		if strings.HasPrefix(text, "//") {
			_, rest, closed = strings.Cut(text, "\n")
		} else if strings.HasPrefix(text, "/*") {
			_, rest, closed = strings.Cut(text[2:], "*/")
		}
		if !closed {
			return text
		}
		text = rest
	}
}

func isSpace(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' }
