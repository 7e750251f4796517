package runs

import (
	"context"
	"fmt"
	"strings"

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
	history  prompt.History
	// asked counts how often the run has asked each form.
	asked map[string]int
}

// answerKey names a field of an input, whose last typed text pre-fills the next form.
type answerKey struct{ path, graph, node, field string }

func (a *pluginFrontEnd) begin(ctx context.Context, request *job.Request, token protocol.ProgressToken) {
	request.Visits, a.asked = true, map[string]int{}
	a.server.Peer.Notify(custom.MethodRunStarted, &custom.RunStarted{
		Run: a.id, URI: a.argument.URI, Mode: a.mode(), Start: a.label(), Graph: a.argument.Graph, Title: a.title(),
		Again: a.againCommand(),
	})
	if token != nil {
		a.progress = a.server.BeginProgress(ctx, token, a.title(), a.stop)
	}
}

func (a *pluginFrontEnd) end(outcome *job.Outcome) {
	outcome.End.Open = a.openFailure(outcome)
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
		a.history.Mark(event.Parts)
	}
	a.server.Peer.Notify(custom.MethodRunEvents, batch)
}

func (a *pluginFrontEnd) Input(ctx context.Context, form *custom.InputRequest) (answer *custom.InputAnswer, err error) {
	key := func(field custom.Field) answerKey {
		return answerKey{a.path, a.argument.Graph, strings.Join(form.Path, "\x00"), field.Name}
	}
	identity := strings.Join(form.Path, "\x00") + "\x00" + form.Fields[0].Name
	if form.Problem == "" {
		a.asked[identity]++
	}
	form.Run, form.Repeated = a.id, a.asked[identity] > 1
	for i, field := range form.Fields {
		if form.Problem != "" {
			break // The fields hold what was just typed.
		} else if isNextMessage(form, field) {
			form.Fields[i].Text = ""
		} else if last, ok := a.server.lastAnswers.Load(key(field)); ok {
			form.Fields[i].Text = last.(string)
		}
	}
	if err := a.server.Peer.Call(ctx, custom.MethodInput, form, &answer); err != nil || answer == nil {
		return nil, err
	}
	for _, field := range form.Fields {
		if !isNextMessage(form, field) {
			a.server.lastAnswers.Store(key(field), answer.Texts[field.Name])
		}
	}
	return answer, nil
}

// isNextMessage reports whether a field takes a later message of a chat. It starts empty, so that a second Enter sends nothing twice.
func isNextMessage(form *custom.InputRequest, field custom.Field) bool {
	kind := prompt.Kind(field.Kind)
	return form.Repeated && (kind == prompt.LLM || len(form.Fields) == 1 && (kind == prompt.Text || kind == prompt.Multiline))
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
