package component

import (
	"maps"
	"slices"

	"bgltools/schema"
)

// Registry is a set of components. A run and a check that are given the same one agree on what each node type means.
// It never changes, so it can be shared. The zero Registry is empty.
type Registry struct {
	byName map[string]*Definition
	all    []*Definition
}

// With returns a registry that also has these components. Each replaces an earlier one of its name.
func (r *Registry) With(definitions ...*Definition) *Registry {
	extended := &Registry{byName: make(map[string]*Definition, len(r.byName)+len(definitions)), all: slices.Concat(r.all, definitions)}
	maps.Copy(extended.byName, r.byName)
	for _, definition := range definitions {
		extended.byName[definition.Name] = definition
	}
	extended.all = slices.DeleteFunc(extended.all, func(d *Definition) bool { return extended.byName[d.Name] != d })
	return extended
}

// Lookup returns the component of that name, or nil.
func (r *Registry) Lookup(name string) *Definition { return r.byName[name] }

// All returns the components in the order in which they were added. The caller must not change the list.
func (r *Registry) All() []*Definition { return r.all }

// Provider returns what runs a node type that is not URL-like: a component, or
// one of the kits' boards. Both are nil when nothing provides it.
func (r *Registry) Provider(nodeType string, kits map[string]*schema.Graph) (*Definition, *schema.Graph) {
	definition, board := r.byName[nodeType], kits[nodeType]
	if definition == nil || definition.Replaceable && board != nil {
		return nil, board
	}
	return definition, nil
}
