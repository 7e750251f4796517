// Package worker does jobs in child processes of the same program, so that nothing a board does
// can hang or kill the program itself. Pool is the parent's side, and Serve the child's.
//
// The two speak JSON-RPC, and each method begins with its job's number. The parent sends "7/do" and
// "7/stop". The job sends events and questions of its own, such as "7/input", and may send "7/retire".
package worker

import (
	"context"
	"io"
	"log"
	"os"
	"os/signal"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"bgltools/runtime/worker/rpc"
)

// Flag is the one argument with which a program is started as a worker. It must then call Serve.
const Flag = "--worker"

// Grace is how long a job gets to stop, before its worker is given up.
const Grace = 2 * time.Second

const (
	methodDo     = "do"
	methodStop   = "stop"
	methodRetire = "retire"
)

func connect(in io.Reader, out io.Writer) *rpc.Peer {
	return rpc.NewPeerWithCodec(context.Background(), in, out, log.New(io.Discard, "", 0), codec{})
}

// codec is plain JSON, in which text that is not UTF-8 is mended rather than refused.
type codec struct{}

var lenient = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

func (codec) Marshal(v any) ([]byte, error) {
	if v == nil {
		return nil, nil
	}
	return json.Marshal(v, lenient)
}

func (codec) Unmarshal(data []byte, v any) error {
	if len(data) == 0 {
		return nil
	}
	return json.Unmarshal(data, v, lenient)
}

// Serve does the jobs that the parent sends, side by side. It returns as soon as in closes,
// even if a job is stuck, and the process must then exit. Ending ctx stops the jobs.
func Serve[Job, Outcome any](ctx context.Context, in io.Reader, out io.Writer, do func(ctx context.Context, parent *Parent, job *Job) Outcome) {
	// A terminal signals the whole group, and it is for the parent to stop the jobs.
	// signal.Ignore would not do: on Windows, Ctrl-C ends a process that has not asked for it.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)

	peer := connect(in, out)
	var jobs sync.Map
	peer.Listen(func(method string, params []byte) (any, error) {
		id, method, _ := strings.Cut(method, "/")
		known, _ := jobs.LoadOrStore(id, &Parent{peer: peer, id: id})
		parent := known.(*Parent)
		if parent.stop == nil { // A stop may overtake its job, so either message begins one.
			parent.running, parent.stop = context.WithCancel(ctx)
		}
		if method == methodStop {
			parent.stop()
			time.AfterFunc(Grace, func() { jobs.Delete(id) })
			return nil, nil
		}
		return Question(params, func(_ context.Context, job *Job) (Outcome, error) {
			defer jobs.Delete(id)
			defer parent.stop()
			return do(parent.running, parent, job), nil
		})
	})
	<-peer.Context().Done()
}

// Parent is the process that sent a job, as that job sees it.
type Parent struct {
	peer    *rpc.Peer
	id      string
	running context.Context
	stop    context.CancelFunc
}

// Tell sends an event. Events arrive in order, and before the job's outcome.
func (p *Parent) Tell(method string, params any) { p.peer.Notify(p.id+"/"+method, params) }

// Ask sends a question, and decodes the answer into answer, which may be nil.
func (p *Parent) Ask(ctx context.Context, method string, params, answer any) error {
	return p.peer.Call(ctx, p.id+"/"+method, params, answer)
}

// Retire is for a job that may leave something running. Its worker takes no new job, and is ended once the others have.
func (p *Parent) Retire() { p.Tell(methodRetire, nil) }

// Event is a handler's result for a message that needs no answer. All jobs of the worker wait until hear returns.
func Event[P any](params []byte, hear func(*P)) (any, error) {
	event := new(P)
	err := codec{}.Unmarshal(params, event)
	if err == nil {
		hear(event)
	}
	return nil, err
}

// Question is a handler's result for a message whose answer may take time.
func Question[P, A any](params []byte, answer func(context.Context, *P) (A, error)) (any, error) {
	question := new(P)
	err := codec{}.Unmarshal(params, question)
	return rpc.Work(func(ctx context.Context) (any, error) { return answer(ctx, question) }), err
}
