package script

import (
	"context"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"time"

	"golang.org/x/text/collate"

	"bgltools/runtime/lang/script/internal/engine"
	"bgltools/schema/value"
	"bgltools/schema/words"
)

// sandbox is one call. Only the goroutine that run starts may use its engine.
type sandbox struct {
	ready
	ctx      context.Context
	cancel   context.CancelCauseFunc
	requests chan<- func()
	host     Host
	argument argument
	modules  *linker // nil for a Function

	// late is set while the timers of a module that has returned are fired, and lateCall names a capability that one has called.
	late     bool
	lateCall string
	// lastFailure is the "$error" of the latest capability that failed.
	lastFailure string

	logged    int
	origin    *time.Time
	generator *rand.ChaCha8
	collator  *collate.Collator
	collation string
}

type outcome struct {
	result value.Value
	err    error
}

// run does work in a new sandbox, on another goroutine, and serves its requests meanwhile.
func run(ctx context.Context, host Host, work func(*sandbox) (value.Value, error)) (value.Value, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	if host == nil {
		host = systemHost{}
	}
	requests, done := make(chan func()), make(chan outcome, 1)
	s := &sandbox{ctx: ctx, cancel: cancel, requests: requests, host: host}
	go func() {
		growStack()
		result, err := s.live(work)
		done <- outcome{result, err}
	}()
	for ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case serve := <-requests:
			serve()
		case ended := <-done:
			if ctx.Err() != nil {
				return nil, context.Cause(ctx)
			}
			return ended.result, ended.err
		}
	}
	leaveBehind(done)
	return nil, context.Cause(ctx)
}

// growStack gives a new goroutine at once the stack that the engine would reach by several doublings.
//
//go:noinline
func growStack() {
	var frame [24 << 10]byte
	runtime.KeepAlive(&frame)
}

// live takes an engine, does work, and gives the engine back.
func (s *sandbox) live(work func(*sandbox) (value.Value, error)) (result value.Value, err error) {
	debug.SetPanicOnFault(true)
	defer func() {
		if cause := recover(); cause != nil {
			err = s.abandon(cause)
		}
	}()
	if s.ready, err = runners.take(); err != nil {
		return nil, err
	}
	s.Done, s.Host = s.ctx.Done(), s.answer
	s.LimitMemory(memoryLeft(s.ctx))
	result, err = work(s)
	err = s.withCause(s.explain(err))
	s.Restore()
	runners.put(s.ready)
	return result, err
}

// onCaller runs callback on the caller's goroutine. Once the call is cancelled
// it gives an error, and the callback may still be running.
func onCaller[T any](s *sandbox, callback func() (T, error)) (none T, err error) {
	var result T
	var failure error
	served := make(chan struct{})
	serve := func() {
		if s.ctx.Err() == nil {
			result, failure = callback()
		}
		close(served)
	}
	select {
	case s.requests <- serve:
		select {
		case <-served:
		case <-s.ctx.Done():
		}
	case <-s.ctx.Done():
	}
	if err := s.ctx.Err(); err != nil {
		return none, err
	}
	return result, failure
}

// begin hands over the argument, and returns the function `start` that prelude.js describes.
func (s *sandbox) begin(given argument, name string) (start engine.Value, err error) {
	s.argument = given
	var arguments [3]engine.Value
	for i, json := range [...]string{given.json, given.deferredKeys(), value.JSON(name)} {
		if arguments[i], err = s.ParseJSON(json); err != nil {
			return start, err
		}
	}
	return s.Call(s.beginFunction, arguments[:]...)
}

// global returns what name means at the top of the script, or undefined.
func (s *sandbox) global(name string) engine.Value {
	if words.IsIdentifier(name) {
		// Testing first is cheaper than the error for an unbound name.
		if bound, err := s.Run(builtInFile, "typeof "+name+" == 'undefined' ? void 0 : "+name); err == nil {
			return bound
		}
	}
	return engine.Undefined
}

// finish has start call the entry function that it finds among candidates, and returns its awaited value.
func (s *sandbox) finish(start engine.Value, noEntry string, candidates ...engine.Value) (value.Value, error) {
	promise, err := s.Call(start, candidates...)
	if err != nil {
		return nil, err
	}
	if promise.IsUndefined() {
		return nil, &Error{Message: noEntry}
	}
	returned, err := s.await(promise)
	if err != nil {
		return nil, err
	}
	if err := s.Unhandled(); err != nil {
		return nil, s.explainUnhandled(err)
	}
	if returned.IsUndefined() {
		return nil, &Error{Message: "the function returned undefined; it must return a value"}
	}
	result, err := s.Export(returned)
	if err != nil {
		return nil, notJSON(s.explain(err))
	}
	if s.modules != nil {
		return result, s.fireLateTimers()
	}
	return result, nil
}
