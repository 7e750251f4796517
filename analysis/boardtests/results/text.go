package results

import (
	"fmt"
	"io"
	"strings"
	"time"

	"bgltools/analysis/boardtests/suite"
	"bgltools/analysis/report"
	"bgltools/schema"
	"bgltools/schema/words"
)

type textPrinter struct {
	Options
	out io.Writer
}

const red, green, yellow = "31", "32", "33"

func (p *textPrinter) Add(result *suite.Result) {
	switch {
	case !result.Passed():
		p.heading(red, "FAIL", result)
		// The bar keeps a board's text from starting a line, where a CI runner would obey it.
		for line := range strings.SplitSeq(result.Message(), "\n") {
			fmt.Fprintf(p.out, "  | %s\n", report.Inert(line))
		}
	case result.Updated != "":
		p.heading(yellow, "UPDATE", result)
	case p.Verbose:
		p.heading(green, "PASS", result)
	}
}

func (p *textPrinter) heading(color, status string, result *suite.Result) {
	if p.Color {
		status = "\x1b[1;" + color + "m" + status + "\x1b[0m"
	}
	fmt.Fprintf(p.out, "%s %s:%d: %s\n", status, report.Inert(p.Name(result.File.Path)), caseLine(result), report.Inert(result.Case.Name))
}

func (p *textPrinter) End(outcome *suite.Outcome, elapsed time.Duration) {
	fmt.Fprintf(p.out, "%s in %.2fs\n", Count(outcome.Files...), elapsed.Seconds())
	var nodes, wires share
	var gaps []string
	for _, file := range outcome.Coverage.Files() {
		var unvisited, unused []string
		for _, node := range file.Nodes() {
			if !nodes.count(node.Visits) {
				unvisited = append(unvisited, within(node.Graph)+node.Node.ID)
			}
			for _, wire := range node.Wires {
				if !wires.count(wire.Carried) {
					unused = append(unused, within(node.Graph)+wire.Edge.Name())
				}
			}
		}
		gaps = append(gaps, p.gap(file.Doc, "not visited", unvisited)+p.gap(file.Doc, "carried nothing", unused))
	}
	if nodes.all > 0 {
		fmt.Fprintf(p.out, "Covered %s and %s\n%s", nodes.of("node"), wires.of("wire"), strings.Join(gaps, ""))
	}
}

func (p *textPrinter) gap(doc *schema.Document, what string, names []string) string {
	if len(names) == 0 {
		return ""
	}
	const most = 50
	listed := strings.Join(names[:min(len(names), most)], ", ")
	if len(names) > most {
		listed += fmt.Sprintf(", and %d more", len(names)-most)
	}
	return fmt.Sprintf("  in %s, %s: %s\n", report.Inert(p.Name(doc.Location)), what, report.Inert(listed))
}

// within is what stands before the id of a node of that graph.
func within(g *schema.Graph) string {
	switch g.Kind {
	case schema.Top:
		return ""
	case schema.Inline:
		return within(g.Outer) + g.Name + "/"
	}
	return "#" + g.Name + "/"
}

type share struct{ covered, all int }

// count takes in one node or wire, and reports whether it was covered.
func (s *share) count(times int) bool {
	s.all++
	if times > 0 {
		s.covered++
	}
	return times > 0
}

func (s share) of(noun string) string {
	percent := 100
	if s.all > 0 {
		percent = 100 * s.covered / s.all
	}
	return fmt.Sprintf("%d of %s (%d%%)", s.covered, words.Count(s.all, noun), percent)
}
