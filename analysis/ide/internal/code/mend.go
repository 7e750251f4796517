package code

import (
	"iter"
	"slices"
	"strings"

	"bgltools/runtime/component"
	"bgltools/runtime/lang/reading"
	"bgltools/schema/jsontree"
)

// tails are what half-typed code may lack after a name or a bracket: nothing, a function's body, or a value.
var tails = [...]string{"", " => 0", " {0}", ": 0"}

// mostClosers bounds the brackets after which a tail is tried.
const mostClosers = 4

// mendings yields a text, and then what it may be meant as. Every name in them stands where it does in the text.
func mendings(language component.Content, text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		if !yield(text) {
			return
		}
		tokens := slices.DeleteFunc(Scan(language, text), func(t Token) bool { return t.Class == Comment })
		closers, end := unclosed(tokens)
		if end < len(tokens) {
			text, tokens = strings.TrimRight(text[:tokens[end].Span.Start], "; \t\n"), tokens[:end]
		}
		for _, ending := range endings(closers) {
			if !yield(withoutDangling(text, tokens) + ending) {
				return
			}
		}
	}
}

// unclosed returns what closes the open brackets, innermost first. It stops at the index of a bracket that closes the wrong one.
func unclosed(tokens []Token) (closers []string, end int) {
	closerOf := map[string]string{"(": ")", "[": "]", "{": "}", "${": "}`"}
	for ; end < len(tokens); end++ {
		if t := tokens[end]; t.Class == Punctuation && closerOf[t.Text] != "" {
			closers = append(closers, closerOf[t.Text])
		} else if t.Class == Punctuation && strings.Contains(")]}", t.Text) {
			if len(closers) == 0 || closers[len(closers)-1][:1] != t.Text {
				break
			}
			closers = closers[:len(closers)-1]
		}
	}
	slices.Reverse(closers)
	return closers, end
}

// endings lists the closers with each tail among them.
func endings(closers []string) []string {
	found := []string{strings.Join(closers, "")}
	for i := range min(len(closers), mostClosers) + 1 {
		for _, tail := range tails[1:] {
			found = append(found, strings.Join(closers[:i], "")+tail+strings.Join(closers[i:], ""))
		}
	}
	return found
}

// withoutDangling blanks the operators that still lack what follows them.
func withoutDangling(text string, tokens []Token) string {
	mended, isLast := []byte(text), true
	for _, t := range slices.Backward(tokens) {
		isOperator := t.Class == Punctuation && strings.Contains(".,?:=<>!&|+-*/%~", t.Text) && t.Span.End <= len(text)
		if isOperator && isLast && !strings.HasSuffix(text[:t.Span.End], "++") && !strings.HasSuffix(text[:t.Span.End], "--") {
			mended[t.Span.Start] = ' '
		} else {
			isLast = t.Class == Punctuation && strings.Contains(")]};,", t.Text)
		}
	}
	return string(mended)
}

// Typing reads the code with a whole name in place of a half-typed one, and returns that name. It is nil if the code cannot be mended.
func (s *String) Typing(word jsontree.Span) (*reading.Reading, *reading.Name) {
	const standIn = "nameBeingTyped"
	before, after := s.Text[:word.Start]+standIn, s.Text[word.End:]
	var first *reading.Reading
	for text := range completions(s.Language, before, after) {
		found := s.inspect(text)
		if found == nil || found.NameAt(word.Start+1) == nil {
			continue
		}
		name := found.NameAt(word.Start + 1)
		// "({a})" is an object until the rest of its function is typed.
		if name.Role == reading.Argument || first == nil && name.Role != reading.Property {
			return found, name
		}
		if first == nil {
			first = found
		}
	}
	if first == nil {
		return nil, nil
	}
	return first, first.NameAt(word.Start + 1)
}

// completions yields what code may be meant as, given that it is being typed between its two parts. The last ones leave out the second part.
func completions(language component.Content, before, after string) iter.Seq[string] {
	return func(yield func(string) bool) {
		texts := []string{before + after}
		closers, _ := unclosed(Scan(language, before))
		for i := range min(len(closers), mostClosers) + 1 {
			for _, tail := range tails {
				texts = append(texts, before+strings.Join(closers[:i], "")+tail+after)
			}
		}
		for _, text := range slices.Compact(texts) {
			if !yield(text) {
				return
			}
		}
		for _, text := range [...]string{before + after, before} {
			for mended := range mendings(language, text) {
				if !yield(mended) {
					return
				}
			}
		}
	}
}
