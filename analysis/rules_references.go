package analysis

import (
	"io/fs"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"bgltools/analysis/edit"
	"bgltools/analysis/facts"
	"bgltools/runtime/loader"
	"bgltools/schema"
	"bgltools/schema/jsontree"
)

func referenceRules() []*Rule {
	calling := func(reference, subgraph string) string {
		return through(`"type": "invoke", "configuration": {"$board": "`+reference+`"}`, "text", "text", `"graphs": {"echo": `+strings.TrimSpace(subgraph)+"}")
	}
	echo := example(ask+say, askToSay)
	return []*Rule{
		{
			Name: "missing-board", Severity: Error, checkParts: checkMissingBoards,
			Summary: "A reference names no subgraph, module or local file, or names something that is not a board.",
			Explanation: "A path is relative to the file that holds it, and `#name` is looked up in the `graphs` of that board and of those around it. " +
				"A remote board is never fetched, and is taken to exist. For a value that is only passed on, such as a tool or a port's default, this is a warning.",
			Fix:   "Changes the reference to a near one.",
			Wrong: calling("#ecoh", echo),
			Right: calling("#echo", echo),
		},
		{
			Name: "callee-no-entry", Severity: Error, checkParts: checkCalleeEntries, stage: lastStage,
			Summary: `The called board has no entry point for "default".`,
			Explanation: "A called board always starts at `default`, whatever the label of the run, so every call fails. " +
				"Where the board is in the same file and has a finding of its own that says why, the call is one of that finding's related places instead.",
			Wrong: calling("#echo", example("", "")),
			Right: calling("#echo", echo),
		},
		{
			Name: "unused-subgraph", Severity: Info, checkFile: checkUnusedSubgraphs,
			Summary:     "Nothing in the file refers to this subgraph, or exports it.",
			Explanation: "Another file may still call it as `file#name`. Any mention of `#name` in a string counts as a use, in a script too.",
			Wrong:       example(ask+say, askToSay, `"graphs": {"echo": `+strings.TrimSpace(echo)+"}"),
			Right:       calling("#echo", echo),
		},
	}
}

func (g *graphPass) reportReference(reference facts.Reference, format string, args ...any) *Finding {
	f := g.report(reference.Source, format, args...)
	if f.Graph = g.Graph.Graph; reference.Node >= 0 {
		f.Node = g.Nodes[reference.Node].ID
	}
	return f
}

func isEditorOnly(reference facts.Reference) bool {
	if reference.Err == nil || reference.Err.Problem != loader.ForeignScheme {
		return false
	}
	scheme, _, _ := strings.Cut(strings.ToLower(reference.Target), ":")
	return slices.Contains([]string{"file", "embed", "idb", "drive"}, scheme)
}

// isReplaced reports whether a wire names the port that holds a reference, so that the configured one may never be used.
func (g *graphPass) isReplaced(reference facts.Reference) bool {
	return reference.Port != "" && g.Node(reference.Node).WireInto(reference.Port) != nil
}

func checkMissingBoards(g *graphPass) {
	for _, reference := range g.References() {
		if reference.Err == nil || reference.Err.Problem == loader.Remote || isEditorOnly(reference) || g.isReplaced(reference) || g.isInDoubt(reference) {
			continue
		}
		// The loader's message ends with any near name, which here comes after the consequence.
		cause, _, _ := strings.Cut(reference.Err.Message, "; did you mean ")
		f := g.reportReference(reference, "%.300s", cause)
		switch {
		case reference.Use == facts.Passed:
			f.Message += ", so whatever loads this reference fails"
			f.Severity = Warning
		case reference.Use == facts.Loaded:
			f.Message += ", so " + quote(f.Node) + " fails"
		}
		if meant := g.meantReference(reference); meant != "" {
			meant = strings.TrimPrefix(meant, strings.TrimSuffix(reference.Target, reference.Source.Text))
			f.suggest(meant, edit.Replace(reference.Source, meant))
		} else if known := reference.Err.Known; len(known) > 0 {
			f.Message += ": it has " + quoteAll(known, "and")
		}
	}
}

// isInDoubt reports whether a reference that does not resolve here may still be sound.
func (g *graphPass) isInDoubt(reference facts.Reference) bool {
	if g.doc.Root.Broken && (strings.HasPrefix(reference.Target, "#") || reference.Node < 0 || g.Nodes[reference.Node].Source.Broken) {
		return true
	}
	if reference.Use != facts.Passed {
		return false
	}
	// A plain string is resolved by whichever board loads it.
	node := g.Node(reference.Node)
	callees := []*schema.Graph{node.Callee}
	for _, port := range node.Ports.OneOf {
		callees = append(callees, node.BoardIn(port))
	}
	return slices.ContainsFunc(callees, func(callee *schema.Graph) bool {
		if callee != nil {
			callee, _ = g.resolver.Resolve(callee, reference.Target)
		}
		return callee != nil
	})
}

// meantReference returns a reference that is near one that does not resolve, or "".
func (g *graphPass) meantReference(reference facts.Reference) string {
	file, fragment, hasFragment := strings.Cut(reference.Target, "#")
	switch reference.Err.Problem {
	case loader.NoSubgraph:
		if name, ok := g.resolver.Near.Name(fragment, reference.Err.Known); ok {
			return file + "#" + name
		}
		if module, _ := g.FindModule(fragment); module != nil && file == "" {
			return "#" + schema.ModulePrefix + fragment
		}
	case loader.NoModule:
		if id, ok := g.resolver.Near.Name(strings.TrimPrefix(fragment, schema.ModulePrefix), reference.Err.Known); ok {
			return file + "#" + schema.ModulePrefix + id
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
func (g *graphPass) nearFile(file string) string {
	location, err := loader.Locate(g.doc.Location, file)
	if err != nil {
		return ""
	}
	folder, absent := filepath.Split(location)
	names, listed := g.folders[folder]
	if !listed {
		entries, _ := g.setup.files.List(filepath.Clean(folder)) // A folder that cannot be listed has no near name.
		for _, entry := range slices.DeleteFunc(slices.Clone(entries), fs.DirEntry.IsDir) {
			if strings.HasSuffix(entry.Name(), ".json") {
				names = append(names, entry.Name())
			}
		}
		if g.folders == nil {
			g.folders = map[string][]string{}
		}
		g.folders[folder] = names
	}
	if !g.resolver.Near.Allows(len(names)) {
		return ""
	}
	stems := make([]string, len(names))
	for i, name := range names {
		if stems[i] = stemOf(name); stems[i] == stemOf(absent) && name != absent {
			return name
		}
	}
	if stem, ok := g.resolver.Near.Name(stemOf(absent), stems); ok && names[slices.Index(stems, stem)] != filepath.Base(g.doc.Location) {
		return names[slices.Index(stems, stem)]
	}
	return ""
}

func stemOf(name string) string { return strings.TrimSuffix(strings.TrimSuffix(name, ".json"), ".bgl") }

func checkCalleeEntries(g *graphPass) {
	for _, reference := range g.References() {
		if reference.Use == facts.Loaded && reference.Board != nil && !g.isReplaced(reference) {
			if f := g.reportNoEntry(reference.Board, reference.Source, g.Node(reference.Node)); f != nil {
				f.Message = "the board " + quote(reference.Target) + f.Message
			}
		}
	}
	for i := range g.Nodes {
		if node := g.Node(i); node.Provider == facts.Kit && !node.Source.Broken {
			if f := g.reportNoEntry(node.Callee, node.Source.Get("type"), node); f != nil {
				f.Message = "the kit's component " + quote(node.Type) + f.Message
			}
		}
	}
}

// reportNoEntry reports a call of a board that cannot start, with a message that still lacks its subject, or returns nil.
func (g *graphPass) reportNoEntry(callee *schema.Graph, at *jsontree.Node, caller *facts.Node) *Finding {
	entries := g.resolver.Entries(callee)
	if callee.Source.Broken || len(entries.For(schema.DefaultLabel)) > 0 {
		return nil
	}
	if cause := g.noStart[callee]; cause != nil {
		if len(cause.Related) < mostRelated {
			cause.relate(g.doc, at.Span(), "this call, by %s, fails", quote(caller.ID))
		}
		return nil
	}
	why := "each of its nodes has an incoming wire"
	if len(callee.Nodes) == 0 {
		why = "it has no nodes"
	} else if len(entries.Labels) > 0 {
		why = "it has only the " + counted("label", entries.Labels)
	} else if entries.Tagged {
		why = "its start tags are faulty"
	}
	f := g.reportAt(caller.Node, at, ` has no entry point for "default", so %s fails: %s; add the tag "start" to the node where calls should begin`, quote(caller.ID), why)
	if nodes := callee.Source.Get("nodes"); nodes != nil {
		f.relate(callee.Doc, nodes.KeySpan(), "the nodes of the called board")
	}
	return f
}

func checkUnusedSubgraphs(p *filePass) {
	if p.doc.Root.Broken || !slices.ContainsFunc(p.doc.Graphs, func(g *schema.Graph) bool { return g.Kind == schema.Subgraph }) {
		return
	}
	used := map[*schema.Graph]bool{}
	referring := map[*jsontree.Node]bool{}
	for _, g := range p.graphPasses() {
		for _, reference := range g.References() {
			target := reference.Board
			if reference.Err != nil && reference.Err.Problem != loader.Remote {
				target, _ = p.resolver.Resolve(g.Graph.Graph, g.meantReference(reference))
			}
			used[target], referring[reference.Source] = true, reference.Use != facts.Passed && target != nil
		}
	}
	mentioned := map[string]bool{}
	collectFragments(p.doc.Root, referring, mentioned)
	for _, g := range p.doc.Graphs {
		if g.Kind == schema.Subgraph && !used[g] && !mentioned[g.Name] {
			f := p.report(g.Source, "nothing in this file refers to subgraph %s: call it as %s, export it, or remove it", quote(g.Name), quote("#"+g.Name))
			f.marking(g.Source.KeySpan()).Graph = g
		}
	}
}

// collectFragments gathers what follows each "#" in the strings that are not already understood: up to a quote, and up to a space.
func collectFragments(v *jsontree.Node, understood map[*jsontree.Node]bool, fragments map[string]bool) {
	for i := range v.Children {
		collectFragments(&v.Children[i], understood, fragments)
	}
	_, rest, found := strings.Cut(v.Str(), "#")
	if !found || understood[v] {
		return
	}
	for fragment := range strings.SplitSeq(rest, "#") {
		for _, ends := range [...]string{"\"'`\\\n", " ,;)"} {
			if end := strings.IndexAny(fragment, ends); end >= 0 {
				fragment = fragment[:end]
			}
			fragments[fragment] = true
			if plain, err := url.PathUnescape(fragment); err == nil {
				fragments[plain] = true
			}
		}
	}
}
