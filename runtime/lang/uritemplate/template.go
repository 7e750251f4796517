// Package uritemplate expands URI templates (RFC 6570, level 4) with JSON values.
//
// Every text is a template: braces that enclose no expression stay as they are.
package uritemplate

import (
	"iter"
	"strconv"
	"strings"
)

// operator is a row of the table in the RFC's appendix A.
type operator struct {
	first, separator string
	named            bool
	ifEmpty          string // follows the name of an empty value
	keepsReserved    bool
}

// cutOperator splits the operator, which may be none, from the variables of an expression.
func cutOperator(expression string) (operator, string) {
	symbol, rest := expression[:1], expression[1:]
	switch symbol {
	case "+":
		return operator{separator: ",", keepsReserved: true}, rest
	case "#":
		return operator{first: symbol, separator: ",", keepsReserved: true}, rest
	case ".", "/":
		return operator{first: symbol, separator: symbol}, rest
	case ";":
		return operator{first: symbol, separator: symbol, named: true}, rest
	case "?", "&":
		return operator{first: symbol, separator: "&", named: true, ifEmpty: "="}, rest
	}
	return operator{separator: ","}, expression
}

type variable struct {
	name    string
	explode bool
	prefix  int // in UTF-16 units, or -1 for the whole value
}

func parseVariable(text string) variable {
	end := strings.IndexAny(text, ":*")
	if end < 0 {
		return variable{name: text, prefix: -1}
	}
	v := variable{name: text[:end], explode: text[end] == '*', prefix: -1}
	if length, err := strconv.ParseUint(text[end+1:], 10, 31); err == nil && !v.explode {
		v.prefix = int(length)
	}
	return v
}

// parts yields each literal with the expression after it, without braces. The last has none.
func parts(template string) iter.Seq2[string, string] {
	return func(yield func(literal, expression string) bool) {
		start, open := 0, -1
		for i := range len(template) {
			switch template[i] {
			case '{':
				open = i
			case '}':
				if open >= 0 && i > open+1 {
					if !yield(template[start:open], template[open+1:i]) {
						return
					}
					start = i + 1
				}
				open = -1
			}
		}
		yield(template[start:], "")
	}
}

// Variables yields the name of each variable that a template uses, as often as it does.
func Variables(template string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, expression := range parts(template) {
			if expression == "" {
				return
			}
			_, list := cutOperator(expression)
			for text := range strings.SplitSeq(list, ",") {
				if name := parseVariable(text).name; name != "" && !yield(name) {
					return
				}
			}
		}
	}
}
