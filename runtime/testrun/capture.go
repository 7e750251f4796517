package testrun

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"bgltools/runtime"
	"bgltools/runtime/component"
	"bgltools/runtime/host/har"
	"bgltools/runtime/session"
	"bgltools/schema/lists"
	"bgltools/schema/printable"
	"bgltools/schema/testfile"
	"bgltools/schema/value"
)

// maxCaptured is the most bytes of answers, of outputs, and of traffic, in a run that is saved as a case.
const maxCaptured = 16 << 20

// Captured is a run in the form of a case. It holds no secret.
type Captured struct {
	// Refusal, if set, says why the run makes no case. Nothing else is set then.
	Refusal string `json:",omitempty"`
	// Board and Fragment are those of the run's options.
	Board, Fragment string
	Invoke          bool
	Start           string
	// Case is the JSON of the case's keys from "now" to "expect".
	Case    string
	Traffic []har.Entry
}

// Size returns about how many bytes it holds. It may be nil.
func (c *Captured) Size() int {
	if c == nil {
		return 0
	}
	size := len(c.Case)
	for _, entry := range c.Traffic {
		size += len(entry.JSON)
	}
	return size
}

// Capture follows a user's run, to make a case of it.
type Capture struct {
	options session.Options
	started time.Time
	traffic har.Buffer

	mutex sync.Mutex
	// answers are those given beforehand and then those asked for, of which the run took so many.
	answers []value.Value
	taken   int
	asking  bool
	outputs []value.Value
	size    int
	visits  int
	// wasRefused is set if a request ended the run, since its host was refused or a recording lacks it.
	wasRefused bool
}

// NewCapture adds its hooks to options, whose own must be set by now.
func NewCapture(options *session.Options) *Capture {
	c := &Capture{options: *options, started: time.Now(), traffic: har.Buffer{Limit: maxCaptured}, outputs: []value.Value{}}
	c.answers = lists.Map(options.Inputs, func(answer *value.Object) value.Value { return answer })
	options.Host.Traffic, options.Emit, options.Around = &c.traffic, c.event, runtime.Chain(options.Around, c.visit)
	if options.Ask != nil {
		options.Ask = c.ask
	}
	return c
}

func (c *Capture) ask(ctx context.Context, form session.Form) (*value.Object, error) {
	answer, err := c.options.Ask(ctx, form)
	if err == nil {
		c.mutex.Lock()
		defer c.mutex.Unlock()
		c.answers = append(c.answers, answer.Clone())
	}
	return answer, err
}

func (c *Capture) visit(_ context.Context, visit *runtime.Visit, next func() *value.Object) *value.Object {
	results := next()
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.visits++
	for _, exchange := range visit.Exchanges {
		if _, fatal := errors.AsType[*component.Fatal](exchange.Err); fatal {
			c.wasRefused = true
		}
	}
	return results
}

func (c *Capture) event(e session.Event) {
	c.note(e)
	c.options.Emit(e)
}

func (c *Capture) note(e session.Event) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	switch e.Kind {
	case session.Input:
		c.asking = true
	case session.Answer:
		c.asking, c.taken = false, c.taken+1
	case session.Output:
		if c.size <= maxCaptured {
			c.outputs, c.size = append(c.outputs, e.Values), c.size+sizeOf(e.Values)
		}
	}
}

// sizeOf takes a value that cannot be printed to be past every limit.
func sizeOf(v value.Value) (size int) {
	defer func() {
		if recover() != nil {
			size = maxCaptured + 1
		}
	}()
	return len(value.JSON(v))
}

// End returns the case, once the session has run.
func (c *Capture) End(s *session.Session, result session.Result) *Captured {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.size > maxCaptured {
		return &Captured{Refusal: fmt.Sprintf("its outputs are larger than the limit of %d MB", maxCaptured>>20)}
	}
	if c.options.Invoke {
		c.taken = len(c.answers)
	}
	inputs := c.answers[:c.taken]
	if sizeOf(inputs) > maxCaptured {
		return &Captured{Refusal: fmt.Sprintf("its answers are larger than the limit of %d MB", maxCaptured>>20)}
	}
	keys, expect := value.ObjectOf("now", c.started.UTC().Format(time.RFC3339)), value.ObjectOf("outputs", c.outputs)
	if c.visits > testfile.DefaultMaxSteps {
		keys.Set("maxSteps", float64(2*c.visits))
	}
	switch {
	case result.Reason == runtime.Waiting, result.Reason == runtime.Cancelled && c.asking: // A chat is ended at its prompt.
		expect.Set("end", string(runtime.Waiting))
	case result.Reason == runtime.Failed && c.wasRefused:
		return &Captured{Refusal: "it ended on a request that could not be sent, which is no failure of the board's"}
	case result.Reason == runtime.Failed:
		expect.Set("error", lastingPart(result.Message, c.options.Path))
	case result.Reason == runtime.StepLimit:
		keys.Set("maxSteps", float64(*c.options.MaxSteps))
		expect.Set("end", string(runtime.StepLimit))
	case result.Reason != runtime.Done:
		return &Captured{Refusal: "it was stopped before its end"}
	}
	traffic, err := c.traffic.Entries(s.Masker())
	if err != nil {
		return &Captured{Refusal: err.Error()}
	}
	// A password is hidden wherever it went, so that the case's own "***" leads to the same requests and outputs.
	keys.Set("inputs", s.MaskValue(inputs))
	expect.Set("outputs", s.MaskValue(c.outputs))
	keys.Set("expect", expect)
	return &Captured{
		Board: c.options.Path, Fragment: c.options.Fragment, Invoke: c.options.Invoke, Start: c.options.Start,
		Case: sendable(value.JSON(keys)), Traffic: traffic,
	}
}

// lastingPart returns the start of an error's message, without this program's advice, a line that may move, or a path of this machine.
func lastingPart(message, board string) string {
	for _, end := range []string{"\n", "; ", " (line ", filepath.Dir(board)} {
		message, _, _ = strings.Cut(message, end)
	}
	return strings.TrimSuffix(printable.Cut(message, 120), "…")
}
