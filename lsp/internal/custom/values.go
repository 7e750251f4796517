package custom

import (
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

const (
	// CommandRunNode makes a visit again, on its inputs and the current text, as a run whose one output is its results.
	//
	//bgl:command Argument => Reply
	CommandRunNode = "bgl.runNode"
	// CommandOpenVisit shows all the values of a visit, as a JSON document.
	//
	//bgl:command VisitParams => nil
	CommandOpenVisit = "bgl.openVisit"
)

const (
	// MethodVisit asks for the values of one visit, during its run or after it.
	//
	//bgl:client VisitParams => VisitDetails
	MethodVisit = "bgl/visit"
	// MethodTrace asks for a run's last 2,000 visits, with their values much abridged.
	//
	//bgl:client TraceParams => Trace
	MethodTrace = "bgl/trace"
)

// VisitParams names a visit, by its number or as the last one of a node.
type VisitParams struct {
	Run   int         `json:"run"`
	Visit int         `json:"visit,omitzero"`
	Node  *NodeParams `json:"node,omitzero"`
}

// NodeParams names a node in the current text.
type NodeParams struct {
	URI   uri.URI `json:"uri"`
	Graph string  `json:"graph"` // a pointer
	ID    string  `json:"id"`
}

// VisitDetails is a visit, and those near it.
type VisitDetails struct {
	Visit  *Visit  `json:"visit,omitzero"`  // absent if there is none, or it is not kept
	Caller *Visit  `json:"caller,omitzero"` // this and those below have no sections
	Others []Visit `json:"others"`          // the 200 nearest visits of the same node, with this one
	Within []Visit `json:"within"`          // the first 200 visits of the boards that it ran
	Note   string  `json:"note,omitzero"`   // what is left out, and why
}

// TraceParams names a run.
type TraceParams struct {
	Run int `json:"run"`
}

// Trace is the end of a run's visits.
type Trace struct {
	Visits []Visit `json:"visits"`        // in the order in which they began
	Note   string  `json:"note,omitzero"` // what is left out, and why
}

// Visit is one visit of a node. Secrets are masked in all of it.
type Visit struct {
	At
	Number   int               `json:"number"`
	Item     *int              `json:"item,omitzero"` // its index in the innermost map or reduce
	Time     string            `json:"time,omitzero"` // such as `1.2 ms`; absent until it has ended
	Failed   bool              `json:"failed,omitzero"`
	Preview  string            `json:"preview"` // its results on one line, or else its inputs
	Sections []Section         `json:"sections,omitzero"`
	Again    *protocol.Command `json:"again,omitzero"` // runs the node again; absent if it cannot run by itself
}

// Section is some values of a Visit.
type Section struct {
	Name     string `json:"name" enum:"inputs results facts requests"` // facts are a component's own, such as a model's `usage` of tokens
	JSON     string `json:"json"`                                      // an object, laid out in lines
	Abridged bool   `json:"abridged,omitzero"`
}
