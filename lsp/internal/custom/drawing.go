package custom

import (
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"bgltools/analysis/ide/draw"
)

// CommandEditGraph changes a graph, with one `workspace/applyEdit`. It is refused if the text has changed since `version`, or has a syntax error.
//
//bgl:command GraphEdit => GraphEdited
const CommandEditGraph = "bgl.editGraph"

const (
	// MethodNodeTypes asks what can be added to a graph.
	//
	//bgl:client NodeTypesParams => []draw.NodeType
	MethodNodeTypes = "bgl/nodeTypes"
	// MethodCopyNodes asks for nodes as a text to paste, in this board or another.
	//
	//bgl:client CopyParams => string
	MethodCopyNodes = "bgl/copyNodes"
)

// GraphParams names one graph of a file.
type GraphParams struct {
	URI   uri.URI `json:"uri"`
	Graph string  `json:"graph"` // a pointer
}

// GraphEdit is an operation on a graph.
type GraphEdit struct {
	GraphParams
	Version   int32           `json:"version"` // of the text that the user saw
	Operation draw.Operation  `json:"operation"`
	Finding   *protocol.Range `json:"finding,omitzero"` // for a fix, the range of its finding
}

// GraphEdited says that the edit was made.
type GraphEdited struct {
	Added []string `json:"added"` // the ids of the new nodes
}

// NodeTypesParams asks for all node types, or for those that fit a wire.
type NodeTypesParams struct {
	GraphParams
	Wire *draw.Wire `json:"wire,omitzero"` // its loose end has no id
}

// CopyParams names nodes by their ids.
type CopyParams struct {
	GraphParams
	Nodes []string `json:"nodes"`
}
