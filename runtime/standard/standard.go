// Package standard lists the built-in components.
package standard

import (
	"sync"

	"bgltools/runtime/component"
	"bgltools/runtime/loader"
	"bgltools/runtime/standard/internal/corekit"
	"bgltools/runtime/standard/internal/gemini"
	"bgltools/runtime/standard/internal/jsonkit"
	"bgltools/runtime/standard/internal/netkit"
	"bgltools/runtime/standard/internal/scriptkit"
	"bgltools/runtime/standard/internal/templatekit"
	"bgltools/schema"
)

// Group is a family of components, as the reference shows them.
type Group struct {
	Title      string
	Components []*component.Definition
}

// Groups returns all the built-in components. The caller must not change them.
var Groups = sync.OnceValue(func() []Group {
	return []Group{
		{"Core", corekit.Components()},
		{"Scripts", scriptkit.Components()},
		{"Network and secrets", netkit.Components()},
		{"Templates", templatekit.Components()},
		{"JSON", jsonkit.Components()},
		{"Models", gemini.Components()},
	}
})

var byName = sync.OnceValue(func() map[string]*component.Definition {
	definitions := make(map[string]*component.Definition, 64)
	for _, group := range Groups() {
		for _, definition := range group.Components {
			definitions[definition.Name] = definition
		}
	}
	return definitions
})

// Lookup returns the built-in component of that name, or nil.
func Lookup(name string) *component.Definition { return byName()[name] }

// Provider returns what runs a node type that is not URL-like: a built-in
// component or a kit's board. Both are nil when nothing provides it.
func Provider(nodeType string, kits loader.Kits) (*component.Definition, *schema.Graph) {
	definition, board := Lookup(nodeType), kits[nodeType]
	if definition == nil || definition.Replaceable && board != nil {
		return nil, board
	}
	return definition, nil
}
