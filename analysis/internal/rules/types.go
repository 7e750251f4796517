package rules

import (
	"fmt"

	"bgltools/analysis/edit"
	"bgltools/analysis/foreign"
	"bgltools/analysis/sema"
	"bgltools/runtime/loader"
	"bgltools/schema/jsontree"
)

func typeRules() []*Rule {
	return []*Rule{
		{
			Name: "unknown-type", Severity: Warning, checkParts: checkUnknownTypes,
			Summary: "Nothing provides the node's type.",
			Explanation: "A run that visits the node ends in an error, which no `$error` wire catches. If the type comes from a kit, load that with `kits` in " +
				"`bgl.config.json` or with `--kit`. If another host provides it, list it under `types` there, and it is accepted with any ports.",
			Fix:   "Changes the type to a near one.",
			Wrong: through(`"type": "pasthrough"`, "text", "text"),
			Right: through(`"type": "passthrough"`, "text", "text"),
		},
		{
			Name: "needs-kit", Severity: Info, checkParts: checkForeignTypes,
			Summary: "The type belongs to a Breadboard kit that is not loaded, or only to Breadboard's own host.",
			Explanation: "The node is accepted with any ports, so nothing about it is checked, and `bglcheck` counts such nodes in its summary. A run here fails at it. " +
				"Run `bglget`, or take the quick fix, to download the agent kit (`specialist`, `looper`, `human`, `joiner`, `content`) and list it in `bgl.config.json`. Where a `*.kit.json` of the workspace has the type, the finding names it, and an editor offers to list it. For other kits, `--show info` says where each comes from. " +
				"A board that is named by a URL that only Breadboard's editor knows, such as `file://bgl/…` or `embed://…`, is also reported here.",
			Wrong: through(`"type": "specialist"`, "in", "out"),
			Right: through(`"type": "text"`, "text", "text"),
		},
	}
}

// unprovidedType returns the node's "type" if nothing provides it, and otherwise nil.
func unprovidedType(node *sema.Node) *jsontree.Node {
	if node.Provider != sema.Unknown || node.Source.Broken || !node.Source.Get("type").Is(jsontree.String) {
		return nil
	}
	return node.Source.Get("type")
}

func checkUnknownTypes(g *graphCheck) {
	for i := range g.Nodes {
		node := g.Node(i)
		written := unprovidedType(node)
		if written == nil || foreign.Lookup(node.Type).Origin != "" {
			continue
		}
		f := g.reportAt(node.Node, written, "nothing provides the type %s, so a run that reaches %s ends in an error", quote(node.Type), named(node.Node))
		if kit := g.kitWith(node.Type); kit != "" {
			f.pointToKit(kit)
		} else if meant := g.meantType(node.Type); meant != "" {
			f.suggest(meant, edit.Replace(written, meant))
		} else if board, _ := g.resolver.Resolve(g.Graph.Graph, node.Type); board != nil {
			f.Message += `: a type cannot be a relative path; use "invoke", with the path as its "$board"`
		} else {
			f.Message += `: load its kit, or list it under "types" in ` + loader.ConfigName
		}
	}
}

func (f *Finding) pointToKit(path string) {
	f.Message += fmt.Sprintf(`: list %s under "kits" in %s`, quote(path), loader.ConfigName)
	f.HasLocalKit = true
}

func (g *graphCheck) meantType(written string) string {
	if g.FindSubgraph(written) != nil {
		return "#" + written
	}
	meant, _ := g.near.Near(written, g.resolver.TypeNames())
	return meant
}

func checkForeignTypes(g *graphCheck) {
	for i := range g.Nodes {
		node := g.Node(i)
		written := unprovidedType(node)
		if written == nil {
			continue
		}
		origin := foreign.Lookup(node.Type).Origin
		if origin == "" {
			continue
		}
		if kit := g.kitWith(node.Type); kit != "" {
			g.reportAt(node.Node, written, "the type %s belongs to a kit that is not loaded", quote(node.Type)).pointToKit(kit)
		} else {
			g.reportAt(node.Node, written, "the type %s %s", quote(node.Type), origin)
		}
	}
	for _, reference := range g.References() {
		if isEditorOnly(reference) {
			g.reportReference(reference, "%s is an address that only Breadboard's editor knows, so it cannot be loaded here: save that board as a file, and name it by its path", quote(reference.Target))
		}
	}
}
