package draw

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"

	"bgltools/analysis/ide/hover"
	"bgltools/analysis/ide/markup"
	"bgltools/analysis/ide/rename"
	"bgltools/analysis/sema"
	"bgltools/runtime/component"
	"bgltools/schema"
)

// mostDescribedBoards is how many of the workspace's boards are read for their ports. The farther ones are only named.
const mostDescribedBoards = 200

// NodeType is something that can be added to a graph.
type NodeType struct {
	Type   string `json:"type"`
	Board  string `json:"board,omitzero"` // the file that such a node invokes
	Source string `json:"source" enum:"component kit subgraph board"`
	Title  string `json:"title,omitzero"`
	Doc    string `json:"doc"`           // Markdown
	Port   string `json:"port,omitzero"` // the one that the loose wire would join
}

// Catalog lists what can be added to a graph, given the workspace's boards. With a loose wire, it lists only what fits that.
func Catalog(g *sema.Graph, boards iter.Seq[*schema.Document], loose *Wire) []NodeType {
	resolver := g.Resolver()
	match := matcher(g, loose)
	var listed []NodeType
	add := func(t NodeType, ports component.Ports, doc markup.Page) {
		if port, how := match(ports); how != unfit {
			t.Port, t.Doc = port, doc.Markdown()
			listed = append(listed, t)
		}
	}
	addBoard := func(t NodeType, board *schema.Graph) {
		ports, _ := resolver.BoardPorts(board)
		t.Title = markup.Label(board.Source.Get("title").Str())
		add(t, resolver.WithUsedInputs(ports, board), hover.Board(resolver, board))
	}
	for _, definition := range resolver.Components.All() {
		if provided, _ := resolver.Components.Provider(definition.Name, resolver.Kits); provided != nil && !definition.Deprecated {
			add(NodeType{Type: definition.Name, Source: "component"}, definition.Ports, hover.Component(definition, definition.Ports))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(resolver.Kits)) {
		if _, board := resolver.Components.Provider(name, resolver.Kits); board != nil && !hover.IsDeprecated(board) {
			addBoard(NodeType{Type: name, Source: "kit"}, board)
		}
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(g.SubgraphNames()))) {
		addBoard(NodeType{Type: "#" + name, Source: "subgraph"}, g.FindSubgraph(name))
	}

	for _, file := range nearestFirst(g.Doc, boards) {
		if t := (NodeType{Type: invokeType, Board: file.path, Source: "board"}); file.board != nil {
			addBoard(t, file.board)
		} else {
			listed = append(listed, t)
		}
	}
	return listed
}

type boardFile struct {
	path string
	// board is nil for a file that is too far away to be described.
	board *schema.Graph
}

func nearestFirst(from *schema.Document, boards iter.Seq[*schema.Document]) (files []boardFile) {
	for doc := range boards {
		if doc.Board == nil || doc.Location == from.Location {
			continue
		}
		file := boardFile{rename.Reference("", from.Location, doc.Location), doc.Board}
		at, _ := slices.BinarySearchFunc(files, file, func(a, b boardFile) int {
			return cmp.Or(strings.Count(a.path, "/")-strings.Count(b.path, "/"), strings.Compare(a.path, b.path))
		})
		files = slices.Insert(files, at, file)
		if len(files) > mostDescribedBoards {
			files[max(at, mostDescribedBoards)].board = nil
		}
	}
	return files
}

// matcher returns what finds, among the ports of a node type, the one for a loose wire.
func matcher(g *sema.Graph, loose *Wire) func(component.Ports) (string, fit) {
	switch {
	case loose != nil && loose.From == "" && loose.In != "":
		types := takenBy(g, *loose)
		return func(ports component.Ports) (string, fit) { return bestOutput(ports, loose.In, types) }
	case loose != nil && loose.Out != "" && loose.Out != schema.AllPorts:
		types := givenBy(g, *loose)
		return func(ports component.Ports) (string, fit) {
			return bestInput(ports, func(string) bool { return true }, loose.Out, types)
		}
	}
	return func(component.Ports) (string, fit) { return "", possible }
}
