// Package job is a run for an editor, as a job for a worker process. Run is
// the server's side, and Do the worker's.
package job

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"hash/fnv"

	"go.lsp.dev/uri"

	"bgltools/lsp/internal/custom"
	"bgltools/lsp/internal/dap/debuggee"
	"bgltools/lsp/internal/runs/history"
	"bgltools/runtime/component"
	"bgltools/runtime/prompt"
	"bgltools/runtime/testrun"
	"bgltools/runtime/worker/rpc"
	"bgltools/schema"
	"bgltools/schema/jsontree"
)

// What the two say to each other, besides the custom messages for events, inputs, secrets and hosts.
const (
	methodText       = "text"
	methodInputsFile = "inputsFile"
	methodValues     = "values"
	methodRemember   = "remember"
	methodJournal    = "journal"
	methodSending    = "sending"
)

// Standing is what the server's flags say of every run.
type Standing struct {
	// Secrets are the names of environment variables.
	Secrets, AllowHosts, TrustHosts []string
	Model                           string
}

// Request says what to run.
type Request struct {
	Standing Standing
	Path     string
	// Graph is a JSON pointer.
	Graph  string
	Start  string
	Invoke bool
	// Repeat, if set, is the one visit to make. Graph is then in its node's file.
	Repeat *history.Repeat `json:",omitzero"`
	// Inputs are JSON objects. If it is not nil, the run never asks.
	Inputs []json.RawMessage `json:",omitzero"`
	// Secrets were granted before. They are masked from the first event on.
	Secrets map[string]string
	// Hidden are the values of secrets that the editor will grant when it is asked. They too are masked from the start.
	Hidden []string
	// LastAnswers pre-fill the forms.
	LastAnswers []custom.LastAnswer

	// Open holds the paths whose text is the editor's, with their URIs.
	Open map[string]uri.URI
	Unit jsontree.Unit
	// InputsFolder, if set, is where inputs are asked for by file rather than by form.
	InputsFolder string
	// Visits adds an event for each visit, each wait, and each piece of a model's answer.
	Visits bool

	// Journal, if set, keeps what the run is told. Abandoned then ends a stopped run that still waits for a reply.
	Journal   *Journal        `json:",omitzero"`
	Abandoned context.Context `json:"-"`

	// Debug, if set, puts the run under the debugger. Link then gets the debuggee's messages.
	Debug *debuggee.Setup `json:",omitzero"`
	Link  rpc.Handler     `json:"-"`
}

// InputsFile asks for a file to be shown, filled in and saved.
type InputsFile struct {
	Path   string
	Title  string
	Fields []custom.Field
	Wired  []prompt.Part
	// Problem is what was wrong when it was last saved.
	Problem string
}

// Outcome is how a run ended.
type Outcome struct {
	End     custom.Event
	Outputs []custom.Output
	// Code is the line at which End's node failed.
	Code component.CodeLine `json:",omitzero"`
	// Files are those that the run read or looked for, by path.
	Files map[string]*File
	// Case is the run as a test would make it. It is nil for a repeated visit, and under the debugger, which may change values.
	Case *testrun.Captured `json:",omitzero"`
	// Reused counts the replies that the journal gave. IsRefused is set if it kept back a request that may be done twice.
	Reused    int
	IsRefused bool
	// Verdict is that on a test's case that was debugged.
	Verdict *testrun.Verdict `json:",omitzero"`
}

// File is what a run did in one file.
type File struct {
	Fingerprint uint64
	Marks       []Mark
}

// Mark is what a run did at one node.
type Mark struct {
	Pointer string
	Visits  int
	// Results is a short form of its last results.
	Results string `json:",omitzero"`
	Failure string `json:",omitzero"`
	Stall   string `json:",omitzero"`
	// Code is the line at which it failed.
	Code component.CodeLine `json:",omitzero"`
	// Related are the steps that explain the failure or the stall.
	Related []Related `json:",omitzero"`
}

// Related is a line of an explanation, with the node that it is about.
type Related struct{ Path, Pointer, Text string }

// Fingerprint is the same for two texts that differ only in layout. A file that cannot be read has no doc.
func Fingerprint(doc *schema.Document) uint64 {
	if doc == nil {
		return 0
	}
	sum := fnv.New64a()
	record := binary.AppendUvarint(nil, uint64(len(doc.Errors)))
	_, _ = sum.Write(record)
	var add func(*jsontree.Node)
	add = func(n *jsontree.Node) {
		record = record[:0]
		for _, number := range [...]int{int(n.Kind), len(n.Children()), len(n.Key), len(n.Text())} {
			record = binary.AppendUvarint(record, uint64(number))
		}
		record = append(append(record, n.Key...), n.Text()...)
		_, _ = sum.Write(record)
		for i := range n.Children() {
			add(&n.Children()[i])
		}
	}
	add(doc.Root)
	return sum.Sum64()
}
