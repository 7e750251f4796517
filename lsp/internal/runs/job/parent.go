package job

import (
	"context"
	"sync"

	"bgltools/lsp/internal/custom"
	"bgltools/lsp/internal/runs/history"
	"bgltools/runtime"
	"bgltools/runtime/worker"
	"bgltools/runtime/worker/rpc"
)

// User is whoever a run reports to and asks. A question's context ends with the run.
type User interface {
	// Text returns the editor's text of one of the Request's Open paths.
	Text(path string) string
	// Events is called one batch at a time, and the run waits for it.
	Events(batch *custom.RunEvents)
	// Values is called like Events.
	Values(batch *history.Batch)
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
	p := &parent{user: user, link: request.Link}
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
	link rpc.Handler
	// outputs stand in for the child's own list, should it die.
	outputs lastOutputs

	calls sync.RWMutex // read-locked during each call of user
	ended bool
}

func (p *parent) supervise(ctx context.Context, request *Request) (*Outcome, error) {
	process, err := worker.Start(p.handle)
	if err != nil {
		return nil, err
	}
	defer process.Close()
	var outcome Outcome
	return &outcome, process.Do(ctx, request, &outcome)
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
	case methodValues:
		return relay(p, params, func(_ context.Context, batch *history.Batch) (any, error) {
			p.user.Values(batch)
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
	if p.link != nil {
		return p.link(method, params)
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
