// Package runtime runs boards. It reaches files, the network and the user only
// through what a Runner is given, so the zero Runner runs a board sealed off.
package runtime

import (
	"cmp"
	"context"
	"errors"
	"io"
	"math/rand/v2"

	"bgltools/runtime/component"
	"bgltools/runtime/loader"
	"bgltools/schema"
	"bgltools/schema/value"
)

// Limits of a run. Passing one ends it with an error that no "$error" wire catches.
const (
	// MaxCallDepth is how deeply boards may call boards.
	MaxCallDepth = 1_000
	// MaxQueued is how many values and wakes may wait at once, in all boards together.
	MaxQueued = 5_000_000
	// MaxTextSize is the most bytes of a string on a wire.
	MaxTextSize = 128 << 20
)

// Runner holds the settings and hooks of runs. Every field is optional. Hooks
// of one run are called one at a time, and the run waits for each. Runs change neither
// the Runner nor their boards, so any number may use both at once.
type Runner struct {
	// Start is the label of the entry points. It is "default" if empty.
	Start string
	// MaxSteps, if set, is how many visits may be made, at any depth.
	MaxSteps *int
	// StepsEachTurn counts them anew after each answer.
	StepsEachTurn bool
	// Concurrency is how many items of a map, or lines of a batch, may be at work at once. They overlap
	// only while they wait, and the run gives what one at a time would. With a Clock or Random it is 1.
	Concurrency int
	// OverlapAll lets every request overlap. Otherwise repeatable ones do, and GETs where no earlier
	// item may change something. Any other waits for the items before it.
	OverlapAll bool

	// Files reads the boards that references name. Without it only those in the same file can be called.
	Files loader.Files
	// Replace has boards at those URLs read from Files.
	Replace loader.Replacements
	// Components are the node types that are written in Go. Nil means standard.Registry.
	Components *component.Registry
	// Kits provide further node types, as boards.
	Kits loader.Kits
	// Host gives the network and secrets. Without it, a node that needs them fails.
	Host component.Host
	// Store, if set, is where runs keep stored data parts and values, for the hooks to read. Otherwise each run has its own.
	Store *component.Store
	// Settings holds the values of the components' settings, by name.
	Settings map[string]string
	// Clock gives components the time, and makes them wait. Without it they use the machine's.
	Clock Clock
	// Random gives components their random numbers. Without it they are unpredictable.
	Random rand.Source
	// Journal, if set, keeps what the run is told, and answers first. It serves one run or one batch.
	Journal Journal

	// OnInput answers a request for input, in run mode. schema describes what is wanted, and may be nil.
	// Without the hook, or if it returns ErrNoAnswer, the run ends Waiting. Any other error ends it Failed.
	OnInput func(ctx context.Context, at Place, schema *value.Object) (*value.Object, error)
	// OnGiven is shown the values of an invocation where they meet a schema that only the run can know:
	// one that a wire brings, or that of a called board's question. An error ends the run Failed.
	OnGiven func(ctx context.Context, schema, values *value.Object) error
	// OnOutput gets each output that reaches the top of the run. schema describes values, and may be nil.
	OnOutput func(at Place, values, schema *value.Object)
	// OnVisit is told of each visit, at any depth, before the node runs.
	OnVisit func(at Place)
	// Around stands around each visit, at any depth. In a concurrent run it sees visits
	// as they happen, and not in order: see Visit.InOrder.
	Around Hook
	// OnStall is called when a board, at any depth, runs out of wakes with nodes that still wait. The
	// visit is the one that the first of them could not make, with the inputs that it had.
	OnStall func(ctx context.Context, visit *Visit, stalls []Stall)
	// OnWait is told when a node starts to wait for a reply or a pause, with what it waits for, and with "" when that is over.
	OnWait func(at Place, what string)
	// Advise, if set, returns what the user can do about an error in this program, such as a flag to pass, or "".
	// It gets the Host's errors and UnknownTypeError, and its answer is added to their messages.
	Advise func(err error) string
	// OnLog gets what scripts log. The level is a method of JavaScript's console.
	OnLog func(at Place, level, text string)
	// OnDelta gets a model's answer as it grows. With it, models are asked for streams.
	OnDelta func(at Place, change component.Delta)
}

// ErrNoAnswer is what OnInput returns when it has no answer left.
var ErrNoAnswer = errors.New("no answer is left")

// Run runs a board in run mode, until nothing is left to visit.
func (r *Runner) Run(ctx context.Context, board *schema.Graph) End {
	return r.newShared().start(ctx, &task{}, r.own(), board, func(ctx context.Context, top *frame) error { return top.traverse(ctx, r.Start) })
}

// RunNode visits one node of a board, as if inputs had come by wire, and follows none of its wires.
// Its results go to OnOutput. A failure ends the run, even one that a "$error" wire would catch.
func (r *Runner) RunNode(ctx context.Context, board *schema.Graph, id string, inputs *value.Object) End {
	inputs, err := portValues(inputs)
	if err != nil {
		return End{Reason: Failed, Message: err.Error()}
	}
	return r.newShared().start(ctx, &task{}, r.own(), board, func(ctx context.Context, top *frame) error { return top.visitAlone(ctx, id, inputs) })
}

// Invoke runs a board in invoke mode: every input gets inputs, and the first output ends the run.
func (r *Runner) Invoke(ctx context.Context, board *schema.Graph, inputs *value.Object) End {
	return r.newShared().invoke(ctx, &task{}, r.own(), board, inputs)
}

// InvokeEach invokes a board for each set of inputs that next gives, until that returns io.EOF. Each is a run of its own,
// with its own store and step limit, and any other error of next is the failure of that run. onEnd gets their ends, in order.
func (r *Runner) InvokeEach(ctx context.Context, board *schema.Graph, next func() (*value.Object, error), onEnd func(End)) {
	s := r.newShared()
	stopped := false
	s.runAll(ctx, &task{}, func() func(*task) {
		if stopped {
			return nil
		}
		var inputs *value.Object
		var err error
		s.unlocked(func() { inputs, err = next() })
		if errors.Is(err, io.EOF) {
			return nil
		}
		var its own
		if r.Journal != nil {
			var fault error
			its.journal, fault = r.Journal.Line(inputs)
			stopped, err = fault != nil, cmp.Or(fault, err)
		}
		return func(line *task) {
			end := End{Reason: Failed}
			if err == nil {
				end = s.invoke(ctx, line, its, board, inputs)
			} else {
				end.Message = err.Error()
				its.end(true)
			}
			line.inOrder(func() { onEnd(end) })
		}
	})
}

// Reason is why a run ended.
type Reason string

// The reasons.
const (
	Done      Reason = "done"
	Waiting   Reason = "waiting"
	Failed    Reason = "error"
	StepLimit Reason = "step-limit"
	TimedOut  Reason = "timeout"
	Cancelled Reason = "cancelled"
)

// End is how a run ended.
type End struct {
	Reason Reason
	// Message gives the cause of a failure in plain words.
	Message string
	// Trace holds the node that failed, waits or was running, and then each node that called its board.
	// It is empty where no node is at fault.
	Trace []Place
	// Code is where the first of those failed, if that was in its script or a module.
	Code component.CodeLine
	// Stalled lists the top board's nodes that were woken, never visited, and still lack a required port,
	// but for those that wait for a failure that did not happen.
	Stalled []Stall
	// Explanations follow stalls back to their causes, and Leftovers are the values that stayed
	// in the top board's queues, if the run ran out of wakes. Where it gave an output, they leave out the
	// branches that were not taken. However it ended, items of lists that gave no output are explained too.
	Explanations [][]Wait
	Leftovers    []Leftover
	// Loop holds the nodes of the loop that used most of the steps, where the step limit ended the run.
	Loop []Place
}
