package main

import (
	"context"
	"strings"

	"bgltools/analysis"
	"bgltools/analysis/report"
	"bgltools/analysis/served"
)

// check returns the checker's summary. A board with findings is still served, but not without its config and kits.
func check(files *served.Files, boards []*served.Board, options analysis.Options) (string, error) {
	checker := analysis.NewChecker(files, options)
	var summary strings.Builder
	// No finding is grave enough to be shown, so only the summary is printed.
	tally := report.New(&summary, func(string) {}, report.Options{Format: "text", Show: analysis.Error + 1})
	for _, board := range boards {
		if err := checker.Setup(board.Doc.Location).Err; err != nil {
			return "", err
		}
		findings, err := checker.Check(context.Background(), board.Doc)
		tally.Totals.Incomplete = tally.Totals.Incomplete || err != nil
		_ = tally.Add(tally.Render(report.File{Name: board.Name, Doc: board.Doc, Findings: findings}))
	}
	_ = tally.Close()
	return "bglcheck: " + strings.TrimSpace(summary.String()), nil
}
