package draw

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"bgltools/analysis/sema"
	"bgltools/runtime"
	"bgltools/schema"
	"bgltools/schema/shape"
	"bgltools/schema/value"
)

const (
	// mostRounds is how often a loop is followed round.
	mostRounds = 3
	// mostVisits bounds the work of one comparison, at a second or two.
	mostVisits = 100_000
	// otherPort stands for the results that no wire names.
	otherPort = "any other port"
)

var errTooManyRuns = errors.New("the board can run in too many ways to be sure that none would change")

// sameRuns says how the runs of a graph could differ from those of a changed one that has the same nodes, some perhaps in a subgraph.
//
// It has the runtime traverse both, but runs none of those nodes: each gives stand-ins, such as "fetch#1.response".
// A node may withhold a port, or fail into its "$error" wires, so every combination of these is tried.
// The graphs agree if each time the same nodes are visited, in the same order, with the same stand-ins.
func sameRuns(before *sema.Graph, after *schema.Graph) error {
	c := &comparison{Graph: before, ports: map[*sema.Node][]string{}}
	for _, c.label = range before.Entries.Labels {
		if err := c.explore(after, map[choice]bool{}, 0); err != nil {
			return err
		}
	}
	return nil
}

type comparison struct {
	*sema.Graph
	label  string
	visits int
	ports  map[*sema.Node][]string
}

// choice is a port that one visit may withhold, or "$error" for a visit that may fail.
type choice struct {
	node  string
	round int
	port  string
}

// trial is one traversal.
type trial struct {
	*comparison
	// made holds the choices that are taken. The others leave their nodes to give all and succeed.
	made map[choice]bool
	// met lists the choices that the traversal came to, in order.
	met    []choice
	steps  []step
	rounds map[string]int
	end    runtime.Reason
}

type step struct {
	node   string
	inputs *value.Object
}

// explore compares the traversals that make these choices, and then those that also make one that comes at the index first or later.
func (c *comparison) explore(after *schema.Graph, made map[choice]bool, first int) error {
	old := c.traverse(c.Graph.Graph, made)
	if err := old.differenceFrom(c.traverse(after, made)); err != nil {
		return err
	}
	if c.visits > mostVisits || c.Resolver().Cancelled() {
		return errTooManyRuns
	}
	for i := first; i < len(old.met); i++ {
		further := maps.Clone(made)
		further[old.met[i]] = true
		if err := c.explore(after, further, i+1); err != nil {
			return err
		}
	}
	return nil
}

func (c *comparison) traverse(g *schema.Graph, made map[choice]bool) *trial {
	t := &trial{comparison: c, made: made, rounds: map[string]int{}}
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	runner := runtime.Runner{Start: c.label, MaxSteps: new(mostVisits), Components: c.Resolver().Components}
	runner.Around = func(_ context.Context, visit *runtime.Visit, next func() *value.Object) *value.Object {
		c.visits++
		index := c.NodeIndex(visit.ID())
		if index < 0 {
			return next() // It is the call of the subgraph, or the subgraph's input or output.
		}
		t.rounds[visit.ID()]++
		if t.rounds[visit.ID()] > mostRounds {
			stop()
		}
		if ctx.Err() != nil {
			return nil
		}
		t.steps = append(t.steps, step{visit.ID(), visit.Inputs.Clone()})
		return t.results(c.Node(index), visit)
	}
	if end := runner.Run(ctx, g); ctx.Err() == nil {
		t.end = end.Reason
	}
	return t
}

// results returns the stand-ins that a visit gives.
func (t *trial) results(node *sema.Node, visit *runtime.Visit) *value.Object {
	round := t.rounds[node.ID]
	chooses := func(port string) bool {
		t.met = append(t.met, choice{node.ID, round, port})
		return t.made[choice{node.ID, round, port}]
	}
	results := value.NewObject(0)
	give := func(port string) { results.Set(port, fmt.Sprintf("%s#%d.%s", node.ID, round, port)) }
	catches := slices.ContainsFunc(node.Out, func(wire int32) bool { return t.Edges[wire].Out == schema.ErrorPort })
	if catches && chooses(schema.ErrorPort) {
		give(schema.ErrorPort)
		return results
	}
	for _, port := range t.wiredPorts(node) {
		switch {
		case node.Forwards(port):
			if visit.Inputs.Get(port) != nil || visit.Configuration.Get(port) != nil {
				give(port)
			}
		case slices.ContainsFunc(results.Keys(), func(given string) bool { return node.Excludes(given, port) }):
		case alwaysGives(node, port) || !chooses(port):
			give(port)
		}
	}
	return results
}

// wiredPorts lists the results of a node that a wire may carry.
func (c *comparison) wiredPorts(node *sema.Node) []string {
	if ports, known := c.ports[node]; known {
		return ports
	}
	var ports []string
	for _, wire := range node.Out {
		edge := &c.Edges[wire]
		if edge.CarriesOne() {
			ports = append(ports, edge.Out)
		} else if given := node.Given(); edge.CarriesAll() {
			ports = append(ports, given.Names...)
			if given.Open {
				// Of all other names, "schema" alone does not come back from a subgraph.
				ports = append(ports, "schema", otherPort)
				ports = append(ports, c.namedFrom(edge.ToNode, map[int]bool{})...)
			}
		}
	}
	slices.Sort(ports)
	c.ports[node] = slices.DeleteFunc(slices.Compact(ports), func(port string) bool { return port == "" || port == schema.ErrorPort })
	return c.ports[node]
}

// namedFrom lists the ports that wires name at a node, and at those to which it may pass all its values on.
func (c *comparison) namedFrom(index int, seen map[int]bool) (ports []string) {
	if index < 0 || seen[index] {
		return nil
	}
	seen[index] = true
	node := c.Node(index)
	for _, wire := range node.In {
		ports = append(ports, c.Edges[wire].In)
	}
	for _, wire := range node.Out {
		if edge := &c.Edges[wire]; edge.CarriesAll() && node.Forwards(otherPort) {
			ports = append(ports, c.namedFrom(edge.ToNode, seen)...)
		} else if node.Forwards(edge.Out) {
			ports = append(ports, edge.Out)
		}
	}
	return ports
}

// alwaysGives does not trust a number, which may be NaN, and which no wire then carries.
func alwaysGives(node *sema.Node, port string) bool {
	if listed := node.Output(port); listed != nil && listed.Always {
		return true
	}
	field, isListed := node.Results().Field(port)
	return isListed && !field.Optional && !field.Shape.May(shape.Null|shape.Number)
}

func (t *trial) differenceFrom(changed *trial) error {
	for i, old := range t.steps {
		switch {
		case i == len(changed.steps):
			return fmt.Errorf("%s%q would no longer run", t.condition(), old.node)
		case changed.steps[i].node != old.node:
			return fmt.Errorf("%s%q would run at the point where %q does now", t.condition(), changed.steps[i].node, old.node)
		case !value.Equal(changed.steps[i].inputs, old.inputs):
			return fmt.Errorf("%s%q could get other values", t.condition(), old.node)
		}
	}
	switch {
	case len(changed.steps) > len(t.steps):
		return fmt.Errorf("%s%q would run once more", t.condition(), changed.steps[len(t.steps)].node)
	case changed.end != t.end:
		return fmt.Errorf("%sthe run would end in another way", t.condition())
	}
	return nil
}

// condition names the last choice that was made, as the start of a sentence.
func (t *trial) condition() string {
	for _, c := range slices.Backward(t.met) {
		switch {
		case !t.made[c]:
		case c.port == schema.ErrorPort:
			return fmt.Sprintf("if %q fails, ", c.node)
		default:
			return fmt.Sprintf("if %q gives no %q, ", c.node, c.port)
		}
	}
	return ""
}
