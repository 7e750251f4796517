// Package dap speaks the Debug Adapter Protocol. An Adapter looks after a session's start and
// end, and passes every other request to the debuggee, which runs in a worker process.
package dap

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/google/go-dap"

	"bgltools/lsp/internal/custom"
	"bgltools/lsp/internal/dap/debuggee"
	"bgltools/lsp/internal/runs/job"
	"bgltools/runtime/worker/rpc"
)

// Host is the program around an adapter.
type Host interface {
	// Send gives the client a message.
	Send(message []byte)
	// Run makes the run, with link as the handler of the debuggee's messages. It returns
	// when the run's process is gone, with how the run ended or why it could not start.
	Run(ctx context.Context, setup *debuggee.Setup, link rpc.Handler) custom.Event
	// Text returns the editor's text of a file, or nil if it is not open.
	Text(path string) *string
}

// Adapter serves one debug session.
type Adapter struct {
	host Host
	// console, if set, takes what is typed while it asks for an input.
	console *console

	life context.Context
	stop context.CancelFunc
	// requests wait here for the debuggee.
	requests chan debuggee.Request
	running  sync.WaitGroup
	done     chan struct{}
	finish   func()

	mu      sync.Mutex
	lastSeq int
	client  dap.InitializeRequestArguments
	state   state
	launch  request
	// pending holds the commands that the debuggee has yet to answer, by number.
	pending map[int]string
	// exited is the body of that event, once the debuggee has given it.
	exited string
}

type state int

const (
	unlaunched state = iota
	starting
	started
	ended
)

// mostPending bounds the requests that wait for a debuggee that does not answer.
const mostPending = 10_000

type request struct {
	dap.Request
	Arguments json.RawMessage `json:"arguments"`
}

// NewAdapter returns an adapter that waits for the client's first message.
func NewAdapter(host Host) *Adapter {
	a := &Adapter{
		host: host, requests: make(chan debuggee.Request, mostPending), done: make(chan struct{}), pending: map[int]string{},
		client: dap.InitializeRequestArguments{LinesStartAt1: true, ColumnsStartAt1: true},
	}
	a.life, a.stop = context.WithCancel(context.Background())
	a.finish = sync.OnceFunc(func() { close(a.done) })
	return a
}

// Done is closed when the client has disconnected, and the run's process is gone.
func (a *Adapter) Done() <-chan struct{} { return a.done }

// Close stops the run, and returns when its process is gone.
func (a *Adapter) Close() {
	a.stop()
	a.running.Wait()
	a.finish()
}

// Receive takes one of the client's messages. It does not wait for the run.
func (a *Adapter) Receive(message []byte) {
	a.mu.Lock()
	defer a.mu.Unlock()
	var r request
	if err := json.Unmarshal(message, &r); err != nil {
		a.print("stderr", fmt.Sprintf("bglls cannot read a message of the client: %v", err))
		return
	}
	if r.Type != "request" {
		return
	}
	if len(r.Arguments) == 0 {
		r.Arguments = []byte("{}")
	}
	switch r.Command {
	case "initialize":
		a.respond(r.Request, debuggee.Capabilities, json.Unmarshal(r.Arguments, &a.client))
	case "launch":
		if err := a.start(r); err != nil {
			a.respond(r.Request, nil, err)
		}
	case "attach":
		a.respond(r.Request, nil, errors.New(`a board cannot be attached to: use "request": "launch"`))
	case "threads":
		a.respond(r.Request, dap.ThreadsResponseBody{Threads: []dap.Thread{{Id: debuggee.ThreadID, Name: "Board"}}}, nil)
	case "terminate":
		a.respond(r.Request, nil, nil)
		a.stop()
	case "disconnect":
		a.stop()
		go a.disconnect(r.Request)
	default:
		if !a.console.takes(r) {
			a.forward(r)
		}
	}
}

func (a *Adapter) start(r request) error {
	if a.state != unlaunched || a.life.Err() != nil {
		return errors.New("a session launches only once")
	}
	setup, err := readLaunch(r.Arguments, a.client)
	if err != nil {
		return err
	}
	a.state, a.launch = starting, r
	a.running.Go(func() { a.end(a.host.Run(a.life, setup, a.link)) })
	return nil
}

func (a *Adapter) disconnect(r dap.Request) {
	a.running.Wait()
	a.mu.Lock()
	defer a.mu.Unlock()
	a.respond(r, nil, nil)
	a.finish()
}

var errEnded = errors.New("the run has ended")

// forward holds a request that comes before the launch until the debuggee is there.
func (a *Adapter) forward(r request) {
	if a.state == ended {
		a.respond(r.Request, nil, errEnded)
		return
	}
	select {
	case a.requests <- debuggee.Request{Seq: r.Seq, Command: r.Command, Arguments: strings.ToValidUTF8(string(r.Arguments), "\uFFFD")}:
		a.pending[r.Seq] = r.Command
	default:
		a.respond(r.Request, nil, errors.New("too many requests wait for an answer"))
	}
}

// link is the rpc.Handler for the debuggee.
func (a *Adapter) link(method string, params []byte) (any, error) {
	switch method {
	case debuggee.MethodNext:
		return rpc.Work(func(ctx context.Context) (any, error) {
			select {
			case next := <-a.requests:
				return next, nil
			case <-ctx.Done():
				return nil, ctx.Err()
			}
		}), nil
	case debuggee.MethodText:
		file, err := rpc.Decode[debuggee.File](params)
		if err != nil {
			return nil, err
		}
		return a.host.Text(file.Path), nil
	case debuggee.MethodSend:
		message, err := rpc.Decode[debuggee.Message](params)
		if err == nil {
			a.relay(message)
		}
		return nil, err
	}
	return nil, rpc.Unknown(method)
}

func (a *Adapter) relay(message *debuggee.Message) {
	a.mu.Lock()
	defer a.mu.Unlock()
	var body any
	if message.Body != "" {
		body = json.RawMessage(message.Body)
	}
	switch {
	case a.state == ended:
	case message.Event == "initialized":
		a.state = started
		a.respond(a.launch.Request, nil, nil)
		a.event(message.Event, body)
	case message.Event == "exited":
		a.exited = message.Body // It follows the summary.
	case message.Event != "":
		a.event(message.Event, body)
	case message.Error != "":
		a.answer(message.RequestSeq, nil, errors.New(message.Error))
	default:
		a.answer(message.RequestSeq, body, nil)
	}
}

func (a *Adapter) answer(seq int, body any, err error) {
	a.respond(dap.Request{ProtocolMessage: dap.ProtocolMessage{Seq: seq}, Command: a.pending[seq]}, body, err)
	delete(a.pending, seq)
}

// Exit codes of a run whose process died, as bglrun has them.
const (
	exitFailed    = 1
	exitCancelled = 130
)

func (a *Adapter) end(how custom.Event) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, seq := range slices.Sorted(maps.Keys(a.pending)) {
		a.answer(seq, nil, errEnded)
	}
	hasStarted := a.state == started
	a.state = ended
	if !hasStarted {
		a.respond(a.launch.Request, nil, errors.New(cmp.Or(how.Message, how.Summary)))
		return
	}
	a.print("console", strings.ReplaceAll(how.Summary, "\n", "\n    ")+job.Explanation(how).Indented("  "))
	switch {
	case a.exited != "":
		a.event("exited", json.RawMessage(a.exited))
	case a.life.Err() != nil:
		a.event("exited", dap.ExitedEventBody{ExitCode: exitCancelled})
	default:
		a.event("exited", dap.ExitedEventBody{ExitCode: exitFailed})
	}
	a.event("terminated", nil)
}
