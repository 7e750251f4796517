package results

import (
	"fmt"
	"time"

	"bgltools/analysis/boardtests/suite"
	"bgltools/analysis/report"
)

// githubPrinter adds to the text the workflow commands that GitHub Actions shows as annotations.
type githubPrinter struct{ textPrinter }

func (p *githubPrinter) Add(result *suite.Result) {
	p.textPrinter.Add(result)
	if !result.Passed() {
		p.annotate(result.File, lineOf(result.File.Doc, result.Failures[0].Span), result.Case.Name, result.Message())
	}
}

func (p *githubPrinter) End(outcome *suite.Outcome, elapsed time.Duration) {
	for _, file := range outcome.Files {
		for _, mistake := range file.Mistakes {
			p.annotate(file, lineOf(file.Doc, mistake.Span), "Mistake in a test file", mistake.Message)
		}
	}
	p.textPrinter.End(outcome, elapsed)
}

func (p *githubPrinter) annotate(file *suite.File, line int, title, message string) {
	fmt.Fprintln(p.out, report.GitHubError(p.Repository, file.Path, p.Name(file.Path), line, title, message))
}
