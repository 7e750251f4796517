package rules

import (
	"cmp"
	"fmt"
	"slices"

	"bgltools/analysis/sema"
	"bgltools/analysis/sema/flow"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/words"
)

// One mistake can be noticed by several rules. So a finding may say which effects it causes, and which effects
// it is only a symptom of. keepCauses then drops each symptom whose cause another finding names.

// A finding lists at most this many related places.
const mostRelated = 100

// effect is something that is wrong with a board as the result of a mistake.
type effect struct {
	kind effectKind
	// source is the node, wire, graph or value that it is about.
	source *jsontree.Node
	port   string
}

// effectKind orders effects from the nearest to a mistake to the furthest from it.
type effectKind uint8

const (
	misreading effectKind = iota + 1
	lacking
	notStarting
	looping
	starving
)

// starves is the effect that a node does not run, or a wire does not deliver. It extends to the nodes that then wait in vain.
func starves(nodeOrWire *jsontree.Node) effect { return effect{kind: starving, source: nodeOrWire} }

// neverEnds is the effect that the loop which a wire is on does not stop.
func neverEnds(wire *schema.Edge) effect { return effect{kind: looping, source: wire.Source} }

// cannotStart is the effect that a graph has no entry point for "default".
func cannotStart(g *schema.Graph) effect { return effect{kind: notStarting, source: g.Source} }

// misread is the effect that a value, or a member, does not mean what its author intended.
func misread(source *jsontree.Node) effect { return effect{kind: misreading, source: source} }

// misspelt is misread for one name within a value, such as a key in a script.
func misspelt(source *jsontree.Node, name string) effect { return effect{misreading, source, name} }

// unsupplied is the effect that a node does not get a port.
func unsupplied(node *sema.Node, port string) effect { return effect{lacking, node.Source, port} }

// unreported is the effect that a board does not report a port that it was meant to.
func unreported(board *schema.Graph, port string) effect { return effect{lacking, board.Source, port} }

// causes says that the finding names the cause of an effect.
func (f *Finding) causes(e effect) *Finding {
	f.effects = append(f.effects, e)
	return f
}

// symptomOf says that the finding adds nothing where another one names the cause of an effect.
func (f *Finding) symptomOf(e effect) *Finding {
	f.symptoms = append(f.symptoms, e)
	return f
}

// excuse returns a finding that is never shown. It silences the symptoms of a mistake that the rule cannot be sure of.
func (p *fileCheck) excuse() *Finding {
	f := &Finding{}
	p.findings = append(p.findings, f)
	return f
}

func (f *Finding) isExcuse() bool { return f.Rule == "" }

// causeTable holds the finding that names the cause of each effect.
type causeTable struct {
	Request
	byEffect map[effect]*Finding
}

// keepCauses drops the excuses, and the findings that only repeat another. What it keeps does not depend on the order of the rules.
func keepCauses(request Request, findings []*Finding) []*Finding {
	t := causeTable{request, map[effect]*Finding{}}
	dropped := map[*Finding]bool{}
	var causes, symptoms []*Finding
	for _, f := range findings {
		if len(f.effects) > 0 {
			causes = append(causes, f)
		} else if len(f.symptoms) > 0 {
			symptoms = append(symptoms, f)
		}
	}
	slices.SortStableFunc(causes, func(a, b *Finding) int {
		return cmp.Or(cmp.Compare(a.remoteness(), b.remoteness()), cmp.Compare(a.Span.Start, b.Span.Start), cmp.Compare(a.Rule, b.Rule))
	})
	for _, f := range causes {
		// The effects of a symptom pass to its cause.
		cause := t.absorb(f)
		dropped[f], cause = cause != nil, cmp.Or(cause, f)
		for _, e := range f.effects {
			if earlier := t.byEffect[e]; earlier == nil || earlier.isExcuse() {
				t.byEffect[e] = cause
			}
		}
	}
	t.spreadStarvation(symptoms)
	for _, f := range symptoms {
		dropped[f] = t.absorb(f) != nil
	}
	return slices.DeleteFunc(findings, func(f *Finding) bool { return f.isExcuse() || dropped[f] })
}

// remoteness orders findings by how indirectly they may follow from a mistake, so that direct causes
// are handled first. It is 0 for a finding that is not a symptom of anything.
func (f *Finding) remoteness() effectKind {
	var furthest effectKind
	for _, e := range f.symptoms {
		furthest = max(furthest, e.kind)
	}
	return furthest
}

// absorb returns another finding that names the cause of f, or nil. If f has an asRelated message, the
// cause lists f as a related place and is raised to at least the severity of f.
func (t causeTable) absorb(f *Finding) *Finding {
	for _, e := range f.symptoms {
		switch cause := t.byEffect[e]; {
		case cause == nil || cause == f:
		case f.asRelated == "":
			return cause
		case t.Shows(cause):
			if cause.Severity = max(cause.Severity, f.Severity); len(cause.Related) < mostRelated {
				cause.relate(t.File.Doc, f.Span, "%s", f.asRelated)
			}
			return cause
		}
	}
	return nil
}

// spreadStarvation gives each node that waits in vain the cause upstream of it, and lists the node among that finding's related places.
func (t causeTable) spreadStarvation(symptoms []*Finding) {
	noticed := map[*jsontree.Node]*Finding{}
	for _, f := range symptoms {
		if f.remoteness() == starving {
			noticed[f.symptoms[0].source] = f
		}
	}
	if len(noticed) == 0 && len(t.byEffect) == 0 {
		return
	}
	for _, g := range t.File.Graphs() {
		if !g.Whole() || !flow.Of(g).HasDeadNode() {
			continue
		}
		s := starvation{t, g, make([]bool, len(g.Nodes))}
		for _, start := range s.namedCauses() {
			s.spread(start)
		}
		// Where no finding explains why a node starves, the finding on that node is kept, and becomes the cause for the nodes after it.
		for _, i := range flow.Of(g).Dependence().Order {
			if f := noticed[g.Nodes[i].Source]; f != nil && !s.reached[i] {
				s.spread(starvedNode{int(i), f})
			}
		}
	}
}

// starvation follows the causes of one graph along its wires.
type starvation struct {
	causeTable
	*sema.Graph
	reached []bool
}

type starvedNode struct {
	index int
	cause *Finding
}

// namedCauses lists the nodes for which a finding explains why they starve, directly or through a wire into
// them. Each keeps that finding as its cause, even if another one lies further upstream.
func (s starvation) namedCauses() []starvedNode {
	var named, own []starvedNode
	for i := range s.Nodes {
		if f := s.byEffect[starves(s.Nodes[i].Source)]; f != nil {
			named = append(named, starvedNode{i, f})
		}
	}
	for i := range s.Edges {
		if f := s.byEffect[starves(s.Edges[i].Source)]; f != nil && flow.Of(s.Graph).Matters(int32(i)) {
			named = append(named, starvedNode{s.Edges[i].ToNode, f})
		}
	}
	for _, excuses := range [...]bool{false, true} {
		for _, n := range named {
			if n.cause.isExcuse() == excuses && !s.reached[n.index] {
				s.reached[n.index], own = true, append(own, n)
			}
		}
	}
	return own
}

func (s starvation) spread(from starvedNode) {
	f, graphFlow := from.cause, flow.Of(s.Graph)
	s.reached[from.index] = true
	var starved []*schema.Node
	for queue := []int{from.index}; len(queue) > 0; queue = queue[1:] {
		node := &s.Nodes[queue[0]]
		if graphFlow.IsDead(queue[0]) {
			s.byEffect[starves(node.Source)] = f
			if f.Span != schema.NameSpan(node.Source) {
				starved = append(starved, node)
			}
		}
		for _, wire := range node.Out {
			if to := s.Edges[wire].ToNode; graphFlow.Matters(wire) && !s.reached[to] {
				s.reached[to] = true
				queue = append(queue, to)
			}
		}
	}
	if len(starved) == 0 || f.isExcuse() || len(f.Related) >= mostRelated {
		return
	}
	shown := starved[:min(len(starved), mostRelated)]
	for _, node := range shown {
		f.relate(s.Doc, schema.NameSpan(node.Source), "%s never runs because of this", named(node))
	}
	if rest := len(starved) - len(shown); rest > 0 {
		f.Related[len(f.Related)-1].Message += fmt.Sprintf(", nor %s %d more", words.Plural(rest, "does", "do"), rest)
	}
}
