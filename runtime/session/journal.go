package session

import (
	"context"
	"slices"

	"bgltools/runtime"
	"bgltools/runtime/journal"
	"bgltools/schema/value"
)

// keepJournal lets the journal answer for the user and the network. What it gives is masked and reported as if they had.
func (s *Session) keepJournal(j *journal.Journal) {
	run := journal.Run{Secrets: map[string]string{}, OnReply: s.host.LearnReply, OnText: s.masker.LearnText}
	for _, name := range s.options.Host.Secrets {
		if secret := s.host.Getenv(name); secret != "" {
			run.Secrets[name] = secret
		}
	}
	if s.options.Invoke {
		_, run.Inputs = s.invocation()
	}
	run.OnAnswer = func(at runtime.Place, answer, wanted *value.Object) {
		s.emit(Event{Kind: Input, Place: at, Schema: wanted})
		s.answered(at, answer, wanted)
	}
	s.runner.Journal = j.Begin(run)
}

// journaledInputs returns the values of an invocation: the journal's, or else what collect gives for a schema.
func (s *Session) journaledInputs(ctx context.Context, wanted *value.Object, collect func(wanted *value.Object) (*value.Object, error)) (*value.Object, error) {
	if s.options.Journal == nil {
		return collect(wanted)
	}
	values, err := s.options.Journal.Inputs(ctx, s.host, len(s.options.Inputs) > 0, collect)
	s.host.LearnAnswer(values, wanted)
	return values, err
}

// emit shows an event, unless it belongs to a past that the user has seen.
func (s *Session) emit(e Event) {
	if s.options.Journal == nil {
		s.show(e)
		return
	}
	kept := e
	kept.Path = slices.Clone(e.Path)
	s.options.Journal.Show(func() { s.show(kept) })
}

// closeJournal lets a changing request that is under way end, and fails a run whose journal could not be written.
func (s *Session) closeJournal(end runtime.End, isAborted bool) runtime.End {
	j := s.options.Journal
	if j == nil {
		return end
	}
	if !isAborted {
		j.Settle()
	}
	if err := j.Close(); err != nil && end.Reason != runtime.Failed {
		return runtime.End{Reason: runtime.Failed, Message: err.Error()}
	}
	return end
}
