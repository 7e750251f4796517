// Package results prints what a run of board tests came to.
package results

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"time"

	"bgltools/analysis/boardtests/suite"
	"bgltools/analysis/report"
	"bgltools/runtime/loader"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/words"
)

// Formats are the names that New takes.
var Formats = []string{"text", "json", "junit", "github"}

// Options say how to print.
type Options struct {
	// Folder is where paths start.
	Folder string
	// Repository places the files of the github format.
	Repository report.Repository
	Color      bool
	// Verbose lists the cases that pass too.
	Verbose bool
}

// Printer prints one run.
type Printer interface {
	// Add gets each result as it comes.
	Add(*suite.Result)
	End(outcome *suite.Outcome, elapsed time.Duration)
}

// New returns the printer of one of Formats. A fault of out is for the caller to notice.
func New(format string, out io.Writer, options Options) Printer {
	switch format {
	case "json":
		return &jsonPrinter{Options: options, out: out}
	case "junit":
		return &junitPrinter{options, out}
	case "github":
		return &githubPrinter{textPrinter{options, out}}
	}
	return &textPrinter{options, out}
}

// Name returns a path from Folder.
func (o Options) Name(path string) string { return loader.PathFrom(o.Folder, path) }

// Shorten takes Folder off the paths in a message.
func (o Options) Shorten(message string) string {
	if o.Folder == filepath.Dir(o.Folder) {
		return message
	}
	return strings.ReplaceAll(message, o.Folder+string(filepath.Separator), "")
}

// Obstacles returns a line for each thing that kept a file's job from being done.
func (o Options) Obstacles(file *suite.File) (lines []string) {
	for _, mistake := range file.Mistakes {
		at := file.Doc.Lines().Position(mistake.Span.Start, jsontree.CodePoints)
		lines = append(lines, fmt.Sprintf("%s:%d:%d: %s", o.Name(file.Path), at.Line+1, at.Column+1, mistake.Message))
	}
	for _, problem := range file.Problems {
		lines = append(lines, strings.Split(o.Shorten(problem.Error()), "\n")...)
	}
	return lines
}

// Totals count the cases of a run.
type Totals struct {
	Passed, Failed, Updated, Recorded int
	// Blocked counts the files whose job could not be done.
	Blocked int
}

// Count adds up the results of files.
func Count(files ...*suite.File) (t Totals) {
	for _, file := range files {
		blocked := file.Blocked()
		for _, result := range file.Results {
			if result.Passed() {
				t.Passed++
			} else {
				t.Failed++
			}
			if result.Updated != "" && !file.Blocked() {
				t.Updated++
			}
			t.Recorded, blocked = t.Recorded+result.Recorded, blocked || result.Mistaken
		}
		if blocked {
			t.Blocked++
		}
	}
	return t
}

func (t Totals) String() string {
	text := fmt.Sprintf("%d passed, %d failed", t.Passed, t.Failed)
	if t.Updated > 0 {
		text += fmt.Sprintf(", %d updated", t.Updated)
	}
	if t.Recorded > 0 {
		text += ", " + words.Count(t.Recorded, "request") + " recorded"
	}
	if t.Blocked > 0 {
		text += ", " + words.Count(t.Blocked, "file") + " with errors"
	}
	return text
}

func lineOf(doc *schema.Document, span jsontree.Span) int { return doc.Lines().Line(span.Start) + 1 }

func caseLine(result *suite.Result) int {
	return lineOf(result.File.Doc, result.Case.Source.Get("name").Span())
}
