package jsonata

import "strings"

// kinds is a set of types of value.
type kinds uint8

const (
	stringKind kinds = 1 << iota
	numberKind
	booleanKind
	nullKind
	objectKind
	arrayKind
	functionKind
	undefinedKind

	anyKind = ^kinds(0)
)

// signature is the parameters that a function declares, as in <s-n?:s>.
type signature []parameter

type parameter struct {
	accepts     kinds
	isArray     bool  // any other value is put in an array
	items       kinds // what that array may hold
	optional    bool
	repeats     bool
	fromContext bool // the context stands in for a missing argument
}

// parseSignature parses the signature at start, and returns where it ends.
func parseSignature(text string, start int) (signature, int) {
	end := closingAngle(text, start)
	parameters := signature{}
	for i := start + 1; i < end && text[i] != ':'; i++ {
		c, at := text[i], span{i, i + 1}
		if strings.IndexByte(spaces, c) >= 0 {
			continue
		}
		if strings.IndexByte("?+-<", c) < 0 {
			var accepts kinds
			accepts, i = parseKinds(text[:end], i)
			if c != 'f' {
				accepts |= undefinedKind
			}
			if c == 'a' {
				accepts = anyKind
			}
			parameters = append(parameters, parameter{accepts: accepts, isArray: c == 'a', items: anyKind})
			continue
		}
		if len(parameters) == 0 {
			reject(at, "in a signature, %q must follow a type", string(c))
		}
		switch last := &parameters[len(parameters)-1]; c {
		case '?':
			last.optional = true
		case '+':
			last.repeats = true
		case '-':
			last.optional, last.fromContext = true, true
		default:
			if last.isArray {
				last.items, _ = parseKinds(text[:end], i+1)
			} else if last.accepts != functionKind {
				reject(at, "in a signature, only the types a and f take a type in angle brackets")
			}
			i = closingAngle(text, i)
		}
	}
	if len(parameters) > maxNesting {
		reject(span{start, end}, "the signature has more than the limit of %d parameters", maxNesting)
	}
	return parameters, end + 1
}

func closingAngle(text string, start int) int {
	for i, depth := start, 0; i < len(text) && text[i] != '{'; i++ {
		switch text[i] {
		case '<':
			depth++
		case '>':
			depth--
			if depth == 0 {
				return i
			}
		}
	}
	reject(span{start, start + 1}, `this "<" has no closing ">"`)
	return 0
}

// parseKinds parses a type's letter or a choice in parentheses, and returns the offset of its last byte.
func parseKinds(text string, start int) (accepts kinds, last int) {
	if text[start] != '(' {
		return kindsOfLetter(text, start), start
	}
	for i := start + 1; i < len(text); i++ {
		if text[i] == ')' {
			return accepts, i
		}
		accepts |= kindsOfLetter(text, i)
	}
	reject(span{start, start + 1}, `this "(" has no closing ")"`)
	return 0, 0
}

func kindsOfLetter(text string, offset int) kinds {
	switch text[offset] {
	case 'x':
		return anyKind
	case 'j':
		return anyKind &^ functionKind
	case 'u':
		return stringKind | numberKind | booleanKind | nullKind
	}
	i := strings.IndexByte("snbloaf", text[offset])
	if i < 0 {
		reject(span{offset, offset + 1}, "expected a type in this signature: one of the letters b, n, s, l, a, o, f, u, j and x")
	}
	return 1 << i
}
