package draw

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"bgltools/analysis/edit"
	"bgltools/analysis/sema"
	"bgltools/runtime/component"
	"bgltools/schema"
	"bgltools/schema/value"
)

// extraction is one way to put some nodes in a subgraph. With b and c selected,
//
//	a → b → c → d    becomes    a → part → d,    and in the subgraph "part"    input → b → c → output
//
// Each wire that crosses the border is cut in two. Its outer half keeps its place among the wires.
type extraction struct {
	*sema.Graph
	selected map[int]bool
	// call is the id of the node that calls the subgraph, and input and output are those of the subgraph's own ends.
	call, input, output string
	// callsBoards is set if a selected node may call a board.
	callsBoards bool
	waits
}

// waits says which halves of the cut wires wait for their values. Which is right depends on the board, so each is tried.
type waits struct {
	// forAllInputs is off where the call waits only for what the first of the selected nodes did.
	forAllInputs bool
	// forAllOutputs is off where the subgraph ends with the first of its nodes that has a wire to the outside.
	forAllOutputs bool
}

// extract puts nodes in a new subgraph, if no run can tell the difference.
func (d *draft) extract(nodes []int, name string) error {
	if len(d.Doc.Errors) > 0 {
		return errors.New("the file must be valid JSON, without comments, before nodes can be extracted")
	}
	if strings.HasPrefix(name, schema.ModulePrefix) || strings.ContainsAny(name, "#%") {
		return fmt.Errorf("%q cannot be the name of a subgraph", name)
	}
	name = namesOf(d.SubgraphNames()...).take(cmp.Or(name, "part"))
	ids := idsOf(d.Graph)
	x := extraction{Graph: d.facts(), selected: setOf(nodes), call: ids.take(name), input: ids.take(inputType), output: ids.take(outputType)}
	for _, index := range nodes {
		if err := x.check(x.Node(index)); err != nil {
			return err
		}
		x.callsBoards = x.callsBoards || mayCallBoards(x.Node(index))
	}

	var firstRefusal error
	for _, x.waits = range []waits{{true, true}, {true, false}, {false, true}, {false, false}} {
		tried := *d
		if err := x.write(&tried, name); err != nil {
			return err
		}
		err := sameRuns(x.Graph, tried.Graph)
		if err == nil {
			*d = tried
			return nil
		}
		if firstRefusal = cmp.Or(firstRefusal, err); errors.Is(err, errTooManyRuns) {
			break
		}
	}
	return fmt.Errorf("these nodes cannot be extracted: %w", firstRefusal)
}

// check refuses what means something else in a subgraph.
func (x *extraction) check(node *sema.Node) error {
	switch {
	case node.IsInput() || node.IsOutput():
		return fmt.Errorf("%q cannot be extracted: in a subgraph, an %s would belong to that subgraph", node.ID, node.Type)
	case len(node.Starts) > 0:
		return fmt.Errorf("%q cannot be extracted, since it has a start tag", node.ID)
	case node.BoardOutput() != "" && !mayCallBoards(node):
		return fmt.Errorf("%q cannot be extracted, since it gives the board that it is in", node.ID)
	case len(x.DuplicateIDs()) > 0:
		return errors.New("two nodes have the same id, which must be mended first")
	}
	// A called board that lacks an input asks its callers for it by name. Named ports are renamed to keep out of its way, which "*" cannot be.
	for i := range x.Edges {
		edge := &x.Edges[i]
		handsAllOn := edge.To == node.ID && node.Ports().OpenInputs != "" && node.Ports().Code == nil
		if edge.CarriesAll() && !x.selected[edge.FromNode] && x.selected[edge.ToNode] && mayCallBoards(node) && !handsAllOn {
			return fmt.Errorf(`%q cannot be extracted with %q: a board that it calls could take the values of the "*" wire from %q as answers`, node.ID, edge.To, edge.From)
		}
	}
	return nil
}

func mayCallBoards(node *sema.Node) bool {
	return node.Definition == nil || slices.ContainsFunc(node.Ports().Inputs, func(port component.Port) bool {
		return port.Holds.Calls()
	})
}

func (x *extraction) write(d *draft, name string) error {
	inner, outer := x.cutWires()
	var nodes []value.Value
	var indexes []int
	for i := range x.Nodes {
		if x.selected[i] {
			nodes, indexes = append(nodes, x.Nodes[i].Source), append(indexes, i)
		}
	}
	for _, wire := range outer {
		if wire.To == x.call {
			nodes = slices.Insert(nodes, 0, value.Value(value.ObjectOf("id", x.input, "type", inputType)))
			break
		}
	}
	for _, wire := range outer {
		if wire.From == x.call {
			nodes = append(nodes, value.ObjectOf("id", x.output, "type", outputType))
			break
		}
	}

	call := value.ObjectOf("id", x.call, "type", "#"+name)
	if at := PositionOf(x.Nodes[indexes[0]].Source); at != nil {
		call.Set("metadata", at.metadata())
	}
	d.rewire(outer)
	d.addNodes(d.Nodes[indexes[0]].Source, call)
	for i := 1; i < len(indexes); i++ {
		indexes[i]++ // The call stands before it now.
	}
	removals, _ := edit.RemoveNodesAndWires(d.Graph, indexes, nil)
	d.change(removals...)
	return d.try(edit.SetPath(d.Doc.Text, d.Source, []string{"graphs", name}, value.ObjectOf("nodes", nodes, "edges", inner)))
}

// cutWires returns the wires of the subgraph, and what the wires that cross its border become, by index.
func (x *extraction) cutWires() (inner []value.Value, outer map[int]Wire) {
	inner, outer = []value.Value{}, map[int]Wire{}
	inputs, outputs, listed := newBorder(), newBorder(), map[Wire]bool{}
	for i := range x.Edges {
		edge := &x.Edges[i]
		inside, outside := WireOf(edge), WireOf(edge)
		switch from, to := x.selected[edge.FromNode], x.selected[edge.ToNode]; {
		case from && to:
			inner = append(inner, edge.Source)
			continue
		case to:
			inside.From, outside.To = x.input, x.call
			if edge.CarriesOne() {
				name := inputs.port(edge.To, edge.In, x.callsBoards)
				inside.Out, outside.In = name, name
				outside.Optional = edge.Optional || !x.awaits(edge)
			}
		case from:
			inside, outside.From = Wire{From: edge.From, To: x.output, Out: edge.Out}, x.call
			if edge.CarriesOne() {
				name := outputs.port(edge.From, edge.Out, false)
				inside.In, inside.Optional, outside.Out = name, !x.forAllOutputs, name
			}
		default:
			continue
		}
		outer[i] = outside
		if !listed[inside] {
			inner, listed[inside] = append(inner, inside.object()), true
		}
	}
	return inner, outer
}

// awaits reports whether the call is to wait for the value of a wire into a selected node.
func (x *extraction) awaits(edge *schema.Edge) bool {
	target := x.Node(edge.ToNode)
	comesLater := slices.ContainsFunc(target.In, func(wire int32) bool { return x.selected[x.Edges[wire].FromNode] })
	return target.Configured(edge.In) == nil && (x.forAllInputs || !comesLater)
}

// border names the ports on one side of the subgraph.
type border struct {
	free  names
	named map[[2]string]string
}

// newBorder keeps clear of "schema", which an output does not report.
func newBorder() border { return border{namesOf("schema"), map[[2]string]string{}} }

// port returns the name under which a port of a node crosses the border.
func (b border) port(node, port string, withNode bool) string {
	key := [2]string{node, port}
	if b.named[key] == "" {
		name := cmp.Or(strings.TrimLeft(port, "$*"), "value")
		if withNode {
			name = node + "-" + name
		}
		b.named[key] = b.free.take(name)
	}
	return b.named[key]
}
