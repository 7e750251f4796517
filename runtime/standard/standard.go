// Package standard lists the built-in components.
package standard

import (
	"sync"

	"bgltools/runtime/component"
	"bgltools/runtime/standard/internal/corekit"
	"bgltools/runtime/standard/internal/jsonkit"
	"bgltools/runtime/standard/internal/models"
	"bgltools/runtime/standard/internal/netkit"
	"bgltools/runtime/standard/internal/scriptkit"
	"bgltools/runtime/standard/internal/templatekit"
	"bgltools/schema/value"
)

// ModelOverride is the setting that replaces the model of every node.
const ModelOverride = models.OverrideSetting

// Chunks returns what a fetch node with "stream" gives for a body.
func Chunks(body string) []value.Value { return netkit.Chunks(body) }

// Group is a family of components, as the reference shows them.
type Group struct {
	Title      string
	Components []*component.Definition
}

// Groups returns all the built-in components. The caller must not change them.
var Groups = sync.OnceValue(func() []Group {
	groups := []Group{
		{"Core", corekit.Components()},
		{"Scripts", scriptkit.Components()},
		{"Network and secrets", netkit.Components()},
		{"Templates", templatekit.Components()},
		{"JSON", jsonkit.Components()},
		{"Models", models.Components()},
	}
	for _, group := range groups {
		for _, definition := range group.Components {
			definition.OutOfOrder = true  // None of them keeps anything but through its Call.
			definition.KeepsInputs = true // No Refine of theirs changes an input that the component has itself.
		}
	}
	return groups
})

// Registry returns the built-in components. To add your own, call its With.
var Registry = sync.OnceValue(func() *component.Registry {
	var all []*component.Definition
	for _, group := range Groups() {
		all = append(all, group.Components...)
	}
	return new(component.Registry).With(all...)
})
