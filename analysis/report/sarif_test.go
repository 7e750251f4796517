package report_test

import (
	"encoding/json"
	"strings"
	"testing"

	"bgltools/analysis"
	"bgltools/analysis/edit"
	"bgltools/analysis/report"
	"bgltools/schema/jsontree"
)

func sarifRun(t *testing.T, text string) *jsontree.Node {
	t.Helper()
	if !json.Valid([]byte(text)) {
		t.Fatalf("not JSON: %s", text)
	}
	log, _ := jsontree.Parse(text)
	return log.Find("/runs/0")
}

func TestSARIFResult(t *testing.T) {
	file := fileWith("a:b/é #1.json", `["😀", 1]`, "1", "{0} [a](1)")
	finding := &file.Findings[0]
	for range 30 {
		finding.Related = append(finding.Related, analysis.Related{Doc: file.Doc, Message: "here"})
	}
	finding.Fixes = []analysis.Fix{{Title: "Add one", Edits: []edit.Edit{{Span: finding.Span, Text: "2"}}}}
	run := sarifRun(t, printedAs(t, "sarif", file, fileWith("../outside.json", "[1]", "1", "m")))

	const result, place = "/results/0", "/locations/0/physicalLocation"
	rule := "/tool/driver/rules/" + run.Find(result+"/ruleIndex").Text()
	for pointer, want := range map[string]string{
		"/columnKind":                            "unicodeCodePoints",
		"/tool/driver/version":                   "1.2.3",
		"/invocations/0/executionSuccessful":     "true",
		rule + "/id":                             "duplicate-key",
		result + "/level":                        "warning",
		result + "/message/text":                 `{{0}} [a]\(1)`,
		result + place + "/artifactLocation/uri": "a%3Ab/%C3%A9%20%231.json",
		result + place + "/region/startColumn":   "7",
		result + place + "/region/endColumn":     "8",
		result + "/relatedLocations/19/id":       "20",
		result + "/fixes/0/artifactChanges/0/replacements/0/insertedContent/text": "2",
	} {
		if got := run.Find(pointer); got == nil || got.Text() != want {
			t.Errorf("%s is %v, want %s", pointer, got.Value(), want)
		}
	}
	if got := len(run.Find(result + "/relatedLocations").Items()); got != 20 {
		t.Errorf("%d related locations", got)
	}
	if uri := run.Find("/results/1" + place + "/artifactLocation/uri").Str(); !strings.HasPrefix(uri, "file:///") {
		t.Errorf("a file outside the repository has the URI %s", uri)
	}
}

func TestSARIFRulesHaveWhatGitHubRequires(t *testing.T) {
	rules := sarifRun(t, printedAs(t, "sarif")).Find("/tool/driver/rules").Items()
	if len(rules) != len(analysis.Rules()) {
		t.Fatalf("%d rules", len(rules))
	}
	for _, rule := range rules {
		for _, pointer := range []string{"/id", "/shortDescription/text", "/fullDescription/text"} {
			if text := rule.Find(pointer).Str(); text == "" || len(text) > 1024 {
				t.Errorf("%s: %s is %q", rule.Get("id").Str(), pointer, text)
			}
		}
		if !strings.Contains(rule.Find("/help/text").Str(), "Wrong:") {
			t.Errorf("%s has no example in its help", rule.Get("id").Str())
		}
	}
}

func TestSARIFKeepsTheGravestThatGitHubAccepts(t *testing.T) {
	const files, each = 3, 9000
	var all []report.File
	for range files {
		all = append(all, crowded(each-1))
	}
	output, notices := printed(t, report.Options{Format: "sarif"}, all...)
	if got := len(sarifRun(t, output).Get("results").Items()); got != 25_000 {
		t.Errorf("%d results", got)
	}
	if got := strings.Count(output, `{"level":"error","locations"`); got != files {
		t.Errorf("%d errors", got)
	}
	if len(notices) != 1 || !strings.Contains(notices[0], "left out 2000 findings") || !strings.Contains(output, notices[0]) {
		t.Errorf("the notices are %q", notices)
	}
}

func TestFingerprints(t *testing.T) {
	of := func(text string) string {
		run := sarifRun(t, printedAs(t, "sarif", fileWith("a.json", text, "@", "m")))
		return run.Find("/results/0/partialFingerprints/primaryLocationLineHash").Str()
	}
	plain := of("[\n@ \"😀\"\n]\n")
	if want := "6751a7e071f0f925:1"; plain != want {
		t.Errorf("got %s, want %s", plain, want)
	}
	if moved := of("\r\n\r\n[1,\r\n\t@  \"😀\"\r\n]\r\n"); moved != plain {
		t.Errorf("moving and indenting the line changed %s to %s", plain, moved)
	}
	twin := strings.Repeat("x", 100)
	if got := of(twin + "\n" + twin + "@"); !strings.HasSuffix(got, ":2") {
		t.Errorf("the second of two like lines has %s", got)
	}
}
