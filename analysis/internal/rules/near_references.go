package rules

import (
	"path/filepath"
	"slices"
	"strings"

	"bgltools/analysis/edit"
	"bgltools/analysis/sema"
	"bgltools/runtime/loader"
	"bgltools/schema"
	"bgltools/schema/words"
)

// adviseOn ends the message on a reference that does not resolve with what it could be instead.
func (g *graphCheck) adviseOn(f *Finding, reference sema.Reference) {
	asWritten := func(target string) string {
		return strings.TrimPrefix(target, strings.TrimSuffix(reference.Target, reference.Source.Text()))
	}
	if meant := asWritten(g.meantReference(reference)); meant != "" {
		f.suggest(meant, edit.Replace(reference.Source, meant))
	} else if choices := g.choicesFor(reference); len(choices) > 0 {
		f.Message += ": there " + words.Plural(len(choices), "is ", "are ") + "only " + quoteAll(choices, "and")
		for _, name := range choices[:min(len(choices), longestList)] {
			target := asWritten(withFragment(reference, name))
			f.offer(changeTo(target), edit.Replace(reference.Source, target))
		}
	} else if reference.Err.Problem == loader.NoFile {
		f.Message += ": correct the path, which is relative to this file"
	}
}

// choicesFor lists the subgraphs or modules that a reference could have named.
func (g *graphCheck) choicesFor(reference sema.Reference) []string {
	if reference.Err.Fragment == nil || g.near.Spent() {
		return nil
	}
	choices := reference.Err.Fragment.Known()
	g.near.Allows(len(choices))
	return choices
}

// withFragment returns a reference to another subgraph or module of the same file.
func withFragment(reference sema.Reference, name string) string {
	file, _, _ := strings.Cut(reference.Target, "#")
	if reference.Err.Problem == loader.NoModule {
		name = schema.ModulePrefix + name
	}
	return file + "#" + name
}

// meantReference returns a reference that is near one that does not resolve, or "".
func (g *graphCheck) meantReference(reference sema.Reference) string {
	file, fragment, hasFragment := strings.Cut(reference.Target, "#")
	switch reference.Err.Problem {
	case loader.NoSubgraph, loader.NoModule:
		if name, ok := words.Near(reference.Err.Fragment.Name, g.choicesFor(reference)); ok {
			return withFragment(reference, name)
		}
		if module, _ := g.FindModule(fragment); module != nil && file == "" {
			return "#" + schema.ModulePrefix + fragment
		}
	case loader.NoFile:
		if !hasFragment && g.FindSubgraph(file) != nil {
			return "#" + file
		}
		if name := g.nearFile(file); name != "" {
			return file[:strings.LastIndexAny(file, `/\`)+1] + strings.NewReplacer("%", "%25", "#", "%23", "?", "%3F").Replace(name) + reference.Target[len(file):]
		}
	}
	return ""
}

// nearFile returns the name of a JSON file that is in the folder where an absent one was looked for, and is named much like it.
func (g *graphCheck) nearFile(file string) string {
	location, err := loader.Locate(g.doc.Location, file)
	if err != nil {
		return ""
	}
	folder, absent := filepath.Split(location)
	names := g.resolver.JSONFiles(filepath.Clean(folder))
	if !g.near.Allows(len(names)) {
		return ""
	}
	stems := make([]string, len(names))
	for i, name := range names {
		if stems[i] = stemOf(name); stems[i] == stemOf(absent) && name != absent {
			return name
		}
	}
	if stem, ok := g.near.Near(stemOf(absent), stems); ok && names[slices.Index(stems, stem)] != filepath.Base(g.doc.Location) {
		return names[slices.Index(stems, stem)]
	}
	return ""
}

func stemOf(name string) string { return strings.TrimSuffix(strings.TrimSuffix(name, ".json"), ".bgl") }
