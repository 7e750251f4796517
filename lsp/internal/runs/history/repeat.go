package history

import (
	"errors"
	"fmt"

	"bgltools/runtime/component"
	"bgltools/runtime/host"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// Repeat is what a worker needs to make a visit again. Its values are real, and are JSON texts.
type Repeat struct {
	Node    schema.NodeName
	Values  []RepeatValue
	Secrecy host.Secrecy
}

// RepeatValue is an input of a Repeat, or a part of its store.
type RepeatValue struct {
	Section    Section
	Name, JSON string
}

// Repeat returns an error for a visit that cannot be made again as it was.
func (h *History) Repeat(visit *Visit) (*Repeat, error) {
	if !visit.Repeatable {
		return nil, errors.New("this node cannot run by itself: run the node that calls its board")
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	repeat := &Repeat{Node: visit.Node, Secrecy: h.secrecy}
	for _, port := range visit.Ports {
		if port.Section != Inputs && port.Section != storedParts && port.Section != storedValues {
			continue
		}
		if port.content == nil {
			return nil, fmt.Errorf("its inputs and stored data were not all kept: they are %s", overLimit)
		}
		repeat.Values = append(repeat.Values, RepeatValue{port.Section, port.Name, port.content.json})
	}
	return repeat, nil
}

// Decode returns the visit's inputs, and the store as it found it.
func (r *Repeat) Decode() (inputs *value.Object, store *component.Store, err error) {
	inputs, store = value.NewObject(0), &component.Store{}
	for _, kept := range r.Values {
		v, err := jsontree.Decode(kept.JSON)
		if err != nil {
			return nil, nil, fmt.Errorf("the kept value %q cannot be read: %w", kept.Name, err)
		}
		switch kept.Section {
		case Inputs:
			inputs.Set(kept.Name, v)
		case storedValues:
			for name, stored := range v.(*value.Object).All() {
				store.Values.Set(name, stored)
			}
		case storedParts:
			data, err := component.DecodeInline(v.(string))
			if err != nil {
				return nil, nil, err
			}
			store.Keep(data, "") // A handle is made from the data alone.
		}
	}
	return inputs, store, nil
}
