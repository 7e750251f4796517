package component

import (
	"context"
	"math/rand/v2"
	"time"

	"bgltools/schema"
	"bgltools/schema/value"
)

// Call is what a component may ask of the run during one visit. It must not be
// used after Run has returned, nor from two goroutines at once.
//
// When something ends the whole run (the step limit, say, in a called board),
// the method returns an error and the visit's context is cancelled.
type Call interface {
	// Graph returns the board that holds the visited node.
	Graph() *schema.Graph
	// Within returns the same visit, acting for code that graph holds: references
	// resolve against graph, and if it is remote it gets no more than a remote board does.
	Within(graph *schema.Graph) Call
	// Load returns the board that a reference string, a board object or a capability names.
	Load(ctx context.Context, reference value.Value) (Board, error)
	// Invoke runs a board in invoke mode, and returns its output's values, which are empty if it reaches none.
	Invoke(ctx context.Context, board Board, inputs *value.Object) (*value.Object, error)
	// ToolParameters returns the JSON Schema of what a model may give to a board.
	ToolParameters(ctx context.Context, board Board) (*value.Object, error)
	// CallTool is Invoke with a model's arguments, which it holds to the board's ToolParameters. Only the board's entry points
	// get them, and any other question in it is put to the user. The error may be shown to the model.
	CallTool(ctx context.Context, board Board, parameters, arguments *value.Object) (*value.Object, error)
	// ForItem returns the same visit, at work on one item of a list. Traces and failures name the item.
	ForItem(index int) Call
	// ForEachItem calls do with ForItem of each index. The calls may take turns while they wait,
	// each on a goroutine of its own, but never run at the same moment. The error is that of ctx.
	ForEachItem(ctx context.Context, count int, do func(call Call, index int)) error
	// AwaitTurn waits until the earlier items of every ForEachItem above the visit have ended.
	// Call it before using what those items could change, such as the Store's Values.
	AwaitTurn(ctx context.Context) error
	// BoardObject returns a board as a value, which Load takes back with its location intact.
	BoardObject(board Board) *value.Object
	// Use runs the built-in component of that name as part of this visit.
	Use(ctx context.Context, name string, inputs *value.Object) (*value.Object, error)
	// Receive returns what the run's mode supplies to an input node with these values.
	Receive(ctx context.Context, values *value.Object) (*value.Object, error)
	// Report hands over the values of an output node, as the run's mode has it.
	Report(values *value.Object) error
	// Output reports values at the top of the run, as a bubbled output of the node with that id.
	// Their "schema" describes the rest.
	Output(node string, values *value.Object) error
	// Log shows the user a line under the visited node's name. The level is a method of JavaScript's console.
	Log(level, text string)
	// IsWatched reports whether anyone sees what is given to Show.
	IsWatched() bool
	// Show tells of a change in a text that the visit is still making.
	Show(change Delta)
	// Annotate adds a fact about the visit to the trace, such as the tokens that a model used.
	Annotate(key string, fact value.Value)

	// Fetch sends a request, under the run's permissions.
	Fetch(ctx context.Context, request *Request) (*Response, error)
	// Shortcut lets a resumed run skip work that changes nothing and calls no board. It returns what
	// keep was given in this visit before, for the same inputs and settings, or nil. keep is nil in a run without a journal.
	Shortcut(ctx context.Context, inputs *value.Object) (known *value.Object, keep func(outcome *value.Object))
	// Secret returns a secret, under the run's permissions.
	Secret(ctx context.Context, name string) (string, error)
	// RejectSecret reports that a service has refused a secret, so that the user can be offered to replace it.
	RejectSecret(name string)
	// Setting returns the user's value for one of the component's Settings, or "".
	Setting(name string) string
	// Now returns the run's time, which in a test moves only by Sleep.
	Now() time.Time
	// Sleep waits, or returns early with an error if the run is stopped. In a replay or a test it only moves the run's time.
	Sleep(ctx context.Context, duration time.Duration) error
	// Random returns the run's random numbers, which in a test have a fixed seed.
	Random() *rand.Rand
	// Store returns what the run's boards share.
	Store() *Store
}

// Board is a board that can be called.
type Board struct {
	Graph *schema.Graph
	// Args win over the inputs that it is given.
	Args *value.Object
}
