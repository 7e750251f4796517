package analysis

import (
	"context"
	"fmt"
	"slices"

	"bgltools/analysis/edit"
	"bgltools/analysis/sema"
	"bgltools/analysis/sema/flow"
	"bgltools/runtime/host/apikey"
	"bgltools/runtime/loader"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/printable"
)

// filePass is one check of one file: what its rules share, and what they have found.
type filePass struct {
	ctx      context.Context
	doc      *schema.Document
	setup    *Setup
	resolver *sema.Resolver
	starts   []string
	// ignores holds the config's "ignore" items that apply to the file.
	ignores map[loader.Ignore]bool

	// rule is the one that is running, and reported counts its findings.
	rule     *Rule
	reported int
	findings []*Finding
	graphs   []*graphPass
	secrets  []apikey.Key

	// These are filled in when first needed.
	faults        []fault
	tagMistakes   map[*jsontree.Node]bool
	graphBySource map[*jsontree.Node]*schema.Graph
	typeNames     []string
	nearTypes     map[string]string
	folders       map[string][]string
	// flaws holds a finding for each node or wire, by its source, that is not written as it was meant.
	flaws map[*jsontree.Node]*Finding
	// noStart holds the finding that says why a graph has no entry point for "default".
	noStart map[*schema.Graph]*Finding
}

// graphPass is the part of a filePass that concerns one graph.
type graphPass struct {
	*filePass
	*sema.Graph
	// whole is set when the graph's nodes and wires are all there, and no syntax error leaves them in doubt.
	whole bool

	knownFlow *flow.Flow
	wireList  *jsontree.Node
	causes    []cause
	// tags are the mistakes in the nodes' tags, once tagsRead is set.
	tags     []tagMistake
	tagsRead bool
	// misnamed holds the unused ports that a missing-port finding accounts for.
	misnamed map[nodePort]bool
}

type nodePort struct {
	node int
	port string
}

func (p *filePass) cancelled() bool { return p.ctx.Err() != nil }

func (p *filePass) graphPasses() []*graphPass {
	for _, source := range p.doc.Graphs[len(p.graphs):] {
		if p.cancelled() {
			break
		}
		p.graphs = append(p.graphs, &graphPass{filePass: p, Graph: p.resolver.Graph(source), whole: source.Runnable() && !source.Source.Broken})
	}
	return p.graphs
}

// report adds a finding of the current rule at a value. Past the limit it returns one that goes nowhere.
func (p *filePass) report(at *jsontree.Node, format string, args ...any) *Finding {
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
func (g *graphPass) reportAt(node *schema.Node, at *jsontree.Node, format string, args ...any) *Finding {
	f := g.report(at, format, args...)
	f.Graph, f.Node = g.Graph.Graph, node.ID
	return f
}

// reportNode adds a finding about a node as a whole. It marks the id, since the node may fill the screen.
func (g *graphPass) reportNode(node *schema.Node, format string, args ...any) *Finding {
	return g.reportAt(node, node.Source, format, args...).marking(schema.NameSpan(node.Source))
}

// reportWire adds a finding at a member of a wire, or at the wire for the key "".
func (g *graphPass) reportWire(edge *schema.Edge, key, format string, args ...any) *Finding {
	at := edge.Source
	if member := at.Get(key); member != nil && key != "" {
		at = member
	}
	f := g.report(at, format, args...)
	f.Graph, f.Node, f.otherEnd = g.Graph.Graph, edge.To, edge.From
	if key == "from" || key == "out" {
		f.Node, f.otherEnd = edge.From, edge.To
	}
	return f
}

// reportNodes adds a finding about all of the graph's nodes, at the key "nodes".
func (g *graphPass) reportNodes(format string, args ...any) *Finding {
	nodes := g.Source.Get("nodes")
	f := g.report(nodes, format, args...).marking(nodes.KeySpan())
	f.Graph = g.Graph.Graph
	return f
}

// place says of a finding from a rule on the whole file which graph, and which node or wire, holds its value.
func (p *filePass) place(f *Finding, at *jsontree.Node) *Finding {
	if p.graphBySource == nil {
		p.graphBySource = make(map[*jsontree.Node]*schema.Graph, len(p.doc.Graphs))
		for _, g := range p.doc.Graphs {
			p.graphBySource[g.Source] = g
		}
	}
	path := p.doc.Root.PathTo(at)
	for depth, step := range slices.Backward(path) {
		if f.Graph = p.graphBySource[step]; f.Graph == nil {
			continue
		}
		if within := path[depth+1:]; len(within) >= 2 && within[0].Key == "nodes" {
			f.Node = within[1].Get("id").Str()
		} else if len(within) >= 2 && within[0].Key == "edges" {
			f.Node, f.otherEnd = within[1].Get("to").Str(), within[1].Get("from").Str()
		}
		break
	}
	return f
}

// valueAround returns the narrowest value that, with its key, covers a span.
func valueAround(doc *schema.Document, span jsontree.Span) *jsontree.Node {
	for _, v := range slices.Backward(doc.Root.PathAt(span.Start)) {
		if span.End <= v.Extent().End {
			return v
		}
	}
	return doc.Root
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

// suggest ends the message with the name that was most likely meant, and offers the edits that put it in.
func (f *Finding) suggest(name string, edits ...edit.Edit) *Finding {
	f.Message += "; did you mean " + quote(name) + "?"
	return f.offer(changeTo(name), edits...)
}

// offerSafeIf offers a fix in any case, and calls it safe on that condition.
func (f *Finding) offerSafeIf(safe bool, title string, edits ...edit.Edit) {
	f.Fixes = append(f.Fixes, Fix{Title: title, Safe: safe, Edits: edits})
}

// finish applies the config, and makes each text fit to show.
func (p *filePass) finish() []Finding {
	clean := printable.Line
	if len(p.secrets) > 0 {
		clean = func(text string) string { return printable.Line(apikey.Hide(text)) }
	}
	findings := make([]Finding, 0, len(p.findings))
	for _, f := range p.findings {
		if !p.setup.keeps(f, p.ignores) {
			continue
		}
		f.Message = clean(f.Message)
		for i := range f.Related {
			f.Related[i].Message = clean(f.Related[i].Message)
		}
		for i := range f.Fixes {
			f.Fixes[i].Title = clean(f.Fixes[i].Title)
		}
		if len(p.secrets) > 0 {
			f.Pointer, f.Node, f.Label = apikey.Hide(f.Pointer), apikey.Hide(f.Node), apikey.Hide(f.Label)
		}
		findings = append(findings, *f)
	}
	return findings
}
