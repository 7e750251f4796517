package schema

import "bgltools/schema/jsontree"

// addGraphs adds the boards that are the members of container.
func (d *Document) addGraphs(container *jsontree.Node, kind GraphKind, outer *Graph) []*Graph {
	var graphs []*Graph
	for member := range container.EachMember() {
		if member.Kind == jsontree.Object {
			graphs = append(graphs, d.addGraph(member, kind, member.Key, outer))
		}
	}
	return graphs
}

func (d *Document) addGraph(source *jsontree.Node, kind GraphKind, name string, outer *Graph) *Graph {
	g := &Graph{Doc: d, Source: source, Kind: kind, Name: name, Outer: outer}
	d.Graphs = append(d.Graphs, g)
	if main := source.Get("main"); main.Str() != "" {
		g.runModule(main, main.Text())
	} else {
		g.readNodes(source.Get("nodes").Items())
		g.readEdges(source.Get("edges").Items())
		g.link()
	}
	g.moduleByID, g.subgraphByName = map[string]*jsontree.Node{}, map[string]*Graph{}
	for module := range source.Get("modules").EachMember() {
		g.moduleByID[module.Key] = module
	}
	g.Subgraphs = d.addGraphs(source.Get("graphs"), Subgraph, g)
	for _, sub := range g.Subgraphs {
		g.subgraphByName[sub.Name] = sub
	}
	return g
}

func (g *Graph) readNodes(items []jsontree.Node) {
	g.Nodes = make([]Node, 0, len(items))
	for i := range items {
		source := &items[i]
		if source.Kind != jsontree.Object {
			continue
		}
		node := Node{Source: source, ID: nameIn(source, "id"), Type: source.Get("type").Str()}
		node.Starts = startTags(source.Get("metadata").Get("tags"))
		if config := source.Get("configuration"); config.Is(jsontree.Object) {
			node.Config = config
			g.addInlineBoards(&node, config)
		}
		g.Nodes = append(g.Nodes, node)
	}
}

// addInlineBoards finds the board objects within a value. Away from the keys
// that take a board, one must look like ours, since data may be another tool's graph.
func (g *Graph) addInlineBoards(node *Node, within *jsontree.Node) {
	for i := range within.Children() {
		child := &within.Children()[i]
		if child.Kind < jsontree.Array {
			continue
		}
		if takesBoard := child.Key == "$board" || child.Key == "board"; takesBoard && hasNodesAndEdges(child) || looksLikeBoard(child) {
			node.Inline = append(node.Inline, g.Doc.addGraph(child, Inline, node.ID, g))
		} else {
			g.addInlineBoards(node, child)
		}
	}
}

func (g *Graph) readEdges(items []jsontree.Node) {
	g.Edges = make([]Edge, 0, len(items))
	for i := range items {
		if source := &items[i]; source.Kind == jsontree.Object {
			g.Edges = append(g.Edges, Edge{
				Source: source,
				From:   nameIn(source, "from"), To: nameIn(source, "to"),
				Out: nameIn(source, "out"), In: nameIn(source, "in"),
				Optional: source.Get("optional").Truthy(), Constant: source.Get("constant").Truthy(),
			})
		}
	}
}

// nameIn also takes a number, which breaks the schema but still joins a wire to its node.
func nameIn(object *jsontree.Node, key string) string {
	name := object.Get(key)
	if name.Is(jsontree.Number) {
		return name.Text()
	}
	return name.Str()
}

// link joins nodes and edges by index.
func (g *Graph) link() {
	g.nodeByID = make(map[string]int32, len(g.Nodes))
	for i := len(g.Nodes) - 1; i >= 0; i-- {
		node := &g.Nodes[i]
		if _, node.Shadowed = g.nodeByID[node.ID]; !node.Shadowed {
			g.nodeByID[node.ID] = int32(i)
		}
	}
	degrees := make([]struct{ in, out int32 }, len(g.Nodes))
	for i := range g.Edges {
		edge := &g.Edges[i]
		if edge.FromNode = g.NodeIndex(edge.From); edge.FromNode >= 0 {
			degrees[edge.FromNode].out++
		}
		if edge.ToNode = g.NodeIndex(edge.To); edge.ToNode >= 0 {
			degrees[edge.ToNode].in++
		}
	}
	room := make([]int32, 2*len(g.Edges))
	for i, degree := range degrees {
		g.Nodes[i].In, room = room[:0:degree.in], room[degree.in:]
		g.Nodes[i].Out, room = room[:0:degree.out], room[degree.out:]
	}
	for i := range g.Edges {
		if from := g.Edges[i].FromNode; from >= 0 {
			g.Nodes[from].Out = append(g.Nodes[from].Out, int32(i))
		}
		if to := g.Edges[i].ToNode; to >= 0 {
			g.Nodes[to].In = append(g.Nodes[to].In, int32(i))
		}
	}
}
