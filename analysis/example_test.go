package analysis_test

import (
	"context"
	"fmt"
	"strings"

	"bgltools/analysis"
	"bgltools/runtime"
	"bgltools/runtime/component"
	"bgltools/runtime/host/disk"
	"bgltools/runtime/standard"
	"bgltools/schema"
	"bgltools/schema/value"
)

// A component from outside is checked and run from its one definition.
func Example_component() {
	components := standard.Registry().With(&component.Definition{
		Name: "countWords",
		Doc:  "Counts the words of a text.",
		Ports: component.Ports{
			Inputs:  []component.Port{{Name: "text", Type: component.String, Required: true}},
			Outputs: []component.Port{{Name: "count", Type: component.Number}},
		},
		Run: func(_ context.Context, _ component.Call, inputs *value.Object) (*value.Object, error) {
			return value.ObjectOf("count", len(strings.Fields(inputs.Text("text")))), nil
		},
	})
	const board = `{
	  "nodes": [{"id": "words", "type": "countWords", "configuration": {"text": "one two three"}}, {"id": "say", "type": "output"}],
	  "edges": [{"from": "words", "out": "count", "to": "say", "in": "n"}]
	}`

	checker := analysis.NewChecker(disk.Files{}, analysis.Options{Components: components})
	findings, _ := checker.Check(context.Background(), schema.Parse("typo.bgl.json", strings.Replace(board, `"count"`, `"cuont"`, 1)))
	for _, finding := range findings {
		if finding.Severity == analysis.Error {
			fmt.Println(finding.Rule, finding.Pointer)
		}
	}

	runner := runtime.Runner{Components: components, OnOutput: func(_ runtime.Place, values, _ *value.Object) { fmt.Println(value.JSON(values)) }}
	runner.Run(context.Background(), schema.Parse("words.bgl.json", board).Board)
	// Output:
	// unknown-port /edges/0/out
	// {"n":3}
}
