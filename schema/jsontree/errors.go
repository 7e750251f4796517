package jsontree

import (
	"fmt"
	"strings"
)

// Limits of the parser. Passing one is an error that names it.
const (
	MaxDepth  = 1_000
	MaxValues = 16_000_000
	// maxItems bounds one array or object. Gathering them takes several times the memory that keeping them does.
	maxItems  = 4_000_000
	maxErrors = 1_000
)

// Fault classifies a syntax error by what would mend it.
type Fault uint8

const (
	// Malformed text has no evident repair.
	Malformed Fault = iota
	// Comment spans the comment.
	Comment
	// TrailingComma spans the comma.
	TrailingComma
	// MissingComma spans the last character before the place of the comma.
	MissingComma
	// Unquoted spans a key or string that has single quotes or none.
	Unquoted
	// Unescaped spans a character in a string that needs an escape. Escape mends the string.
	Unescaped
)

// Error is a syntax error.
type Error struct {
	Span    Span
	Fault   Fault
	Message string
}

// Explain returns the error with its line and column in text.
func (e Error) Explain(text string) error {
	at := NewLines(text).Position(e.Span.Start, CodePoints)
	return fmt.Errorf("line %d, column %d: %s", at.Line+1, at.Column+1, e.Message)
}

// note records an error that leaves the meaning of the text clear.
func (p *parser) note(span Span, fault Fault, message string) {
	most := maxErrors
	if fault == TrailingComma {
		// These are mended a parse at a time, so a longer text shows more, and the parses stay few.
		most += len(p.text) / 256
	}
	if !p.lost && len(p.errors) < most {
		p.errors = append(p.errors, Error{span, fault, message})
	}
}

// doubt records an error that marks the enclosing values as broken.
func (p *parser) doubt(span Span, fault Fault, message string) {
	p.doubts++
	p.note(span, fault, message)
}

// lose records an error after which the parser is guessing. Later errors
// would mostly be echoes of this one, so they are not reported.
func (p *parser) lose(span Span, message string) {
	p.doubt(span, Malformed, message)
	p.lost = true
}

// abandon records an error and skips the rest of the text.
func (p *parser) abandon(span Span, message string) {
	p.lose(span, message)
	p.pos = len(p.text)
}

// blameConflict replaces the errors with their cause, if the text has a merge conflict.
func (p *parser) blameConflict() {
	const mark = "<<<<<<<"
	start := len(p.text) - len(strings.TrimPrefix(p.text, byteOrderMark))
	if !strings.HasPrefix(p.text[start:], mark) {
		if start = strings.Index(p.text, "\n"+mark) + 1; start == 0 {
			return
		}
	}
	p.errors = []Error{{Span{start, start + len(mark)}, Malformed, "a merge conflict begins here: resolve it, and remove its marks"}}
}
