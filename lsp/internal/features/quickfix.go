package features

import (
	"context"
	"slices"

	"github.com/aymanbagabas/go-udiff"
	"go.lsp.dev/protocol"

	"bgltools/analysis"
	"bgltools/analysis/edit"
	"bgltools/lsp/internal/server"
	"bgltools/schema"
	"bgltools/schema/jsontree"
)

const fixAllKind protocol.CodeActionKind = "source.fixAll.bgl"

// mostQuickFixes keeps a menu short when a whole file is selected.
const mostQuickFixes = 100

func quickFixes() server.Feature {
	return server.Feature{Actions: listQuickFixes, ActionKind: protocol.CodeActionKindQuickFix, ActsInStrings: true, ActsInTests: true}
}

func fixAll() server.Feature {
	return server.Feature{Actions: offerFixAll, ActionKind: fixAllKind, ActsInTests: true}
}

// listQuickFixes offers the fixes of the findings on the selected lines, those under the selection first.
func listQuickFixes(ctx context.Context, v *server.View, selection jsontree.Span) ([]protocol.CodeAction, error) {
	result, err := v.Check(ctx, v.Doc.Location)
	if err != nil {
		return nil, err
	}
	lines := selectedLines(v.Doc, selection)
	var actions []protocol.CodeAction
	for _, under := range [...]bool{true, false} {
		for i := range result.Findings {
			finding := &result.Findings[i]
			if len(actions) < mostQuickFixes && finding.Span.Meets(lines) && finding.Span.Meets(selection) == under {
				actions = append(actions, fixesOf(v, finding)...)
			}
		}
	}
	return actions, nil
}

func selectedLines(doc *schema.Document, selection jsontree.Span) jsontree.Span {
	lines := doc.Lines()
	return jsontree.Span{Start: lines.Span(lines.Line(selection.Start)).Start, End: lines.Span(lines.Line(selection.End)).End}
}

func fixesOf(v *server.View, finding *analysis.Finding) []protocol.CodeAction {
	var actions []protocol.CodeAction
	for i, fix := range finding.Fixes {
		actions = append(actions, protocol.CodeAction{
			Title: fix.Title, IsPreferred: new(i == 0),
			Diagnostics: []protocol.Diagnostic{v.Diagnostic(v.Doc, finding)}, Edit: v.EditOfBoard(fix.Edits),
		})
	}
	return actions
}

func offerFixAll(ctx context.Context, v *server.View, _ jsontree.Span) ([]protocol.CodeAction, error) {
	result, err := v.Check(ctx, v.Doc.Location)
	if err != nil || !slices.ContainsFunc(result.Findings, hasSafeFix) {
		return nil, err
	}
	fixed, _, err := analysis.NewChecker(v.Snapshot, analysis.Options{Components: v.Server.Components}).FixAll(ctx, v.Doc)
	if err != nil {
		return nil, err
	}
	var edits []edit.Edit
	for _, change := range udiff.Lines(v.Doc.Text, fixed.Text) {
		edits = append(edits, edit.Edit{Span: jsontree.Span{Start: change.Start, End: change.End}, Text: change.New})
	}
	return []protocol.CodeAction{{Title: "Apply all safe fixes", Edit: v.EditOfBoard(edits)}}, nil
}

func hasSafeFix(finding analysis.Finding) bool {
	return slices.ContainsFunc(finding.Fixes, func(fix analysis.Fix) bool { return fix.Safe })
}
