package script

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"modernc.org/quickjs"

	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// sandbox is the engine of one call. Only the goroutine that run starts may use it.
type sandbox struct {
	ctx      context.Context
	requests chan<- func()
	vm       *quickjs.VM
	held     []quickjs.Value
	log      Logger
	logged   int
	modules  *linker // nil for a Function
}

type outcome struct {
	result value.Value
	err    error
}

// run does work in a new sandbox, on another goroutine, and serves its requests meanwhile.
func run(ctx context.Context, log Logger, work func(*sandbox) (value.Value, error)) (value.Value, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	requests, done := make(chan func()), make(chan outcome, 1)
	go (&sandbox{ctx: ctx, requests: requests, log: log}).live(work, done)
	for ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case serve := <-requests:
			serve()
		case ended := <-done:
			if ctx.Err() == nil {
				return ended.result, ended.err
			}
		}
	}
	return nil, context.Cause(ctx)
}

// live starts the engine, does work, reports how that ended, and frees the engine.
func (s *sandbox) live(work func(*sandbox) (value.Value, error), done chan<- outcome) {
	// The engine is translated C. After a fault in it nothing may touch its memory, even to free it.
	debug.SetPanicOnFault(true)
	defer func() {
		if cause := recover(); cause != nil {
			select {
			case done <- outcome{err: fmt.Errorf("the script engine failed: %v", cause)}:
			default:
			}
		}
	}()
	var ended outcome
	if s.vm, ended.err = newVM(); ended.err != nil {
		done <- ended
		return
	}
	s.vm.SetMemoryLimit(memoryLeft(s.ctx))
	stop := s.interruptOnCancel()
	defer stop()
	ended.result, ended.err = work(s)
	stop()
	done <- ended
	for i := range s.held {
		s.held[i].Free()
	}
	s.vm.Close()
}

// interruptOnCancel keeps interrupting the engine once the call is cancelled,
// since the engine forgets an interrupt each time that it is entered.
func (s *sandbox) interruptOnCancel() (stop func()) {
	working, finish := context.WithCancel(context.Background())
	unwatch := context.AfterFunc(s.ctx, func() {
		for working.Err() == nil {
			s.vm.Interrupt()
			time.Sleep(10 * time.Millisecond)
		}
	})
	return func() {
		unwatch()
		finish()
	}
}

// onCaller runs callback on the caller's goroutine. After an error, which stops
// the script, the callback may still be running.
func (s *sandbox) onCaller(callback func()) error {
	served := make(chan struct{})
	select {
	case s.requests <- func() { callback(); close(served) }:
		select {
		case <-served:
		case <-s.ctx.Done():
		}
	case <-s.ctx.Done():
	}
	err := s.ctx.Err()
	if err != nil {
		s.vm.Interrupt()
	}
	return err
}

// hold takes the results of an engine call. It frees the value when the sandbox ends, and explains the error.
func (s *sandbox) hold(v quickjs.Value, err error) (quickjs.Value, error) {
	if err != nil {
		return v, s.explain(err)
	}
	s.held = append(s.held, v)
	return v, nil
}

// boot installs the globals, and returns the function that prelude.js describes.
func (s *sandbox) boot(argument value.Value, name string) (start quickjs.Value, err error) {
	if err := s.vm.RegisterHostFunc(hostFunction, s.answer); err != nil {
		return start, s.explain(err)
	}
	prelude, err := s.hold(s.vm.EvalBytecodeValue(compile(preludeSource, quickjs.EvalGlobal).bytecode))
	if err != nil {
		return start, err
	}
	return s.hold(prelude.CallValue(quickjs.UndefinedValue, value.JSON(argument), name))
}

// global returns what name means at the top of the script, or undefined.
func (s *sandbox) global(name string) any {
	if isIdentifier(name) {
		if bound, err := s.hold(s.vm.EvalValue(name, quickjs.EvalGlobal)); err == nil {
			return bound
		}
	}
	return quickjs.Undefined{}
}

// finish has start call the entry function that it finds among candidates, and returns its awaited value.
func (s *sandbox) finish(start quickjs.Value, noEntry string, candidates ...any) (value.Value, error) {
	promise, err := s.hold(start.CallValue(quickjs.UndefinedValue, candidates...))
	if err != nil {
		return nil, err
	}
	if promise.IsUndefined() {
		return nil, &Error{Message: noEntry}
	}
	result, err := s.await(promise)
	if err != nil {
		return nil, err
	}
	if result.IsUndefined() {
		return nil, &Error{Message: "the function returned undefined; it must return a value"}
	}
	text, err := result.MarshalJSON()
	if err != nil {
		return nil, notJSON(s.explain(err))
	}
	if string(text) == "undefined" {
		return nil, notJSON(errors.New("it is a function or a symbol, or its toJSON gives nothing"))
	}
	decoded, err := jsontree.Decode(string(text))
	if err != nil {
		return nil, notJSON(err)
	}
	return decoded, nil
}

// await runs the engine's jobs until promise has settled.
func (s *sandbox) await(promise quickjs.Value) (result quickjs.Value, failure error) {
	var settled, rejected bool
	fulfil := func(v quickjs.Value) {
		result, _ = s.hold(v.Dup(), nil)
		settled = true
	}
	reject := func(v quickjs.Value) {
		fulfil(v)
		rejected = true
	}
	if _, err := s.hold(promise.Then(fulfil, reject)); err != nil {
		return result, err
	}
	failure = &Error{Message: "the script waits for a promise that can never settle: nothing is left to resolve it"}
	for !settled && s.ctx.Err() == nil {
		// The engine also gives an error, which is not a thrown one, when it pauses after many jobs.
		jobs, err := s.vm.ExecutePendingJobs()
		if thrown := (*quickjs.Error)(nil); errors.As(err, &thrown) {
			failure = s.explain(thrown)
		}
		if jobs == 0 {
			break
		}
	}
	switch {
	case rejected:
		return result, s.explainValue(result)
	case settled:
		return result, nil
	}
	return result, failure
}
