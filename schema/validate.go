package schema

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"bgltools/schema/jsontree"
	"bgltools/schema/lists"
	"bgltools/schema/value"
	"bgltools/schema/words"
)

// FaultKind tells how a value departs from its JSON Schema.
type FaultKind uint8

const (
	// WrongValue is a value of the wrong type, or not among those allowed.
	WrongValue FaultKind = iota
	// MissingKey is an object that lacks a required key.
	MissingKey
	// MisspeltKey is a member whose key is near a required one that is absent.
	MisspeltKey
	// UnknownKey is any other member whose key the format does not have.
	UnknownKey
)

// Fault is one departure from a JSON Schema.
type Fault struct {
	Kind FaultKind
	// Node is the value, the object that lacks a key, or the member.
	Node *jsontree.Node
	// Key is the absent key, or the known one that is near the member's, or "".
	Key     string
	Message string
}

// Span returns what to mark: a member's key, the opening brace of an object that lacks one, or the value.
func (f Fault) Span() jsontree.Span {
	switch f.Kind {
	case WrongValue:
		return f.Node.Span()
	case MissingKey:
		return f.Node.Span().Head()
	}
	return f.Node.KeySpan()
}

// Validate holds the file and its inline boards against the JSON Schema of
// BGL. What a syntax error leaves in doubt is passed over.
func (d *Document) Validate() []Fault {
	var v validation
	v.check(d.Root, d.rootSchema(), nil)
	for _, g := range d.Graphs {
		if g.Kind == Inline {
			v.check(g.Source, BoardSchema(), nil)
		}
	}
	return v.faults
}

// Validate holds a value against the subschema.
func (s *Subschema) Validate(root *jsontree.Node) []Fault {
	var v validation
	v.check(root, s, nil)
	return v.faults
}

// Validation gives up after this many faults, which is more than anything lists.
const mostFaults = 200_000

// A validation finds suspect values by their subschemas, which is quick, and has the JSON Schema library judge those.
// Compiling for the library takes longer than checking most boards, so that waits for the first suspect.
type validation struct{ faults []Fault }

func (s *Subschema) rejects(node *jsontree.Node) bool {
	return s.compiled().Validate(value.Plain(node.Value())) != nil
}

func (v *validation) check(node *jsontree.Node, sub *Subschema, parent *jsontree.Node) {
	switch {
	case sub == nil || node.Kind == jsontree.Missing || len(v.faults) > mostFaults:
	case len(sub.Kinds) > 0 && !slices.Contains(sub.Kinds, node.Kind):
		if !node.Broken && sub.rejects(node) {
			v.wrongValue(node, parent, fmt.Sprintf("%s, not %s", either(sub.Kinds, article), article(node.Kind)))
		}
	case node.Kind == jsontree.Object:
		v.checkMembers(node, sub)
	case node.Kind == jsontree.Array:
		for i := range node.Children() {
			v.check(&node.Children()[i], sub.elements, node)
		}
	case sub.closed && sub.Properties == nil:
		isSame := func(allowed jsontree.Node) bool { return allowed.Text() == node.Text() }
		if !slices.ContainsFunc(sub.Values, isSame) && !node.Broken && sub.rejects(node) {
			v.wrongValue(node, parent, either(sub.Values, func(n jsontree.Node) string { return value.JSON(n.Value()) }))
		}
	}
}

func (v *validation) wrongValue(node, parent *jsontree.Node, wanted string) {
	subject := "the file"
	if node.IsMember() {
		subject = quote(node.Key)
	} else if parent != nil {
		subject = "each item of " + quote(parent.Key)
	}
	v.faults = append(v.faults, Fault{Kind: WrongValue, Node: node, Message: subject + " must be " + wanted})
}

func (v *validation) checkMembers(object *jsontree.Node, sub *Subschema) {
	missing := missingKeys(object, sub)
	for i := range object.Children() {
		member := &object.Children()[i]
		if memberSchema := sub.of(member); memberSchema != nil || !sub.closed {
			v.check(member, memberSchema, object)
		} else if key, ok := words.Near(member.Key, missing); ok {
			missing = slices.DeleteFunc(missing, func(name string) bool { return name == key })
			message := fmt.Sprintf("%s needs %q, and has %s instead; did you mean %[2]q?", noun(sub), key, quote(member.Key))
			v.faults = append(v.faults, Fault{MisspeltKey, member, key, message})
		} else if !member.Broken {
			v.unknownKey(object, member, sub)
		}
	}
	if len(missing) > 0 {
		message := fmt.Sprintf(`%s needs "%s"`, noun(sub), strings.Join(missing, `" and "`))
		v.faults = append(v.faults, Fault{MissingKey, object, missing[0], message})
	}
}

func missingKeys(object *jsontree.Node, sub *Subschema) []string {
	var missing []string
	for i := range sub.Properties {
		if property := &sub.Properties[i]; property.Required && object.Get(property.Key) == nil {
			missing = append(missing, property.Key)
		}
	}
	waived := sub.requiredIf != "" && missing != nil && object.Get(sub.requiredIf) != nil
	if missing == nil || waived || object.Broken || !sub.rejects(object) {
		return nil
	}
	return missing
}

func (v *validation) unknownKey(object, member *jsontree.Node, sub *Subschema) {
	fault := Fault{Kind: UnknownKey, Node: member, Message: fmt.Sprintf("%s is not a key of %s, so it has no effect", quote(member.Key), noun(sub))}
	if key, ok := words.Near(member.Key, sub.Keys()); ok && object.Get(key) == nil {
		fault.Key = key
		fault.Message += fmt.Sprintf("; did you mean %q?", key)
	}
	v.faults = append(v.faults, fault)
}

// nouns name the definitions of our schemas.
var nouns = map[string]string{
	"board": "a board", "node": "a node", "module": "a module", "tag": "a tag", "case": "a case", "mock": "a mock",
	"edge": "a wire", "kit": "a kit manifest", "tests": "a test file", "expectation": `"expect"`, "nodeMetadata": "a node's metadata",
}

func noun(sub *Subschema) string {
	if sub.source == sub.file.root {
		return "the config"
	}
	return cmp.Or(nouns[sub.Name], "this object")
}

func article(kind jsontree.Kind) string {
	switch kind {
	case jsontree.Null:
		return "null"
	case jsontree.Bool:
		return "true or false"
	case jsontree.Array:
		return "a list"
	case jsontree.Object:
		return "an object"
	}
	return "a " + kind.String()
}

func either[T any](options []T, words func(T) string) string {
	return strings.Join(lists.Map(options, words), " or ")
}

// quote cuts a long key short, since it goes into a message.
func quote(key string) string { return fmt.Sprintf("%.80q", key) }
