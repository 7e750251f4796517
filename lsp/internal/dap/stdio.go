package dap

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/google/go-dap"

	"bgltools/lsp/internal/custom"
	"bgltools/lsp/internal/dap/debuggee"
	"bgltools/lsp/internal/runs/job"
	"bgltools/runtime/worker"
	"bgltools/runtime/worker/rpc"
)

// Serve speaks the protocol until the client disconnects or vanishes, or ctx ends. The process must then exit.
func Serve(ctx context.Context, in io.Reader, out io.Writer, standing job.Standing) error {
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	host := &standalone{out: out, standing: standing, broken: end}
	a := NewAdapter(host)
	a.console = &console{adapter: a}
	host.console = a.console
	go func() {
		for reader := bufio.NewReader(in); ; {
			message, err := dap.ReadBaseMessage(reader)
			if err != nil {
				end(fmt.Errorf("reading a message: %w", err))
				return
			}
			a.Receive(message)
		}
	}()
	select {
	case <-a.Done():
		return nil
	case <-ctx.Done():
	}
	go a.Close()
	select {
	case <-a.Done():
	case <-time.After(worker.Grace + time.Second): // The worker is killed by now, but the client may read no more.
	}
	if cause := context.Cause(ctx); !errors.Is(cause, io.EOF) {
		return cause
	}
	return nil
}

// standalone is the Host of an adapter that is a process of its own.
type standalone struct {
	out      io.Writer
	standing job.Standing
	broken   func(error)
	console  *console
}

func (s *standalone) Send(message []byte) {
	if err := dap.WriteBaseMessage(s.out, message); err != nil {
		s.broken(fmt.Errorf("writing a message: %w", err))
	}
}

func (s *standalone) Run(ctx context.Context, setup *debuggee.Setup, link rpc.Handler) custom.Event {
	request := &job.Request{Standing: s.standing, Path: setup.Path, Graph: setup.Graph, Start: setup.Start, Invoke: setup.Mode == "invoke", Inputs: setup.Inputs, Debug: setup, Link: link}
	return job.Run(ctx, request, s.console).End
}

func (*standalone) Text(string) *string { return nil }
