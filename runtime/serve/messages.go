package serve

import (
	"bgltools/runtime/journal"
)

// What a worker's job says to the server.
const (
	// methodSetup asks for the setup of the job's snapshot.
	methodSetup = "setup"
	// methodReport tells what the run has done.
	methodReport = "report"
	// methodSave is answered once the entries so far are safe, and no other server can take this turn.
	methodSave = "save"
	// methodQuestion is answered when a caller answers, which may be in a later request.
	methodQuestion = "question"
)

// Grants are those of host.Options.
type Grants struct{ Secrets, AllowHosts, TrustHosts []string }

type setup struct {
	// Snapshot is JSON.
	Snapshot string
	Grants   Grants
	MaxSteps int
}

// start is how a run began. It is stored.
type start struct {
	// Version names the snapshot.
	Version, Path, Label string
	Mode                 mode
	// Values is the JSON of an invoke's or a tool's values.
	Values string `json:",omitzero"`
}

type job struct {
	Start start
	Past  []journal.Entry `json:",omitzero"`
	// From is the number of the question that the turn answers, from 1. What comes before it was shown in earlier turns.
	From  int   `json:",omitzero"`
	Wants wants `json:",omitzero"`
}

// wants are what the caller of one turn asks for.
type wants struct {
	Deltas   bool `json:",omitzero"`
	Progress bool `json:",omitzero"`
	// NoQuestions is set for a client that cannot ask its user.
	NoQuestions bool `json:",omitzero"`
}

// report is what a run has done since its last one.
type report struct {
	Entries []journal.Entry `json:",omitzero"`
	Events  []event         `json:",omitzero"`
	// Accepted says that the turn's answer is valid, so that the token is to be bound to it.
	Accepted bool `json:",omitzero"`
	// Password is set once the run holds one, so that it cannot be replayed.
	Password bool `json:",omitzero"`
	// Changes is set before a changing request leaves.
	Changes bool `json:",omitzero"`
	// WillAsk is set where a question follows at once. The turn is then saved and shown in one step.
	WillAsk bool `json:",omitzero"`
	// End is set in the last report, which is the job's result.
	End *outcome `json:",omitzero"`
}

// The kinds of event.
const (
	outputEvent   = "output"
	deltaEvent    = "delta"
	progressEvent = "progress"
)

type event struct {
	Kind string
	// Data is JSON, or a line of text for progress.
	Data string
	// number counts the outputs of a turn, from 1.
	number int
}

type question struct {
	Number int
	// Data is the JSON of an input event's data, or for a tool that of an elicitation.
	Data string
	// Problem is why the last answer to it was refused.
	Problem string `json:",omitzero"`
	// IsRetired is set in a worker that is to be replaced, so that the run should not wait there.
	IsRetired bool `json:",omitzero"`
}

type answer struct {
	// Values is a JSON object, or null where a tool's user has declined.
	Values string
	Wants  wants `json:",omitzero"`
}

// outcome is how a job ended.
type outcome struct {
	// Status and Message are those of a failure.
	Status  int    `json:",omitzero"`
	Message string `json:",omitzero"`
	// Output is the JSON of an invoke's or a tool's result.
	Output string `json:",omitzero"`
	// Stopped is set for a run that was stopped. At then says where it stood, as the end of a sentence.
	Stopped bool   `json:",omitzero"`
	At      string `json:",omitzero"`
	// Lost is set where the worker failed, maybe for what another run did.
	Lost bool `json:",omitzero"`
}
