package navigate

import (
	"bgltools/analysis/ide/internal/code"
	"bgltools/analysis/ide/internal/portflow"
	"bgltools/analysis/project/xref"
	"bgltools/runtime/lang/reading"
	"bgltools/schema"
)

// inCode returns the port or the variable that is named at an offset of the board.
func inCode(doc *schema.Document, text *code.String, offset int) (Symbol, bool) {
	found := text.Reading()
	name := found.NameAt(text.InText(offset))
	if name == nil {
		return Symbol{}, false
	}
	s := Symbol{Name: name.Text, At: xref.InString(doc, text.InFile(name.Span))}
	switch isInput := name.Role == reading.Argument && text.TakesPorts(); {
	case isInput || text.Returns(found, name):
		side := portflow.Outputs
		if isInput {
			side = portflow.Inputs
		}
		for _, runner := range text.Runners {
			s.written = append(s.written, portflow.Port{Graph: runner.Graph, Node: runner.Node, Side: side, Name: name.Text})
		}
		s.Kind, s.Port = Port, s.written[0]
	case name.Declaration.End > 0:
		s.Kind, s.uses = Variable, []xref.Place{xref.InString(doc, text.InFile(name.Declaration))}
		for _, use := range found.Names {
			if use.Declaration == name.Declaration {
				s.uses = append(s.uses, xref.InString(doc, text.InFile(use.Span)))
			}
		}
	}
	return s, s.Kind != None
}

// Definitions returns where to go from the symbol: its declarations or, from a port's name in code, its wires.
func (s Symbol) Definitions(w *xref.Workspace) []xref.Place {
	var found []xref.Place
	for _, port := range s.written {
		found = append(found, portflow.Wires(w, port)...)
	}
	if len(found) == 0 {
		return s.Declarations(w)
	}
	return sorted(found)
}
