package analysis

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"bgltools/analysis/edit"
	"bgltools/runtime/host/apikey"
	"bgltools/schema"
)

const referenceIntro = `# Rules

What ` + "`bglcheck` and `bglls`" + ` report. This page is generated from the rules by ` + "`go test ./analysis -update`" + `, and the tests check every example.

| Severity | Meaning |
|---|---|
| error | Proved: the file is malformed, or a run that gets there fails or starves. |
| warning | Very likely a mistake. |
| info | Worth knowing, and fails nothing. |

- The rules apply to every graph in a file: the top board, subgraphs, inline boards and a manifest's components. Called files and kits are read, but not reported on. No board's code is run.
- A node *starves* when a port that it waits for never comes. A node is *open* if it may have ports that the checker cannot list, and *closed* if it has only those that it names.
- What cannot be known is taken to be fine: a wired ` + "`$board`, a remote board, an unknown type, a `*`" + ` wire from an open node.
- One mistake gives one finding, at its cause. The nodes that starve because of it are that finding's related places.
- A fix is **safe** when every run that did not end in an error keeps its visits and outputs, and none of the author's text is lost. ` + "`bglcheck --fix`" + ` and the editor's fix-all apply only those. The others are quick fixes in the editor.
- [The config](config.md) changes a rule's severity, turns it off, or ignores it for some files or nodes. ` + "`bglcheck --explain RULE`" + ` prints one rule.
- On very large graphs the analysis [knows less](limits.md#the-checker), so that it stays quick.

`

func TestReferenceIsCurrent(t *testing.T) {
	var page strings.Builder
	page.WriteString(referenceIntro + "| Rule | Severity | Fix | When |\n|---|---|---|---|\n")
	for _, rule := range Rules() {
		fix := ""
		if rule.SafeFix != "" {
			fix = "safe for " + rule.SafeFix
		} else if rule.Fix != "" {
			fix = "not safe"
		}
		fmt.Fprintf(&page, "| [`%s`](#%[1]s) | %s | %s | %s |\n", rule.Name, rule.Severities(), fix, asMarkdown(rule.Summary))
	}
	family := ""
	for _, rule := range Rules() {
		if rule.Family != family {
			family = rule.Family
			fmt.Fprintf(&page, "\n## %s\n", family)
		}
		fmt.Fprintf(&page, "\n### %s\n\n**%s.** %s\n\n%s\n", rule.Name, rule.Severities(), asMarkdown(rule.Summary), rule.Explanation)
		if rule.SafeFix != "" {
			fmt.Fprintf(&page, "\n**Fix.** %s Only %s is safe.\n", rule.Fix, rule.SafeFix)
		} else if rule.Fix != "" {
			fmt.Fprintf(&page, "\n**Fix** (not safe). %s\n", rule.Fix)
		}
		findings := exampleFindings(t, rule, rule.Wrong.String())
		if i := slices.IndexFunc(findings, func(f Finding) bool {
			return f.Rule == rule.Name && !slices.Contains(messagesIn(t, rule, rule.Right.String()), f.Message)
		}); i >= 0 {
			fmt.Fprintf(&page, "\nWrong:\n\n```json\n%s```\n\n```text\n%s\n```\n\nRight:\n\n```json\n%s```\n", hideKeys(rule.Wrong.String()), findings[i].Message, rule.Right.String())
		}
	}
	matchGolden(t, "../docs/rules.md", page.String())
}

func asMarkdown(text string) string { return strings.ReplaceAll(text, "*", `\*`) }

// hideKeys keeps secret scanners from taking the page for a leak.
func hideKeys(text string) string { return strings.ReplaceAll(apikey.Hide(text), "***", "AIza…") }

func messagesIn(t *testing.T, rule *Rule, text string) []string {
	var messages []string
	for _, f := range exampleFindings(t, rule, text) {
		messages = append(messages, f.Message)
	}
	return messages
}

func TestExamples(t *testing.T) {
	for _, rule := range Rules() {
		t.Run(rule.Name, func(t *testing.T) {
			wrong, right := exampleFindings(t, rule, rule.Wrong.String()), exampleFindings(t, rule, rule.Right.String())
			if countOf(rule.Name, wrong) <= countOf(rule.Name, right) {
				t.Fatalf("the wrong example gives %v, and the right one %v", wrong, right)
			}
			for _, f := range right {
				if f.Rule != "entry-point" {
					t.Errorf("the right example gives %s: %s", f.Rule, f.Message)
				}
			}
			for _, f := range wrong {
				if f.Rule == rule.Name {
					checkExampleFinding(t, rule, f)
				} else if f.Severity != Info {
					t.Errorf("the wrong example also gives %s: %s", f.Rule, f.Message)
				}
			}
		})
	}
}

func checkExampleFinding(t *testing.T, rule *Rule, f Finding) {
	if f.Severity != rule.Severity && f.Severity != rule.Also || (len(f.Fixes) > 0) != (rule.Fix != "") {
		t.Fatalf("the rule's description does not fit %+v", f)
	}
	if len(f.Fixes) == 0 {
		return
	}
	if f.Fixes[0].Safe != (rule.SafeFix != "") {
		t.Errorf("the rule's description does not fit the fix %+v", f.Fixes[0])
	}
	for _, left := range exampleFindings(t, rule, edit.Apply(rule.Wrong.String(), f.Fixes[0].Edits)) {
		if left.Rule != "entry-point" {
			t.Errorf("the fix leaves %s: %s", left.Rule, left.Message)
		}
	}
}

func exampleFindings(t *testing.T, rule *Rule, text string) []Finding {
	if rule.Name == "breaking-change" {
		checker := NewChecker(memory{}, Options{Earlier: memory{"board.bgl.json": rule.Right.String()}})
		return findingsWith(t, checker, schema.Parse(pathOf("board.bgl.json"), text))
	}
	if !rule.ForTests {
		return findingsIn(t, text)
	}
	return findingsWith(t, NewChecker(memory{"board.bgl.json": testedBoard}, Options{}), schema.Parse(pathOf("board.bgltest.json"), text))
}

// testedBoard is the board that the examples of the rules for test files call board.bgl.json.
const testedBoard = `{
  "nodes": [{"id": "ask", "type": "input", "metadata": {"tags": ["start", {"type": "start", "label": "describe"}]}}, {"id": "say", "type": "output"}],
  "edges": [{"from": "ask", "out": "text", "to": "say", "in": "text"}]
}`
