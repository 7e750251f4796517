package tests

import (
	"go.lsp.dev/protocol"

	"bgltools/analysis/boardtests/results"
	"bgltools/analysis/boardtests/suite"
	"bgltools/lsp/internal/custom"
	"bgltools/lsp/internal/server"
	"bgltools/runtime/host/apikey"
	"bgltools/runtime/testrun"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/printable"
	"bgltools/schema/testfile"
	"bgltools/schema/value"
)

// maxCompared is the most bytes of outputs that are sent to be shown side by side.
const maxCompared = 1 << 20

func reportOf(v *server.View, outcome *suite.Outcome, withCoverage bool) *custom.TestReport {
	report := &custom.TestReport{Summary: results.Count(outcome.Files...).String()}
	for _, file := range outcome.Files {
		for _, mistake := range file.Mistakes {
			report.Problems = append(report.Problems, custom.TestFailure{Location: v.Location(file.Doc, mistake.Span), Message: printable.Text(mistake.Message)})
		}
		for _, problem := range file.Problems {
			report.Problems = append(report.Problems, custom.TestFailure{Location: protocol.Location{URI: v.URI(file.Path)}, Message: printable.Text(problem.Error())})
		}
		for _, result := range file.Results {
			report.Results = append(report.Results, convertVerdict(v, file.Doc, result.Case, result.Verdict))
		}
	}
	if withCoverage {
		for _, file := range outcome.Coverage.Files() {
			report.Coverage = append(report.Coverage, coverageOf(v, file))
		}
	}
	return report
}

// ResultOfDebugged converts the verdict on the case of that name. It is nil if the file has no such case.
func ResultOfDebugged(v *server.View, path, name string, verdict *testrun.Verdict) *custom.TestResult {
	doc := v.TestFile(path)
	if doc == nil {
		return nil
	}
	for _, c := range namedCases(doc) {
		if c.Name == name {
			return new(convertVerdict(v, doc, &c, verdict))
		}
	}
	return nil
}

func convertVerdict(v *server.View, file *schema.Document, c *testfile.Case, verdict *testrun.Verdict) custom.TestResult {
	converted := custom.TestResult{URI: v.URI(file.Location), Name: c.Name, Seconds: verdict.Seconds}
	for _, failure := range verdict.Failures {
		shown := custom.TestFailure{Location: v.Location(file, failure.Span), Message: printable.Text(failure.Message)}
		if len(failure.Outputs) <= maxCompared {
			if actual, err := jsontree.Decode(failure.Outputs); err == nil {
				shown.Expected, shown.Actual = value.IndentedJSON(c.Expect.Outputs.Value()), apikey.Hide(value.IndentedJSON(actual))
			}
		}
		converted.Failures = append(converted.Failures, shown)
	}
	return converted
}

func coverageOf(v *server.View, file *suite.FileCoverage) custom.FileCoverage {
	converted := custom.FileCoverage{URI: v.URI(file.Doc.Location)}
	for _, node := range file.Nodes() {
		count := custom.NodeCoverage{Range: v.Range(file.Doc, schema.NameSpan(node.Node.Source)), Visits: node.Visits}
		for _, wire := range node.Wires {
			count.Wires = append(count.Wires, custom.WireCoverage{Name: printable.Line(wire.Edge.Name()), Range: v.Range(file.Doc, wire.Edge.Source.Span()), Carried: wire.Carried})
		}
		converted.Nodes = append(converted.Nodes, count)
	}
	return converted
}
