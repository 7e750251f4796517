package debugger

import "bgltools/runtime"

// Reason is why a run has stopped.
type Reason string

// The first five come before a visit.
const (
	AtEntry         Reason = "entry"
	AtBreakpoint    Reason = "breakpoint"
	Stepped         Reason = "step"
	Paused          Reason = "pause"
	ConditionFailed Reason = "condition"
	Uncaught        Reason = "uncaught"
	Caught          Reason = "caught"
	Stalled         Reason = "stall"
)

// IsTrouble reports whether the stop is for a failure or a stall, with no visit still to come.
func (r Reason) IsTrouble() bool { return r == Uncaught || r == Caught || r == Stalled }

// Stop is a run that stands still.
type Stop struct {
	Reason Reason
	// Message describes a failure, a stall, or the fault of a condition.
	Message string
	// Breakpoints are the ids of those that were hit.
	Breakpoints []int
	// Frames has one for each node of the path, innermost first.
	Frames []*Frame

	resumed chan Step
}

// Resume lets the run go on. It may be called once, and no input may be set afterwards.
func (s *Stop) Resume(step Step) { s.resumed <- step }

// Step says how far a run goes, unless something else stops it first.
type Step int

const (
	// Continue goes on to the end.
	Continue Step = iota
	// Over goes to the next visit of this board, for this item or the next, or of a caller.
	Over
	// In goes to the next visit at any depth.
	In
	// Out goes to the first visit after the calling node has ended.
	Out
)

// from returns the test for the visit that ends the step, or nil.
func (s Step) from(start runtime.Place) func(*runtime.Visit) bool {
	depth := len(start.Path)
	switch s {
	case Over:
		return func(v *runtime.Visit) bool {
			// A module's board is made anew for each call, so graphs are compared by their source.
			return len(v.Path) < depth || len(v.Path) == depth && v.Graph.Source == start.Graph.Source
		}
	case In:
		return func(*runtime.Visit) bool { return true }
	case Out:
		return func(v *runtime.Visit) bool { return len(v.Path) < depth }
	}
	return nil
}
