package analysis

import (
	"fmt"
	"slices"

	"bgltools/analysis/sema/flow"
	"bgltools/schema"
	"bgltools/schema/jsontree"
)

// A finding lists at most this many related places.
const mostRelated = 100

// cause is a mistake at a node, because of which that node and those that depend on it may never run.
type cause struct {
	node int
	// finding reports the mistake. It is nil where no one finding does.
	finding *Finding
}

func (g *graphPass) flow() *flow.Flow {
	if g.knownFlow == nil {
		g.knownFlow = flow.Analyze(g.ctx, g.Graph)
	}
	return g.knownFlow
}

// blame makes a finding answer for a node and for those that starve after it.
func (g *graphPass) blame(f *Finding, node int) {
	if node >= 0 {
		g.causes = append(g.causes, cause{node, f})
	}
}

// blameWire makes a finding answer for what starves because a wire does not deliver.
func (g *graphPass) blameWire(f *Finding, wire int) {
	if g.flow().Matters(int32(wire)) {
		g.blame(f, g.Edges[wire].ToNode)
	}
}

// blameFlaws makes each schema finding in a node or a wire answer for what starves after it.
func (g *graphPass) blameFlaws() {
	if len(g.flaws) == 0 {
		return
	}
	for i := range g.Nodes {
		if f := g.flaws[g.Nodes[i].Source]; f != nil {
			g.blame(f, i)
		}
	}
	for i := range g.Edges {
		if f := g.flaws[g.Edges[i].Source]; f != nil {
			g.blameWire(f, i)
		}
	}
}

// flawed reports whether a finding already says that a node or a wire is not written as it was meant.
func (p *filePass) flawed(source *jsontree.Node) bool { return p.flaws[source] != nil }

func (p *filePass) noteFlaw(source *jsontree.Node, f *Finding) {
	if p.flaws == nil {
		p.flaws = map[*jsontree.Node]*Finding{}
	}
	if p.flaws[source] == nil {
		p.flaws[source] = f
	}
}

// explainCauses returns the nodes that the findings so far account for.
func (g *graphPass) explainCauses() []bool {
	explained := make([]bool, len(g.Nodes))
	// Each node goes to its own first cause, before any that is further upstream.
	var own []cause
	for _, reported := range [...]bool{true, false} {
		for _, c := range g.causes {
			if (c.finding != nil) == reported && !explained[c.node] {
				explained[c.node] = true
				own = append(own, c)
			}
		}
	}
	for _, c := range own {
		g.explain(c, explained)
	}
	return explained
}

// explain marks the nodes that a cause accounts for, and relates to its finding those that never run.
func (g *graphPass) explain(c cause, explained []bool) {
	explained[c.node] = true
	var starved []*schema.Node
	for queue := []int{c.node}; len(queue) > 0; queue = queue[1:] {
		node := &g.Nodes[queue[0]]
		if !g.flow().Fate(queue[0]).Runs && !node.Shadowed && c.finding != nil && c.finding.Span != schema.NameSpan(node.Source) {
			starved = append(starved, node)
		}
		for _, wire := range node.Out {
			if to := g.Edges[wire].ToNode; g.flow().Matters(wire) && !explained[to] {
				explained[to] = true
				queue = append(queue, to)
			}
		}
	}
	if len(starved) > 0 && len(c.finding.Related) < mostRelated {
		g.relateStarved(c.finding, starved)
	}
}

func (g *graphPass) relateStarved(f *Finding, starved []*schema.Node) {
	shown := starved[:min(len(starved), mostRelated)]
	f.Related = slices.Grow(f.Related, len(shown))
	for _, node := range shown {
		f.relate(g.doc, schema.NameSpan(node.Source), "%s never runs because of this", quote(node.ID))
	}
	if rest := len(starved) - len(shown); rest > 0 {
		f.Related[len(f.Related)-1].Message += fmt.Sprintf(", nor %s %d more", plural(rest, "does", "do"), rest)
	}
}
