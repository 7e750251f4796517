package analysis

import (
	"context"
	"slices"

	"bgltools/analysis/edit"
	"bgltools/schema"
)

// Fixing takes several rounds, because the parser reports only a limited number of errors at a time.
const mostFixRounds = 100

// FixAll applies the safe fixes until none is left. It returns the mended file,
// which is doc itself if there was none, and how many it applied. The error is that of Check.
func (c *Checker) FixAll(ctx context.Context, doc *schema.Document) (*schema.Document, int, error) {
	rules := slices.DeleteFunc(slices.Clone(Rules()), func(rule *Rule) bool { return rule.SafeFix == "" })
	applied := 0
	for range mostFixRounds {
		findings, err := c.check(ctx, doc, rules, false)
		edits, count := safeEdits(findings)
		if err != nil || count == 0 {
			return doc, applied, err
		}
		doc, applied = doc.WithText(edit.Apply(doc.Text, edits)), applied+count
	}
	return doc, applied, nil
}

// safeEdits returns the edits of the safe fixes that do not overlap, and the number of those fixes.
func safeEdits(findings []Finding) (edits []edit.Edit, fixes int) {
	done := 0
	for _, finding := range findings {
		i := slices.IndexFunc(finding.Fixes, func(fix Fix) bool { return fix.Safe })
		if i < 0 || slices.ContainsFunc(finding.Fixes[i].Edits, func(e edit.Edit) bool { return e.Span.Start < done }) {
			continue
		}
		for _, e := range finding.Fixes[i].Edits {
			edits, done = append(edits, e), max(done, e.Span.End)
		}
		fixes++
	}
	return edits, fixes
}
