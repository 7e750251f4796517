package rules

import (
	"slices"
	"strings"

	"bgltools/analysis/edit"
	"bgltools/runtime/lang/javascript"
	"bgltools/runtime/lang/reading"
	"bgltools/runtime/lang/script"
	"bgltools/schema"
	"bgltools/schema/jsontree"
)

func moduleRules() []*Rule {
	running := func(code string) Example {
		return through(`"type": "runModule", "configuration": {"$module": "main"}`, "text", "loud", `"modules": {`+"\n"+
			`  "main": {"code": "`+code+` export default ({text}) => ({loud: shout(text)});"},`+"\n"+
			`  "voice": {"code": "export const shout = (text) => text.toUpperCase();"}`+"\n}")
	}
	return []*Rule{
		{
			Name: "missing-import", Severity: Error, Also: Warning, checkGraph: checkImports,
			Summary: "A module imports one that is not there.",
			Explanation: "The module then cannot be loaded. It may import the board's other `modules`, those of a board in `imports` as `alias/id`, and capabilities such as `@fetch`. " +
				"A misspelt capability loads, and gives `$error` on every call: that is a warning.",
			Fix:   "Changes the name to a near one.",
			Wrong: running("import {shout} from './voise';"),
			Right: running("import {shout} from './voice';"),
		},
		{
			Name: "missing-export", Severity: Error, Also: Warning, checkGraph: checkExports,
			Summary: "A module lacks an export that another imports, or the default export that a node calls.",
			Explanation: "A module that imports a missing name cannot be loaded, and a node whose module has no default export fails. " +
				"A misspelt member of an `import * as` is undefined, and a warning.",
			Fix:   "Changes the imported name to a near one.",
			Wrong: running("import {shuot as shout} from './voice';"),
			Right: running("import {shout} from './voice';"),
		},
	}
}

// importedModule returns the module that a specifier names. Where there is none, it returns the
// part of the specifier that is wrong, with the names that could stand there, unless that is unknown.
func (g *graphCheck) importedModule(specifier string) (module *jsontree.Node, wrong string, names []string) {
	in := g.Graph.Graph
	alias, id := in.ImportTarget(specifier)
	if alias != "" {
		imported, owner := in.FindImport(alias)
		if imported == nil {
			return nil, alias, in.ImportAliases()
		}
		if in, _ = g.resolver.Resolve(owner, imported.Get("url").Str()); in == nil {
			return nil, "", nil
		}
		_, id = in.ImportTarget(id)
	}
	if module, _ = in.FindModule(id); module != nil {
		return module, "", nil
	}
	// A subgraph that runs the importer lends it its own modules.
	if slices.ContainsFunc(g.doc.Graphs, func(other *schema.Graph) bool {
		return other.Outer != nil && other.Source.Get("modules").Get(id) != nil
	}) {
		return nil, "", nil
	}
	return nil, id, in.ModuleNames()
}

func checkImports(g *graphCheck) {
	for _, p := range g.modules() {
		for _, imported := range javascript.Module(p.text.Text()).Imports {
			from := imported.From
			if name, isCapability := script.Capability(from.Text); isCapability {
				if meant, isNear := g.near.Near(name, script.Capabilities()); isNear && !slices.Contains(script.Capabilities(), name) {
					p.suggestIn(p.reportWord(from, "imports %s, which is no capability, so every call of it fails", quote(from.Text)), "@"+meant, from).Severity = Warning
				}
			} else if _, wrong, names := g.importedModule(from.Text); wrong != "" && from.Text != script.AllCapabilities {
				f := p.reportWord(from, "cannot be loaded: it imports %s, and the board has no such module", quote(from.Text))
				if meant, isNear := g.near.Near(wrong, names); isNear {
					at := strings.LastIndex(from.Text, wrong)
					p.suggestIn(f, from.Text[:at]+meant+from.Text[at+len(wrong):], from)
				}
			}
		}
	}
}

// exportsOf lists what a specifier's module exports, if that is known.
func (g *graphCheck) exportsOf(specifier string) (names []string, known bool) {
	if specifier == script.AllCapabilities {
		return script.Capabilities(), true
	}
	if _, isCapability := script.Capability(specifier); isCapability {
		return []string{javascript.DefaultExport}, true
	}
	module, _, _ := g.importedModule(specifier)
	if code := module.Get("code"); code.Is(jsontree.String) && !code.Broken {
		return exportedNames(javascript.Module(code.Text()))
	}
	return nil, false
}

func exportedNames(module *javascript.Program) (names []string, known bool) {
	for _, name := range module.Exports {
		names = append(names, name.Text)
	}
	return names, module.Parsed() && !module.ExportsAll
}

func checkExports(g *graphCheck) {
	for _, p := range g.modules() {
		for _, imported := range javascript.Module(p.text.Text()).Imports {
			exports, known := g.exportsOf(imported.From.Text)
			for _, name := range imported.Names {
				if known && !slices.Contains(exports, name.Text) {
					p.reportMissingExport(name, imported.From.Text, exports)
				}
			}
			for _, member := range javascript.Module(p.text.Text()).NamespaceMembers(imported) {
				if meant, isNear := g.near.Near(member.Text, exports); known && isNear && !slices.Contains(exports, member.Text) {
					p.suggestIn(p.reportWord(member, "reads %s from %s, which has no such export", quote(member.Text), quote(imported.From.Text)), meant, member).Severity = Warning
				}
			}
		}
	}
	for _, node := range g.codeNodes() {
		code := node.Code()
		if code.Module == nil || !code.Program.Parsed() {
			continue
		}
		if exports, _ := exportedNames(code.Program); !slices.Contains(exports, javascript.DefaultExport) {
			at := g.Main
			if at == nil {
				at = node.Configured(code.Use.Port)
			}
			g.reportAt(node.Node, at, `module %s has no default export to call: write "export default" before its function`, quote(code.Module.Key)).
				relate(g.doc, code.Module.KeySpan(), "the module").
				causes(misspelt(code.Text, "module")).causes(misspelt(code.Text, "exports")) // It may be written for CommonJS.
		}
	}
}

func (p passage) reportMissingExport(name reading.Word, from string, exports []string) {
	f := p.reportWord(name, "cannot be loaded: it imports %s from %s, which has no such export", quote(name.Text), quote(from))
	meant, isNear := p.near.Near(name.Text, exports)
	switch {
	case isNear && name.Text != javascript.DefaultExport && name.Shorthand:
		// The code may use either spelling, so the local name stays unless it is the typo too.
		change := edit.Edit{Span: p.span(name), Text: meant}
		if p.usesUndeclared(meant) {
			f.causes(misread(p.text))
		} else {
			change.Text += " as " + name.Text
		}
		f.suggest(meant, change)
	case isNear && name.Text != javascript.DefaultExport:
		p.suggestIn(f, meant, name)
	case len(exports) > 0:
		f.Message += ": it exports " + quoteAll(exports, "and")
	}
}

// usesUndeclared reports whether a module uses a name that it does not declare.
func (p passage) usesUndeclared(name string) bool {
	return slices.ContainsFunc(javascript.Module(p.text.Text()).Read("", nil).Faults, func(fault reading.Fault) bool {
		return fault.Kind == reading.UnknownName && fault.Text == name
	})
}
