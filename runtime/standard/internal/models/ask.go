package models

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"bgltools/runtime/component"
	"bgltools/runtime/lang/validate"
	"bgltools/schema/value"
)

// maxContinuations bounds the requests for one answer.
const maxContinuations = 100

// asker asks a model during one visit.
type asker struct {
	*question
	call    component.Call
	retries float64
	streams bool

	// key is "" while none is sent. hasAskedForKey is set once a refusal has led to asking for it.
	key            string
	hasAskedForKey bool
	// hasShown is set while a watcher sees some text of this visit.
	hasShown bool
	usage    *value.Object
	// markFailed is that of the last reply.
	markFailed func()
}

// reply is an answer that has passed every check.
type reply struct {
	turn *value.Object
	// json is the parsed text, where there is a schema and no call.
	json value.Value
}

func newAsker(call component.Call, inputs *value.Object) (*asker, error) {
	q, err := readQuestion(call, inputs)
	if err != nil {
		return nil, err
	}
	streams := call.IsWatched() || !value.Empty(inputs.Get("useStreaming"))
	return &asker{question: q, call: call, retries: countIn(inputs, "retry", defaultRetries), streams: streams}, nil
}

func runText(ctx context.Context, call component.Call, inputs *value.Object) (*value.Object, error) {
	said, keep := shortcut(ctx, call, inputs)
	if said.turn == nil {
		s, err := newAsker(call, inputs)
		if err != nil {
			return nil, err
		}
		if err := s.addTools(inputs.Get("tools")); err != nil {
			return nil, err
		}
		if said, err = s.ask(ctx); err != nil {
			return nil, err
		}
		keep(said)
	}
	return value.ObjectOf("context", said.turn).Overlay(said.results(conversationOf(inputs))), nil
}

// conversationOf returns the turns of "context" and "text", as the board gave them.
func conversationOf(inputs *value.Object) []value.Value {
	turns := slices.Clone(inputs.List("context"))
	if text := inputs.Get("text"); !value.Empty(text) {
		turns = append(turns, userSays(value.Text(text)).content())
	}
	return turns
}

// results returns the outputs that text and agent share, for a reply to those turns.
func (r reply) results(conversation []value.Value) *value.Object {
	results := value.NewObject(3)
	if text := textOf(r.turn.List("parts")); text != "" {
		results.Set("text", text)
	}
	if r.json != nil {
		results.Set("json", r.json)
	}
	results.Set("conversation", append(conversation, r.turn))
	return results
}

// ask returns the model's next turn. It is the one loop in which any failure of any provider is tried again.
func (s *asker) ask(ctx context.Context) (said reply, err error) {
	asked := len(s.turns)
	var useless []func()
	defer func() {
		s.turns, s.hasMisfit = s.turns[:asked], false // An answer that did not fit is no part of the conversation.
		s.endShown(err == nil)
		if err == nil || ctx.Err() != nil {
			return // Replies that a later try has made up for stay in the journal, or an agent would take another course.
		}
		for _, markFailed := range useless {
			markFailed()
		}
	}()
	var begun progress
	for tries := 1; ; tries++ {
		s.withdrawShown()
		s.showText(textOf(begun.parts))
		said, err = s.attempt(ctx, &begun)
		if err != nil && s.markFailed != nil {
			useless = append(useless, s.markFailed)
		}
		failure, mayPass := errors.AsType[*passing](err)
		if !mayPass || ctx.Err() != nil {
			return said, err
		}
		if err := s.awaitRetry(ctx, failure, tries); err != nil {
			return said, err
		}
	}
}

// progress is the beginning of an answer that Gemini gives over several requests. A retry goes on from it.
type progress struct {
	parts    []value.Value
	token    string
	requests int
}

func (s *asker) attempt(ctx context.Context, begun *progress) (reply, error) {
	body, err := s.body(s.question)
	if err != nil {
		return reply{}, err
	}
	for {
		if err := s.readKey(ctx); err != nil {
			return reply{}, err
		}
		if begun.token != "" {
			body.Set("continuationToken", begun.token)
		}
		a, err := s.exchange(ctx, body)
		if errors.Is(err, errWantsKey) {
			s.hasAskedForKey = true
			continue
		}
		if err != nil {
			return reply{}, err
		}
		parts := continued(begun.parts, a.parts())
		if a.finish == toBeContinued && a.token != "" && a.fault == nil && begun.requests < maxContinuations {
			*begun = progress{parts, a.token, begun.requests + 1}
			continue
		}
		if err := a.failure(parts, s.setsLimit()); err != nil {
			return reply{}, err
		}
		*begun = progress{}
		if s.wantsJSON() && s.provider != gemini {
			parts = unfenced(parts)
		}
		// The role would be taken for the user's if it were absent.
		return s.checked(ctx, a.content.Overlay(value.ObjectOf("role", modelRole, "parts", parts)))
	}
}

// continued joins the parts of two replies, and a text that was cut between them.
func continued(before, after []value.Value) []value.Value {
	if last := len(before) - 1; last >= 0 && len(after) > 0 && isPlainText(before[last]) && isPlainText(after[0]) {
		joined := textPart(textOf([]value.Value{before[last], after[0]}))
		return slices.Concat(before[:last], []value.Value{joined}, after[1:])
	}
	return append(slices.Clip(before), after...)
}

// unfenced takes JSON out of the Markdown fence in which a model puts it when nothing holds it to the form.
func unfenced(parts []value.Value) []value.Value {
	for i, part := range parts {
		if isPlainText(part) {
			parts[i] = textPart(validate.Unfenced(asObject(part).Text("text")))
		}
	}
	return parts
}

// checked holds an answer to the schema. If it does not fit, the next attempt tells the model why.
func (s *asker) checked(ctx context.Context, said *value.Object) (reply, error) {
	parts := said.List("parts")
	if s.schema == nil || slices.ContainsFunc(parts, isCall) {
		return reply{turn: said}, nil
	}
	parsed, err := validate.Text(ctx, textOf(parts), s.schema, false)
	fault, isFault := errors.AsType[*validate.Error](err)
	if !isFault || fault.Kind == validate.BadSchema {
		return reply{said, parsed}, err
	}
	s.hasMisfit = true
	s.turns = append(s.turns, turn{role: modelRole, parts: parts}, userSays("That does not fit the schema: "+fault.Message+". Answer again, with JSON alone."))
	return reply{}, &passing{fmt.Errorf("the model's answer does not fit the schema: %w", fault), atOnce}
}

// readKey leaves the key empty for a server that may need none, unless the user has granted one.
func (s *asker) readKey(ctx context.Context) error {
	if s.key != "" || s.mayLackKey() && s.base != "" && !s.hasAskedForKey {
		return nil
	}
	key, err := s.call.Secret(ctx, s.keyName)
	s.key = strings.TrimSpace(key)
	if err != nil && s.hasAskedForKey {
		return fmt.Errorf("the server at %s wants a key (HTTP 401): %w", s.addressName, err)
	}
	return err
}

func (s *asker) mayLackKey() bool { return s.keyIsOptional && s.call.Setting(s.keyName) == "" }

// addUsage adds the counts of one reply to those of the visit.
func (s *asker) addUsage(usage *value.Object) {
	if usage == nil {
		return
	}
	total := s.usage.Overlay(usage)
	for key, v := range usage.All() {
		if count, isCount := v.(float64); isCount {
			total.Set(key, count+numberIn(s.usage, key))
		}
	}
	s.usage = total
	s.call.Annotate("usage", total)
}

func (s *asker) showText(piece string) {
	if piece != "" && s.call.IsWatched() {
		s.hasShown = true
		s.call.Show(component.Delta{Text: piece})
	}
}

// withdrawShown keeps what a watcher sees equal to the answer that is under way.
func (s *asker) withdrawShown() {
	if s.hasShown {
		s.hasShown = false
		s.call.Show(component.Delta{Step: component.Withdrawn})
	}
}

func (s *asker) endShown(isWhole bool) {
	if s.hasShown && isWhole {
		s.call.Show(component.Delta{Step: component.Completed})
	} else if s.hasShown {
		s.call.Show(component.Delta{Step: component.Abandoned})
	}
}
