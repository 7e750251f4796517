package session

import (
	"context"
	"time"

	"bgltools/runtime"
	"bgltools/runtime/component"
	"bgltools/schema/value"
)

// trace is the hook that gives the events Visit and VisitEnd.
func (s *Session) trace(_ context.Context, visit *runtime.Visit, next func() *value.Object) *value.Object {
	begun := Event{Kind: Visit, Place: visit.Place, Unmasked: &Unmasked{Visit: visit, Values: visit.Inputs}}
	visit.InOrder(func() { s.emit(begun) })
	start := time.Now()
	results := next()
	if results != nil {
		s.masker.LearnRequestParts(results) // They are shown before the request that would tell.
		ended := Event{Kind: VisitEnd, Place: visit.Place, Unmasked: &Unmasked{Visit: visit, Values: results}, Duration: time.Since(start)}
		visit.InOrder(func() { s.emit(ended) })
	}
	return results
}

// Unmasked is the real data of a visit. Masking it costs time, so that is left until it is shown.
type Unmasked struct {
	// Visit may be kept, but its methods must not be called.
	Visit *runtime.Visit
	// Values are its inputs by wire, or at its end its results.
	Values *value.Object
}

// Masked returns values of the event's Unmasked as they may be shown.
func (e Event) Masked(values *value.Object) *value.Object { return e.session.maskObject(values) }

// Store returns the run's stored parts and values, unmasked. It may be used only while the event is being emitted.
func (e Event) Store() *component.Store { return e.session.runner.Store }
