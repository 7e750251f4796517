package sema

import (
	"slices"
	"strings"

	"bgltools/analysis/foreign"
	"bgltools/runtime/component"
	"bgltools/runtime/loader"
	"bgltools/schema"
	"bgltools/schema/jsontree"
)

// Use tells what is done with a reference.
type Use uint8

const (
	// Loaded references are loaded by their node: a URL-like type, or a port of a built-in component.
	Loaded Use = iota
	// Passed references are values that some other node or board may load: a tool, a capability, a port's default.
	Passed
	// Listed references belong to the board itself: "main", "exports", "imports" and its describer.
	Listed
)

// Reference is a string that names a board or a module.
type Reference struct {
	// Source is the string.
	Source *jsontree.Node
	// Target is what the string means, written as a reference. It differs from
	// the string only where that names a module without "#", as "$module" and "main" do.
	Target string
	Use    Use
	// Node indexes the node that holds the string, and is -1 for a Listed reference.
	Node int
	// Port is the key of "configuration" that holds the string, if one does.
	Port string
	// Board is what it names, and nil where Err says why there is none. For a module, Board.Source is its member of "modules".
	Board *schema.Graph
	Err   *loader.ReferenceError
}

// References lists the references written in the graph, but not in the graphs within it.
func (g *Graph) References() []Reference {
	if g.references == nil {
		c := collector{Graph: g, found: []Reference{}}
		c.addListed()
		for i := range g.nodes {
			c.addNodeReferences(i)
		}
		g.references = c.found
	}
	return g.references
}

// NodeReferences lists those of References that the node at index holds.
func (g *Graph) NodeReferences(index int) []Reference {
	c := collector{Graph: g}
	c.addNodeReferences(index)
	return c.found
}

type collector struct {
	*Graph
	found []Reference
}

// addReference takes a Reference with its place and use, and the text that turns source into a target.
func (g *collector) addReference(r Reference, source *jsontree.Node, prefix string) {
	if source.Str() == "" || source.Broken {
		return
	}
	r.Source, r.Target = source, prefix+source.Text()
	r.Board, r.Err = g.resolver.Resolve(g.Graph.Graph, r.Target)
	g.found = append(g.found, r)
}

const moduleByID = "#" + schema.ModulePrefix

func (g *collector) addListed() {
	listed := Reference{Use: Listed, Node: -1}
	g.addReference(listed, g.Main, moduleByID)
	for _, describer := range [...]*jsontree.Node{g.Source.Get("describer"), g.Source.Get("metadata").Get("describer")} {
		if strings.HasPrefix(describer.Str(), schema.ModulePrefix) {
			g.addReference(listed, describer, "#")
		} else {
			g.addReference(listed, describer, "")
		}
	}
	exports := g.Source.Get("exports").Items()
	for i := range exports {
		if g.OwnSubgraph(exports[i].Str()) != nil {
			g.addReference(listed, &exports[i], "#")
		} else {
			g.addReference(listed, &exports[i], "")
		}
	}
	for _, imported := range g.Source.Get("imports").Members() {
		g.addReference(listed, imported.Get("url"), "")
	}
}

func (g *collector) addNodeReferences(index int) {
	if g.Main != nil {
		return
	}
	node := g.Node(index)
	if node.Provider == URL {
		g.addReference(Reference{Use: Loaded, Node: index}, node.Source.Get("type"), "")
	}
	members := node.Config.Members()
	for i := range members {
		member := &members[i]
		r := Reference{Use: Passed, Node: index, Port: member.Key}
		holds := node.Holds(member.Key)
		if node.Loads(member.Key) {
			r.Use = Loaded
		}
		switch holds {
		case component.ModuleID:
			g.addReference(r, member, moduleByID)
		case component.PortSchema:
			for _, property := range member.Get("properties").Members() {
				if fallback := property.Get("default"); takesBoards(&property) && !isJSONText(fallback.Str()) {
					g.addWithin(r, fallback, true)
				}
			}
		case component.BoardList:
			for k := range member.Items() {
				g.addWithin(r, &member.Children()[k], true)
			}
		case component.Data, component.BoardReference:
			g.addWithin(r, member, holds == component.BoardReference)
		}
	}
}

func isJSONText(text string) bool {
	text = strings.TrimSpace(text)
	return text == "null" || text != "" && strings.ContainsAny(text[:1], `[{"`)
}

// addWithin finds the references in a value: any capability, any "#name" of a
// subgraph, and any string at all where the value is known to give boards.
func (g *collector) addWithin(r Reference, v *jsontree.Node, givesBoards bool) {
	switch {
	case v.Is(jsontree.String):
		if name, isFragment := strings.CutPrefix(v.Text(), "#"); givesBoards || isFragment && g.FindSubgraph(name) != nil {
			g.addReference(r, v, "")
		}
	case IsCapability(v):
		g.addReference(r, BoardValue(v), "")
	case v == nil || len(v.Children()) == 0 || v.Get("nodes") != nil && v.Get("edges") != nil:
	default:
		r.Use = Passed
		for i := range v.Children() {
			g.addWithin(r, &v.Children()[i], givesBoards && v.Kind == jsontree.Array)
		}
	}
}

// Holds tells what the tools can read in the value that is configured for port.
func (n *Node) Holds(port string) component.Content {
	if input := n.Input(port); input != nil {
		return input.Holds
	}
	if n.Provider == Unknown && slices.Contains(foreign.Lookup(n.Type).BoardPorts, port) {
		return component.BoardReference
	}
	return component.Data
}

// Loads reports whether the node's own component loads what is configured in port.
func (n *Node) Loads(port string) bool {
	input := n.Input(port)
	if n.Definition == nil || input == nil || input.Schema != nil || !input.Holds.Calls() {
		return false
	}
	earlier := n.Ports().OneOf[:max(slices.Index(n.Ports().OneOf, port), 0)]
	return !slices.ContainsFunc(earlier, func(other string) bool { return n.Configured(other).Truthy() || n.WireInto(other) != nil })
}
