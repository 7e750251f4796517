package report

import (
	"fmt"
	"slices"
	"strings"

	"bgltools/analysis"
	"bgltools/schema/words"
)

const uncheckedRule = "needs-kit"

// Totals counts files and findings.
type Totals struct {
	// Boards is the number of files that were checked.
	Boards int
	// Incomplete is set by the caller when something could not be checked.
	Incomplete bool

	bySeverity [analysis.Error + 1]int
	faulty     int
	fixable    int
	// unchecked counts the nodes whose ports are unknown, since their kit or their board cannot be loaded.
	unchecked int
	// hasLocalKit is set if the kit of one of them is in the workspace.
	hasLocalKit bool
	// old counts the findings that were left out, since an earlier revision had them.
	old int
}

func totalsOf(findings []analysis.Finding) Totals {
	t := Totals{Boards: 1}
	for i := range findings {
		t.bySeverity[findings[i].Severity]++
		if slices.ContainsFunc(findings[i].Fixes, func(fix analysis.Fix) bool { return fix.Safe }) {
			t.fixable++
		}
		if findings[i].Rule == uncheckedRule {
			t.unchecked++
			t.hasLocalKit = t.hasLocalKit || findings[i].HasLocalKit
		}
	}
	if t.Reaches(analysis.Warning) {
		t.faulty = 1
	}
	return t
}

func (t *Totals) add(other Totals) {
	t.Boards += other.Boards
	t.faulty += other.faulty
	t.fixable += other.fixable
	t.unchecked += other.unchecked
	t.hasLocalKit = t.hasLocalKit || other.hasLocalKit
	t.old += other.old
	for severity, count := range other.bySeverity {
		t.bySeverity[severity] += count
	}
}

// Reaches reports whether any finding has this severity or a graver one.
func (t Totals) Reaches(severity analysis.Severity) bool {
	return slices.Max(t.bySeverity[severity:]) > 0
}

// summary counts warnings even where they are not shown, since they can decide the exit code.
func (t Totals) summary() string {
	if t.Boards == 0 {
		return "No board to check."
	}
	var counts []string
	for _, severity := range [...]analysis.Severity{analysis.Error, analysis.Warning} {
		if count := t.bySeverity[severity]; count > 0 {
			counts = append(counts, words.Count(count, severity.String()))
		}
	}
	boards := words.Count(t.Boards, "file")
	if 0 < t.faulty && t.faulty < t.Boards {
		boards = fmt.Sprintf("%d of %s", t.faulty, boards)
	}
	if len(counts) == 0 {
		counts = []string{"No problems"}
	}
	summary := fmt.Sprintf("%s in %s.", strings.Join(counts, " and "), boards)
	if t.fixable > 0 {
		summary += fmt.Sprintf(" --fix mends %d.", t.fixable)
	}
	if t.old > 0 {
		summary += fmt.Sprintf(" --since left out %s.", words.Count(t.old, "older finding"))
	}
	if t.hasLocalKit {
		summary += fmt.Sprintf(" %s could not be checked without a kit: --show info names the manifests here that the config should list.", words.Count(t.unchecked, "node"))
	} else if t.unchecked > 0 {
		summary += fmt.Sprintf(" %s could not be checked without a kit: bglget downloads the agent kit, and --explain %s tells of the others.", words.Count(t.unchecked, "node"), uncheckedRule)
	}
	if t.Incomplete {
		summary += " The check is incomplete."
	}
	return summary
}

// Fixed returns a sentence on the safe fixes that were applied to a file.
func Fixed(name string, fixes int) string {
	return fmt.Sprintf("%s: fixed %s", name, words.Count(fixes, "finding"))
}
