package rules

import (
	"fmt"

	"bgltools/analysis/boardtests"
)

// testExample is a test file for a board, whose case has those members.
type testExample struct{ board, members string }

func (t testExample) String() string {
	return fmt.Sprintf("{\n  \"board\": %q,\n  \"cases\": [{\"name\": \"echoes\", %s}]\n}\n", t.board, t.members)
}

func testFileRules() []*Rule {
	const board, nearName = "board.bgl.json", "Writes the near name."
	const stops = " `bgltest` runs none of the file's cases."
	return []*Rule{
		{
			Name: "test-file", Severity: Error, ForTests: true, checkFile: testMistakes(boardtests.Malformed),
			Summary:     "A test file has an unknown or a repeated key, lacks a required one, has a value of the wrong kind, or asserts an assignment.",
			Explanation: "An expectation under a misspelt key would never be checked, so an unknown key is an error in a test file." + stops,
			Wrong:       testExample{board, `"expcet": {"end": "waiting"}`},
			Right:       testExample{board, `"expect": {"end": "waiting"}`},
			Fix:         "Writes the near key.",
		},
		{
			Name: "test-board", Severity: Error, ForTests: true, checkFile: testMistakes(boardtests.NoBoard),
			Summary:     "A test file's board cannot be loaded.",
			Explanation: "`board` is a path from the test file, with any `#subgraph`." + stops,
			Wrong:       testExample{"baord.bgl.json", `"inputs": [{"text": "hi"}]`},
			Right:       testExample{board, `"inputs": [{"text": "hi"}]`},
			Fix:         nearName,
		},
		{
			Name: "test-node", Severity: Error, ForTests: true, checkFile: testMistakes(boardtests.UnknownNode),
			Summary:     "A mock, a count of visits or an assertion's `calls` names no node.",
			Explanation: "The real node would run in place of the mock, and a count of 0 would always hold. A node of a called board is `caller/id`." + stops,
			Wrong:       testExample{board, `"expect": {"end": "waiting", "visits": {"sya": 0}}`},
			Right:       testExample{board, `"expect": {"end": "waiting", "visits": {"say": 0}}`},
			Fix:         nearName,
		},
		{
			Name: "test-label", Severity: Error, ForTests: true, checkFile: testMistakes(boardtests.UnknownLabel),
			Summary:     "A case starts at a label that the board does not have.",
			Explanation: "The run would fail at once. A case that expects that, with `expect.error`, is not reported." + stops,
			Wrong:       testExample{board, `"start": "descrbe", "inputs": [{"text": "hi"}]`},
			Right:       testExample{board, `"start": "describe", "inputs": [{"text": "hi"}]`},
			Fix:         nearName,
		},
		{
			Name: "test-port", Severity: Warning, ForTests: true, checkFile: testMistakes(boardtests.UnknownPort),
			Summary:     "An answer, an expected output, an assertion or a mock's results have a port that is not there.",
			Explanation: "Such an answer or result goes nowhere, and such an output never comes. Where any name may occur, as over a `*` wire, only an answer that is near a declared port is reported.",
			Wrong:       testExample{board, `"inputs": [{"txet": "hi"}]`},
			Right:       testExample{board, `"inputs": [{"text": "hi"}]`},
			Fix:         nearName,
		},
		{
			Name: "test-name", Severity: Warning, ForTests: true, checkFile: testMistakes(boardtests.RepeatedName),
			Summary:     "Two cases of a file have the same name.",
			Explanation: "Both run, but `--run`, the editors and CI reports know a case by its name.",
			Wrong:       testExample{board, `"inputs": [{"text": "hi"}]}, {"name": "echoes", "inputs": [{"text": ""}]`},
			Right:       testExample{board, `"inputs": [{"text": "hi"}]}, {"name": "echoes nothing", "inputs": [{"text": ""}]`},
		},
	}
}

func testMistakes(kind boardtests.Kind) func(*fileCheck) {
	return func(p *fileCheck) {
		for _, mistake := range p.testMistakes {
			if mistake.Kind != kind {
				continue
			}
			if f := p.report(p.doc.Root.Around(mistake.Span), "%s", mistake.Message).marking(mistake.Span); mistake.Meant != "" {
				f.offer(changeTo(mistake.Meant), mistake.Fix)
			}
		}
	}
}
