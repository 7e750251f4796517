package suite

import (
	"maps"
	"slices"

	"bgltools/runtime/loader"
	"bgltools/schema"
	"bgltools/schema/lists"
)

// Coverage adds up the visits in each file that was tested or called, kits aside.
type Coverage struct{ files map[string]*FileCoverage }

// FileCoverage has a count for each node and wire that is written in one file.
type FileCoverage struct {
	Doc *schema.Document
	// nodes and wires are by the index of the graph.
	nodes, wires [][]int
}

// NodeCount tells how often a node was visited.
type NodeCount struct {
	Graph  *schema.Graph
	Node   *schema.Node
	Visits int
	// Wires are those that leave it.
	Wires []WireCount
}

// WireCount tells how often a wire carried a value.
type WireCount struct {
	Edge    *schema.Edge
	Carried int
}

func (c *Coverage) add(files loader.Files, result *Result) {
	tested := c.of(result.File.Graph.Doc)
	for _, counts := range result.Coverage {
		doc, err := files.Open(counts.File)
		if err != nil || doc.IsKit && doc != tested.Doc || counts.Graph >= len(doc.Graphs) {
			continue
		}
		file := c.of(doc)
		addCounts(file.nodes[counts.Graph], counts.Nodes)
		addCounts(file.wires[counts.Graph], counts.Wires)
	}
}

// addCounts passes over the counts of a file that was saved anew between two readings.
func addCounts(sums, counts []int) {
	if len(sums) == len(counts) {
		for i, count := range counts {
			sums[i] += count
		}
	}
}

func (c *Coverage) of(doc *schema.Document) *FileCoverage {
	if c.files[doc.Location] == nil {
		file := &FileCoverage{Doc: doc}
		for _, g := range doc.Graphs {
			file.nodes, file.wires = append(file.nodes, make([]int, len(g.Nodes))), append(file.wires, make([]int, len(g.Edges)))
		}
		c.files[doc.Location] = file
	}
	return c.files[doc.Location]
}

// Files returns the files in order of path.
func (c *Coverage) Files() []*FileCoverage {
	return lists.Map(slices.Sorted(maps.Keys(c.files)), func(path string) *FileCoverage { return c.files[path] })
}

// Nodes lists the nodes that can run, in the order in which they are written.
func (f *FileCoverage) Nodes() (nodes []NodeCount) {
	for i, g := range f.Doc.Graphs {
		if g.Main != nil { // Its nodes are not written.
			continue
		}
		for j := range g.Nodes {
			count := NodeCount{Graph: g, Node: &g.Nodes[j], Visits: f.nodes[i][j]}
			for _, edge := range count.Node.Out {
				count.Wires = append(count.Wires, WireCount{&g.Edges[edge], f.wires[i][edge]})
			}
			if !count.Node.Shadowed {
				nodes = append(nodes, count)
			}
		}
	}
	slices.SortStableFunc(nodes, func(a, b NodeCount) int {
		return schema.NameSpan(a.Node.Source).Start - schema.NameSpan(b.Node.Source).Start
	})
	return nodes
}
