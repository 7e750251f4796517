package lsp

import (
	"context"
	"slices"

	"github.com/aymanbagabas/go-udiff"
	"go.lsp.dev/protocol"

	"bgltools/analysis"
	"bgltools/analysis/edit"
	"bgltools/schema/jsontree"
)

const fixAllKind protocol.CodeActionKind = "source.fixAll.bgl"

// mostQuickFixes keeps a menu short when a whole file is selected.
const mostQuickFixes = 100

func quickFixes() feature {
	return feature{actions: listQuickFixes, actionKind: protocol.CodeActionKindQuickFix}
}

func fixAll() feature {
	return feature{actions: offerFixAll, actionKind: fixAllKind}
}

// listQuickFixes offers the fixes of the findings on the selected lines, those under the selection first.
func listQuickFixes(ctx context.Context, v *view, selection jsontree.Span) ([]protocol.CodeAction, error) {
	result, err := v.check(ctx, v.doc.Location)
	if err != nil {
		return nil, err
	}
	lines := v.doc.Lines()
	selectedLines := jsontree.Span{Start: lines.Span(lines.Line(selection.Start)).Start, End: lines.Span(lines.Line(selection.End)).End}
	var actions []protocol.CodeAction
	for _, under := range [...]bool{true, false} {
		for i := range result.findings {
			finding := &result.findings[i]
			if len(actions) < mostQuickFixes && meets(finding.Span, selectedLines) && meets(finding.Span, selection) == under {
				actions = append(actions, v.fixesOf(finding)...)
			}
		}
	}
	return actions, nil
}

func meets(a, b jsontree.Span) bool { return a.Start <= b.End && b.Start <= a.End }

func (v *view) fixesOf(finding *analysis.Finding) []protocol.CodeAction {
	var actions []protocol.CodeAction
	for i, fix := range finding.Fixes {
		actions = append(actions, protocol.CodeAction{
			Title: fix.Title, IsPreferred: new(i == 0),
			Diagnostics: []protocol.Diagnostic{v.diagnostic(v.doc, finding)}, Edit: v.editOfBoard(fix.Edits),
		})
	}
	return actions
}

func offerFixAll(ctx context.Context, v *view, _ jsontree.Span) ([]protocol.CodeAction, error) {
	result, err := v.check(ctx, v.doc.Location)
	if err != nil || !slices.ContainsFunc(result.findings, hasSafeFix) {
		return nil, err
	}
	fixed, _, err := analysis.NewChecker(v.Snapshot, analysis.Options{}).FixAll(ctx, v.doc)
	if err != nil {
		return nil, err
	}
	var edits []edit.Edit
	for _, change := range udiff.Lines(v.doc.Text, fixed.Text) {
		edits = append(edits, edit.Edit{Span: jsontree.Span{Start: change.Start, End: change.End}, Text: change.New})
	}
	return []protocol.CodeAction{{Title: "Apply all safe fixes", Edit: v.editOfBoard(edits)}}, nil
}

func hasSafeFix(finding analysis.Finding) bool {
	return slices.ContainsFunc(finding.Fixes, func(fix analysis.Fix) bool { return fix.Safe })
}

func (v *view) editOfBoard(edits []edit.Edit) *protocol.WorkspaceEdit {
	return v.workspaceEdit(map[string][]protocol.TextEdit{v.doc.Location: v.textEdits(v.doc, edits)})
}
