package session

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"bgltools/runtime"
	"bgltools/runtime/host/mask"
	"bgltools/runtime/prompt"
	"bgltools/runtime/takes"
	"bgltools/schema/value"
)

// Form is a request for input, for a person to answer.
type Form struct {
	// Place is the input that asks. In invoke mode it is the first one. Whoever answers must be shown its Wired values.
	runtime.Place
	Title, Description string
	Fields             []prompt.Field

	session *Session
	asker   runtime.Place
	wanted  *value.Object
}

// WiredParts returns how to show the values that were wired into the input. It may be called only while the form is being asked.
func (f Form) WiredParts() []prompt.Part { return Event{Values: f.Wired, session: f.session}.Parts() }

func (s *Session) answer(ctx context.Context, at runtime.Place, wanted *value.Object) (*value.Object, error) {
	s.emit(Event{Kind: Input, Place: at, Schema: wanted})
	if next := int(s.inputsTaken.Load()); next < len(s.options.Inputs) {
		s.inputsTaken.Add(1)
		values := s.options.Inputs[next]
		s.answered(at, values, wanted)
		return values, s.check(ctx, takes.PortsOf(wanted), values)
	}
	if s.options.Ask == nil {
		return nil, runtime.ErrNoAnswer
	}
	return s.ask(ctx, at, takes.Question(at.Graph, at.Node, wanted))
}

// answered reports an answer, which editors keep in their logs.
func (s *Session) answered(at runtime.Place, answer, wanted *value.Object) {
	s.host.LearnAnswer(answer, wanted)
	s.emit(Event{Kind: Answer, Place: at, Values: answer, Schema: wanted})
}

// admit takes values that were given beforehand for the ports of a schema.
func (s *Session) admit(ctx context.Context, wanted, values *value.Object) error {
	s.host.LearnAnswer(values, wanted)
	return s.check(ctx, takes.PortsOf(wanted), values)
}

// check refuses an answer that was given beforehand, if a form would.
func (s *Session) check(ctx context.Context, ports takes.Ports, answer *value.Object) error {
	if s.options.Host.Player != nil {
		// A saved case has *** in place of a password, whatever its port demands.
		ports = slices.DeleteFunc(ports, func(port takes.Port) bool { return strings.Contains(value.JSON(answer.Get(port.Name)), mask.Hidden) })
	}
	return ports.Check(ctx, answer)
}

func (s *Session) ask(ctx context.Context, at runtime.Place, wanted *value.Object) (*value.Object, error) {
	shown, metadata := s.maskObject(wanted), at.Node.Source.Get("metadata")
	form := Form{Place: s.MaskPlace(at), Fields: prompt.Fields(shown), session: s, asker: at, wanted: wanted}
	for i, field := range form.Fields {
		// Sent back unchanged, a masked pre-fill would become the value. Left empty, the default applies.
		if !value.Equal(shown.Object("properties").Get(field.Name), wanted.Object("properties").Get(field.Name)) {
			form.Fields[i].Prefill = ""
		}
	}
	form.Title = cmp.Or(shown.Text("title"), metadata.Get("title").Str(), form.ID())
	form.Description = cmp.Or(shown.Text("description"), metadata.Get("description").Str())
	values, err := s.options.Ask(ctx, form)
	if err == nil {
		s.answered(at, values, wanted)
	}
	return values, err
}

// invocation returns what the board takes in invoke mode, and the place of its first input. wanted is nil if it takes nothing.
func (s *Session) invocation() (at runtime.Place, wanted *value.Object) {
	inputs := takes.Reachable(s.board, runtime.EntryPoints(s.board).For(s.options.Start), "input")
	if s.options.Tool {
		inputs = runtime.EntryInputs(s.board, s.options.Start)
	}
	wanted, open := takes.Invocation(s.board, inputs)
	if wanted.Object("properties").Len() == 0 && !open {
		return at, nil
	}
	return runtime.Place{Path: []string{inputs[0].ID}, Graph: s.board, Node: inputs[0]}, wanted
}

// invoke invokes the board with the values that were given, or else asks for them.
func (s *Session) invoke(ctx context.Context) runtime.End {
	at, wanted := s.invocation()
	values, err := s.journaledInputs(ctx, wanted, func(wanted *value.Object) (*value.Object, error) { return s.collect(ctx, at, wanted) })
	switch {
	case errors.Is(err, runtime.ErrNoAnswer):
		return runtime.End{Reason: runtime.Waiting}
	case ctx.Err() != nil || errors.Is(err, context.Canceled):
		return runtime.End{Reason: runtime.Cancelled}
	case err != nil:
		return runtime.End{Reason: runtime.Failed, Message: err.Error(), Trace: []runtime.Place{at}}
	}
	if !s.options.Tool {
		return s.runner.Invoke(ctx, s.board, values)
	}
	if s.options.Ask == nil {
		s.runner.OnInput = nil // A question then fails the call, where it would leave a run waiting.
	}
	return s.runner.CallTool(ctx, s.board, values)
}

func (s *Session) collect(ctx context.Context, at runtime.Place, wanted *value.Object) (*value.Object, error) {
	if len(s.options.Inputs) > 0 {
		s.inputsTaken.Add(1)
		values := s.options.Inputs[0]
		return values, s.admit(ctx, wanted, values)
	}
	if s.options.Ask == nil || wanted == nil {
		return nil, nil
	}
	return s.ask(ctx, at, wanted)
}
