package report_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"bgltools/analysis"
	"bgltools/analysis/edit"
	"bgltools/analysis/report"
	"bgltools/schema"
	"bgltools/schema/jsontree"
)

var (
	formats = []string{"text", "json", "sarif", "github"}
	root, _ = filepath.Abs("/project")
	// It is put together here, so that secret scanners do not take this file for a leak.
	key = "AI" + "za" + strings.Repeat("Sy7-q", 7)
)

func spanOf(text, part string) jsontree.Span {
	start := strings.Index(text, part)
	return jsontree.Span{Start: start, End: start + len(part)}
}

// fileWith returns a file that has one warning, at the first occurrence of marked.
func fileWith(name, text, marked, message string) report.File {
	finding := analysis.Finding{Rule: "duplicate-key", Severity: analysis.Warning, Message: message, Span: spanOf(text, marked)}
	return report.File{Name: name, Doc: schema.Parse(filepath.Join(root, name), text), Findings: []analysis.Finding{finding}}
}

func printed(t *testing.T, options report.Options, files ...report.File) (output string, notices []string) {
	t.Helper()
	var out strings.Builder
	options.Show, options.Folder, options.Version = max(options.Show, analysis.Info), root, "1.2.3"
	options.Repository = report.Repository{Root: root, Resolve: func(path string) string { return path }}
	r := report.New(&out, func(notice string) { notices = append(notices, notice) }, options)
	for _, file := range files {
		if err := r.Add(r.Render(file)); err != nil {
			t.Fatal(err)
		}
	}
	if err := r.Close(); err != nil {
		t.Fatal(err)
	}
	return out.String(), notices
}

func printedAs(t *testing.T, format string, files ...report.File) string {
	t.Helper()
	output, _ := printed(t, report.Options{Format: format}, files...)
	return output
}

func TestExcerpts(t *testing.T) {
	long := strings.Repeat("é", 500)
	for name, c := range map[string]struct{ text, marked, line, marker string }{
		"plain":           {`{"a": 12}`, `12`, `{"a": 12}`, `      ^~`},
		"tabs":            {"\t\"a\":\t12", `12`, `    "a":    12`, `            ^~`},
		"wide":            {`["日本", "語"]`, `"語"`, `["日本", "語"]`, `         ^~~~`},
		"combining":       {"[\"e\u0301\", 1]", `1`, "[\"e\u0301\", 1]", `      ^`},
		"escape sequence": {"[\"\x1b[2J\", 1]", `1]`, `["\x1b[2J", 1]`, `            ^~`},
		"CRLF":            {"[1,\r\n2]", "1,\r\n2", `[1,`, ` ^~`},
		"empty span":      {`{`, ``, `{`, `^`},
		"key":             {`["` + key + `", 1]`, `1]`, `["***", 1]`, `        ^~`},
		"split command":   {`["##[x]"]`, `[x]`, `["\x23\x23[x]"]`, `          ^~~`},
		"long line": {
			long + "X" + long, "X",
			"..." + long[:50] + "X" + long[:88] + "...", strings.Repeat(" ", 28) + "^",
		},
	} {
		want := fmt.Sprintf("    1 | %s\n      | %s\n", c.line, c.marker)
		if got := printedAs(t, "text", fileWith("a.json", c.text, c.marked, "m")); !strings.Contains(got, want) {
			t.Errorf("%s: got\n%swant\n%s", name, got, want)
		}
	}
}

func TestTextShowsNotesAndFixes(t *testing.T) {
	file := fileWith("a.json", "[\n{\n  \"a\": 1\n}]", "{\n  \"a\": 1\n}", "it is wrong")
	other := schema.Parse(filepath.Join(root, "b.json"), "[7]")
	file.Findings[0].Related = []analysis.Related{{Doc: other, Span: spanOf(other.Text, "7"), Message: "because of this"}}
	file.Findings[0].Fixes = []analysis.Fix{{Title: "Remove it", Safe: true}, {Title: "Rename it"}}
	want := `a.json:2:1: warning: it is wrong [duplicate-key]
    2 | {
      | ^
    3 |   "a": 1
    4 | }]
  b.json:1:2: note: because of this
    1 | [7]
      |  ^
  --fix: Remove it
  try: Rename it

1 warning in 1 of 2 files. --fix mends 1.
`
	if got := printedAs(t, "text", file, report.File{Name: "b.json", Doc: other}); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	if got, _ := printed(t, report.Options{Color: true}, file); !strings.Contains(got, "\x1b[1;33mwarning:\x1b[0m") {
		t.Errorf("no colour in %q", got)
	}
}

func TestNoWindowShowsPartOfAKey(t *testing.T) {
	for gap := range 150 {
		padding := strings.Repeat(" ", gap)
		text := strings.Repeat(".", 200) + key + padding + "@" + padding + key + strings.Repeat(".", 200)
		if got := printedAs(t, "text", fileWith("a.json", text, "@", "m")); strings.ContainsAny(got, "AIzSq") {
			t.Fatalf("with a gap of %d:\n%s", gap, got)
		}
	}
}

func TestNoFormatRepeatsAKeyInAFix(t *testing.T) {
	file := fileWith("a.json", `["`+key+`"]`, key, "m")
	file.Findings[0].Fixes = []analysis.Fix{{Title: "Move it", Edits: []edit.Edit{{Text: key}}}}
	for _, format := range formats {
		if got := printedAs(t, format, file); strings.Contains(got, key) {
			t.Errorf("%s shows the key:\n%s", format, got)
		}
	}
}

func TestBoardTextCannotAct(t *testing.T) {
	const hostile = "\n::error::x ##[error]y \x1b]0;z\a \u009b \u202e\r::stop-commands::w"
	file := fileWith("::debug.json", hostile, "x", hostile)
	file.Findings[0].Pointer = hostile
	file.Findings[0].Related = []analysis.Related{{Doc: file.Doc, Span: spanOf(hostile, "::stop"), Message: hostile}}
	file.Findings[0].Fixes = []analysis.Fix{{Title: hostile, Edits: []edit.Edit{{Text: hostile}}}}
	for _, format := range formats {
		got := printedAs(t, format, file)
		if strings.ContainsAny(got, "\x1b\a\r\u009b\u202e") || strings.Contains(got, "##[") || !utf8.ValidString(got) {
			t.Errorf("%s: %q", format, got)
		}
		for line := range strings.Lines(got) {
			if line = strings.TrimSpace(line); strings.HasPrefix(line, "::") && !strings.HasPrefix(line, "::warning file=") {
				t.Errorf("%s has the command %q", format, line)
			}
		}
	}
	var items []struct{ Pointer string }
	if err := json.Unmarshal([]byte(printedAs(t, "json", file)), &items); err != nil || items[0].Pointer != hostile {
		t.Errorf("escaping changed a JSON value: %q, %v", items, err)
	}
}

func TestJSON(t *testing.T) {
	if got := printedAs(t, "json"); got != "[]\n" {
		t.Errorf("a clean report is %q", got)
	}
	entry := fileWith("b.json", `["😀", 1]`, "1", "starts <here>")
	entry.Findings[0].Order = 1
	want := `[
{"file":"a.json","rule":"duplicate-key","severity":"warning","message":"m","pointer":"","line":2,"column":1,"endLine":3,"endColumn":2},
{"file":"b.json","rule":"duplicate-key","severity":"warning","message":"starts <here>","pointer":"","line":1,"column":7,"endLine":1,"endColumn":8,"label":"","node":"","order":1}
]
`
	if got := printedAs(t, "json", fileWith("a.json", "\n[\n]", "[\n]", "m"), entry); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestGitHub(t *testing.T) {
	note := fileWith("c.json", "[\n]", "[\n]", "fine")
	note.Findings[0].Severity = analysis.Info
	want := "::warning file=lib/a%2Cb%3A%25.json,line=1,endLine=1,col=2,endColumn=4,title=duplicate-key::100%25, %250A: a\n" +
		"::notice file=c.json,line=1,endLine=2,title=duplicate-key::fine\n"
	if got := printedAs(t, "github", fileWith("lib/a,b:%.json", "[12]", "12", "100%, %0A: a"), note); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

// crowded returns a file with that many warnings, and then one error.
func crowded(warnings int) report.File {
	file := fileWith("a.json", "[1]", "1", "m")
	for range warnings {
		file.Findings = append(file.Findings, file.Findings[0])
	}
	file.Findings[warnings].Severity = analysis.Error
	return file
}

func TestGitHubPutsTheGravestFirstAndLogsEachPlace(t *testing.T) {
	output, notices := printed(t, report.Options{Format: "github"}, fileWith("first.json", "[1]", "1", "mild"), crowded(60))
	if !strings.HasPrefix(output, "::error file=a.json") || strings.Count(output, "\n::warning ") != 61 {
		t.Errorf("got\n%s", output)
	}
	if log := fmt.Sprint(notices); strings.Count(log, "[duplicate-key]") != 62 || !strings.Contains(log, "first.json:1:2: warning: mild [duplicate-key]") {
		t.Errorf("the log is %s", log)
	}
}

func TestLimitKeepsTheGravestAndCountsAll(t *testing.T) {
	output, notices := printed(t, report.Options{}, crowded(report.MaxFindings+4))
	if got := strings.Count(output, "[duplicate-key]"); got != report.MaxFindings || !strings.Contains(output, ": error: ") {
		t.Errorf("printed %d findings, or not the error", got)
	}
	if !strings.HasSuffix(output, "1 error and 10004 warnings in 1 file.\n") {
		t.Errorf("the summary is %q", output[len(output)-60:])
	}
	if want := "a.json: left out 5 findings, past the limit of 10000 for one file"; len(notices) != 1 || notices[0] != want {
		t.Errorf("the notices are %q", notices)
	}
}

func TestHiddenWarningsAreStillCounted(t *testing.T) {
	got, _ := printed(t, report.Options{Show: analysis.Error}, fileWith("a.json", "[1]", "1", "m"))
	if got != "1 warning in 1 file.\n" {
		t.Errorf("got %q", got)
	}
}
