package rules

import (
	"fmt"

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
	// OtherNode is the id at the other end of a wire, by which the config may also ignore the finding.
	OtherNode string
	// Label and Order, which counts from 1, are set for an entry point.
	Label string
	Order int
	// HasLocalKit is set for a missing type that a manifest in the workspace has.
	HasLocalKit bool

	Related []Related
	// Fixes are alternatives, the likeliest first.
	Fixes []Fix

	// effects are the problems for which this finding gives the cause. symptoms are the problems that would
	// explain this finding: it is dropped if another finding gives the cause of one.
	effects, symptoms []effect
	// asRelated, if set, is the message under which the finding is listed by the one that names its cause.
	asRelated string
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

func (f *Finding) marking(span jsontree.Span) *Finding {
	f.Span = span
	return f
}

func (f *Finding) relate(doc *schema.Document, span jsontree.Span, format string, args ...any) *Finding {
	f.Related = append(f.Related, Related{doc, span, fmt.Sprintf(format, args...)})
	return f
}

func (f *Finding) offer(title string, edits ...edit.Edit) *Finding {
	f.Fixes = append(f.Fixes, Fix{Title: title, Edits: edits})
	return f
}

// hint ends the message with the name that was most likely meant.
func (f *Finding) hint(name string) *Finding {
	f.Message += "; did you mean " + quote(name) + "?"
	return f
}

// suggest gives the hint, and offers the edits that put the name in.
func (f *Finding) suggest(name string, edits ...edit.Edit) *Finding {
	return f.hint(name).offer(changeTo(name), edits...)
}

// offerSafeIf offers a fix in any case, and calls it safe on that condition.
func (f *Finding) offerSafeIf(safe bool, title string, edits ...edit.Edit) {
	f.Fixes = append(f.Fixes, Fix{Title: title, Safe: safe, Edits: edits})
}
