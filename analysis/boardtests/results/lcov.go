package results

import (
	"fmt"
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
		var lines, branches share
		all := coveredLines(file)
		for _, line := range all {
			for branch, count := range line.branches() {
				taken := strconv.Itoa(count)
				if line.visits == 0 {
					taken, count = "-", 0
				}
				branches.count(count)
				fmt.Fprintf(&text, "BRDA:%d,0,%d,%s\n", line.number, branch, taken)
			}
		}
		fmt.Fprintf(&text, "BRF:%d\nBRH:%d\n", branches.all, branches.covered)
		for _, line := range all {
			lines.count(line.visits)
			fmt.Fprintf(&text, "DA:%d,%d\n", line.number, line.visits)
		}
		fmt.Fprintf(&text, "LF:%d\nLH:%d\nend_of_record\n", lines.all, lines.covered)
	}
	return text.String()
}

// coveredLine has the counts of the nodes whose ids are on one line.
type coveredLine struct {
	number int
	// visits are those of the least visited, so that no node that was missed looks covered.
	visits int
	wires  []int
}

func coveredLines(file *suite.FileCoverage) (lines []coveredLine) {
	for _, node := range file.Nodes() {
		number := lineOf(file.Doc, schema.NameSpan(node.Node.Source))
		if len(lines) == 0 || lines[len(lines)-1].number != number {
			lines = append(lines, coveredLine{number: number, visits: node.Visits})
		}
		line := &lines[len(lines)-1]
		line.visits = min(line.visits, node.Visits)
		for _, wire := range node.Wires {
			line.wires = append(line.wires, wire.Carried)
		}
	}
	return lines
}

// branches returns a count for each wire. genhtml refuses a visited line on which
// no branch was taken, so that gets one more, which stands for taking no wire.
func (l coveredLine) branches() []int {
	if l.visits > 0 && len(l.wires) > 0 && slices.Max(l.wires) == 0 {
		return append(l.wires, l.visits)
	}
	return l.wires
}
