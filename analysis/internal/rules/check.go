package rules

import (
	"fmt"
	"iter"
	"slices"

	"bgltools/analysis/boardtests"
	"bgltools/analysis/sema"
	"bgltools/analysis/sema/flow"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/words"
)

// fileCheck is one rule's check of one file: what it may ask, and what it has found. No other rule sees it.
type fileCheck struct {
	file     *sema.File
	doc      *schema.Document
	resolver *sema.Resolver
	starts   []string
	// testMistakes are those of a test file.
	testMistakes []boardtests.Mistake
	// These are the request's.
	earlier *sema.File
	isGone  bool
	kitWith func(nodeType string) string

	rule     *Rule
	findings []*Finding
	reported int
	// near bounds the rule's searches for near names.
	near words.Budget
	// graph is the one that graphs is yielding.
	graph graphCheck
}

// graphCheck is the part of a fileCheck that concerns one graph.
type graphCheck struct {
	*fileCheck
	*sema.Graph
	wireList *jsontree.Node
}

func (p *fileCheck) cancelled() bool { return p.resolver.Cancelled() }

// graphs yields the check of each graph in the file. Each is valid only until the next.
func (p *fileCheck) graphs() iter.Seq[*graphCheck] {
	return func(yield func(*graphCheck) bool) {
		g := &p.graph
		for _, known := range p.file.Graphs() {
			if *g = (graphCheck{fileCheck: p, Graph: known}); p.cancelled() || !yield(g) {
				return
			}
		}
	}
}

func (g *graphCheck) flow() *flow.Flow { return flow.Of(g.Graph) }

// report adds a finding at a value. Past the limit on findings, it returns one
// that is not recorded, so that callers need no check.
func (p *fileCheck) report(at *jsontree.Node, format string, args ...any) *Finding {
	f := &Finding{Rule: p.rule.Name, Severity: p.rule.Severity, Span: at.Span()}
	switch p.reported++; {
	case p.reported <= mostFindings:
		f.Message, f.Pointer = fmt.Sprintf(format, args...), p.doc.Root.Pointer(at)
		p.findings = append(p.findings, f)
	case p.reported == mostFindings+1:
		p.findings = append(p.findings, &Finding{
			Rule: f.Rule, Severity: f.Severity, Span: f.Span, Pointer: p.doc.Root.Pointer(at),
			Message: "this rule has more findings than the limit of 100,000 for a file; from here on they are left out",
		})
	}
	return f
}

// reportAt adds a finding about a node of the graph, at a value within that node.
func (g *graphCheck) reportAt(node *schema.Node, at *jsontree.Node, format string, args ...any) *Finding {
	f := g.report(at, format, args...)
	f.Graph, f.Node = g.Graph.Graph, node.ID
	return f
}

// reportNode adds a finding about a node as a whole. It marks the id, since the node may fill the screen.
func (g *graphCheck) reportNode(node *schema.Node, format string, args ...any) *Finding {
	return g.reportAt(node, node.Source, format, args...).marking(schema.NameSpan(node.Source))
}

// reportWire adds a finding at a member of a wire, or at the wire for the key "".
func (g *graphCheck) reportWire(edge *schema.Edge, key, format string, args ...any) *Finding {
	at := edge.Source
	if member := at.Get(key); member != nil && key != "" {
		at = member
	}
	f := g.report(at, format, args...)
	f.Graph, f.Node, f.OtherNode = g.Graph.Graph, edge.To, edge.From
	if key == "from" || key == "out" {
		f.Node, f.OtherNode = edge.From, edge.To
	}
	return f
}

// reportNodes adds a finding about all of the graph's nodes, at the key "nodes".
func (g *graphCheck) reportNodes(format string, args ...any) *Finding {
	nodes := g.Source.Get("nodes")
	f := g.report(nodes, format, args...).marking(nodes.KeySpan())
	f.Graph = g.Graph.Graph
	return f
}

// place fills in the graph, and the node or wire, that holds the value of a finding. Rules that check the whole file need this.
func (p *fileCheck) place(f *Finding, at *jsontree.Node) *Finding {
	path := p.doc.Root.PathTo(at)
	for depth, step := range slices.Backward(path) {
		if f.Graph = p.file.GraphAt(step); f.Graph == nil {
			continue
		}
		if within := path[depth+1:]; len(within) >= 2 && within[0].Key == "nodes" {
			f.Node = within[1].Get("id").Str()
		} else if len(within) >= 2 && within[0].Key == "edges" {
			f.Node, f.OtherNode = within[1].Get("to").Str(), within[1].Get("from").Str()
		}
		break
	}
	return f
}
