// Package report prints findings for people and for CI systems. In every format
// a board's text stays text, and what looks like a key is hidden.
package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"bgltools/analysis"
	"bgltools/runtime/loader"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/lists"
	"bgltools/schema/words"
)

// MaxFindings is the most findings that are printed for one file. The gravest are kept.
const MaxFindings = 10_000

// Options say what is printed, and how.
type Options struct {
	// Format is "text", "json", "sarif" or "github".
	Format string
	// Show is the lowest severity that is printed.
	Show  analysis.Severity
	Color bool
	// Version is the checker's.
	Version string
	// Folder is the one that the names of related files are relative to.
	Folder string
	// Repository is the root that the CI formats give paths from.
	Repository Repository
}

// File is a checked file.
type File struct {
	// Name is the path as the user gave it.
	Name     string
	Doc      *schema.Document
	Findings []analysis.Finding
	// Old are the findings that an earlier revision had too. They are only counted.
	Old []analysis.Finding
}

// Section is one file's part of a report. It does not keep the file in memory.
type Section struct {
	name    string
	entries []entry
	leftOut int
	totals  Totals
}

type entry struct {
	severity analysis.Severity
	text     []byte
}

// format is the part of a Report that differs between formats.
type format interface {
	// renderer returns what prints the findings of one file. It may be called from any goroutine.
	renderer(file *File) func(*analysis.Finding) []byte
	// add and end return what is to be written next, in whole lines.
	add(entries []entry) []byte
	end(totals Totals) (output []byte, notice string)
}

// Report prints the findings of one file after another.
type Report struct {
	// Totals counts all that was added, printed or not.
	Totals Totals

	out    io.Writer
	notify func(string)
	show   analysis.Severity
	format format
}

// New returns a report that writes to out. Remarks that have no place in the format go to notify.
func New(out io.Writer, notify func(string), options Options) *Report {
	r := &Report{out: out, notify: notify, show: options.Show}
	switch options.Format {
	case "json":
		r.format = &jsonFormat{Options: options}
	case "sarif":
		r.format = &sarifFormat{Options: options}
	case "github":
		r.format = &githubFormat{Options: options, notify: notify}
	default:
		r.format = textFormat{options}
	}
	return r
}

// Render prepares a file's section. It is safe for concurrent use.
func (r *Report) Render(file File) *Section {
	section := &Section{name: file.Name, totals: totalsOf(file.Findings)}
	for i := range file.Old {
		if file.Old[i].Severity >= min(r.show, analysis.Warning) {
			section.totals.old++
		}
	}
	shown, leftOut := Shown(file.Findings, r.show)
	if len(shown) == 0 {
		return section
	}
	render := r.format.renderer(&file)
	section.entries = lists.Map(shown, func(finding *analysis.Finding) entry { return entry{finding.Severity, render(finding)} })
	section.leftOut = leftOut
	return section
}

// Add prints a section after those added before it.
func (r *Report) Add(section *Section) error {
	r.Totals.add(section.totals)
	if len(section.entries) == 0 {
		return nil
	}
	_, err := r.out.Write(r.format.add(section.entries))
	if section.leftOut > 0 {
		r.notify(fmt.Sprintf("%s: left out %s, past the limit of %d for one file", section.name, words.Count(section.leftOut, "finding"), MaxFindings))
	}
	return err
}

// Close prints the end of the report.
func (r *Report) Close() error {
	output, notice := r.format.end(r.Totals)
	_, err := r.out.Write(output)
	if notice != "" {
		r.notify(notice)
	}
	return err
}

// Shown returns the findings of at least that severity, up to MaxFindings of them, and counts those past that limit.
func Shown(findings []analysis.Finding, least analysis.Severity) (shown []*analysis.Finding, leftOut int) {
	for i := range findings {
		if findings[i].Severity >= least {
			shown = append(shown, &findings[i])
		}
	}
	return gravest(shown, MaxFindings, func(f *analysis.Finding) analysis.Severity { return f.Severity })
}

// gravest keeps up to limit items in their order, dropping the mildest and then the latest. It reuses items.
func gravest[T any](items []T, limit int, severity func(T) analysis.Severity) (kept []T, dropped int) {
	if len(items) <= limit {
		return items, 0
	}
	var room [analysis.Error + 1]int
	for _, item := range items {
		room[severity(item)]++
	}
	for level, left := analysis.Error, limit; level >= analysis.Info; level-- {
		room[level] = min(room[level], left)
		left -= room[level]
	}
	return slices.DeleteFunc(items, func(item T) bool {
		room[severity(item)]--
		return room[severity(item)] < 0
	}), len(items) - limit
}

// region is a span in lines and code points, which count from 1. Its end is excluded.
type region struct {
	Line      int `json:"line"`
	Column    int `json:"column"`
	EndLine   int `json:"endLine"`
	EndColumn int `json:"endColumn"`
}

func regionOf(doc *schema.Document, span jsontree.Span) region {
	start := doc.Lines().Position(span.Start, jsontree.CodePoints)
	end := doc.Lines().Position(span.End, jsontree.CodePoints)
	return region{start.Line + 1, start.Column + 1, end.Line + 1, end.Column + 1}
}

// nameOf returns the name under which a file that is related to f is shown.
func (o Options) nameOf(f *File, related *schema.Document) string {
	if related.Location == f.Doc.Location {
		return f.Name
	}
	return cmp.Or(loader.Relative(o.Folder, related.Location), related.Location)
}

// showableFixes leaves out the fixes that would repeat a secret.
func showableFixes(finding *analysis.Finding) []analysis.Fix {
	return lists.Filter(finding.Fixes, func(fix analysis.Fix) bool { return len(fix.Edits) > 0 && !slices.ContainsFunc(fix.Edits, holdsSecret) })
}
