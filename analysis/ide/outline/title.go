package outline

import (
	"cmp"
	"fmt"
	"path/filepath"

	"bgltools/schema"
	"bgltools/schema/printable"
)

// GraphTitle names a graph among those of its file.
func GraphTitle(graph *schema.Graph) string {
	title := printable.Line(graph.Source.Get("title").Str())
	name := printable.Line(graph.Name)
	switch graph.Kind {
	case schema.Top:
		return cmp.Or(title, filepath.Base(graph.Doc.Location))
	case schema.Subgraph:
		name = "#" + name
	case schema.Inline:
		name = fmt.Sprintf("the board in %q", graph.Name)
	}
	if title == "" || title == name {
		return name
	}
	return name + ": " + title
}
