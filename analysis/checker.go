// Package analysis checks boards. It reads files through one interface, never
// runs a board's code, and opens no connection.
package analysis

import (
	"context"

	"bgltools/analysis/boardtests"
	"bgltools/analysis/internal/rules"
	"bgltools/analysis/project"
	"bgltools/analysis/recorded"
	"bgltools/analysis/sema"
	"bgltools/runtime/component"
	"bgltools/runtime/host/apikey"
	"bgltools/runtime/loader"
	"bgltools/runtime/standard"
	"bgltools/schema"
	"bgltools/schema/printable"
)

// Options apply to every board that a Checker checks. Paths are absolute.
type Options struct {
	// Components are the built-in components. Nil means the standard ones.
	Components *component.Registry
	// Kits are manifests that come before those of the config.
	Kits []string
	// Config, if set, is used in place of the one found above each board.
	Config string
	// Starts are labels for which each file's top board must have an entry point.
	Starts []string
	// Earlier, if set, has the versions with which the boards must be compatible.
	Earlier loader.Files
	// LocalKit, if set, gives the path of a manifest in the workspace that has a missing type, or "".
	LocalKit func(nodeType string) string
	// Recordings, if set, adds the shapes that the recordings of a board's tests show: see recorded.Library.
	Recordings recorded.Source
}

// Checker checks files. It is safe for concurrent use. It reads each config,
// kit and called board once, so make a new one after any of them may have changed.
type Checker struct {
	// earlier is nil without Options.Earlier.
	project, earlier *project.Project
	options          Options
}

// NewChecker returns a checker that reads configs, kits and called boards from files.
func NewChecker(files loader.Files, options Options) *Checker {
	projectOf := func(files loader.Files) *project.Project {
		return &project.Project{Files: loader.Cached(files), Components: options.Components, Kits: options.Kits, Config: options.Config, RuleNames: RuleNames()}
	}
	c := &Checker{project: projectOf(files), options: options}
	if options.Earlier != nil {
		c.earlier = projectOf(options.Earlier)
	}
	return c
}

// Setup returns the config and the kits that apply to the file at location.
func (c *Checker) Setup(location string) *project.Setup { return c.project.Setup(location) }

// Check returns a file's findings in order of position, with the severities and exclusions of its config applied.
// A faulty Setup is used as far as it could be read, and is not reported here.
//
// The error is that of ctx, or else wraps a *Crash; the other rules' findings are then still returned.
func (c *Checker) Check(ctx context.Context, doc *schema.Document) ([]Finding, error) {
	return c.check(ctx, doc, Rules(), false)
}

// CheckGone returns the findings for a board of Options.Earlier that is no longer there.
func (c *Checker) CheckGone(ctx context.Context, earlier *schema.Document) ([]Finding, error) {
	return c.check(ctx, earlier, []*Rule{FindRule(rules.BreakingChange)}, true)
}

func (c *Checker) earlierFile(location string) *sema.File {
	if c.earlier == nil {
		return nil
	}
	doc, err := c.earlier.Files.Open(location)
	if err != nil || !doc.IsBoard() {
		return nil
	}
	return c.earlier.Setup(location).Resolver().File(doc)
}

// kitWith returns the path of a manifest of the workspace that has a type, or "". It starts from the board's config, or else from the board.
func (c *Checker) kitWith(nodeType, board string) string {
	if c.options.LocalKit == nil {
		return ""
	}
	kit, from := c.options.LocalKit(nodeType), board
	if kit == "" {
		return ""
	}
	if config := c.Setup(board).Config.Doc; config != nil {
		from = config.Location
	}
	return project.ListedPath(from, kit)
}

func (c *Checker) check(ctx context.Context, doc *schema.Document, chosen []*Rule, isGone bool) ([]Finding, error) {
	setup := c.Setup(doc.Location)
	resolver, ignores := setup.Resolver(), setup.Ignores(doc.Location)
	resolver.Done = ctx.Done()
	if c.options.Recordings != nil {
		resolver.UseRecordings(c.options.Recordings, doc)
	}
	file := resolver.File(doc)
	var testMistakes []boardtests.Mistake
	if schema.HasTestName(doc.Location) {
		testMistakes = boardtests.Open(c.project, doc).Check()
	}
	found, err := rules.Run(chosen, rules.Request{
		File: file, Starts: c.options.Starts, TestMistakes: testMistakes, Earlier: c.earlierFile(doc.Location), IsGone: isGone,
		KitWith: func(nodeType string) string { return c.kitWith(nodeType, doc.Location) },
		Shows: func(f *Finding) bool {
			return setup.Config.Rules[f.Rule] != "off" && !ignores.Cover(f.Rule, f.Node, f.OtherNode)
		},
	})
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	findings := make([]Finding, len(found))
	for i, f := range found {
		if severity, ok := ParseSeverity(setup.Config.Rules[f.Rule]); ok {
			f.Severity = severity
		}
		makePrintable(f, len(file.APIKeys()) > 0)
		findings[i] = *f
	}
	return findings, err
}

// makePrintable takes control characters and API keys out of a finding's texts.
func makePrintable(f *Finding, hasKeys bool) {
	clean := printable.Line
	if hasKeys {
		clean = func(text string) string { return printable.Line(apikey.Hide(text)) }
		f.Pointer, f.Node, f.OtherNode, f.Label = apikey.Hide(f.Pointer), apikey.Hide(f.Node), apikey.Hide(f.OtherNode), apikey.Hide(f.Label)
	}
	f.Message = clean(f.Message)
	for i := range f.Related {
		f.Related[i].Message = clean(f.Related[i].Message)
	}
	for i := range f.Fixes {
		f.Fixes[i].Title = clean(f.Fixes[i].Title)
	}
}

// ConfigFindings returns the mistakes in a setup's config, under the rule "config", which cannot be turned off.
func ConfigFindings(setup *project.Setup) []Finding {
	var findings []Finding
	for _, mistake := range setup.Mistakes {
		root := setup.Config.Doc.Root
		findings = append(findings, Finding{Rule: "config", Severity: Error, Message: mistake.Message, Span: mistake.Span, Pointer: root.Pointer(root.Around(mistake.Span))})
	}
	return findings
}

// Prepare builds the tables that the first check would, so that an idle core can do it ahead of time. No check needs it.
func Prepare() {
	Rules()
	standard.Registry()
	schema.Parse("", `{"nodes": [], "edges": []}`).Validate()
}
