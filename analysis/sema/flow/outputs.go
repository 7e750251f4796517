package flow

import "bgltools/schema"

// Shadow is an output that may run, but never before another has ended invoke mode.
type Shadow struct {
	Output int
	// After is one output that comes first.
	After int
}

// ShadowedOutputs lists the outputs that invoke mode never reports.
func (f *Flow) ShadowedOutputs() []Shadow {
	var queue []Shadow // of any node, with the output that leads to it
	for i := range f.nodes {
		if f.fates[i].Invoked && f.Node(i).EndsCall() {
			queue = append(queue, Shadow{i, i})
		}
	}
	shadows := f.outrun(queue)
	if len(queue) == 0 {
		return shadows
	}
	for seen := make([]bool, len(f.nodes)); len(queue) > 0; queue = queue[1:] {
		for _, w := range f.Nodes[queue[0].Output].Out {
			to := f.Edges[w].ToNode
			if to < 0 || seen[to] || !f.fates[to].Runs || f.fates[to].Invoked {
				continue
			}
			seen[to] = true
			if queue = append(queue, Shadow{to, queue[0].After}); f.Node(to).IsOutput() {
				shadows = append(shadows, queue[len(queue)-1])
			}
		}
	}
	return shadows
}

// outrun finds the outputs that always come second. All the wires of such an output come from one node,
// and that node first wakes another output, which then has every port that it needs.
func (f *Flow) outrun(outputs []Shadow) []Shadow {
	if len(outputs) < 2 {
		return nil
	}
	firstBySource := map[int]int{}
	for _, o := range outputs {
		if source := f.soleSource(o.Output); source != none {
			if first, ok := firstBySource[source]; !ok || f.Nodes[o.Output].In[0] < f.Nodes[first].In[0] {
				firstBySource[source] = o.Output
			}
		}
	}
	var shadows []Shadow
	for _, o := range outputs {
		if first, ok := firstBySource[f.soleSource(o.Output)]; ok && first != o.Output && f.needsNoMore(first, o.Output) {
			shadows = append(shadows, Shadow{o.Output, first})
		}
	}
	return shadows
}

// soleSource returns the node from which all of an untagged node's wires come, if each visit of that fires them all.
func (f *Flow) soleSource(index int) int {
	node := &f.Nodes[index]
	if len(node.In) == 0 || len(node.Starts) > 0 {
		return none
	}
	source := f.Edges[node.In[0]].FromNode
	for _, w := range node.In {
		if edge := &f.Edges[w]; edge.FromNode != source || edge.CarriesAll() && len(node.In) > 1 {
			return none
		}
	}
	if source == none || f.nodes[source].catches || f.nodes[source].wakesItself {
		return none
	}
	return source
}

// needsNoMore reports whether output b waits for every result that output a waits for, so that a can run whenever b can.
func (f *Flow) needsNoMore(a, b int) bool {
	if len(f.Nodes[a].In) > len(f.Nodes[b].In) || int(f.nodes[b].slotCount) < len(f.Nodes[b].In) && f.nodes[a].required > 0 {
		return false
	}
	needed := map[string]bool{}
	for _, w := range f.Nodes[b].In {
		if edge := &f.Edges[w]; edge.CarriesOne() && f.slots[f.wires[w].into].required {
			needed[edge.Out] = true
		}
	}
	for _, w := range f.Nodes[a].In {
		if edge := &f.Edges[w]; edge.In != "" && f.slots[f.wires[w].into].required && (edge.Out == schema.AllPorts || !needed[edge.Out]) {
			return false
		}
	}
	return true
}
