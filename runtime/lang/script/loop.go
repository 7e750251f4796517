package script

import (
	"fmt"

	"bgltools/runtime/lang/script/internal/engine"
	"bgltools/schema/value"
)

// The work that is left once a function has returned may have no end, so it is bounded.
const (
	maxLateSteps  = 1 << 20
	maxLateTimers = 1_000
)

// await runs the event loop until promise has settled, and what needs no timer is done.
func (s *sandbox) await(promise engine.Value) (engine.Value, error) {
	var failedJob error
	for late := 0; late < maxLateSteps && !s.Stopped(); {
		pending := s.Pending(promise)
		if !pending {
			late++
		}
		ran, err := s.RunJob()
		if err != nil {
			failedJob = err
		}
		if ran {
			continue
		}
		if ran, err = s.turn(pending); err != nil {
			return engine.Undefined, err
		} else if !ran {
			break
		}
	}
	switch {
	case !s.Pending(promise):
		return s.Result(promise)
	case failedJob != nil:
		return engine.Undefined, failedJob
	case s.RanOutOfMemory(): // The engine drops a job for which it has no room.
		return engine.Undefined, &Error{Message: memoryMessage()}
	case s.Unhandled() != nil:
		return engine.Undefined, s.explainUnhandled(s.Unhandled())
	}
	return engine.Undefined, &Error{Message: "the script waits for a promise that can never settle: nothing is left to resolve it"}
}

// turn runs the next task of the event loop, and reports whether there was one.
func (s *sandbox) turn(withTimers bool) (ran bool, err error) {
	flag, err := s.ParseJSON(value.JSON(withTimers))
	if err != nil {
		return false, err
	}
	result, err := s.Call(s.turnFunction, flag)
	return !result.IsUndefined(), err
}

// fireLateTimers fails a module that has returned while a timer still had a capability to call.
// The timers fire with no wait and no effect. One that throws or logs is most likely a timeout that was not cleared, and is ignored.
func (s *sandbox) fireLateTimers() error {
	s.late = true
	for steps, timers := 0, 0; steps < maxLateSteps && timers < maxLateTimers && s.lateCall == "" && !s.Stopped(); steps++ {
		if ran, _ := s.RunJob(); ran {
			continue
		}
		if ran, err := s.turn(true); !ran && err == nil {
			break
		}
		timers++
	}
	if s.lateCall == "" {
		return nil
	}
	return &Error{Message: fmt.Sprintf("the module returned while a timer had yet to call @%s; await that work, or clear the timer", s.lateCall)}
}
