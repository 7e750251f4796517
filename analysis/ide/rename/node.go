package rename

import (
	"path"
	"slices"

	"bgltools/analysis/edit"
	"bgltools/analysis/ide/navigate"
	"bgltools/analysis/project/xref"
	"bgltools/runtime/loader"
	"bgltools/schema"
	"bgltools/schema/jsontree"
)

func checkNode(w *xref.Workspace, s navigate.Symbol) error {
	switch declared := s.Declarations(w); {
	case len(declared) == 0:
		return s.At.Errorf("no node has the id %q", s.Name)
	case len(declared) > 1:
		return declared[1].Errorf("%d nodes have the id %q, so it is not clear whose wires are whose: type another id in one of them", len(declared), s.Name)
	case s.Name == "":
		return s.At.Errorf("the node has no id yet: type one")
	}
	return nil
}

func renameNode(w *xref.Workspace, s navigate.Symbol, name string) (Changes, error) {
	other := namesake(s, name)
	if nodes := other.Declarations(w); len(nodes) > 0 {
		return nil, nodes[0].Errorf("the id %q is taken by another node", name)
	}
	if wires := other.Occurrences(w); len(wires) > 0 {
		return nil, wires[0].Errorf("the id %q is taken: a wire names it, and would be joined to this node", name)
	}
	changes := rewriting(s.Occurrences(w), name)
	if config := w.Config(s.Graph.Doc.Location); config.Doc != nil {
		changes.keepIgnoring(w, config, s, name)
	}
	return changes, nil
}

// keepIgnoring updates the config's "ignore" items about a node. One that other nodes still need is copied.
func (c Changes) keepIgnoring(w *xref.Workspace, config *loader.Config, s navigate.Symbol, name string) {
	list := config.Doc.Root.Get("ignore")
	for i, item := range list.Items() {
		files := item.Get("files").Str()
		covers := func(doc *schema.Document) bool {
			return w.Config(doc.Location).Doc == config.Doc && (files == "" || config.Matches(path.Clean(files), doc.Location))
		}
		if id := item.Get("node"); !id.Is(jsontree.String) || id.Text() != s.Name || !covers(s.Graph.Doc) {
			continue
		}
		w.AddBoards(func(c *xref.Candidate) bool { return w.Config(c.Path).Doc == config.Doc })
		isShared := slices.ContainsFunc(w.Boards, func(doc *schema.Document) bool {
			return covers(doc) && slices.ContainsFunc(doc.Graphs, func(g *schema.Graph) bool { return g != s.Graph && g.NodeIndex(s.Name) >= 0 })
		})
		if !isShared {
			c.rewrite(xref.Value(config.Doc, item.Get("node")), name)
		} else if !item.Broken {
			copied := item.ObjectValue()
			copied.Set("node", name)
			c[config.Doc] = append(c[config.Doc], edit.InsertItem(config.Doc.Text, list, i+1, copied))
		}
	}
}

// NeedsWorkspace reports whether renaming a symbol depends on boards other than its own.
func NeedsWorkspace(w *xref.Workspace, s navigate.Symbol) bool {
	return !s.IsLocal() || s.Kind == navigate.Node &&
		slices.ContainsFunc(w.Config(s.Graph.Doc.Location).Ignore, func(ignore loader.Ignore) bool { return ignore.Node == s.Name })
}
