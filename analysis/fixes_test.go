package analysis

import (
	"context"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"bgltools/analysis/edit"
	"bgltools/runtime"
)

func TestEachFixRemovesItsFinding(t *testing.T) {
	fixed := map[string]bool{}
	rapid.Check(t, func(t *rapid.T) {
		m := boardMaker{t, true}
		text := m.text(m.board())
		findings := findingsIn(t, text)
		findings = slices.DeleteFunc(findings, func(f Finding) bool { return len(f.Fixes) == 0 })
		tried := map[string]bool{}
		for _, f := range rapid.Permutation(findings).Draw(t, "order") {
			if !tried[f.Rule] {
				tried[f.Rule], fixed[f.Rule] = true, true
				tryFixes(t, text, f, findings)
			}
		}
	})
	// TestExamples tries one fix of every rule. This only guards against boards that stop making mistakes.
	if len(fixed) < 15 && !t.Failed() {
		t.Errorf("random boards had fixes of only %v", fixed)
	}
}

func tryFixes(t *rapid.T, text string, f Finding, findings []Finding) {
	for _, fix := range f.Fixes {
		after := edit.Apply(text, fix.Edits)
		if !json.Valid([]byte(after)) || strings.Contains(text, "\r") && strings.Count(after, "\r\n") != strings.Count(after, "\n") {
			t.Fatalf("%q spoils the text:\n%q", fix.Title, after)
		}
		if countAlike(f, findingsIn(t, after)) >= countAlike(f, findings) {
			t.Fatalf("%q leaves %s at %s: %s\n%s", fix.Title, f.Rule, f.Pointer, f.Message, text)
		}
	}
}

// countAlike does not go by place, since removing an item moves the next one into its own.
func countAlike(f Finding, findings []Finding) int {
	count := 0
	for _, other := range findings {
		if other.Rule == f.Rule && other.Message == f.Message && other.Node == f.Node && other.OtherNode == f.OtherNode && other.Graph.Name == f.Graph.Name {
			count++
		}
	}
	return count
}

func TestTakingTheFirstFixConverges(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := boardMaker{t, true}
		text := m.spoilSyntax(m.text(m.graph(false)), ",", " /* note */")
		for range 200 {
			findings := findingsIn(t, text)
			i := slices.IndexFunc(findings, func(f Finding) bool { return len(f.Fixes) > 0 })
			if i < 0 {
				if !json.Valid([]byte(text)) {
					t.Fatalf("not JSON in the end:\n%s", text)
				}
				return
			}
			text = edit.Apply(text, findings[i].Fixes[0].Edits)
		}
		t.Fatalf("the fixes go on for ever: %+v\n%s", findingsIn(t, text), text)
	})
}

// spoilSyntax puts one of the additions after some of the values that end a list.
func (m boardMaker) spoilSyntax(text string, additions ...string) string {
	parts := strings.Split(text, "]")
	for i := range len(parts) - 1 {
		if before := strings.TrimSpace(parts[i]); !strings.HasSuffix(before, "[") && m.oneIn(3) {
			end := len(strings.TrimRight(parts[i], " \t\r\n"))
			parts[i] = parts[i][:end] + pick(m, additions...) + parts[i][end:]
		}
	}
	return strings.Join(parts, "]")
}

func TestSafeFixesKeepWorkingRuns(t *testing.T) {
	compared := 0
	rapid.Check(t, func(t *rapid.T) {
		m := boardMaker{t, true}
		sound := m.text(m.board())
		checker := NewChecker(memory{}, Options{})
		fixed, applied, err := checker.FixAll(context.Background(), parse(m.spoilSyntax(sound, ",")))
		if err != nil || !json.Valid([]byte(fixed.Text)) {
			t.Fatalf("%v\n%s", err, fixed.Text)
		}
		if again, more, _ := checker.FixAll(context.Background(), fixed); more > 0 || again != fixed {
			t.Fatalf("a second pass applies %d more fixes to\n%s", more, fixed.Text)
		}
		label, invoke, answer := pick(m, randomLabels...), m.oneIn(2), m.answer()
		before := observe(parse(sound).Board, label, invoke, answer)
		if applied == 0 || before.reason == runtime.Failed || before.reason == runtime.Cancelled {
			return
		}
		compared++
		after := observe(fixed.Board, label, invoke, answer)
		if after.reason != before.reason || !reflect.DeepEqual(after.visits, before.visits) || !slices.Equal(withoutErrors(after.outputs), withoutErrors(before.outputs)) {
			t.Fatalf("before: %+v\nafter: %+v\n%s", before, after, fixed.Text)
		}
	})
	if compared == 0 && !t.Failed() {
		t.Error("no working run was compared")
	}
}

// withoutErrors leaves out the outputs that hold an error value, since that quotes its node, tags and all.
func withoutErrors(outputs []string) []string {
	return slices.DeleteFunc(outputs, func(output string) bool { return strings.Contains(output, "descriptor") })
}

func TestSafeFixesLoseNoText(t *testing.T) {
	const tags = `["start", /* kept */ "start", {"type": "start", "note": "mine"}, {"type": /* inner */ "start"}, "start",]`
	const want = `["start" /* kept */ , {"type": "start", "note": "mine"}, {"type": /* inner */ "start"}]`
	fixed, applied, err := NewChecker(memory{}, Options{}).FixAll(context.Background(), parse(example(tagged("ask", "input", tags)+say, askToSay)))
	if err != nil || applied != 3 || !strings.Contains(fixed.Text, want) {
		t.Errorf("%d fixes, %v:\n%s", applied, err, fixed.Text)
	}
}
