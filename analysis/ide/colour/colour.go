// Package colour classifies the code in a board's strings, so that an editor can colour it.
package colour

import (
	"slices"
	"strings"

	"bgltools/analysis/ide/internal/code"
	"bgltools/analysis/sema"
	"bgltools/runtime/component"
	"bgltools/runtime/lang/reading"
	"bgltools/schema"
	"bgltools/schema/jsontree"
)

// Kind is what a token is.
type Kind uint8

// The kinds.
const (
	Operator Kind = iota
	Keyword
	Number
	String
	Regexp
	Comment
	Variable
	Parameter
	Property
	Function
	Method
	// Port is the name of a node's input or output.
	Port
	// Global and BuiltInFunction are the language's or the sandbox's.
	Global
	BuiltInFunction
)

// Token is a span of the board. It holds no line break, escaped or not.
type Token struct {
	Span jsontree.Span
	Kind Kind
}

// Tokens returns those of the strings that meet a span, in order. They cover all code but its white space,
// since what is left out keeps the colour of a JSON string. Of a template they cover only the placeholders.
func Tokens(resolver *sema.Resolver, doc *schema.Document, within jsontree.Span) []Token {
	var tokens []Token
	for s := range code.In(resolver, doc, within) {
		if resolver.Cancelled() {
			return nil
		}
		classify := inCode
		if s.IsTemplate() {
			classify = inTemplate
		}
		for _, token := range classify(s) {
			tokens = appendLines(tokens, s, token)
		}
	}
	slices.SortFunc(tokens, func(a, b Token) int { return a.Span.Start - b.Span.Start })
	return tokens
}

func appendLines(tokens []Token, s *code.String, token Token) []Token {
	start := token.Span.Start
	for line := range strings.SplitSeq(s.Text[start:token.Span.End], "\n") {
		if line != "" {
			tokens = append(tokens, Token{s.InFile(jsontree.Span{Start: start, End: start + len(line)}), token.Kind})
		}
		start += len(line) + len("\n")
	}
	return tokens
}

func inTemplate(s *code.String) (tokens []Token) {
	for _, name := range s.Reading().Names {
		tokens = append(tokens, Token{name.Span, Port})
		if s.Language == component.Template {
			tokens = append(tokens,
				Token{jsontree.Span{Start: name.Span.Start - len("{{"), End: name.Span.Start}, Keyword},
				Token{jsontree.Span{Start: name.Span.End, End: name.Span.End + len("}}")}, Keyword})
		}
	}
	return tokens
}

func inCode(s *code.String) (tokens []Token) {
	found, takesPorts := s.Reading(), s.TakesPorts()
	names := make(map[int]*reading.Name, len(found.Names))
	for i := range slices.Backward(found.Names) {
		names[found.Names[i].Span.Start] = &found.Names[i]
	}
	scanned := code.Scan(s.Language, s.Text)
	for i, t := range scanned {
		kind := [...]Kind{code.Punctuation: Operator, code.Word: Variable, code.Keyword: Keyword, code.Number: Number, code.Quoted: String, code.Regexp: Regexp, code.Comment: Comment}[t.Class]
		name := names[t.Span.Start]
		if t.Class == code.Quoted || strings.HasPrefix(t.Text, "`") {
			name = names[t.Span.Start+1]
		}
		switch {
		case name != nil && (name.Role == reading.Argument && takesPorts || s.Returns(found, name)):
			kind = Port
		case t.Class == code.Word || t.Class == code.Keyword && name != nil:
			kind = kindOfName(name, i > 0 && scanned[i-1].Text == ".", i+1 < len(scanned) && scanned[i+1].Text == "(")
		}
		if last := len(tokens) - 1; kind == Operator && last >= 0 && tokens[last].Kind == Operator && tokens[last].Span.End == t.Span.Start {
			tokens[last].Span.End = t.Span.End
		} else {
			tokens = append(tokens, Token{t.Span, kind})
		}
	}
	return tokens
}

// kindOfName goes by the neighbours alone where the code could not be read, and name is nil.
func kindOfName(name *reading.Name, afterDot, isCalled bool) Kind {
	role := reading.Variable
	if name != nil {
		role = name.Role
	} else if afterDot {
		role = reading.Member
	}
	switch {
	case role == reading.BuiltIn && isCalled:
		return BuiltInFunction
	case role == reading.BuiltIn:
		return Global
	case role == reading.Parameter:
		return Parameter
	case role == reading.Variable && isCalled:
		return Function
	case role == reading.Variable:
		return Variable
	case isCalled:
		return Method
	}
	return Property
}
