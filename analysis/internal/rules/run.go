package rules

import (
	"errors"
	"fmt"
	"runtime/debug"
	"slices"

	"bgltools/analysis/boardtests"
	"bgltools/analysis/sema"
	"bgltools/schema"
)

// Limits that bound the memory of a check. Passing one is a finding that names it.
const (
	mostParts    = 2_000_000
	mostFindings = 100_000
)

// Request is a file to check.
type Request struct {
	File *sema.File
	// Starts are labels for which the top board must have an entry point.
	Starts []string
	// TestMistakes are those of a test file.
	TestMistakes []boardtests.Mistake
	// Earlier, if set, is a version of the file with which it must be compatible. With IsGone, there is no later one, and File is Earlier too.
	Earlier *sema.File
	IsGone  bool
	// KitWith returns the path of a manifest of the workspace that has a type, or "".
	KitWith func(nodeType string) string
	// Shows reports whether the config lets a finding be seen.
	Shows func(*Finding) bool
}

// Crash is a fault in the checker itself, which cost one rule's findings in one file.
type Crash struct {
	Rule  string
	Cause any
	Stack []byte
}

func (c *Crash) Error() string {
	return fmt.Sprintf("the rule %s crashed, which is a fault in the checker: %v", c.Rule, c.Cause)
}

// Run returns what the rules find, with one finding for each mistake, in order of position.
// The error wraps a *Crash for each rule that crashed.
func Run(rules []*Rule, request Request) ([]*Finding, error) {
	if f := refuseIfTooLarge(request.File); f != nil {
		return []*Finding{f}, nil
	}
	var findings []*Finding
	var crashes []error
	isTests := schema.HasTestName(request.File.Doc.Location)
	check := new(fileCheck) // Each rule starts it afresh.
	for _, rule := range rules {
		if rule.ForTests != isTests && !rule.forAnyFile {
			continue
		}
		*check = fileCheck{
			file: request.File, doc: request.File.Doc, resolver: request.File.Resolver,
			starts: request.Starts, testMistakes: request.TestMistakes, rule: rule,
			earlier: request.Earlier, isGone: request.IsGone, kitWith: request.KitWith,
		}
		if crash := check.run(); crash != nil {
			crashes = append(crashes, crash)
		} else {
			findings = append(findings, check.findings...)
		}
	}
	if request.File.Resolver.Cancelled() {
		return nil, nil
	}
	slices.SortStableFunc(findings, func(a, b *Finding) int { return a.Span.Start - b.Span.Start })
	return slices.DeleteFunc(keepCauses(request, findings), func(f *Finding) bool { return !request.Shows(f) }), errors.Join(crashes...)
}

func refuseIfTooLarge(file *sema.File) *Finding {
	parts := 0
	for _, g := range file.Doc.Graphs {
		parts += len(g.Nodes) + len(g.Edges)
	}
	if parts <= mostParts {
		return nil
	}
	return &Finding{
		Rule: syntaxRule, Severity: Error, Span: file.Doc.Root.Span().Head(),
		Message: "the file has more than the limit of 2 million nodes and wires, so it is not checked: split it into several boards",
	}
}

// run fills in the rule's findings.
func (p *fileCheck) run() (crash error) {
	rule := p.rule
	defer func() {
		if cause := recover(); cause != nil {
			crash = &Crash{rule.Name, cause, debug.Stack()}
		}
	}()
	if rule.checkFile != nil {
		if !p.cancelled() {
			rule.checkFile(p)
		}
		return nil
	}
	for g := range p.graphs() {
		if rule.checkParts != nil {
			rule.checkParts(g)
		} else if g.Whole() {
			rule.checkGraph(g)
		}
	}
	return nil
}
