package reading

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"bgltools/schema/shape"
	"bgltools/schema/value"
	"bgltools/schema/words"
)

// Test is a comparison of a key of the argument with a constant. The key is on the left.
type Test struct {
	// Word is the whole comparison.
	Word
	Key string
	// Operator is "=", "!=", "<", "<=", ">" or ">=".
	Operator string
	// Constant is a string or a number.
	Constant value.Value
}

// Mirrored returns the operator that says the same once the two sides are swapped.
func Mirrored(operator string) string {
	return cmp.Or(map[string]string{"<": ">", "<=": ">=", ">": "<", ">=": "<="}[operator], operator)
}

// Call is a module's call of a capability.
type Call struct {
	// Word is the name by which it is called.
	Word
	// Capability is its name without the "@".
	Capability string
	Argument   *shape.Shape
	// Keys are those of the argument that are written in the code.
	Keys []CallKey
	// Reads are the places that read a key of the answer.
	Reads []Read
	// Catch is the "catch" around the call, if nothing else would notice a failure. Its Text is otherwise "".
	Catch Word
}

// CallKey is a key of a capability's argument.
type CallKey struct {
	Word
	// Constant is the scalar, or the list of them, that it always holds, or nil. Written is where that stands.
	Constant value.Value
	Written  Word
}

// Holder returns the name of a member of owner that lists name itself, or on its items.
// It shows that a name which the owner lacks was looked for one level too high.
func Holder(owner *shape.Shape, name string) (string, bool) {
	i := slices.IndexFunc(owner.Fields(), func(field shape.Field) bool { return field.Shape.Lists(name) || field.Shape.Items().Lists(name) })
	if i < 0 {
		return "", false
	}
	return owner.Fields()[i].Name, true
}

// Lack says what is wrong with reading a name that some objects do not list, as the rest of a sentence about the code.
// next is the name that is read from it in turn, or "". A schema may leave members out, so for one it is "" without a further clue.
func Lack(owner *shape.Shape, name, next string) string {
	lead := fmt.Sprintf("reads %q, which the object does not have", name)
	switch holder, isWithin := Holder(owner, name); {
	case isWithin:
		return fmt.Sprintf("%s: that is found within its %q", lead, holder)
	case next != "" && owner.Lists(next):
		return fmt.Sprintf("%s: it has %q itself", lead, next)
	case owner.Others() == shape.Closed && len(owner.Fields()) > 0:
		return lead + ": it has only " + words.Series(owner.Names(), "and", strconv.Quote)
	}
	return ""
}

// Anywhere reports whether a shape lists a name at any depth.
func Anywhere(s *shape.Shape, name string) bool {
	return s != nil && s != shape.Never && (s.Lists(name) || Anywhere(s.Items(), name) ||
		slices.ContainsFunc(s.Fields(), func(field shape.Field) bool { return Anywhere(field.Shape, name) }))
}
