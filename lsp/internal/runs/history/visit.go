// Package history keeps the values of a run's visits, within a budget. A Recorder collects them in the
// worker, and a History holds them in the server, where they outlive the worker.
//
// What is kept is real, so that a visit can be repeated. It is masked when it is shown, which
// also hides a secret in the values that came before the run was given it.
package history

import (
	"slices"

	"bgltools/lsp/internal/custom"
	"bgltools/runtime/host"
	"bgltools/schema"
	"bgltools/schema/lists"
)

// The budget of one run. Sizes are about those of the values as JSON.
const (
	maxVisits = 10_000
	maxSize   = 32 << 20
	// maxVisitSize is for all the values of one visit. Those that do not fit are left out.
	maxVisitSize = 16 << 20
	// sharedSize is the size from which a value is held, and counted, once for all the visits that have it.
	sharedSize = 1 << 10
)

// Visit is one visit of a node. It is not changed once it is in a log.
type Visit struct {
	// Number counts from 1. Caller is that of the visit which ran this node's board, or 0.
	Number, Caller int
	At             custom.At
	// Node is zero in a board that the run computed.
	Node schema.NodeName
	Item *int `json:",omitzero"`
	// Repeatable is set if the node can run by itself.
	Repeatable bool
	// Milliseconds is set once it has ended.
	Milliseconds *float64 `json:",omitzero"`
	Failed       bool     `json:",omitzero"`
	Ports        []Port
}

func (v *Visit) hasEnded() bool { return v.Milliseconds != nil }

// Section says what a Port is of its visit.
type Section string

// The sections that are shown.
const (
	Inputs   Section = "inputs"
	Results  Section = "results"
	Requests Section = "requests"
	Facts    Section = "facts"
)

// The sections that only a repeat reads: the bytes of stored parts by handle, and what storeData has written.
const (
	storedParts  Section = "parts"
	storedValues Section = "values"
)

// Port is one named value of a Visit.
type Port struct {
	Section Section
	Name    string
	// Value is its place in a Batch's Values, counted from 1. It is 0 for a value that was too large to keep.
	Value int

	content *content // nil if it was too large
}

// content is a value, which the worker holds as it is and the server as JSON.
type content struct {
	real any
	json string
	size int
	// key is equal for equal values. It is nil for a small one.
	key any
	// handles are those of the stored parts within real.
	handles []string
}

// Batch is what a Recorder has to add to a History.
type Batch struct {
	Visits []Visit
	// Values are JSON texts.
	Values  []string
	Secrecy host.Secrecy
}

// Port returns a visit's port by section and name, or nil. A port that holds null is none, since no wire carries that.
func (v *Visit) Port(section Section, name string) *Port {
	return lists.Locate(v.Ports, func(port *Port) bool {
		return port.Section == section && port.Name == name && (port.content == nil || port.content.json != "null")
	})
}

// IsOfSameNode reports whether both visits are of one node. In a computed board only the path tells.
func (v *Visit) IsOfSameNode(other *Visit) bool {
	return v.Node == other.Node && (v.Node != schema.NodeName{} || slices.Equal(v.At.Path, other.At.Path))
}
