// Package custom defines the messages that the server adds to LSP.
//
// A directive on a method's constant names its sender (client or server), its
// parameters and, for a request, its result:
//
//	//bgl:client BoardParams => Graphs
//
// The plug-ins' types and the reference in docs/protocol.md are generated from
// these, comments included: go test ./lsp/internal/custom -update. An `enum` tag lists the values of a string.
package custom

import (
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"bgltools/analysis/ide/draw"
)

const (
	// MethodDocumentKind says whether an open document is a board.
	//
	//bgl:server DocumentKind
	MethodDocumentKind = "bgl/documentKind"
	// MethodTargets asks for the graphs and labels that can be run.
	//
	//bgl:client BoardParams => []Target
	MethodTargets = "bgl/targets"
	// MethodGraphs asks for nodes, wires and findings, for a preview.
	//
	//bgl:client BoardParams => Graphs
	MethodGraphs = "bgl/graphs"
)

// DocumentKind says whether an open document is a board.
type DocumentKind struct {
	URI   uri.URI `json:"uri"`
	Board bool    `json:"board"`
}

// BoardParams names the board that a request is about.
type BoardParams struct {
	URI      uri.URI            `json:"uri"`
	Position *protocol.Position `json:"position,omitzero"` // the cursor
}

// Target is a graph and a label that can be run.
type Target struct {
	Graph   string         `json:"graph"`   // a pointer
	Title   string         `json:"title"`   // the graph's name for a menu
	Start   string         `json:"start"`   // the label
	Range   protocol.Range `json:"range"`   // where its lenses are
	Current bool           `json:"current"` // this is the innermost graph around `position`; without one, the file's first graph
}

// Graphs describes a file for a preview.
type Graphs struct {
	Version int32   `json:"version"`
	Graphs  []Graph `json:"graphs"` // empty if the file is not a board
}

// Graph is one board of a file.
type Graph struct {
	Pointer  string         `json:"pointer"`
	Title    string         `json:"title"`
	Range    protocol.Range `json:"range"`
	Nodes    []GraphNode    `json:"nodes"`
	Wires    []GraphWire    `json:"wires"`
	Findings []Finding      `json:"findings"` // those that are on no node or wire
	Comments []GraphComment `json:"comments,omitzero"`
	ReadOnly string         `json:"readOnly,omitzero"` // why it cannot be edited
	TooLarge string         `json:"tooLarge,omitzero"` // why it should not be drawn; its nodes then have no `ports`
}

// GraphComment is an item of a graph's `metadata.comments`.
type GraphComment struct {
	Text  string         `json:"text"`
	Range protocol.Range `json:"range"`
	At    *draw.Point    `json:"at,omitzero"`
}

// GraphNode is a node of a Graph.
type GraphNode struct {
	ID        string          `json:"id"` // unique in `nodes`: of two nodes with one id, the one that runs is listed
	Type      string          `json:"type"`
	Title     string          `json:"title,omitzero"`
	Pointer   string          `json:"pointer"`
	Range     protocol.Range  `json:"range"`     // the whole node
	Selection protocol.Range  `json:"selection"` // its id, where a click should lead
	Entries   []EntryPoint    `json:"entries"`
	Calls     []Callee        `json:"calls,omitzero"` // the boards that it runs, or is given, by its type or configuration
	Findings  []Finding       `json:"findings"`
	Tags      []string        `json:"tags,omitzero"` // the labels of its start tags
	At        *draw.Point     `json:"at,omitzero"`   // where its author put it
	Ports     *draw.NodePorts `json:"ports,omitzero"`
}

// Callee is a board or a module that a node names.
type Callee struct {
	Name     string             `json:"name"`              // short, for a person
	Location *protocol.Location `json:"location,omitzero"` // absent if it is remote, or cannot be found
	Graph    *string            `json:"graph,omitzero"`    // its pointer in that file; absent for a module, which has only its code to show
}

// EntryPoint says that runs with a label start at a node.
type EntryPoint struct {
	Label string `json:"label"`
	Order int    `json:"order"` // counts from 1
}

// GraphWire is a wire of a Graph. Its ends may name nodes that do not exist.
type GraphWire struct {
	draw.Wire
	Pointer  string         `json:"pointer"`
	Range    protocol.Range `json:"range"`
	Findings []Finding      `json:"findings"`
}

// Finding is an error or a warning.
type Finding struct {
	Rule     string         `json:"rule"`
	Severity string         `json:"severity" enum:"error warning"`
	Message  string         `json:"message"`
	Range    protocol.Range `json:"range"`
	Fixes    []string       `json:"fixes,omitzero"` // the titles of its quick fixes
}
