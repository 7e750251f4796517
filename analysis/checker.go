// Package analysis checks boards. It reads files through one interface, never
// runs a board's code, and opens no connection.
package analysis

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"

	"bgltools/runtime/host/apikey"
	"bgltools/runtime/loader"
	"bgltools/schema"
	"bgltools/schema/jsontree"
)

// Limits that bound the memory of a check. Passing one is a finding that names it.
const (
	mostParts    = 2_000_000
	mostFindings = 100_000
)

// Options apply to every board that a Checker checks. Paths are absolute.
type Options struct {
	// Kits are manifests that come before those of the config.
	Kits []string
	// Config, if set, is used in place of the one found above each board.
	Config string
	// Starts are labels for which each file's top board must have an entry point.
	Starts []string
}

// Checker checks files. It is safe for concurrent use. It reads each config,
// kit and called board once, so make a new one after any of them may have changed.
type Checker struct {
	files   loader.Files
	options Options

	byFolder sync.Map // folder to func() *Setup
	byConfig sync.Map // the config's document to func() *Setup
}

// NewChecker returns a checker that reads configs, kits and called boards from files.
func NewChecker(files loader.Files, options Options) *Checker {
	return &Checker{files: loader.Cached(files), options: options}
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

// Check returns a file's findings in order of position, as its config has them.
// A faulty Setup is used as far as it could be read, and is not reported here.
//
// The error is that of ctx, or else wraps a *Crash; the other rules' findings are then still returned.
func (c *Checker) Check(ctx context.Context, doc *schema.Document) ([]Finding, error) {
	return c.check(ctx, doc, Rules())
}

func (c *Checker) check(ctx context.Context, doc *schema.Document, rules []*Rule) ([]Finding, error) {
	if isTooLarge(doc) {
		start := doc.Root.Span().Start
		return []Finding{{
			Rule: syntaxRule, Severity: Error, Span: jsontree.Span{Start: start, End: start + 1},
			Message: "the file has more than the limit of 2 million nodes and wires, so it is not checked: split it into several boards",
		}}, nil
	}
	setup := c.Setup(doc.Location)
	p := &filePass{
		ctx: ctx, doc: doc, setup: setup, resolver: setup.Resolver(), starts: c.options.Starts, ignores: setup.ignoresFor(doc.Location),
		secrets: apikey.Find(doc.Text), noStart: map[*schema.Graph]*Finding{},
	}
	var crashes []error
	for stage := range lastStage + 1 {
		for _, rule := range rules {
			if rule.stage == stage {
				crashes = append(crashes, p.run(rule))
			}
		}
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	findings := p.finish()
	slices.SortStableFunc(findings, func(a, b Finding) int { return a.Span.Start - b.Span.Start })
	return findings, errors.Join(crashes...)
}

func isTooLarge(doc *schema.Document) bool {
	parts := 0
	for _, g := range doc.Graphs {
		parts += len(g.Nodes) + len(g.Edges)
	}
	return parts > mostParts
}

func (p *filePass) run(rule *Rule) (crash error) {
	defer func() {
		if cause := recover(); cause != nil {
			crash = &Crash{rule.Name, cause, debug.Stack()}
		}
	}()
	p.rule, p.reported = rule, 0
	if rule.checkFile != nil {
		if !p.cancelled() {
			rule.checkFile(p)
		}
		return nil
	}
	for _, g := range p.graphPasses() {
		switch {
		case p.cancelled():
			return nil
		case rule.checkParts != nil:
			rule.checkParts(g)
		case g.whole:
			rule.checkGraph(g)
		}
	}
	return nil
}
