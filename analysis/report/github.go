package report

import (
	"bytes"
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"bgltools/analysis"
	"bgltools/schema/lists"
)

// githubFormat prints the workflow commands that GitHub Actions shows as annotations. GitHub shows
// only the first few, so the gravest come first. Its log gives a command's message without the
// place, so each finding also has a plain line.
type githubFormat struct {
	Options
	notify func(string)
	held   [analysis.Error][]byte
}

func (g *githubFormat) add(entries []entry) (errors []byte) {
	for _, e := range entries {
		command, logLine, _ := bytes.Cut(e.text, []byte("\n"))
		g.notify(string(logLine))
		if e.severity == analysis.Error {
			errors = fmt.Appendf(errors, "%s\n", command)
		} else {
			g.held[e.severity] = fmt.Appendf(g.held[e.severity], "%s\n", command)
		}
	}
	return errors
}

func (g *githubFormat) end(totals Totals) ([]byte, string) {
	return append(g.held[analysis.Warning], g.held[analysis.Info]...), totals.summary()
}

// renderer gives a finding's command, and on a second line its line for the log.
func (g *githubFormat) renderer(file *File) func(*analysis.Finding) []byte {
	path := commandProperty(filepath.ToSlash(cmp.Or(g.Repository.pathOf(file.Doc.Location), file.Name)))
	return func(f *analysis.Finding) []byte {
		command := [...]string{analysis.Info: "notice", analysis.Warning: "warning", analysis.Error: "error"}[f.Severity]
		at := regionOf(file.Doc, f.Span)
		// GitHub takes columns only for an annotation on one line.
		place := fmt.Sprintf("line=%d,endLine=%d", at.Line, at.EndLine)
		if at.Line == at.EndLine {
			place += fmt.Sprintf(",col=%d,endColumn=%d", at.Column, at.EndColumn)
		}
		return fmt.Appendf(nil, "::%s file=%s,%s,title=%s::%s\n%s:%d:%d: %s: %s [%s]", command, path, place, f.Rule, commandData(f.Message),
			inertName(file.Name), at.Line, at.Column, f.Severity, Inert(f.Message), f.Rule)
	}
}

// commandData has no line breaks left to encode, since Inert shows them as escapes.
func commandData(s string) string { return strings.ReplaceAll(Inert(s), "%", "%25") }

func commandProperty(s string) string {
	return strings.NewReplacer(":", "%3A", ",", "%2C").Replace(commandData(s))
}

// GitHubError returns the workflow command that marks a line of the file at location with a message of several lines.
// name stands for a file outside the repository.
func GitHubError(repository Repository, location, name string, line int, title, message string) string {
	lines := lists.Map(strings.Split(message, "\n"), commandData)
	path := filepath.ToSlash(cmp.Or(repository.pathOf(location), name))
	return fmt.Sprintf("::error file=%s,line=%d,title=%s::%s", commandProperty(path), line, commandProperty(title), strings.Join(lines, "%0A"))
}
