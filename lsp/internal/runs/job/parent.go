package job

import (
	"context"
	"sync/atomic"
	"time"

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
	// Remember takes the board's last answers, whenever they change.
	Remember(answers []custom.LastAnswer)
	// Input returns nil to cancel the run.
	Input(ctx context.Context, form *custom.InputRequest) (*custom.InputAnswer, error)
	ShowInputsFile(ctx context.Context, file *InputsFile)
	// Secret returns "" to refuse.
	Secret(ctx context.Context, question *custom.SecretRequest) (string, error)
	Host(ctx context.Context, question *custom.HostRequest) (granted bool, err error)
}

// longestSending is how long a stopped run may wait for the reply to a request that changes something.
const longestSending = 10 * time.Minute

// Run runs a board in a new process of this program, which is gone when Run
// returns. Ending ctx cancels the run. user hears nothing more afterwards.
func Run(ctx context.Context, request *Request, user User) *Outcome {
	own := worker.Pool{Grace: longestSending}
	defer own.Close()
	p := &parent{user: user, link: request.Link, journal: request.Journal}
	defer context.AfterFunc(ctx, func() {
		time.Sleep(worker.Grace)
		if !p.isSending.Load() {
			own.Close()
		}
	})()
	if request.Abandoned != nil {
		defer context.AfterFunc(request.Abandoned, own.Close)()
	}
	var outcome Outcome
	switch err := own.Do(ctx, request, &outcome, p.handle); {
	case err == nil:
		return &outcome
	case ctx.Err() != nil:
		return &Outcome{End: endOf(runtime.End{Reason: runtime.Cancelled}), Outputs: p.outputs.kept}
	default:
		return &Outcome{End: endOf(runtime.End{Reason: runtime.Failed, Message: err.Error()}), Outputs: p.outputs.kept}
	}
}

type parent struct {
	user    User
	link    rpc.Handler
	journal *Journal
	// isSending is set once the run is stopped and waits for such a reply.
	isSending atomic.Bool
	// outputs stand in for the child's own list, should it die.
	outputs lastOutputs
}

func (p *parent) handle(method string, params []byte) (any, error) {
	switch method {
	case custom.MethodRunEvents:
		return worker.Event(params, p.events)
	case methodValues:
		return worker.Event(params, p.user.Values)
	case methodRemember:
		return worker.Event(params, func(answers *[]custom.LastAnswer) { p.user.Remember(*answers) })
	case methodJournal:
		return worker.Event(params, p.journal.add)
	case methodSending:
		return worker.Event(params, func(*bool) { p.isSending.Store(true) })
	case methodText:
		return worker.Question(params, func(_ context.Context, path *string) (string, error) { return p.user.Text(*path), nil })
	case methodInputsFile:
		return worker.Question(params, func(ctx context.Context, file *InputsFile) (any, error) {
			p.user.ShowInputsFile(ctx, file)
			return nil, nil
		})
	case custom.MethodInput:
		return worker.Question(params, p.user.Input)
	case custom.MethodSecret:
		return worker.Question(params, p.user.Secret)
	case custom.MethodHost:
		return worker.Question(params, p.user.Host)
	}
	if p.link != nil {
		return p.link(method, params)
	}
	return nil, rpc.Unknown(method)
}

func (p *parent) events(batch *custom.RunEvents) {
	for _, event := range batch.Events {
		if event.Kind == custom.EventOutput {
			p.outputs.add(custom.Output{Node: event.Node, Values: event.Values})
		}
	}
	p.user.Events(batch)
}
