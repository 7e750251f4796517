// Package session runs a board from a file for a user: with the config and its
// kits, a host that guards the network and secrets, and events in which secrets
// are masked. Load reads a board once, and Start readies each run of it.
package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync/atomic"
	"time"

	"bgltools/runtime"
	"bgltools/runtime/component"
	"bgltools/runtime/host"
	"bgltools/runtime/host/mask"
	"bgltools/runtime/journal"
	"bgltools/runtime/lang/script"
	"bgltools/schema"
	"bgltools/schema/value"
)

// Options say how to run a board. The functions are called one at a time.
type Options struct {
	// Source is what New loads. Start does not read it.
	Source
	Host host.Options

	Invoke bool
	// Tool, with Invoke, calls the board as an agent does: Inputs holds the arguments, and any later question goes to Ask.
	Tool     bool
	Start    string
	MaxSteps *int
	// StepsEachTurn is that of runtime.Runner.
	StepsEachTurn bool
	// Model, if set, replaces the model of every node.
	Model string
	// Concurrency, or else the config's, is how many items may be at work at once, and
	// lets all their requests overlap. Without either, only the requests that are safe to do.
	Concurrency int
	// Batch, if set, invokes the board many times.
	Batch *Batch
	// Node, if set, is the one node of the board that runs.
	Node *Node
	// Inputs answer requests in turn. In invoke mode there is at most one. One that a form would refuse fails the run.
	Inputs []*value.Object
	// Ask, if set, answers when Inputs are used up, and in invoke mode collects the values if there are none.
	// It returns context.Canceled to cancel the run, and runtime.ErrNoAnswer to leave it waiting.
	Ask func(ctx context.Context, form Form) (*value.Object, error)

	// Journal, if set, keeps what the run is told, and answers before Inputs, Ask and the network do.
	Journal *journal.Journal

	// Advise is that of runtime.Runner.
	Advise func(err error) string

	// Emit gets the events. It must copy a Path that it keeps.
	Emit func(Event)
	// Visits adds two events for each visit, and Waits two for each request or pause.
	Visits, Waits bool
	// Deltas asks models for streams, and adds the events of their answers as they grow.
	Deltas bool

	// These are those of runtime.Runner. What the hooks see is not masked: pass it through MaskValue before showing it.
	Around  runtime.Hook
	OnStall func(ctx context.Context, visit *runtime.Visit, stalls []runtime.Stall)
	Clock   runtime.Clock
	Random  rand.Source
	// Before is a hook outside the trace, which so shows the inputs that it sets, and not the time that it waits.
	Before runtime.Hook
}

// Node is a visit of an earlier run, to be made again.
type Node struct {
	ID     string
	Inputs *value.Object
	// Store holds the stored parts and values that the visit could read.
	Store *component.Store
}

const defaultConcurrency = 8

// Session is one run.
type Session struct {
	options Options
	board   *schema.Graph
	runner  runtime.Runner
	host    *host.Host
	masker  *mask.Masker
	// growing masks the answer that a model is giving, or is nil.
	growing *mask.Stream

	outputs, inputsTaken atomic.Int64
	ended                atomic.Bool
	// traversed is closed when the run has really ended, which may be after Run has returned.
	traversed chan struct{}
}

// New loads a board and starts its one run.
func New(options Options) (*Session, error) {
	loaded, err := Load(options.Source)
	if err != nil {
		return nil, err
	}
	loaded.network = nil // The run opens its own connections, and closes them when it ends.
	return loaded.Start(options)
}

// Start readies one run, which Run then makes. An error means that it cannot start.
func (l *Loaded) Start(options Options) (*Session, error) {
	if options.Invoke && len(options.Inputs) > 1 {
		return nil, errors.New("invoke mode takes one set of values, not several inputs")
	}
	options.Host.Network, options.Host.Migrations = cmp.Or(options.Host.Network, l.network), l.migrations
	outside, err := host.New(options.Host)
	if err != nil {
		return nil, err
	}
	s := &Session{options: options, board: l.Board, host: outside, masker: outside.Masker(), traversed: make(chan struct{})}
	s.runner = runtime.Runner{
		Start: options.Start, MaxSteps: options.MaxSteps, StepsEachTurn: options.StepsEachTurn,
		Files: l.files, Components: l.components, Kits: l.kits, Replace: l.config.Replace, Settings: l.settings(outside, options),
		Host: outside, Store: &component.Store{},
		OnInput: s.answer, OnGiven: s.admit, OnOutput: s.output, OnLog: s.log, Advise: options.Advise,
		Around: options.Around, OnStall: options.OnStall, Clock: options.Clock, Random: options.Random,
	}
	if options.Node != nil {
		s.runner.Store = options.Node.Store
	}
	chosen := cmp.Or(options.Concurrency, l.config.Concurrency)
	s.runner.Concurrency, s.runner.OverlapAll = cmp.Or(chosen, defaultConcurrency), chosen > 0
	if options.Host.Replay != "" && options.Clock == nil {
		s.runner.Clock = &runtime.SkippingClock{}
	}
	if options.Deltas {
		s.runner.OnDelta = s.delta
	}
	if options.Waits {
		s.runner.OnWait = func(at runtime.Place, what string) { s.emit(Event{Kind: Wait, Place: at, Text: what}) }
	}
	if options.Visits {
		s.runner.Around = runtime.Chain(s.trace, options.Around)
	}
	s.runner.Around = runtime.Chain(options.Before, s.runner.Around)
	if options.Journal != nil {
		s.keepJournal(options.Journal)
	}
	return s, nil
}

// Abort is a reason to fail a run from outside, such as the memory limit of its process.
type Abort string

func (a Abort) Error() string { return string(a) }

// How long a run gets to notice that it should stop, before it is left behind.
const grace = 500 * time.Millisecond

// Run runs the board, once. It returns soon after ctx is done even if the run is
// stuck, so the process should exit afterwards. No event starts after it has returned.
// If the cause of ctx is an Abort, the run fails with that at once.
func (s *Session) Run(ctx context.Context) Result {
	ended := make(chan runtime.End, 1)
	go func() { ended <- s.traverse(ctx) }()

	var end runtime.End
	select {
	case end = <-ended:
	case <-ctx.Done():
		end.Reason = runtime.Cancelled
		if _, aborted := errors.AsType[Abort](context.Cause(ctx)); !aborted {
			select {
			case end = <-ended:
			case <-time.After(grace):
			}
		}
	}
	cause := context.Cause(ctx)
	_, aborted := errors.AsType[Abort](cause)
	end = s.closeJournal(end, aborted)
	s.ended.Store(true)
	if end.Reason == runtime.Cancelled && aborted {
		end.Reason, end.Message = runtime.Failed, cause.Error()
	} else if end.Reason == runtime.Cancelled && errors.Is(cause, context.DeadlineExceeded) {
		end.Reason = runtime.TimedOut
	}
	return s.finish(end)
}

// IsStuck reports whether a run that was stopped, or a script in this process, keeps running for that long.
func (s *Session) IsStuck(patience time.Duration) bool {
	select {
	case <-s.traversed:
		return script.IsStuck(patience)
	case <-time.After(patience):
		return true
	}
}

func (s *Session) traverse(ctx context.Context) (end runtime.End) {
	defer close(s.traversed)
	defer func() {
		if fault := recover(); fault != nil {
			end = runtime.End{Reason: runtime.Failed, Message: fmt.Sprintf("the runtime crashed, which is a fault of ours: %v", fault)}
		}
	}()
	if s.options.Batch != nil {
		return s.invokeBatch(ctx)
	}
	if node := s.options.Node; node != nil {
		return s.runner.RunNode(ctx, s.board, node.ID, node.Inputs)
	}
	if s.options.Invoke {
		return s.invoke(ctx)
	}
	return s.runner.Run(ctx, s.board)
}
