package runner

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"bgltools/lsp/internal/custom"
	"bgltools/lsp/internal/rpc"
	"bgltools/runtime"
)

// Grace is how long a child gets to stop, before it is killed.
const Grace = 2 * time.Second

// User is whoever a run reports to and asks. A question's context ends with the run.
type User interface {
	// Text returns the editor's text of one of the Request's Open paths.
	Text(path string) string
	// Events is called one batch at a time, and the run waits for it.
	Events(batch *custom.RunEvents)
	// Input returns nil to cancel the run.
	Input(ctx context.Context, form *custom.InputRequest) (*custom.InputAnswer, error)
	ShowInputsFile(ctx context.Context, file *InputsFile)
	// Secret returns "" to refuse.
	Secret(ctx context.Context, question *custom.SecretRequest) (string, error)
	Host(ctx context.Context, question *custom.HostRequest) (granted bool, err error)
}

// Run runs a board in a new process of this program, which is gone when Run
// returns. Ending ctx cancels the run. user hears nothing more afterwards.
func Run(ctx context.Context, request *Request, user User) *Outcome {
	p := &parent{user: user}
	outcome, err := p.supervise(ctx, request)
	p.calls.Lock()
	defer p.calls.Unlock()
	p.ended = true
	switch {
	case err == nil:
		return outcome
	case ctx.Err() != nil:
		return &Outcome{End: endOf(runtime.End{Reason: runtime.Cancelled}), Outputs: p.outputs.kept}
	}
	return &Outcome{End: endOf(runtime.End{Reason: runtime.Failed, Message: err.Error()}), Outputs: p.outputs.kept}
}

type parent struct {
	user User
	// outputs stand in for the child's own list, should it die.
	outputs lastOutputs

	calls sync.RWMutex // read-locked during each call of user
	ended bool
}

func (p *parent) supervise(ctx context.Context, request *Request) (*Outcome, error) {
	var stderr lastWords
	child, toChild, fromChild, err := startChild(&stderr)
	if err != nil {
		return nil, fmt.Errorf("its process cannot be started: %w", err)
	}
	peer := rpc.NewPeer(context.Background(), fromChild, toChild, log.New(io.Discard, "", 0))
	peer.Listen(p.handle)
	defer context.AfterFunc(ctx, func() {
		time.AfterFunc(Grace, func() { _ = child.Process.Kill() })
		peer.Notify(methodStop, nil)
	})()

	var outcome Outcome
	err = peer.Call(peer.Context(), methodRun, request, &outcome)
	broken := context.Cause(peer.Context())
	peer.End(nil)
	_ = child.Process.Kill()
	exit := child.Wait()
	if err != nil && broken != nil && !errors.Is(broken, rpc.ErrTooLarge) {
		return nil, fmt.Errorf("its process ended unexpectedly (%s)", stderr.explain(exit))
	}
	if err != nil && broken != nil {
		err = broken
	}
	return &outcome, err
}

func startChild(stderr io.Writer) (child *exec.Cmd, toChild io.Writer, fromChild io.Reader, err error) {
	program, err := os.Executable()
	if err != nil {
		return nil, nil, nil, err
	}
	child = exec.Command(program, ChildFlag)
	child.Stderr = stderr
	if toChild, err = child.StdinPipe(); err != nil {
		return nil, nil, nil, err
	}
	if fromChild, err = child.StdoutPipe(); err != nil {
		return nil, nil, nil, err
	}
	return child, toChild, fromChild, child.Start()
}

func (p *parent) handle(method string, params []byte) (any, error) {
	switch method {
	case custom.MethodRunEvents:
		return relay(p, params, func(_ context.Context, batch *custom.RunEvents) (any, error) {
			for _, event := range batch.Events {
				if event.Kind == custom.EventOutput {
					p.outputs.add(custom.Output{Node: event.Node, Values: event.Values})
				}
			}
			p.user.Events(batch)
			return nil, nil
		})(context.Background())
	case methodText:
		return relay(p, params, func(_ context.Context, file *textRequest) (string, error) { return p.user.Text(file.Path), nil }), nil
	case methodInputsFile:
		return relay(p, params, func(ctx context.Context, file *InputsFile) (any, error) {
			p.user.ShowInputsFile(ctx, file)
			return nil, nil
		}), nil
	case custom.MethodInput:
		return relay(p, params, p.user.Input), nil
	case custom.MethodSecret:
		return relay(p, params, p.user.Secret), nil
	case custom.MethodHost:
		return relay(p, params, p.user.Host), nil
	}
	return nil, rpc.Unknown(method)
}

func relay[P, R any](p *parent, body []byte, call func(context.Context, *P) (R, error)) rpc.Work {
	return func(ctx context.Context) (any, error) {
		params, err := rpc.Decode[P](body)
		p.calls.RLock()
		defer p.calls.RUnlock()
		if err != nil || p.ended {
			return nil, err
		}
		return call(ctx, params)
	}
}

// lastWords keeps the start of what a dying child prints. It is never passed
// on whole, since nothing has masked it.
type lastWords struct{ text []byte }

func (w *lastWords) Write(printed []byte) (int, error) {
	const most = 4 << 10
	w.text = append(w.text, printed[:min(len(printed), most-len(w.text))]...)
	return len(printed), nil
}

func (w *lastWords) explain(exit error) string {
	for _, cause := range []string{"out of memory", "stack overflow"} {
		if strings.Contains(string(w.text), cause) {
			return cause
		}
	}
	if exit == nil {
		return "exit status 0"
	}
	return exit.Error()
}
