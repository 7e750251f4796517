package runs

import (
	"context"
	"fmt"
	"sync"

	"go.lsp.dev/protocol"

	"bgltools/analysis/ide/embedded"
	"bgltools/lsp/internal/custom"
	"bgltools/lsp/internal/runs/job"
	"bgltools/lsp/internal/server"
	"bgltools/runtime/prompt"
)

// pluginFrontEnd follows a run with the custom messages.
type pluginFrontEnd struct {
	*run
	progress *server.Progress

	mu      sync.Mutex
	history prompt.History
}

func (a *pluginFrontEnd) begin(ctx context.Context, request *job.Request, token protocol.ProgressToken) {
	request.Visits = true
	request.LastAnswers, request.Hidden = a.recall(ctx)
	a.server.Peer.Notify(custom.MethodRunStarted, &custom.RunStarted{
		Run: a.id, URI: a.argument.URI, Mode: a.mode(), Start: a.label(), Graph: a.argument.Graph, Title: a.title(),
		Again: a.againCommand(), GoesOnWith: a.earlier,
	})
	if token != nil {
		a.progress = a.server.BeginProgress(ctx, token, a.title(), a.stop)
	}
}

func (a *pluginFrontEnd) end(outcome *job.Outcome) {
	outcome.End.Open = a.openFailure(outcome)
	outcome.End.Case = a.caseResult(outcome)
	outcome.End.Saveable = a.saveRefusal() == nil
	a.Events(&custom.RunEvents{Events: []custom.Event{outcome.End}})
	if a.progress != nil {
		a.progress.End()
	}
}

// openFailure returns the command that opens the code at which a run failed, or nil.
func (a *pluginFrontEnd) openFailure(outcome *job.Outcome) *protocol.Command {
	end, line := &outcome.End, outcome.Code.Line
	if end.Location == nil {
		return nil
	}
	v := *a.View
	if v.Doc = v.Board(v.Path(end.Location.URI)); v.Doc == nil {
		return nil
	}
	source := embedded.Failed(v.Resolver(), v.Doc, end.Pointer, outcome.Code)
	if source == nil {
		return nil
	}
	argument := custom.StringParams{URI: v.URI(v.Doc.Location), Pointer: v.Doc.Root.Pointer(source), Line: line}
	return new(server.Command(fmt.Sprintf("line %d", line), custom.CommandOpenString, argument))
}

func (a *pluginFrontEnd) Events(batch *custom.RunEvents) {
	batch.Run = a.id
	for _, event := range batch.Events {
		a.markEarlier(event.Parts)
	}
	a.server.Peer.Notify(custom.MethodRunEvents, batch)
}

func (a *pluginFrontEnd) markEarlier(parts []prompt.Part) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.history.Mark(parts)
}

func (a *pluginFrontEnd) Input(ctx context.Context, form *custom.InputRequest) (answer *custom.InputAnswer, err error) {
	form.Run = a.id
	if form.Problem == "" {
		a.markEarlier(form.Wired)
	}
	err = a.server.Peer.Call(ctx, custom.MethodInput, form, &answer)
	return answer, err
}

// recall returns the board's last answers, and the secrets that the editor stores.
func (a *pluginFrontEnd) recall(ctx context.Context) ([]custom.LastAnswer, []string) {
	if !a.server.Client.Remembers {
		stored, _ := a.server.lastAnswers.Load(a.path)
		answers, _ := stored.([]custom.LastAnswer)
		return answers, nil
	}
	var recalled custom.Recalled
	_ = a.server.Peer.Call(ctx, custom.MethodRecall, &custom.Recall{URI: a.argument.URI}, &recalled) // The run can do without.
	return recalled.Answers, recalled.Secrets
}

func (a *pluginFrontEnd) Remember(answers []custom.LastAnswer) {
	if a.server.Client.Remembers {
		a.server.Peer.Notify(custom.MethodRemember, &custom.Remember{URI: a.argument.URI, Answers: answers})
	} else {
		a.server.lastAnswers.Store(a.path, answers)
	}
}

func (*pluginFrontEnd) ShowInputsFile(context.Context, *job.InputsFile) {}

func (a *pluginFrontEnd) Secret(ctx context.Context, question *custom.SecretRequest) (string, error) {
	return a.grantSecret(ctx, question, func(ctx context.Context, question *custom.SecretRequest) (answer custom.SecretAnswer, err error) {
		err = a.server.Peer.Call(ctx, custom.MethodSecret, question, &answer)
		return answer, err
	})
}

func (a *pluginFrontEnd) Host(ctx context.Context, question *custom.HostRequest) (bool, error) {
	return a.grantHost(ctx, question, func(ctx context.Context, question *custom.HostRequest) (answer custom.HostAnswer, err error) {
		err = a.server.Peer.Call(ctx, custom.MethodHost, question, &answer)
		return answer, err
	})
}
