package flow

import (
	"slices"

	"bgltools/analysis/sema"
	"bgltools/runtime/component"
	"bgltools/schema"
)

const none = -1

// network is a graph compiled to indexes, with a slot for each port that can reach a node under a known name.
type network struct {
	*sema.Graph
	nodes []node
	slots []slot
	wires []wire
	// slotsByName indexes the slots of nodes that have too many to search.
	slotsByName map[portAt]int32
}

type node struct {
	firstSlot, slotCount int32
	// required counts the slots that the node waits for.
	required int32
	// forwards is set when what the node gives depends on what reaches it.
	forwards bool
	// catches is set when it has a "$error" wire.
	catches     bool
	wakesItself bool
	stars       *stars
}

// stars is what a node sends over its "*" wires.
type stars struct {
	wires []int32
	// given is all that they may carry, and own is the part that does not depend on what reaches the node.
	given, own sema.PortSet
}

type slot struct {
	name string
	node int32
	// required is set when a wire makes the node wait for the port, and no value is configured.
	required bool
	// impossible is set when some wire that names the port can never carry it, and suppliers counts those that can.
	impossible bool
	suppliers  int32
	// firstDependent begins the list of wires that forward this port by name.
	firstDependent int32
}

type wire struct {
	// into is the slot that "in" names, or none.
	into int32
	// from is the source's slot that must be filled for the wire to carry anything, or none.
	from          int32
	nextDependent int32
	// carries is set when the source may give "out" whatever reaches it.
	carries bool
}

type portAt struct {
	node int32
	name string
}

const longestSlotSearch = 16

func compile(g *sema.Graph) *network {
	n := &network{Graph: g, nodes: make([]node, len(g.Nodes)), slots: make([]slot, 0, len(g.Edges)), wires: make([]wire, len(g.Edges))}
	for i := range n.wires {
		n.wires[i] = wire{into: none, from: none, nextDependent: none}
	}
	for i := range int32(len(n.nodes)) {
		n.addSlots(i)
	}
	for i := range int32(len(n.nodes)) {
		n.addWires(i)
	}
	return n
}

func (n *network) addSlots(index int32) {
	known, compiled := n.Node(int(index)), &n.nodes[index]
	compiled.firstSlot = int32(len(n.slots))
	compiled.forwards = known.Ports().OtherOutputs == component.ForwardedInputs && !known.GivesAny()
	for _, w := range known.In {
		edge := &n.Edges[w]
		if edge.In == "" {
			continue
		}
		n.wires[w].into = n.addSlot(index, edge.In)
		if s := &n.slots[n.wires[w].into]; edge.Awaited() && !s.required && known.Configured(edge.In) == nil {
			s.required = true
			compiled.required++
		}
	}
	if compiled.forwards && !known.Starred.Full() {
		for _, name := range known.Starred.Names {
			n.addSlot(index, name)
		}
	}
}

func (n *network) addSlot(index int32, name string) int32 {
	if s := n.slotOf(index, name); s != none {
		return s
	}
	added := int32(len(n.slots))
	n.slots = append(n.slots, slot{name: name, node: index, firstDependent: none})
	n.nodes[index].slotCount++
	if n.nodes[index].slotCount > longestSlotSearch {
		if n.slotsByName == nil {
			n.slotsByName = map[portAt]int32{}
		}
		n.slotsByName[portAt{index, name}] = added
	}
	return added
}

// slotOf searches a node's first slots, and looks the others up.
func (n *network) slotOf(index int32, name string) int32 {
	first, count := n.nodes[index].firstSlot, n.nodes[index].slotCount
	for s := first; s < first+min(count, longestSlotSearch); s++ {
		if n.slots[s].name == name {
			return s
		}
	}
	if s, ok := n.slotsByName[portAt{index, name}]; ok {
		return s
	}
	return none
}

func (n *network) slotsOf(index int32) (first, end int32) {
	return n.nodes[index].firstSlot, n.nodes[index].firstSlot + n.nodes[index].slotCount
}

func (n *network) addWires(index int32) {
	known, compiled := n.Node(int(index)), &n.nodes[index]
	for _, w := range known.Out {
		edge, compiledWire := &n.Edges[w], &n.wires[w]
		compiled.catches = compiled.catches || edge.Out == schema.ErrorPort
		compiled.wakesItself = compiled.wakesItself || edge.ToNode == int(index)
		switch {
		case edge.ToNode < 0:
		case edge.CarriesAll():
			if compiled.stars == nil {
				compiled.stars = n.starsOf(index)
			}
			compiled.stars.wires = append(compiled.stars.wires, w)
		case !edge.CarriesOne():
		case !known.Gives(edge.Out):
			n.slots[compiledWire.into].impossible = true
		default:
			n.slots[compiledWire.into].suppliers++
			if compiledWire.carries = !n.dependsOnArrival(index, edge.Out); compiledWire.carries {
				break
			}
			if compiledWire.from = n.slotOf(index, edge.Out); compiledWire.from != none {
				source := &n.slots[compiledWire.from]
				compiledWire.nextDependent, source.firstDependent = source.firstDependent, w
			}
		}
	}
}

func (n *network) dependsOnArrival(index int32, port string) bool {
	known := n.Node(int(index))
	return n.nodes[index].forwards && known.Forwards(port) && known.Configured(port) == nil
}

func (n *network) starsOf(index int32) *stars {
	given := n.Node(int(index)).Given()
	s := &stars{given: given, own: given}
	if n.nodes[index].forwards && !given.Full() {
		s.own = sema.PortSet{Names: slices.DeleteFunc(slices.Clone(given.Names), func(name string) bool { return n.dependsOnArrival(index, name) })}
	}
	return s
}
