// Package custom defines the messages that the server adds to LSP. docs/protocol.md describes them.
package custom

import (
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// The messages about boards.
const (
	MethodDocumentKind = "bgl/documentKind"
	MethodTargets      = "bgl/targets"
	MethodGraphs       = "bgl/graphs"
)

// DocumentKind says whether an open document is a board.
type DocumentKind struct {
	URI   uri.URI `json:"uri"`
	Board bool    `json:"board"`
}

// BoardParams names the board that a request is about.
type BoardParams struct {
	URI      uri.URI            `json:"uri"`
	Position *protocol.Position `json:"position,omitzero"`
}

// Target is a graph and a label that can be run.
type Target struct {
	Graph   string         `json:"graph"`
	Title   string         `json:"title"`
	Start   string         `json:"start"`
	Range   protocol.Range `json:"range"`
	Current bool           `json:"current"`
}

// Graphs describes a file for a preview.
type Graphs struct {
	Version int32   `json:"version"`
	Graphs  []Graph `json:"graphs"`
}

// Graph is one board of a file.
type Graph struct {
	Pointer  string         `json:"pointer"`
	Title    string         `json:"title"`
	Range    protocol.Range `json:"range"`
	Nodes    []Node         `json:"nodes"`
	Wires    []Wire         `json:"wires"`
	Findings []Finding      `json:"findings"`
}

// Node is a node of a Graph.
type Node struct {
	ID        string         `json:"id"`
	Type      string         `json:"type"`
	Title     string         `json:"title,omitzero"`
	Pointer   string         `json:"pointer"`
	Range     protocol.Range `json:"range"`
	Selection protocol.Range `json:"selection"`
	Entries   []Entry        `json:"entries"`
	Findings  []Finding      `json:"findings"`
}

// Entry makes a Node an entry point.
type Entry struct {
	Label string `json:"label"`
	Order int    `json:"order"`
}

// Wire is a wire of a Graph.
type Wire struct {
	From     string         `json:"from"`
	To       string         `json:"to"`
	Out      string         `json:"out,omitzero"`
	In       string         `json:"in,omitzero"`
	Optional bool           `json:"optional,omitzero"`
	Constant bool           `json:"constant,omitzero"`
	Pointer  string         `json:"pointer"`
	Range    protocol.Range `json:"range"`
	Findings []Finding      `json:"findings"`
}

// Finding is an error or a warning.
type Finding struct {
	Rule     string         `json:"rule"`
	Severity string         `json:"severity"`
	Message  string         `json:"message"`
	Range    protocol.Range `json:"range"`
}
