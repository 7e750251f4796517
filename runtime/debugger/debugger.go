// Package debugger stops a run at breakpoints, steps and failures, and shows what the run
// holds there. It knows no protocol. Every value and message that it gives out is masked.
package debugger

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"bgltools/runtime"
	"bgltools/schema"
	"bgltools/schema/value"
	"bgltools/schema/words"
)

// Options connect a debugger to its run and its user.
type Options struct {
	// Mask hides the run's secrets.
	Mask func(value.Value) value.Value
	// FileKey gives all locations of one file the same name.
	FileKey func(location string) string
	// OnStop is told of each stop. The run then waits for the stop's Resume.
	OnStop func(*Stop)
	// OnLog gets the lines of log points, and the faults of breakpoints' expressions.
	OnLog func(at runtime.Place, text string, isFault bool)
}

// Filters say which troubles stop the run.
type Filters struct{ Uncaught, Caught, Stall bool }

// Debugger serves one run, which must visit one node at a time. Around and OnStall
// are that run's hooks, and the other methods may be called from any goroutine.
type Debugger struct {
	life    context.Context
	options Options

	mu          sync.Mutex
	breakpoints map[schema.NodeName][]*Breakpoint
	filters     Filters
	// requested is the reason to stop at the very next visit, or "".
	requested Reason

	// These belong to the run's goroutine.
	endsStep func(*runtime.Visit) bool
	graphs   map[*schema.Graph]schema.NodeName
	// failedWithin holds, for each open visit, the messages of the failures in the boards that it ran. Each has had its stop there.
	failedWithin map[*runtime.Visit]map[string]bool
}

// New returns a debugger that stops at uncaught failures. The run's context must be derived from life.
func New(life context.Context, options Options) *Debugger {
	return &Debugger{
		life: life, options: options, filters: Filters{Uncaught: true},
		breakpoints: map[schema.NodeName][]*Breakpoint{}, graphs: map[*schema.Graph]schema.NodeName{}, failedWithin: map[*runtime.Visit]map[string]bool{},
	}
}

// SetFilters replaces the filters.
func (d *Debugger) SetFilters(filters Filters) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.filters = filters
}

// StopAtNextVisit stops the run at any depth, for that reason.
func (d *Debugger) StopAtNextVisit(reason Reason) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.requested = reason
}

// Around is a runtime.Hook.
func (d *Debugger) Around(ctx context.Context, visit *runtime.Visit, next func() *value.Object) *value.Object {
	defer delete(d.failedWithin, visit)
	if stop := d.stopBefore(visit); stop.Reason != "" {
		d.wait(stop, visit)
	}
	if d.life.Err() != nil {
		<-ctx.Done() // It follows at once, and the run then takes nil for its end.
		return nil
	}
	results := next()
	failure := cmp.Or(visit.Failure, visit.FailureOf(results)) // A mock fails through its results.
	if failure != nil {
		d.failed(visit, failure)
	}
	return results
}

// failed stops at the innermost node of a failure, and not again at each caller that it passes.
func (d *Debugger) failed(visit *runtime.Visit, failure *runtime.Failure) {
	if d.failedWithin[visit.Caller] == nil {
		d.failedWithin[visit.Caller] = map[string]bool{}
	}
	if visit.Caller != nil {
		d.failedWithin[visit.Caller][failure.Message] = true
	}
	switch filters := d.currentFilters(); {
	case failure.Inherited && d.failedWithin[visit][failure.Message]:
	case failure.Caught && filters.Caught:
		d.wait(&Stop{Reason: Caught, Message: d.maskText(failure.Message)}, visit)
	case !failure.Caught && filters.Uncaught:
		d.wait(&Stop{Reason: Uncaught, Message: d.maskText(failure.Message)}, visit)
	}
}

// OnStall is that of runtime.Runner.
func (d *Debugger) OnStall(_ context.Context, visit *runtime.Visit, stalls []runtime.Stall) {
	if !d.currentFilters().Stall {
		return
	}
	message := fmt.Sprintf("the board has ended while %q waits for %s", visit.ID(), words.QuotedList(stalls[0].WaitingFor))
	if len(stalls) > 1 {
		message += fmt.Sprintf(", with %s", words.Count(len(stalls)-1, "other stalled node"))
	}
	d.wait(&Stop{Reason: Stalled, Message: d.maskText(message)}, visit)
}

func (d *Debugger) currentFilters() Filters {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.filters
}

// stopBefore returns a stop with no Reason to go on. It also counts hits, and writes log points.
func (d *Debugger) stopBefore(visit *runtime.Visit) *Stop {
	stop := &Stop{}
	for _, breakpoint := range d.breakpointsAt(visit) {
		switch stops, fault := d.triggers(breakpoint, visit); {
		case stops && fault != "":
			stop.Message = fault
		case stops:
			stop.Breakpoints = append(stop.Breakpoints, breakpoint.ID)
		}
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	switch {
	case stop.Message != "":
		stop.Reason = ConditionFailed
	case d.requested != "":
		stop.Reason = d.requested
	case stop.Breakpoints != nil:
		stop.Reason = AtBreakpoint
	case d.endsStep != nil && d.endsStep(visit):
		stop.Reason = Stepped
	}
	return stop
}

// wait holds the run until the stop is resumed.
func (d *Debugger) wait(stop *Stop, visit *runtime.Visit) {
	if d.life.Err() != nil {
		return
	}
	d.StopAtNextVisit("")
	stop.resumed = make(chan Step, 1)
	for at := visit; at != nil; at = at.Caller {
		stop.Frames = append(stop.Frames, d.newFrame(at))
	}
	stop.Frames[0].Editable = !stop.Reason.IsTrouble()
	d.options.OnStop(stop)
	select {
	case step := <-stop.resumed:
		visit.Inputs, d.endsStep = stop.Frames[0].inputs, step.from(visit.Place)
	case <-d.life.Done():
	}
}

func (d *Debugger) maskText(text string) string { return value.Text(d.options.Mask(text)) }

func (d *Debugger) maskObject(object *value.Object) *value.Object {
	if object == nil {
		return value.NewObject(0)
	}
	return d.options.Mask(object).(*value.Object)
}
