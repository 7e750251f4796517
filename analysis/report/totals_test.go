package report

import (
	"testing"

	"bgltools/analysis"
)

func TestTheSummaryCountsWhatWasNotChecked(t *testing.T) {
	if analysis.FindRule(uncheckedRule) == nil {
		t.Fatalf("there is no rule %s", uncheckedRule)
	}
	var totals Totals
	for range 2 {
		totals.add(totalsOf([]analysis.Finding{{Rule: uncheckedRule, Severity: analysis.Info}}))
	}
	const want = "No problems in 2 files. 2 nodes could not be checked without a kit: bglget downloads the agent kit, and --explain needs-kit tells of the others."
	if got := totals.summary(); got != want {
		t.Errorf("got %q", got)
	}
}
