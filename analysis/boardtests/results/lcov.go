package results

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"bgltools/analysis/boardtests/suite"
	"bgltools/schema"
	"bgltools/schema/printable"
)

// LCOV returns the coverage as a tracefile: a line for each node, at its id, and there a branch for each wire that leaves it.
func (o Options) LCOV(coverage *suite.Coverage) string {
	var text strings.Builder
	for _, file := range coverage.Files() {
		fmt.Fprintf(&text, "TN:\nSF:%s\n", printable.Line(o.Name(file.Doc.Location)))
		visits := map[int]int{}
		var lines, branches share
		for block, node := range file.Nodes() {
			line := lineOf(file.Doc, schema.NameSpan(node.Node.Source))
			// Of nodes that share a line the least visited counts, so that none that was missed looks covered.
			if earlier, shared := visits[line]; !shared || node.Visits < earlier {
				visits[line] = node.Visits
			}
			for branch, wire := range node.Wires {
				taken := strconv.Itoa(wire.Carried)
				if branches.count(wire.Carried); node.Visits == 0 {
					taken = "-"
				}
				fmt.Fprintf(&text, "BRDA:%d,%d,%d,%s\n", line, block, branch, taken)
			}
		}
		fmt.Fprintf(&text, "BRF:%d\nBRH:%d\n", branches.all, branches.covered)
		for _, line := range slices.Sorted(maps.Keys(visits)) {
			lines.count(visits[line])
			fmt.Fprintf(&text, "DA:%d,%d\n", line, visits[line])
		}
		fmt.Fprintf(&text, "LF:%d\nLH:%d\nend_of_record\n", lines.all, lines.covered)
	}
	return text.String()
}
