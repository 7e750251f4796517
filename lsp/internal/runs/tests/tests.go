// Package tests lets an editor list and run the cases of test files.
package tests

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"bgltools/analysis/boardtests/suite"
	"bgltools/lsp/internal/custom"
	"bgltools/lsp/internal/server"
	"bgltools/lsp/internal/workspace"
	"bgltools/runtime/loader"
	"bgltools/schema"
	"bgltools/schema/lists"
	"bgltools/schema/testfile"
)

// List answers custom.MethodListTests.
func List(ctx context.Context, v *server.View, params *custom.ListTests) (files []custom.TestFile, err error) {
	var docs []*schema.Document
	if params.URI.IsZero() {
		docs, err = v.TestFiles(ctx, workspace.Checked)
	} else if doc := v.TestFile(v.Path(params.URI)); doc != nil {
		docs = append(docs, doc)
	}
	for _, doc := range docs {
		file := custom.TestFile{URI: v.URI(doc.Location)}
		for _, c := range namedCases(doc) {
			file.Cases = append(file.Cases, custom.TestCase{Name: c.Name, Range: v.Range(doc, c.Source.Span())})
		}
		files = append(files, file)
	}
	return files, err
}

// namedCases returns the first case of each name.
func namedCases(doc *schema.Document) []testfile.Case {
	named := slices.DeleteFunc(testfile.Read(doc).Cases, func(c testfile.Case) bool { return c.Name == "" })
	return lists.Distinct(named, func(c testfile.Case) string { return c.Name })
}

// Lenses gives Run and Debug for each case of the view's test file, and one lens for them all.
func Lenses(v *server.View) (lenses []protocol.CodeLens) {
	file, cases := v.URI(v.Doc.Location), namedCases(v.Doc)
	if len(cases) > 1 {
		at := v.Range(v.Doc, v.Doc.Root.Get("cases").KeySpan())
		lenses = append(lenses, protocol.CodeLens{Range: at, Command: server.Command("Run all", custom.CommandTest, custom.TestSelection{URI: file, Detach: true})})
	}
	for _, c := range cases {
		at := v.Range(v.Doc, c.Source.Get("name").Span())
		lenses = append(lenses, protocol.CodeLens{Range: at, Command: server.Command("Run", custom.CommandTest, custom.TestSelection{URI: file, Cases: []string{c.Name}, Detach: true})})
		if v.Server.Client.Debugs {
			lenses = append(lenses, protocol.CodeLens{Range: at, Command: server.Command("Debug", custom.CommandDebug, custom.DebugTarget{Program: string(file), Case: c.Name})})
		}
	}
	return lenses
}

// selection holds, for each test file, the names of the cases to run, or none for all.
type selection map[string][]string

func selectFiles(ctx context.Context, v *server.View, wanted []custom.TestSelection) (selection, error) {
	chosen, boards := selection{}, selection{}
	for _, file := range wanted {
		if path := v.Path(file.URI); schema.HasTestName(path) {
			chosen[path] = file.Cases
		} else {
			boards[path] = file.Cases
		}
	}
	if len(wanted) > 0 && len(boards) == 0 {
		return chosen, nil
	}
	docs, err := v.TestFiles(ctx, workspace.Checked)
	for _, doc := range docs {
		board, _ := loader.TestedBoard(v.Snapshot, testfile.Read(doc))
		if names, isTested := boards[board]; isTested || len(wanted) == 0 {
			chosen[doc.Location] = names
		}
	}
	return chosen, err
}

// Runner runs the editor's tests.
type Runner struct {
	// Model, if set, replaces that of every node.
	Model string
}

// Run answers custom.MethodRunTests.
func (r Runner) Run(ctx context.Context, v *server.View, params *custom.RunTests) (*custom.TestReport, error) {
	chosen, err := selectFiles(ctx, v, params.Files)
	if err != nil {
		return nil, err
	}
	job := suite.Job{
		Files: v.Snapshot, Unsaved: map[string]string{}, Workers: runtime.GOMAXPROCS(0), Update: params.Update, Model: r.Model, OnResult: func(*suite.Result) {},
		Selects: func(file *testfile.File, c *testfile.Case) bool {
			names := chosen[file.Doc.Location]
			return len(names) == 0 || slices.Contains(names, c.Name)
		},
	}
	if params.ID != 0 && !params.Update { // An update changes a verdict later.
		job.OnVerdict = func(result *suite.Result) {
			v.Server.Peer.Notify(custom.MethodCaseEnded, &custom.CaseEnded{ID: params.ID, Result: convertVerdict(v, result.File.Doc, result.Case, result.Verdict)})
		}
	}
	job.Paths = slices.Sorted(maps.Keys(chosen))
	for doc := range v.Documents() {
		if doc.IsBoard || doc.IsConfig() {
			job.Unsaved[doc.Path] = doc.Text
		}
	}
	outcome := suite.Run(ctx, job)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	report := reportOf(v, outcome, params.Coverage)
	if len(report.Results)+len(report.Problems) == 0 {
		return nil, server.Refusal(errors.New("no test found: save a run as a test, or write a *" + schema.TestSuffix + " file"))
	}
	return report, nil
}

// Start runs cases as custom.CommandTest does.
func (r Runner) Start(ctx context.Context, v *server.View, wanted *custom.TestSelection) (any, error) {
	if v.Server.Client.HasPlugin {
		v.Server.Peer.Notify(custom.MethodStartTests, wanted)
		return nil, nil
	}
	if !wanted.Detach {
		return nil, r.runAndShow(ctx, v, wanted)
	}
	go func() {
		if err := r.runAndShow(v.Server.Peer.Context(), v, wanted); err != nil {
			v.Server.Show(protocol.MessageTypeError, err.Error())
		}
	}()
	return nil, nil
}

func (r Runner) runAndShow(ctx context.Context, v *server.View, wanted *custom.TestSelection) error {
	report, err := r.Run(ctx, v, &custom.RunTests{Files: []custom.TestSelection{*wanted}})
	if err != nil {
		return err
	}
	// A message has room for one failure.
	kind, message := protocol.MessageTypeInfo, report.Summary+"."
	if i := slices.IndexFunc(report.Results, func(r custom.TestResult) bool { return len(r.Failures) > 0 }); i >= 0 {
		kind, message = protocol.MessageTypeError, fmt.Sprintf("%s %q: %s", message, report.Results[i].Name, report.Results[i].Failures[0].Message)
	} else if len(report.Problems) > 0 {
		problem := report.Problems[0]
		kind, message = protocol.MessageTypeError, fmt.Sprintf("%s %s: %s", message, filepath.Base(problem.Location.URI.Path()), problem.Message)
	}
	v.Server.Show(kind, strings.Join(strings.Fields(message), " "))
	return nil
}
