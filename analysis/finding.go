package analysis

import (
	"bgltools/analysis/edit"
	"bgltools/schema"
	"bgltools/schema/jsontree"
)

// Severity tells how sure and how grave a finding is. A greater one is graver.
type Severity uint8

const (
	// Info is worth knowing, and fails nothing.
	Info Severity = iota + 1
	// Warning is very likely a mistake.
	Warning
	// Error is proved: the file is malformed, or a run that gets there fails or starves.
	Error
)

// String returns "info", "warning" or "error".
func (s Severity) String() string { return [...]string{"off", "info", "warning", "error"}[s] }

// ParseSeverity returns the severity of that name.
func ParseSeverity(name string) (Severity, bool) {
	for s := Info; s <= Error; s++ {
		if s.String() == name {
			return s, true
		}
	}
	return 0, false
}

// Finding is one thing that a rule has to say about a file.
type Finding struct {
	// Rule is the rule's name.
	Rule     string
	Severity Severity
	// Message is one line of plain text, with no control character and no secret.
	Message string
	Span    jsontree.Span
	// Pointer leads to the narrowest value at fault, or to the object that lacks something (RFC 6901).
	Pointer string

	// Graph is the graph that the finding is about, or nil.
	Graph *schema.Graph
	// Node is the id of the node that it is about, or "". For a wire, that is the end at fault.
	Node string
	// Label and Order, which counts from 1, are set for an entry point.
	Label string
	Order int

	Related []Related
	// Fixes are alternatives, the likeliest first.
	Fixes []Fix

	// otherEnd is the id at the other end of a wire, by which the config may also ignore the finding.
	otherEnd string
}

// Related is another place that explains a finding, or suffers from it.
type Related struct {
	// Doc holds the place. It is most often the finding's own file.
	Doc     *schema.Document
	Span    jsontree.Span
	Message string
}

// Fix is one way to mend a finding.
type Fix struct {
	Title string
	// Safe is set when every run that did not end in an error keeps its visits and outputs, and none of the author's text is lost.
	Safe bool
	// Edits apply to the finding's file, and do not overlap.
	Edits []edit.Edit
}
