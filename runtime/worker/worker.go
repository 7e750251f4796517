// Package worker does jobs in a child process of the same program, so that nothing a board does
// can hang or kill the program itself. Start is the parent's side, and Serve the child's.
package worker

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"sync"
	"time"

	"bgltools/runtime/worker/rpc"
)

// Flag is the one argument with which a program is started as a worker. It must then call Serve.
const Flag = "--worker"

// Grace is how long a job gets to stop, before its process is killed.
const Grace = 2 * time.Second

const (
	methodDo   = "do"
	methodStop = "stop"
)

// Serve does the jobs that the parent sends. It returns as soon as in closes,
// even if a job is stuck, and the process must then exit. Ending ctx stops the jobs.
func Serve[Job, Outcome any](ctx context.Context, in io.Reader, out io.Writer, do func(ctx context.Context, parent *rpc.Peer, job *Job) Outcome) {
	parent := rpc.NewPeer(context.Background(), in, out, log.New(io.Discard, "", 0))
	running, stop := context.WithCancel(ctx)
	defer stop()
	parent.Listen(func(method string, params []byte) (any, error) {
		if method == methodStop {
			stop()
			return nil, nil
		}
		job, err := rpc.Decode[Job](params)
		return rpc.Work(func(context.Context) (any, error) { return do(running, parent, job), nil }), err
	})
	<-parent.Context().Done()
}

// Process is a worker, as its parent sees it.
type Process struct {
	peer   *rpc.Peer
	stderr crashLog
	// end kills the process, and returns how it exited.
	end func() error
}

// Start starts a worker. handle gets the messages that its jobs send, and may be nil if they send none.
func Start(handle rpc.Handler) (*Process, error) {
	p := &Process{}
	child, toChild, fromChild, err := startChild(&p.stderr)
	if err != nil {
		return nil, fmt.Errorf("its process cannot be started: %w", err)
	}
	p.peer = rpc.NewPeer(context.Background(), fromChild, toChild, log.New(io.Discard, "", 0))
	p.peer.Listen(handle)
	p.end = sync.OnceValue(func() error {
		_ = child.Process.Kill()
		defer p.peer.End(nil)
		return child.Wait()
	})
	return p, nil
}

func startChild(stderr io.Writer) (child *exec.Cmd, toChild io.Writer, fromChild io.Reader, err error) {
	program, err := os.Executable()
	if err != nil {
		return nil, nil, nil, err
	}
	child = exec.Command(program, Flag)
	child.Stderr = stderr
	if toChild, err = child.StdinPipe(); err != nil {
		return nil, nil, nil, err
	}
	if fromChild, err = child.StdoutPipe(); err != nil {
		return nil, nil, nil, err
	}
	return child, toChild, fromChild, child.Start()
}

// Do has the worker do a job, and decodes what that returns into outcome. Ending ctx asks
// the job to stop, and kills the process after Grace. After that, or after an error, the worker takes no more jobs.
func (p *Process) Do(ctx context.Context, job, outcome any) error {
	defer context.AfterFunc(ctx, func() {
		time.AfterFunc(Grace, p.Close)
		p.peer.Notify(methodStop, nil)
	})()
	err := p.peer.Call(p.peer.Context(), methodDo, job, outcome)
	switch broken := context.Cause(p.peer.Context()); {
	case err == nil || broken == nil:
		return err
	case errors.Is(broken, rpc.ErrTooLarge):
		return broken
	}
	return fmt.Errorf("its process ended unexpectedly (%s)", p.stderr.explain(p.end()))
}

// Close returns when the process is gone.
func (p *Process) Close() { _ = p.end() }
