package custom

import (
	"encoding/json"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"bgltools/runtime/prompt"
)

const (
	// CommandRun runs a board, and replies when the run has ended.
	//
	//bgl:command Argument => Reply
	CommandRun = "bgl.run"
	// CommandInvoke runs a board up to its first output.
	//
	//bgl:command Argument => Reply
	CommandInvoke = "bgl.invoke"
	// CommandGoOn runs a board again, on its current text, with the answers and replies of a run that failed or was stopped.
	//
	//bgl:command Argument => Reply
	CommandGoOn = "bgl.goOn"
	// CommandStop stops one run, or all runs of a file. A request that changes something is let end, unless the run is stopped twice.
	//
	//bgl:command Argument => nil
	CommandStop = "bgl.stop"
)

const (
	// MethodTrust says that the workspace became trusted, or stopped being so.
	//
	//bgl:client Trust
	MethodTrust = "bgl/trust"
	// MethodRunStarted says that a run began.
	//
	//bgl:server RunStarted
	MethodRunStarted = "bgl/runStarted"
	// MethodRunEvents says what a run did.
	//
	//bgl:server RunEvents
	MethodRunEvents = "bgl/runEvents"
)

// Trust says whether boards may be run.
type Trust struct {
	Trusted bool `json:"trusted"`
}

// Argument is the one argument of a command.
type Argument struct {
	URI    uri.URI           `json:"uri"`
	Start  string            `json:"start,omitzero"`  // a label
	Graph  string            `json:"graph,omitzero"`  // a pointer
	Inputs []json.RawMessage `json:"inputs,omitzero"` // the answers; even an empty list means that the run never asks
	Detach bool              `json:"detach,omitzero"` // without `inputs`, the reply is null, as soon as the run has started
	Run    int               `json:"run,omitzero"`    // the run to stop or to go on with, or the one that made `visit`
	Visit  int               `json:"visit,omitzero"`  // the visit to make again
	Resend bool              `json:"resend,omitzero"` // in going on, send the request that the run refused, though it may be done twice
}

// Reply is how a run ended.
type Reply struct {
	Reason  string   `json:"reason" enum:"done stalled waiting error cancelled step-limit timeout"`
	Outputs []Output `json:"outputs"`
	Message string   `json:"message,omitzero"`
	Reused  int      `json:"reused,omitzero"` // how many replies of the earlier run it used in going on
}

// Output is one output of a Reply.
type Output struct {
	Node   string          `json:"node"`
	Values json.RawMessage `json:"values"`
}

// RunStarted announces a run.
type RunStarted struct {
	Run        int              `json:"run"` // unique while the server lives
	URI        uri.URI          `json:"uri"`
	Mode       string           `json:"mode" enum:"run invoke"`
	Start      string           `json:"start"`
	Graph      string           `json:"graph"`
	Title      string           `json:"title"`               // such as `Run chat.bgl.json`
	Again      protocol.Command `json:"again"`               // execute this to run again
	GoesOnWith int              `json:"goesOnWith,omitzero"` // the earlier run, whose `goOn` and `resend` are now void
}

// RunEvents is a batch of what a run did.
type RunEvents struct {
	Run     int     `json:"run"`
	Events  []Event `json:"events"` // in the order in which they happened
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
	Node      string             `json:"node,omitzero"`      // its id
	NodeTitle string             `json:"nodeTitle,omitzero"` // its title, if a local file gives it one
	Path      []string           `json:"path,omitzero"`      // node ids from the top board down to it
	Pointer   string             `json:"pointer,omitzero"`   // the node in the file of `location`; equal to a GraphNode's
	Location  *protocol.Location `json:"location,omitzero"`  // its id in the text that runs; absent in a remote board, and its caller's in a computed one
}

// The kinds of Event.
const (
	EventVisit  = "visit"
	EventWait   = "wait"
	EventPause  = "pause"
	EventInput  = "input"
	EventOutput = "output"
	EventLog    = "log"
	EventDelta  = "delta"
	EventEnd    = "end"
)

// Event is something that a run did. The comments say which kinds have each field.
type Event struct {
	Kind string `json:"event" enum:"visit wait pause input output log delta end"`
	At

	Visit int `json:"visit,omitzero"` // visit: its number in the run, from 1

	Callers []At `json:"callers,omitzero"` // pause, where the debugger has stopped the run: the rest of the path, innermost first

	Values json.RawMessage `json:"values,omitzero"` // input, output: the raw values
	Parts  []prompt.Part   `json:"parts,omitzero"`  // input, output: how to show them

	Level string  `json:"level,omitzero" enum:"log info warn error debug"` // log
	Text  *string `json:"text,omitzero"`                                   // log; wait: what the node waits for, such as `a reply from example.com`, or "" when the wait is over; delta: more of a model's answer

	Reset bool `json:"reset,omitzero"` // delta: the latest answer is withdrawn
	Last  bool `json:"last,omitzero"`  // delta: that answer grows no more, so further text begins another

	Reason   string            `json:"reason,omitzero" enum:"done stalled waiting error cancelled step-limit timeout"` // end
	Summary  string            `json:"summary,omitzero"`                                                               // end: a sentence for the user, the cause included
	Message  string            `json:"message,omitzero"`                                                               // end: the cause of an "error", for which `At` is the node that failed
	Open     *protocol.Command `json:"open,omitzero"`                                                                  // end: opens the script or module that failed, at the line
	Steps    []Step            `json:"steps,omitzero"`                                                                 // end: from the top board down to an "error", or from each stall back to its cause
	Stalled  []Stalled         `json:"stalled,omitzero"`                                                               // end
	Rejected []string          `json:"rejected,omitzero"`                                                              // end: the names of the secrets that a service rejected
	Saveable bool              `json:"saveable,omitzero"`                                                              // end: `bgl.saveTest` can make a case of the run
	Case     *TestResult       `json:"case,omitzero"`                                                                  // end: the verdict, where a test's case was debugged
	GoOn     *protocol.Command `json:"goOn,omitzero"`                                                                  // end: goes on with a run that failed or was stopped
	Resend   *protocol.Command `json:"resend,omitzero"`                                                                // end: does so too, and sends what the run refused: a request that may be done twice; never make it a default
}

// Step is one line of an explanation.
type Step struct {
	Text   string `json:"text"`
	Indent int    `json:"indent"`
	Links  []Link `json:"links"` // in the order of the text; the last is the node to look at next
}

// Link is a node that a Step names.
type Link struct {
	At
	Text string `json:"text"` // how the step's text spells it
}

// Stalled is a node that never got all its ports.
type Stalled struct {
	At
	WaitingFor []string `json:"waitingFor"`
}
