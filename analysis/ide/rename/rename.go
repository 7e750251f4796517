// Package rename gives a node, a label, a subgraph, a module, a component, a port or a file
// another name throughout a workspace. It refuses where a run would not stay the same.
package rename

import (
	"errors"
	"strings"

	"bgltools/analysis/edit"
	"bgltools/analysis/ide/internal/portflow"
	"bgltools/analysis/ide/navigate"
	"bgltools/analysis/project/xref"
	"bgltools/schema"
)

// Changes are edits by file. Those of one file do not overlap.
type Changes map[*schema.Document][]edit.Edit

func (c Changes) rewrite(at xref.Place, name string) { c[at.Doc] = append(c[at.Doc], at.Rewrite(name)) }

func rewriting(places []xref.Place, name string) Changes {
	changes := Changes{}
	for _, at := range places {
		changes.rewrite(at, name)
	}
	return changes
}

// Check says why a symbol cannot be given any other name, or returns nil.
func Check(w *xref.Workspace, s navigate.Symbol) error {
	if path := s.At.Doc.Root.PathAt(s.At.Span.Start); path[len(path)-1].IsMember() && path[len(path)-1].KeySpan() == s.At.Span {
		return s.At.Errorf("this key has no quotes: mend the syntax error first")
	}
	switch s.Kind {
	case navigate.Node:
		return checkNode(w, s)
	case navigate.Label:
		return checkLabel(s)
	case navigate.Board:
		return checkBoard(w, s)
	case navigate.Port:
		_, err := renamePort(w, s, "")
		return err
	case navigate.StrayPort:
		return s.At.Errorf("this end of the wire names no node, so it is not clear whose port %q is", s.Name)
	case navigate.Variable:
		return s.At.Errorf("%q is a variable of the code, and no port", s.Name)
	}
	return s.At.Errorf("only a node, a subgraph, a module, a kit's component, a start label or a port can be renamed")
}

// Symbol returns the changes that give a symbol another name, or says why there are none.
func Symbol(w *xref.Workspace, s navigate.Symbol, name string) (Changes, error) {
	if err := Check(w, s); err != nil || name == s.Name {
		return nil, err
	}
	if strings.TrimSpace(name) == "" {
		return nil, errors.New("the new name is empty")
	}
	switch s.Kind {
	case navigate.Node:
		return renameNode(w, s, name)
	case navigate.Label:
		return renameLabel(w, s, name)
	case navigate.Board:
		return renameBoard(w, s.Graph, name)
	}
	changes, err := renamePort(w, s, name)
	if err != nil {
		return nil, err
	}
	return withinWorkspace(w, changes)
}

func checkLabel(s navigate.Symbol) error {
	switch s.Name {
	case schema.DefaultLabel:
		return s.At.Errorf("the label %q cannot be renamed: plain runs, and all calls from other boards, start at it", s.Name)
	case "":
		return s.At.Errorf("no run can ask for an empty label, so naming it would add an entry point: type the label instead")
	}
	return nil
}

func renameLabel(w *xref.Workspace, s navigate.Symbol, name string) (Changes, error) {
	if name == schema.DefaultLabel {
		return nil, s.At.Errorf("the label %q is taken: plain runs, and all calls from other boards, start at it", name)
	}
	if others := namesake(s, name).Occurrences(w); len(others) > 0 {
		return nil, others[0].Errorf("the label %q is taken", name)
	}
	return rewriting(s.Occurrences(w), name), nil
}

// namesake returns the symbol of the same kind and graph that has another name.
func namesake(s navigate.Symbol, name string) navigate.Symbol {
	s.Name = name
	return s
}

func renamePort(w *xref.Workspace, s navigate.Symbol, name string) (Changes, error) {
	for _, port := range [...]string{s.Name, name} {
		if port == schema.AllPorts || port == schema.ErrorPort {
			return nil, s.At.Errorf("the port %q has a meaning of its own on every node", port)
		}
	}
	if !portflow.IsAuthors(w, s.Port) {
		return nil, s.At.Errorf("%q is a port of the node %q: only the ports of a board, of code and of a template can be renamed", s.Name, s.Port.Node.ID)
	}
	return portflow.Rename(w, s.Port, name)
}

// withinWorkspace refuses changes to a board whose own users were not searched.
func withinWorkspace(w *xref.Workspace, changes Changes) (Changes, error) {
	for doc, edits := range changes {
		if !w.Has(doc) {
			return nil, xref.Place{Doc: doc, Span: edits[0].Span}.Errorf("this would change a file that is outside the workspace, so its other callers cannot be found")
		}
	}
	return changes, nil
}
