package batch

import (
	"context"
	"regexp"
	"strings"
	"sync"

	"bgltools/analysis"
	"bgltools/schema"
)

// newFindings leaves out those that the board had at the revision Since.
func (r *run) newFindings(ctx context.Context, doc *schema.Document, findings []analysis.Finding) (kept, old []analysis.Finding) {
	if len(findings) == 0 {
		return nil, nil
	}
	location := r.Since.Earlier(doc)
	if location == "" {
		return findings, nil
	}
	before, err := r.Since.Open(location)
	if err != nil {
		return findings, nil
	}
	had, _ := r.earlier.Check(ctx, before)
	isOld, isTaken := make([]bool, len(findings)), make([]bool, len(had))
	// Of findings that are alike, those that have not changed at all are paired first.
	for _, exact := range []bool{true, false} {
		waiting := map[identity][]int{}
		for i := range had {
			if id := identify(before, &had[i], exact); !isTaken[i] {
				waiting[id] = append(waiting[id], i)
			}
		}
		for i := range findings {
			if id := identify(doc, &findings[i], exact); !isOld[i] && len(waiting[id]) > 0 {
				isOld[i], isTaken[waiting[id][0]] = true, true
				waiting[id] = waiting[id][1:]
			}
		}
	}
	for i, finding := range findings {
		if isOld[i] {
			old = append(old, finding)
		} else {
			kept = append(kept, finding)
		}
	}
	return kept, old
}

// identity is what stays the same about a finding while the text around it changes.
type identity struct {
	rule                          string
	severity                      analysis.Severity
	graph, node, otherNode, label string
	message, marked               string
}

// changeable matches a message's numbers, and the advice at its end. It matches quoted names too, to pass over them.
var changeable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`("(?:[^"\\]|\\.)*")|\d+|[:;] .*`) })

func identify(doc *schema.Document, f *analysis.Finding, exact bool) identity {
	id := identity{f.Rule, f.Severity, "", f.Node, f.OtherNode, f.Label, f.Message, doc.Text[f.Span.Start:f.Span.End]}
	for graph := f.Graph; graph != nil; graph = graph.Outer {
		id.graph += "/" + graph.Name
	}
	if exact {
		return id
	}
	id.message = changeable().ReplaceAllString(f.Message, "$1")
	if strings.ContainsAny(id.marked, " \t\n{[") { // It is more than a name, and may be edited around the fault.
		id.marked = ""
	}
	return id
}
