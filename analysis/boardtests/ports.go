package boardtests

import (
	"fmt"
	"slices"

	"bgltools/analysis/edit"
	"bgltools/analysis/sema"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/lists"
	"bgltools/schema/testfile"
	"bgltools/schema/words"
)

// Role tells whose ports the keys of an object in a test file are.
type Role uint8

const (
	// Answer is an item of "inputs".
	Answer Role = iota
	// Output is an item of "expect.outputs".
	Output
	// Results are those of a mock.
	Results
	// Calls is the variable of assertions whose keys are nodes.
	Calls
)

// Values is an object whose keys are ports.
type Values struct {
	Object *jsontree.Node
	Role   Role
	// Mocked is the node whose Results they are.
	Mocked Step
}

// AllValues lists those of every case, but not the results of nodes that are not known.
func (s *Subject) AllValues() (all []Values) {
	for i := range s.Cases {
		all = append(all, s.valuesOf(&s.Cases[i])...)
	}
	return lists.Filter(all, func(values Values) bool { return values.Object.Is(jsontree.Object) })
}

func (s *Subject) valuesOf(c *testfile.Case) (all []Values) {
	for role, list := range [...]*jsontree.Node{Answer: c.Inputs, Output: c.Expect.Outputs} {
		for item := range list.EachItem() {
			all = append(all, Values{Object: item, Role: Role(role)})
		}
	}
	for _, mocks := range c.Mocks.Members() {
		steps := s.Follow(mocks.Key)
		for _, mock := range mocks.Items() {
			if last := steps[len(steps)-1]; last.Node != nil {
				all = append(all, Values{mock.Get("results"), Results, last})
			}
		}
	}
	return all
}

// Ports returns the names that are known for such values, and whether there may be others. The subject must have a Graph.
func (s *Subject) Ports(v Values) sema.PortSet {
	if v.Role == Results {
		ports := v.Mocked.Node.Given()
		for edge := range v.Mocked.Graph.Wires(v.Mocked.Node.Out) {
			if edge.CarriesOne() && edge.Out != schema.ErrorPort {
				ports.Names = append(slices.Clip(ports.Names), edge.Out)
			}
		}
		return sema.PortSet{Names: words.Distinct(slices.Clone(ports.Names)), Open: ports.Open || ports.Full()}
	}
	return sema.Memo(s.Graph, findBoardPorts)[v.Role]
}

// boardPorts are a board's by Role: Answer and Output.
type boardPorts [2]sema.PortSet

func findBoardPorts(g *sema.Graph) *boardPorts {
	var ports boardPorts
	in, out := &ports[Answer], &ports[Output]
	add := func(set *sema.PortSet, declared []schema.BoardPort, open bool) {
		for _, port := range declared {
			set.Names = append(set.Names, port.Name)
		}
		set.Open = set.Open || open
	}
	for node := range g.AllNodes {
		switch {
		case node.IsInput():
			declared, open := g.InputPorts(node.Node)
			add(in, declared, open || node.Wired("schema"))
		case node.IsOutput():
			declared, _ := g.OutputPorts(node.Node)
			add(out, declared, node.Starred.Open || node.Starred.Full() || node.Doubtful)
			out.Names = append(out.Names, node.Supplied()...)
		case mayCall(node): // A called board may ask the user too.
			in.Open = true
			out.Open = out.Open || mayBubble(g, node, map[*schema.Graph]bool{})
		}
	}
	in.Names, out.Names = words.Distinct(in.Names), slices.DeleteFunc(words.Distinct(out.Names), func(name string) bool { return name == "schema" })
	return &ports
}

// mayBubble reports whether an output of a board that a node calls may reach the user.
func mayBubble(g *sema.Graph, caller *sema.Node, seen map[*schema.Graph]bool) bool {
	callees := Callees(g, caller)
	return callees == nil || caller.Code() != nil || slices.ContainsFunc(callees, func(callee *sema.Graph) bool {
		if seen[callee.Graph] {
			return false
		}
		seen[callee.Graph] = true
		return !callee.Whole() || callee.HasNode(func(node *sema.Node) bool {
			return node.IsOutput() && !node.EndsCall() || mayCall(node) && mayBubble(callee, node, seen)
		})
	})
}

func (c *checker) checkPorts() {
	if !c.Graph.Whole() {
		return
	}
	for _, values := range c.AllValues() {
		ports := c.Ports(values)
		for member := range values.Object.EachMember() {
			if member.Key == schema.ErrorPort || slices.Contains(ports.Names, member.Key) || ports.Open && values.Role != Answer {
				continue
			}
			absent := slices.DeleteFunc(slices.Clone(ports.Names), func(name string) bool { return values.Object.Get(name) != nil })
			// A run refuses an answer with a near miss, even where a "*" wire would carry it.
			if _, isNear := c.near.Near(member.Key, absent); isNear || !ports.Open {
				m := c.add(UnknownPort, member.KeySpan(), fmt.Sprintf("%s %.80q", values.lacks(), member.Key))
				c.suggest(m, member.Key, absent, func(meant string) edit.Edit { return edit.ReplaceKey(member, meant) })
			}
		}
	}
}

func (v Values) lacks() string {
	switch v.Role {
	case Answer:
		return "no input of the board has the port"
	case Output:
		return "no output of the board has the port"
	}
	return fmt.Sprintf("%.80q never gives", v.Mocked.Node.ID)
}

// Holder returns the first input node that takes a port of an Answer, or output node that reports one of an Output, or nil.
func (s *Subject) Holder(role Role, port string) *sema.Node {
	index := s.Graph.FirstNode(func(node *sema.Node) bool {
		if role == Output {
			return node.IsOutput() && node.Brought(port)
		}
		declared, _ := s.Graph.InputPorts(node.Node)
		return node.IsInput() && slices.ContainsFunc(declared, func(p schema.BoardPort) bool { return p.Name == port })
	})
	if index < 0 {
		return nil
	}
	return s.Graph.Node(index)
}
