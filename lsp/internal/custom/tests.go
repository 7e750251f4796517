package custom

import (
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

const (
	// CommandTest runs cases of a test file. A plug-in is asked to run them in its own way; any other client is shown how they went.
	//
	//bgl:command TestSelection => nil
	CommandTest = "bgl.test"
	// CommandSaveTest adds a run that has ended to the tests of its board, shows the new case, and runs it.
	//
	//bgl:command SaveTest => TestSelection
	CommandSaveTest = "bgl.saveTest"
)

const (
	// MethodListTests asks for the cases of one test file, or of all in the workspace.
	//
	//bgl:client ListTests => []TestFile
	MethodListTests = "bgl/listTests"
	// MethodRunTests runs cases, with the editor's unsaved texts and no network.
	//
	//bgl:client RunTests => TestReport
	MethodRunTests = "bgl/runTests"
	// MethodCaseEnded gives a case's result as soon as it is known, for a `bgl/runTests` that has an `id`. The report has it too.
	//
	//bgl:server CaseEnded
	MethodCaseEnded = "bgl/caseEnded"
	// MethodStartTests asks the plug-in to run cases and show how they went.
	//
	//bgl:server TestSelection
	MethodStartTests = "bgl/startTests"
)

// SaveTest names a run.
type SaveTest struct {
	Run  int    `json:"run"`
	Name string `json:"name,omitzero"` // of the case; without it, the case is named after its first answer
}

// ListTests says which files to list.
type ListTests struct {
	URI uri.URI `json:"uri,omitzero"` // a test file; without it, all
}

// TestFile lists the cases of a file.
type TestFile struct {
	URI   uri.URI    `json:"uri"`
	Cases []TestCase `json:"cases"`
}

// TestCase is a case with its place.
type TestCase struct {
	Name  string         `json:"name"`
	Range protocol.Range `json:"range"`
}

// TestSelection names cases to run.
type TestSelection struct {
	URI    uri.URI  `json:"uri"`             // a test file, or a board for the test files that name it
	Cases  []string `json:"cases,omitzero"`  // names; without it, all
	Detach bool     `json:"detach,omitzero"` // the reply to `bgl.test` does not wait for the cases
}

// RunTests says what to run.
type RunTests struct {
	Files    []TestSelection `json:"files,omitzero"`    // without it, all in the workspace
	Update   bool            `json:"update,omitzero"`   // rewrites the expected outputs that differ, in files that are saved
	Coverage bool            `json:"coverage,omitzero"` // asks for the report's `coverage`
	ID       int             `json:"id,omitzero"`       // the client's number for this request
}

// CaseEnded is one result of a request that is still going on.
type CaseEnded struct {
	ID     int        `json:"id"`
	Result TestResult `json:"result"`
}

// TestReport is how cases went.
type TestReport struct {
	Summary  string         `json:"summary"`
	Results  []TestResult   `json:"results"`
	Problems []TestFailure  `json:"problems"` // what kept the cases of a file from running, or its outputs from being written
	Coverage []FileCoverage `json:"coverage"`
}

// TestResult is how one case went.
type TestResult struct {
	URI      uri.URI       `json:"uri"`
	Name     string        `json:"name"`
	Seconds  float64       `json:"seconds"`
	Failures []TestFailure `json:"failures"` // empty if it passed
}

// TestFailure is one thing that is wrong, at its place in a test file.
type TestFailure struct {
	Location protocol.Location `json:"location"`
	Message  string            `json:"message"`
	Expected string            `json:"expected,omitzero"` // the outputs as JSON text, where they differ
	Actual   string            `json:"actual,omitzero"`
}

// FileCoverage has the counts of a board's file.
type FileCoverage struct {
	URI   uri.URI        `json:"uri"`
	Nodes []NodeCoverage `json:"nodes"`
}

// NodeCoverage tells how often a node was visited.
type NodeCoverage struct {
	Range  protocol.Range `json:"range"` // of its id
	Visits int            `json:"visits"`
	Wires  []WireCoverage `json:"wires"` // those that leave it
}

// WireCoverage tells how often a wire carried a value.
type WireCoverage struct {
	Name    string         `json:"name"`
	Range   protocol.Range `json:"range"`
	Carried int            `json:"carried"`
}
