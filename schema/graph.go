package schema

import (
	"cmp"
	"fmt"
	"iter"
	"path"
	"strings"

	"bgltools/schema/jsontree"
	"bgltools/schema/lists"
)

// GraphKind tells where in its file a graph stands.
type GraphKind uint8

const (
	// Top is the file's own board.
	Top GraphKind = iota
	// Subgraph is a member of a board's "graphs".
	Subgraph
	// Inline is a board object within a node's configuration.
	Inline
	// Component is a member of a kit manifest's "nodes".
	Component
)

// Graph is a board. One with a main module holds the three nodes that it runs as.
type Graph struct {
	Doc    *Document
	Source *jsontree.Node
	Kind   GraphKind
	// Name is the key of a subgraph or component, or the id of the node that holds an inline board.
	Name string
	// Outer is the graph that encloses this one. The top board and components have none.
	Outer *Graph

	// Nodes and Edges hold the items that are objects, in file order.
	Nodes     []Node
	Edges     []Edge
	Subgraphs []*Graph
	// Main names the module that runs in place of the written nodes, if one does.
	Main *jsontree.Node

	nodeByID       map[string]int32
	subgraphByName map[string]*Graph
	moduleByID     map[string]*jsontree.Node
}

// Node is one use of a component.
type Node struct {
	Source   *jsontree.Node
	ID, Type string
	// Config is the "configuration" object, or nil.
	Config *jsontree.Node
	Starts []StartTag
	// In and Out index the graph's Edges, in file order.
	In, Out []int32
	// Inline lists the boards written within Config.
	Inline []*Graph
	// Shadowed is set when a later node has the same id, and runs in this one's place.
	Shadowed bool
}

// Bubbles reports whether, as an output of a called board, the node is reported at the top of the run.
func (n *Node) Bubbles() bool { return n.Config.Get("schema").Get("behavior").Lists("bubble") }

// Title returns the title to show beside the node's id. It is "" if there is none, or it only repeats the id.
func (n *Node) Title() string {
	title := strings.TrimSpace(n.Source.Get("metadata").Get("title").Str())
	if strings.EqualFold(title, n.ID) {
		return ""
	}
	return title
}

// NameSpan returns what stands for a node's source in its file: its id, or all of it if it has none.
func NameSpan(node *jsontree.Node) jsontree.Span { return cmp.Or(node.Get("id"), node).Span() }

// Edge is a wire. An absent port name is "".
type Edge struct {
	Source            *jsontree.Node
	From, To, Out, In string
	// FromNode and ToNode index the graph's Nodes, and are -1 where no node has the id.
	FromNode, ToNode   int
	Optional, Constant bool
}

// Port names with a meaning of their own.
const (
	AllPorts  = "*"
	ErrorPort = "$error"
)

// Awaited reports whether the target waits for the port In, unless it has a start tag of the run's label.
func (e *Edge) Awaited() bool { return e.In != "" && !e.Optional }

// CarriesAll reports whether the wire delivers every result under its own name.
func (e *Edge) CarriesAll() bool { return e.Out == AllPorts }

// CarriesOne reports whether the wire delivers the result Out under the name In.
func (e *Edge) CarriesOne() bool { return e.Out != "" && e.In != "" && !e.CarriesAll() }

// Name writes the wire as "from.out → to.in".
func (e *Edge) Name() string { return EndName(e.From, e.Out) + " → " + EndName(e.To, e.In) }

// EndName writes one end of a wire as "id.port", or as the id alone if it has no port.
func EndName(id, port string) string {
	if port == "" {
		return id
	}
	return id + "." + port
}

// NodeIndex returns the index of the node that runs under id, or -1.
func (g *Graph) NodeIndex(id string) int {
	if i, ok := g.nodeByID[id]; ok {
		return int(i)
	}
	return -1
}

// Wires yields the edges at some indexes, such as a node's In or Out.
func (g *Graph) Wires(indexes []int32) iter.Seq[*Edge] {
	return func(yield func(*Edge) bool) {
		for _, index := range indexes {
			if !yield(&g.Edges[index]) {
				return
			}
		}
	}
}

// NodeIDs lists the ids of the nodes, in file order.
func (g *Graph) NodeIDs() []string {
	return lists.Map(g.Nodes, func(node Node) string { return node.ID })
}

// Pointer returns the graph's RFC 6901 pointer in its file.
func (g *Graph) Pointer() string { return g.Doc.Root.Pointer(g.Source) }

// Route names the graph within its file. Unlike a pointer, it stays the same when a node is added above an inline board.
func (g *Graph) Route() (route string) {
	for ; g != nil; g = g.Outer {
		route += fmt.Sprintf("%d %q %q ", g.Kind, g.Name, g.Source.Key)
	}
	return route
}

// NodeName names a node in a way that outlasts edits to its file. Graph is a Route.
type NodeName struct{ File, Graph, ID string }

// NameOf returns the name of the graph's node with that id.
func (g *Graph) NameOf(id string) NodeName { return NodeName{g.Doc.Location, g.Route(), id} }

// GraphIn returns the node's graph in a version of its file, or nil if that has no such node.
func (n NodeName) GraphIn(doc *Document) *Graph {
	return lists.Find(doc.Graphs, func(g *Graph) bool { return g.NodeIndex(n.ID) >= 0 && g.Route() == n.Graph })
}

// Runnable reports whether the source is a board at all: it has nodes and edges, or a main module.
func (g *Graph) Runnable() bool { return g.Main != nil || hasNodesAndEdges(g.Source) }

// FullName names a node among those of several files, as in "search.bgl.json#retry/get". It leaves out the folder, which may move.
func (g *Graph) FullName(id string) string {
	file := g.Doc.Location[strings.LastIndexAny(g.Doc.Location, `/\`)+1:]
	return file + "#" + path.Join(g.Name, id)
}

// OwnSubgraph returns the member of this graph's "graphs" with that name, or nil.
func (g *Graph) OwnSubgraph(name string) *Graph { return g.subgraphByName[name] }

// FindSubgraph returns what "#name" means in this graph: its own subgraph, or
// else that of the nearest enclosing graph. It is nil where there is none.
func (g *Graph) FindSubgraph(name string) *Graph {
	for ; g != nil; g = g.Outer {
		if sub := g.OwnSubgraph(name); sub != nil {
			return sub
		}
	}
	return nil
}

// SubgraphNames lists the names that FindSubgraph knows, innermost first.
func (g *Graph) SubgraphNames() []string {
	var names []string
	for ; g != nil; g = g.Outer {
		for _, sub := range g.Subgraphs {
			names = append(names, sub.Name)
		}
	}
	return names
}
