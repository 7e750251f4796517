package report

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"bgltools/analysis"
)

// githubFormat prints the workflow commands that GitHub Actions shows as annotations.
type githubFormat struct{ Options }

func (githubFormat) add(entries []entry) []byte { return join(entries) }

func (githubFormat) end(totals Totals) ([]byte, string) { return nil, totals.summary() }

func (g githubFormat) renderer(file *File) func(*analysis.Finding) []byte {
	path := commandProperty(filepath.ToSlash(cmp.Or(g.Repository.pathOf(file.Doc.Location), file.Name)))
	return func(f *analysis.Finding) []byte {
		command := [...]string{analysis.Info: "notice", analysis.Warning: "warning", analysis.Error: "error"}[f.Severity]
		at := regionOf(file.Doc, f.Span)
		// GitHub takes columns only for an annotation on one line.
		place := fmt.Sprintf("line=%d,endLine=%d", at.Line, at.EndLine)
		if at.Line == at.EndLine {
			place += fmt.Sprintf(",col=%d,endColumn=%d", at.Column, at.EndColumn)
		}
		return fmt.Appendf(nil, "::%s file=%s,%s,title=%s::%s\n", command, path, place, f.Rule, commandData(f.Message))
	}
}

// commandData has no line breaks left to encode, since Inert shows them as escapes.
func commandData(s string) string { return strings.ReplaceAll(Inert(s), "%", "%25") }

func commandProperty(s string) string {
	return strings.NewReplacer(":", "%3A", ",", "%2C").Replace(commandData(s))
}
