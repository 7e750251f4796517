package sema

import (
	"slices"

	"bgltools/runtime/component"
	"bgltools/runtime/lang/reading"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/words"
)

// A board with more inputs or outputs than this counts as unknown, since each of its callers holds a copy.
const mostBoardPorts = 256

type boardPorts struct {
	component.Ports
	known bool
	// exits holds the ports of each output that ends a call.
	exits []reading.Branch
}

func portsOfBoard(g *Graph) *boardPorts {
	entries := g.Entries.For(schema.DefaultLabel)
	if len(entries) == 0 {
		return &boardPorts{Ports: openPorts()}
	}
	b := &boardPorts{Ports: component.Ports{OpenInputs: "go to the board"}, known: true}
	for _, index := range entries {
		if g.Node(index).EndsCall() {
			break
		}
		b.addInputs(g.Node(index), true)
	}
	for i := range g.nodes {
		node := g.Node(i)
		b.addInputs(node, false)
		if node.EndsCall() {
			b.addOutputs(node)
		}
		if node.Shadowed || mayBeMeantAsOutput(node) {
			b.OtherOutputs = component.AnyOthers
		}
	}
	if g.HasStrayWire() {
		b.OtherOutputs = component.AnyOthers
	}
	if !b.known {
		b.Ports = openPorts()
	}
	return b
}

func mayBeMeantAsOutput(node *Node) bool {
	if node.Provider != Unknown {
		return false
	}
	return node.Type == "" || slices.ContainsFunc(node.graph.resolver.Components.All(), func(d *component.Definition) bool {
		return d.Ports.Boundary == component.Exit && words.Resembles(node.Type, d.Name)
	})
}

func (b *boardPorts) addInputs(node *Node, isEntry bool) {
	if !node.IsInput() || node.Shadowed {
		return
	}
	own, _ := node.graph.InputPorts(node.Node)
	for _, port := range node.Intended().Outputs {
		if !b.known {
			return
		}
		port.Always = false
		port.Required = isEntry && node.graph.Source.Get("args").Get(port.Name) == nil &&
			slices.ContainsFunc(own, func(p schema.BoardPort) bool { return p.Name == port.Name && p.Required })
		port.Default = port.Schema.Get("default").Value()
		if takesBoards(port.Schema) {
			port.Holds = component.BoardReference
		}
		b.add(&b.Inputs, port)
	}
}

func takesBoards(portSchema *jsontree.Node) bool {
	return hasBehavior(portSchema, "board") || hasBehavior(portSchema.Get("items"), "board") || portSchema.Get("type").Str() == "board"
}

func (b *boardPorts) addOutputs(node *Node) {
	names := node.Supplied()
	if node.Starred.Open || node.Doubtful {
		b.OtherOutputs = component.AnyOthers
		for _, declared := range node.Configured("schema").Get("properties").Members() {
			names = append(names, declared.Key)
		}
		for _, wire := range node.In {
			if edge := &node.graph.Edges[wire]; edge.CarriesAll() && edge.FromNode >= 0 && len(names) <= mostBoardPorts {
				for _, port := range node.graph.Node(edge.FromNode).Intended().Outputs {
					names = append(names, port.Name)
				}
			}
		}
	}
	declared, exit := node.Intended(), reading.Branch{}
	for _, name := range names {
		if name == "schema" || name == "" || !b.known {
			continue
		}
		port := component.Port{Name: name}
		if declaration := declared.Input(name); declaration != nil {
			port, port.Expected = *declaration, false
		}
		b.add(&b.Outputs, port)
		exit.Keys = append(exit.Keys, reading.Key{Word: reading.Word{Text: name}})
	}
	b.exits = append(b.exits, exit)
}

// add joins a port to any earlier one of its name.
func (b *boardPorts) add(ports *[]component.Port, port component.Port) {
	i := slices.IndexFunc(*ports, func(other component.Port) bool { return other.Name == port.Name })
	if i < 0 {
		*ports = append(*ports, port)
		b.known = b.known && len(*ports) <= mostBoardPorts
		return
	}
	earlier := &(*ports)[i]
	earlier.Required = earlier.Required || port.Required
	if earlier.Schema == nil {
		earlier.Schema, earlier.Doc = port.Schema, port.Doc
	}
	if earlier.Type == component.Any || port.Type == component.Any {
		earlier.Type = component.Any
	} else {
		earlier.Type |= port.Type
	}
}
