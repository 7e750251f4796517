package javascript

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"bgltools/runtime/lang/script"
	"bgltools/schema/shape"
)

// members.txt has a line for each global and each prototype: its name, then its members, each between spaces.
// A test writes it from the sandbox.
//
//go:embed members.txt
var memberTable string

var globals = sync.OnceValue(script.Globals)

var membersByOwner = sync.OnceValue(func() map[string]string {
	lines := make(map[string]string, strings.Count(memberTable, "\n"))
	for line := range strings.SplitSeq(memberTable, "\n") {
		owner, members, _ := strings.Cut(line, ":")
		lines[owner] = members
	}
	return lines
})

func membersOf(owner string) string { return membersByOwner()[owner] }

func prototype(of string) func() string {
	return sync.OnceValue(func() string { return membersOf(of + ".prototype") })
}

// The members that JSON values inherit.
var stringMembers, numberMembers, arrayMembers, objectMembers = prototype("String"), prototype("Number"), prototype("Array"), prototype("Object")

func hasMember(members, name string) bool {
	for from := 0; name != ""; {
		found := strings.Index(members[from:], name)
		if found < 0 {
			break
		}
		start, end := from+found, from+found+len(name)
		if start > 0 && members[start-1] == ' ' && end < len(members) && members[end] == ' ' {
			return true
		}
		from = end
	}
	return false
}

// heirs has, for each of those members, the kinds of value whose own prototype holds it.
var heirs = sync.OnceValue(func() map[string]shape.Kinds {
	kinds := map[string]shape.Kinds{}
	for kind, members := range map[shape.Kinds]string{
		shape.String: stringMembers(), shape.Number: numberMembers(), shape.Array: arrayMembers(), shape.Object: objectMembers(),
	} {
		for name := range strings.FieldsSeq(members) {
			kinds[name] |= kind
		}
	}
	return kinds
})

// isDataMember reports whether some kind of JSON value inherits a member.
func isDataMember(name string) bool { return heirs()[name] != 0 }

func isObjectMember(name string) bool { return heirs()[name]&shape.Object != 0 }

func isArrayOnly(name string) bool { return heirs()[name]&^shape.Number == shape.Array }

// Methods lists the methods that values of these kinds inherit, without the obsolete ones.
func Methods(of shape.Kinds) (names []string) {
	const obsolete = " anchor big blink bold fixed fontcolor fontsize italics link small strike sub sup trimLeft trimRight constructor length "
	for _, kind := range [...]struct {
		shape.Kinds
		members string
	}{{shape.String, stringMembers()}, {shape.Array, arrayMembers()}, {shape.Number, numberMembers()}} {
		if of&kind.Kinds == 0 {
			continue
		}
		for name := range strings.FieldsSeq(kind.members) {
			if !hasMember(obsolete, name) && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// GlobalMembers lists the members of one of the sandbox's globals, such as JSON.
func GlobalMembers(global string) []string { return strings.Fields(membersOf(global)) }
