package analysis

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"github.com/rogpeppe/go-internal/txtar"

	"bgltools/analysis/edit"
	"bgltools/schema"
	"bgltools/schema/jsontree"
)

// TestCases checks the boards in testdata/*.txtar. In them «rule text» marks each expected finding and its span.
// An info counts only in a board that marks one of its rule. Messages, related places and fixes are in the golden file.
func TestCases(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no cases")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			files, marks := memory{}, map[string][]mark{}
			for _, file := range archive.Files {
				files[file.Name], marks[file.Name] = unmark(string(file.Data))
			}
			checker := NewChecker(files, Options{})
			var golden strings.Builder
			for _, file := range archive.Files {
				if schema.HasBoardName(file.Name) {
					golden.WriteString(checkCase(t, checker, schema.Parse(pathOf(file.Name), files[file.Name]), marks[file.Name]))
				}
			}
			matchGolden(t, strings.TrimSuffix(path, ".txtar")+".golden", golden.String())
		})
	}
}

type mark struct {
	rule string
	span jsontree.Span
}

func unmark(marked string) (string, []mark) {
	var text strings.Builder
	var marks []mark
	for {
		before, rest, found := strings.Cut(marked, "«")
		if text.WriteString(before); !found {
			return text.String(), marks
		}
		inside, after, _ := strings.Cut(rest, "»")
		rule, spanned, _ := strings.Cut(inside, " ")
		marks = append(marks, mark{rule, jsontree.Span{Start: text.Len(), End: text.Len() + len(spanned)}})
		text.WriteString(spanned)
		marked = after
	}
}

func checkCase(t *testing.T, checker *Checker, doc *schema.Document, want []mark) string {
	var got []mark
	var report strings.Builder
	for _, f := range findingsWith(t, checker, doc) {
		if f.Severity == Info && !slices.ContainsFunc(want, func(m mark) bool { return m.rule == f.Rule }) {
			continue
		}
		got = append(got, mark{f.Rule, f.Span})
		if rule := FindRule(f.Rule); f.Severity > Info && f.Severity != rule.Severity && f.Severity != rule.Also {
			t.Errorf("%s is described as %s, but gives a %s", f.Rule, rule.Severities(), f.Severity)
		}
		fmt.Fprintf(&report, "%s %s %s\n  %s\n", placeOf(doc, f.Span), f.Severity, strings.TrimSpace(f.Rule+" "+f.Pointer), f.Message)
		for _, related := range f.Related {
			fmt.Fprintf(&report, "  see %s: %s\n", placeOf(related.Doc, related.Span), related.Message)
		}
		for _, fix := range f.Fixes {
			report.WriteString(showFix(doc.Text, fix))
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("%s: got %v, want %v\n%s", nameOf(doc.Location), got, want, &report)
	}
	return report.String()
}

func placeOf(doc *schema.Document, span jsontree.Span) string {
	at := doc.Lines().Position(span.Start, jsontree.CodePoints)
	return fmt.Sprintf("%s:%d:%d", nameOf(doc.Location), at.Line+1, at.Column+1)
}

// showFix gives the lines that a fix leaves in the place of those it changes.
func showFix(text string, fix Fix) string {
	shown := map[bool]string{true: "  safe fix: ", false: "  fix: "}[fix.Safe] + fix.Title + "\n"
	diff := udiff.Unified("", "", text, edit.Apply(text, fix.Edits))
	for _, line := range slices.Collect(strings.Lines(diff))[2:] {
		if strings.HasPrefix(line, "+") {
			shown += "    " + line
		}
	}
	return shown
}
