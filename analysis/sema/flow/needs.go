package flow

import (
	"slices"

	"bgltools/analysis/sema"
	"bgltools/runtime/lang/reading"
	"bgltools/schema"
)

// Need is a port that a called board must be given, though no schema says so.
type Need struct {
	Port string
	// Wire takes it from an input to a node that cannot do without it.
	Wire int32
}

// A board with more outputs than this is not searched for its needs.
const mostOutputs = 8

// Needs lists the undeclared ports without which a graph, as a called board, reaches none of its outputs.
func Needs(g *sema.Graph) []Need {
	return *sema.Memo(g, func(g *sema.Graph) *[]Need {
		mayBeUndeclared := func(edge schema.Edge) bool {
			return edge.FromNode >= 0 && edge.Out != "" && g.Node(edge.FromNode).IsInput() && g.Node(edge.FromNode).Output(edge.Out) == nil
		}
		if !slices.ContainsFunc(g.Edges, mayBeUndeclared) {
			return new([]Need) // Most boards are spared their flow.
		}
		return new(Of(g).needs())
	})
}

func (f *Flow) needs() []Need {
	var common []Need
	outputs := 0
	for i := range f.Nodes {
		if !f.Node(i).EndsCall() {
			continue
		}
		outputs++
		if outputs > mostOutputs {
			return nil
		}
		needs := f.needsOf(i)
		if outputs == 1 {
			common = needs
		}
		common = slices.DeleteFunc(common, func(need Need) bool {
			return !slices.ContainsFunc(needs, func(other Need) bool { return other.Port == need.Port })
		})
	}
	return common
}

// needsOf goes back from a node along the wires that it cannot run without.
func (f *Flow) needsOf(node int) (needs []Need) {
	seen := map[int]bool{node: true}
	for queue := []int{node}; len(queue) > 0; queue = queue[1:] {
		target := f.Node(queue[0])
		for _, w := range target.In {
			edge := &f.Edges[w]
			isAwaited := edge.CarriesOne() && f.IsOnlySupply(w)
			if edge.FromNode < 0 || edge.Out == schema.ErrorPort || len(target.Starts) > 0 {
				continue
			}
			source := f.Node(edge.FromNode)
			for _, port := range f.neededOver(w, isAwaited) {
				if source.IsInput() && source.Output(port) == nil && !source.Wired("schema") && len(needs) < mostComparedWires {
					needs = append(needs, Need{port, w})
				}
			}
			if (isAwaited || len(target.In) == 1) && !seen[edge.FromNode] {
				seen[edge.FromNode] = true
				queue = append(queue, edge.FromNode)
			}
		}
	}
	return needs
}

// neededOver lists the ports of a wire's source that its target stalls or fails without.
func (f *Flow) neededOver(w int32, isAwaited bool) (ports []string) {
	edge := &f.Edges[w]
	target := f.Node(edge.ToNode)
	if isAwaited {
		return []string{edge.Out}
	}
	if !edge.CarriesAll() || len(target.In) > mostComparedWires || f.nodes[edge.ToNode].catches ||
		slices.ContainsFunc(target.In, func(other int32) bool { return other != w && f.Edges[other].CarriesAll() }) {
		return nil
	}
	for _, port := range target.Intended().Inputs {
		if port.Required {
			ports = append(ports, port.Name)
		}
	}
	if code := target.Code(); code != nil && code.Program != nil {
		reads := code.AnyReading().Reads
		for _, read := range reads[:min(len(reads), mostComparedWires)] {
			if read.Certain && read.Entered && !slices.ContainsFunc(reads, func(other reading.Read) bool { return other.Text == read.Text && other.Guarded }) {
				ports = append(ports, read.Text)
			}
		}
	}
	return slices.DeleteFunc(ports, func(port string) bool { return target.Configured(port) != nil || target.WireInto(port) != nil })
}
