package rename

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"bgltools/analysis/ide/navigate"
	"bgltools/analysis/project/xref"
	"bgltools/runtime/loader"
	"bgltools/schema"
	"bgltools/schema/jsontree"
)

func checkBoard(w *xref.Workspace, s navigate.Symbol) error {
	board := s.Graph
	if board.Kind != schema.Subgraph && board.Kind != schema.Component {
		return s.At.Errorf("this names a whole file: rename the file in the editor, and the references to it follow")
	}
	for _, twin := range siblingsOf(board) {
		if twin.Key == board.Source.Key && twin.Span() != board.Source.Span() {
			return xref.Key(board.Doc, &twin).Errorf("the key %q is written twice: type another name in one place", twin.Key)
		}
	}
	if board.IsModule() {
		return checkModule(w, board)
	}
	if at, found := w.Mention(board); found {
		return at.Errorf("code or other text names the subgraph %q, and cannot be changed safely", board.Name)
	}
	return nil
}

// siblingsOf lists the members of the object that holds a subgraph, a module or a component.
func siblingsOf(board *schema.Graph) []jsontree.Node {
	path := board.Doc.Root.PathTo(board.Source)
	return path[len(path)-2].Members()
}

func renameBoard(w *xref.Workspace, board *schema.Graph, name string) (Changes, error) {
	if board.IsModule() {
		return renameModule(w, board, name)
	}
	for _, sibling := range siblingsOf(board) {
		if sibling.Key == name {
			return nil, xref.Key(board.Doc, &sibling).Errorf("the name %q is taken", name)
		}
	}
	if err := errors.Join(checkSubgraphName(w, board, name), checkTypeName(w, board, name)); err != nil {
		return nil, err
	}
	changes := Changes{}
	changes.rewrite(xref.Declaration(board), name)
	for _, g := range w.GraphsAround(board.Doc) {
		for _, r := range w.References(g.Graph) {
			if written, changed := referenceTo(board, name, &r); changed {
				changes.rewrite(r.Place, written)
			}
		}
	}
	return withinWorkspace(w, changes)
}

// referenceTo returns what a reference must say once board has that name, if that is something new.
func referenceTo(board *schema.Graph, name string, r *xref.Reference) (string, bool) {
	if r.Board == nil || r.Board.Doc != board.Doc {
		return "", false
	}
	if r.ByName {
		return name, r.Board == board
	}
	file, fragment, _ := strings.Cut(r.Text, "#")
	if file == "" || !strings.HasPrefix(loader.Unescape(fragment), "/") {
		return file + "#" + name, r.Board == board
	}
	// A JSON pointer, which may also lead to a graph within the board.
	own := board.Pointer()
	rest, isWithin := strings.CutPrefix(r.Board.Pointer()+"/", own+"/")
	pointer := own[:strings.LastIndexByte(own, '/')+1] + jsontree.PointerToken(name) + "/" + rest
	return file + "#" + strings.ReplaceAll(strings.TrimSuffix(pointer, "/"), "%", "%25"), isWithin
}

// checkSubgraphName makes sure that each "#name" goes on meaning what it did.
func checkSubgraphName(w *xref.Workspace, board *schema.Graph, name string) error {
	if board.Kind != schema.Subgraph {
		return nil
	}
	if plain := loader.Unescape(name); strings.HasPrefix(plain, schema.ModulePrefix) || strings.IndexAny(plain, "/#") == 0 {
		return fmt.Errorf(`a subgraph's name cannot begin with "#", "/" or %q, which mean something else in a reference`, schema.ModulePrefix)
	}
	for _, g := range w.GraphsAround(board.Doc) {
		for _, r := range w.References(g.Graph) {
			file, fragment, _ := strings.Cut(r.Text, "#")
			switch {
			case r.ByName:
			case r.Board == board && file == "":
				if inner := g.FindSubgraph(name); inner != nil && !encloses(inner.Outer, board.Outer) {
					return xref.Declaration(inner).Errorf("the name %q is taken by a subgraph that would hide this one", name)
				}
			case r.Board != board && (fragment == name || loader.Unescape(fragment) == name):
				if file == "" && encloses(board.Outer, g.Graph) && (r.Board == nil || encloses(r.Board.Outer, board.Outer)) || file != "" && w.Find(g.Graph, file) == board.Outer {
					return r.Errorf("the name %q is taken: a reference has it, and would then mean this subgraph", name)
				}
			}
		}
	}
	return nil
}

// encloses reports whether inner is outer, or within it.
func encloses(outer, inner *schema.Graph) bool {
	for inner != nil && inner != outer {
		inner = inner.Outer
	}
	return inner != nil
}

// checkTypeName does the same for node types, where the board is a kit's component.
func checkTypeName(w *xref.Workspace, board *schema.Graph, name string) error {
	if loader.ComponentsOf(board.Doc)[board.Name] != board {
		return nil
	}
	if w.Resolver(board.Doc).Components.Lookup(name) != nil {
		return fmt.Errorf("the name %q is taken by a built-in component", name)
	}
	if loader.IsURLLike(name) {
		return fmt.Errorf("as a node's type, %q would be a URL", name)
	}
	for _, g := range w.GraphsAround(board.Doc) {
		if g.Doc != board.Doc && !slices.Contains(w.Config(g.Doc.Location).Kits, board.Doc.Location) {
			continue
		}
		if other := w.Components(g.Doc)[name]; other != nil {
			return xref.Declaration(other).Errorf("the name %q is taken by a component of another kit", name)
		}
		if i := slices.IndexFunc(g.Nodes, func(node schema.Node) bool { return node.Type == name }); i >= 0 {
			return xref.NodeID(g.Doc, &g.Nodes[i]).Errorf("the name %q is taken: it is the type of the node %q", name, g.Nodes[i].ID)
		}
	}
	return nil
}
