// Package uritemplate expands URI templates (RFC 6570, level 4) with JSON values.
//
// Every text is a template: braces that enclose no expression stay as they are.
package uritemplate

import (
	"iter"
	"strconv"
	"strings"

	"bgltools/runtime/lang/template"
	"bgltools/schema/jsontree"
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

// Variables yields each variable that a text uses, as often as it does. Those of a query, a fragment or
// a parameter are optional, since their names and punctuation are left out with them.
func Variables(text string) iter.Seq[template.Placeholder] {
	return func(yield func(template.Placeholder) bool) {
		end := 0
		for literal, expression := range parts(text) {
			if expression == "" {
				return
			}
			end += len(literal) + len("{") + len(expression) + len("}")
			op, list := cutOperator(expression)
			start := end - len("}") - len(list)
			for written := range strings.SplitSeq(list, ",") {
				name := parseVariable(written).name
				span := jsontree.Span{Start: start, End: start + len(name)}
				if name != "" && !yield(template.Placeholder{Name: name, Span: span, Optional: op.named || op.first == "#"}) {
					return
				}
				start += len(written) + len(",")
			}
		}
	}
}
