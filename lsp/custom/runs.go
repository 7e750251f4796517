package custom

import (
	"encoding/json"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"bgltools/runtime/prompt"
)

// The commands, which any client can execute.
const (
	CommandRun    = "bgl.run"
	CommandInvoke = "bgl.invoke"
	CommandStop   = "bgl.stop"
)

// The messages about runs.
const (
	MethodTrust      = "bgl/trust"
	MethodRunStarted = "bgl/runStarted"
	MethodRunEvents  = "bgl/runEvents"
	MethodInput      = "bgl/input"
	MethodSecret     = "bgl/secret"
	MethodHost       = "bgl/host"
)

// Trust says whether boards may be run.
type Trust struct {
	Trusted bool `json:"trusted"`
}

// Argument is the one argument of a command.
type Argument struct {
	URI   uri.URI `json:"uri"`
	Start string  `json:"start,omitzero"`
	Graph string  `json:"graph,omitzero"`
	// Inputs, even if empty, mean that the run never asks.
	Inputs []json.RawMessage `json:"inputs,omitzero"`
	// Run picks one run to stop.
	Run int `json:"run,omitzero"`
}

// Reply answers CommandRun and CommandInvoke.
type Reply struct {
	Reason  string   `json:"reason"`
	Outputs []Output `json:"outputs"`
	Message string   `json:"message,omitzero"`
}

// Output is one output of a Reply.
type Output struct {
	Node   string          `json:"node"`
	Values json.RawMessage `json:"values"`
}

// RunStarted announces a run.
type RunStarted struct {
	Run   int              `json:"run"`
	URI   uri.URI          `json:"uri"`
	Mode  string           `json:"mode"`
	Start string           `json:"start"`
	Graph string           `json:"graph"`
	Title string           `json:"title"`
	Again protocol.Command `json:"again"`
}

// RunEvents is a batch of what a run did.
type RunEvents struct {
	Run     int     `json:"run"`
	Events  []Event `json:"events"`
	Dropped Dropped `json:"dropped,omitzero"`
}

// Dropped counts the events left out since the last batch.
type Dropped struct {
	Visits  int `json:"visits,omitzero"`
	Outputs int `json:"outputs,omitzero"`
	Logs    int `json:"logs,omitzero"`
}

// At names the node that an event or a request is about.
type At struct {
	Node     string             `json:"node,omitzero"`
	Path     []string           `json:"path,omitzero"`
	Pointer  string             `json:"pointer,omitzero"`
	Location *protocol.Location `json:"location,omitzero"`
}

// The kinds of Event.
const (
	EventVisit  = "visit"
	EventInput  = "input"
	EventOutput = "output"
	EventLog    = "log"
	EventEnd    = "end"
)

// Event is something that a run did. Its kind says which fields are set.
type Event struct {
	Kind string `json:"event"`
	At

	Values json.RawMessage `json:"values,omitzero"`
	Parts  []prompt.Part   `json:"parts,omitzero"`

	Level string  `json:"level,omitzero"`
	Text  *string `json:"text,omitzero"`

	Reason  string    `json:"reason,omitzero"`
	Summary string    `json:"summary,omitzero"`
	Message string    `json:"message,omitzero"`
	Stalled []Stalled `json:"stalled,omitzero"`
}

// Stalled is a node that never got all its ports.
type Stalled struct {
	At
	WaitingFor []string `json:"waitingFor"`
}

// InputRequest asks for a form to be filled in.
type InputRequest struct {
	Run int `json:"run"`
	At
	Title       string  `json:"title"`
	Description string  `json:"description,omitzero"`
	Fields      []Field `json:"fields"`
	Problem     string  `json:"problem,omitzero"`
}

// Field is one question of a form.
type Field struct {
	Name        string   `json:"name"`
	Title       string   `json:"title"`
	Description string   `json:"description,omitzero"`
	Kind        string   `json:"kind"`
	Choices     []string `json:"choices,omitzero"`
	Required    bool     `json:"required"`
	Text        string   `json:"text"`
	Problem     string   `json:"problem,omitzero"`
}

// InputAnswer holds what was typed, by field name.
type InputAnswer struct {
	Texts map[string]string `json:"texts"`
}

// SecretRequest asks for a secret.
type SecretRequest struct {
	Run int `json:"run"`
	At
	Name          string `json:"name"`
	InEnvironment bool   `json:"inEnvironment"`
	Message       string `json:"message"`
}

// SecretAnswer grants a secret, unless it is the zero value.
type SecretAnswer struct {
	Value           string `json:"value,omitzero"`
	FromEnvironment bool   `json:"fromEnvironment,omitzero"`
	Remember        bool   `json:"remember,omitzero"`
}

// HostRequest asks for a host to be trusted.
type HostRequest struct {
	Run int `json:"run"`
	At
	Host    string `json:"host"`
	Message string `json:"message"`
}

// HostAnswer grants or refuses a host.
type HostAnswer struct {
	Allow    bool `json:"allow"`
	Remember bool `json:"remember,omitzero"`
}
