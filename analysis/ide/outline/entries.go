package outline

import (
	"fmt"
	"slices"

	"bgltools/analysis/ide/markup"
	"bgltools/runtime"
	"bgltools/schema"
)

// EntryMark is a note that stands after the id of an entry node, for one of its labels.
type EntryMark struct {
	Offset int
	// Text gives the label, and the node's place among the label's entries.
	Text string
}

// EntryMarks returns the marks of every graph in a file, by offset.
func EntryMarks(doc *schema.Document) []EntryMark {
	var marks []EntryMark
	for _, g := range doc.Graphs {
		entries := runtime.EntryPoints(g)
		for _, label := range entries.Labels {
			for order, node := range entries.For(label) {
				marks = append(marks, EntryMark{idSpan(&g.Nodes[node]).End, fmt.Sprintf("entry: %s #%d", markup.Label(label), order+1)})
			}
		}
	}
	slices.SortStableFunc(marks, func(a, b EntryMark) int { return a.Offset - b.Offset })
	return marks
}
