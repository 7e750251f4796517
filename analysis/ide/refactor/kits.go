package refactor

import (
	"bgltools/analysis/sema"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// UnprovidedTypes returns the "type" of each node that nothing provides, where that meets a span of the file.
func UnprovidedTypes(resolver *sema.Resolver, doc *schema.Document, within jsontree.Span) (types []*jsontree.Node) {
	for _, g := range doc.Graphs {
		for i := range g.Nodes {
			written := g.Nodes[i].Source.Get("type")
			if written.Str() != "" && written.Span().Meets(within) && resolver.Graph(g).Node(i).Provider == sema.Unknown {
				types = append(types, written)
			}
		}
	}
	return types
}

// ConfigWithKit returns the text of a new config that lists one manifest.
func ConfigWithKit(path string) string { return "{\n  \"kits\": [" + value.JSON(path) + "]\n}\n" }
