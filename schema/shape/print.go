package shape

import (
	"strings"

	"bgltools/schema/value"
	"bgltools/schema/words"
)

// String returns s as a TypeScript type on one line, which JSDoc takes too. Unknown is "any".
func (s *Shape) String() string { return printer{}.shape(s, "") }

// Indented returns s as a TypeScript type, with a line for each field of the objects that are too long for one.
func (s *Shape) Indented() string { return printer{width: 60}.shape(s, "") }

type printer struct {
	// width is the length beyond which an object is broken into lines, or 0.
	width int
}

func (p printer) shape(s *Shape, indent string) string {
	if s == nil {
		return "any"
	}
	var choices []string
	for i, name := range kindNames {
		switch kind := Kinds(1) << i; {
		case !s.May(kind) || kind == Null:
		case kind == Object:
			choices = append(choices, p.object(s, indent))
		case kind == Array:
			choices = append(choices, p.array(s.items, indent))
		default:
			choices = append(choices, name)
		}
	}
	if s.May(Null) {
		choices = append(choices, "null")
	}
	if len(choices) == 0 {
		return "never"
	}
	return strings.Join(choices, " | ")
}

func (p printer) array(items *Shape, indent string) string {
	if items != nil && items.kinds&(items.kinds-1) != 0 {
		return "(" + p.shape(items, indent) + ")[]"
	}
	return p.shape(items, indent) + "[]"
}

func (p printer) object(s *Shape, indent string) string {
	var members []string
	for _, field := range s.fields {
		name := field.Name
		if !words.IsIdentifier(name) {
			name = value.JSON(name)
		}
		if field.Optional {
			name += "?"
		}
		members = append(members, name+": "+p.shape(field.Shape, indent+"  "))
	}
	if s.others == Open {
		members = append(members, "[key: string]: any")
	}
	if len(members) == 0 {
		return "{}"
	}
	if line := "{ " + strings.Join(members, "; ") + " }"; p.width == 0 || len(line) <= p.width {
		return line
	}
	return "{\n" + indent + "  " + strings.Join(members, ";\n"+indent+"  ") + ";\n" + indent + "}"
}

// String returns the types in words, as in "a string or an array".
func (k Kinds) String() string {
	var names []string
	for i, name := range [...]string{"a string", "a number", "a boolean", "null", "an object", "an array"} {
		if k&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, " or ")
}
