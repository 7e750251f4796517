package rename

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"bgltools/analysis/ide/embedded"
	"bgltools/analysis/ide/internal/code"
	"bgltools/analysis/project/xref"
	"bgltools/runtime/component"
	"bgltools/schema"
)

func checkModule(w *xref.Workspace, module *schema.Graph) error {
	id := module.Source.Key
	if at, found := w.Mention(module); found {
		return at.Errorf("code or other text names the module %q, and cannot be changed safely", id)
	}
	if at, found := w.ChosenModule(module.Doc); found {
		return at.Errorf("a module is chosen here while the board runs, and may be %q", id)
	}
	return nil
}

func renameModule(w *xref.Workspace, module *schema.Graph, name string) (Changes, error) {
	isOdd := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-' }
	if strings.ContainsFunc(name, isOdd) {
		return nil, fmt.Errorf(`a module's id goes into imports and URLs, so give it only letters, digits, "_" and "-", unlike %q`, name)
	}
	if err := checkModuleName(w, module, name); err != nil {
		return nil, err
	}
	changes := Changes{}
	changes.rewrite(xref.Declaration(module), name)
	for _, r := range w.ReferencesTo(module) {
		switch file, _, _ := strings.Cut(r.Text, "#"); {
		case !r.ByName:
			changes.rewrite(r.Place, file+"#"+schema.ModulePrefix+name)
		case r.Text != module.Source.Key:
			changes.rewrite(r.Place, schema.ModulePrefix+name)
		case !isOnlyLikeAnImport(r.Place):
			changes.rewrite(r.Place, name)
		}
	}
	return withinWorkspace(w, changes)
}

// checkModuleName refuses a name that any graph of the file gives a module, since one would hide the other.
func checkModuleName(w *xref.Workspace, module *schema.Graph, name string) error {
	for _, g := range module.Doc.Graphs {
		for _, id := range [...]string{name, name + ".js"} {
			if other := g.ModuleBoard(id); other != nil {
				return xref.Declaration(other).Errorf("the name %q is taken", name)
			}
		}
		for _, r := range w.References(g) {
			if r.ByName && r.Text == name && r.Board == nil || r.Text == "#"+schema.ModulePrefix+name {
				return r.Errorf("the name %q is taken: a reference has it, and would then mean this module", name)
			}
		}
	}
	return nil
}

// isOnlyLikeAnImport reports whether a place in a module's code is within a comment or a longer string.
func isOnlyLikeAnImport(at xref.Place) bool {
	source := at.Doc.Root.Around(at.Span)
	if source.Key != "code" || source.Broken {
		return false
	}
	mapping := embedded.Map(at.Doc.Text, source)
	tokens, offset := code.Scan(component.JavaScript, mapping.Text), mapping.InText(at.Span.Start)
	i := slices.IndexFunc(tokens, func(t code.Token) bool { return offset < t.Span.End })
	return i < 1 || tokens[i].Class != code.Quoted || strings.ContainsAny(mapping.Text[tokens[i].Span.Start+1:offset], "\"'")
}
