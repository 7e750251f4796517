package job

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"bgltools/lsp/internal/custom"
	"bgltools/lsp/internal/dap/debuggee"
	"bgltools/lsp/internal/runs/history"
	"bgltools/runtime"
	"bgltools/runtime/component"
	"bgltools/runtime/host"
	"bgltools/runtime/host/disk"
	"bgltools/runtime/journal"
	"bgltools/runtime/loader"
	"bgltools/runtime/prompt"
	"bgltools/runtime/session"
	"bgltools/runtime/testrun"
	"bgltools/runtime/worker"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/printable"
	"bgltools/schema/value"
)

// maxEventSize is the most bytes of values or text that one event carries.
const maxEventSize = 8 << 20

// Do is the worker's side of a run.
func Do(ctx context.Context, server *worker.Parent, request *Request) *Outcome {
	return newChild(server, request).run(ctx)
}

type child struct {
	server  *worker.Parent
	request *Request
	batches *batcher
	values  *valueSender
	answers *lastAnswers
	// debuggee is set for a run under the debugger.
	debuggee *debuggee.Debuggee
	// capture is set for a run that can be saved as a test.
	capture *testrun.Capture
	// journal is set for a run that can go on later.
	journal                     *journal.Journal
	isRefused, hasReportedReuse atomic.Bool

	// A run that is left behind, stuck, may wake while its outcome is being made.
	mu      sync.Mutex
	read    map[string]*schema.Document // nil for a file that could not be read
	nodes   map[nodeKey]*nodeRecord
	current custom.At
	outputs lastOutputs
	// inputsFiles holds the form that each file was last shown for.
	inputsFiles map[string]session.Form
}

func newChild(server *worker.Parent, request *Request) *child {
	send := func(batch *custom.RunEvents) { server.Tell(custom.MethodRunEvents, batch) }
	return &child{
		server: server, request: request, batches: newBatcher(send), values: &valueSender{Recorder: history.NewRecorder(), server: server},
		answers: newLastAnswers(server, request),
		read:    map[string]*schema.Document{}, nodes: map[nodeKey]*nodeRecord{}, inputsFiles: map[string]session.Form{},
	}
}

func (c *child) run(ctx context.Context) *Outcome {
	run, err := c.newSession(ctx)
	if err != nil {
		return &Outcome{End: endOf(runtime.End{Reason: runtime.Failed, Message: err.Error()})}
	}
	c.values.session, c.answers.session = run, run
	go c.values.pace(ctx)
	go c.batches.pace(ctx)
	result := c.traverse(ctx, run)
	result.Message = run.MaskText(result.Message) // An editor keeps it, in findings and logs.
	c.flush()
	c.answers.send()

	c.mu.Lock()
	defer c.mu.Unlock()
	for path, form := range c.inputsFiles {
		removeSecrets(path, form) // An answer may have turned out to be a secret since it was read.
	}
	outcome := &Outcome{End: c.end(result), Code: result.Code, Outputs: slices.Clone(c.outputs.kept), Files: c.marks(result, run)}
	if c.capture != nil {
		outcome.Case = c.capture.End(run, result)
	}
	if c.journal != nil {
		outcome.Reused, outcome.IsRefused = c.journal.Reused(), c.isRefused.Load()
	}
	if c.debuggee != nil {
		outcome.Verdict = c.debuggee.Verdict
	}
	return outcome
}

// flush sends all that the run has done so far. The values go first, so that each visit that the editor lists has them.
func (c *child) flush() {
	c.values.flush()
	c.batches.flush()
}

func (c *child) newSession(ctx context.Context) (*session.Session, error) {
	options := c.options()
	if repeat := c.request.Repeat; repeat != nil {
		if err := repeating(&options, repeat); err != nil {
			return nil, err
		}
	}
	if c.request.Debug != nil {
		if err := c.attachDebugger(ctx, &options); err != nil {
			return nil, err
		}
	}
	if c.request.Journal != nil {
		if err := c.keepJournal(ctx, &options); err != nil {
			return nil, err
		}
	}
	// A run that goes on would make a case without the requests that its journal answers.
	if c.request.Journal != nil && len(c.request.Journal.Past) == 0 {
		c.capture = testrun.NewCapture(&options)
	}
	return session.New(options)
}

func (c *child) options() session.Options {
	request := c.request
	options := session.Options{
		Source: session.Source{Files: loader.Cached(loader.WithOpener(disk.Files{}, c.open)), Path: request.Path, Fragment: strings.ReplaceAll(request.Graph, "%", "%25")},
		Invoke: request.Invoke, Start: request.Start, Model: request.Standing.Model,
		Emit: c.emit, Visits: true, Waits: request.Visits, Deltas: request.Visits, Advise: advice.For,
		Host: host.Options{
			Secrets: slices.Concat(slices.Collect(maps.Keys(request.Secrets)), request.Standing.Secrets),
			Hidden:  request.Hidden, AllowHosts: request.Standing.AllowHosts, TrustHosts: request.Standing.TrustHosts,
			AskSecret: c.askSecret, AskHost: c.askHost(false), AskTrust: c.askHost(true),
			LookupEnv: func(name string) (string, bool) {
				if secret, granted := request.Secrets[name]; granted {
					return secret, true
				}
				return os.LookupEnv(name)
			},
		},
	}
	for _, text := range request.Inputs {
		root, _ := jsontree.Parse(string(text))
		options.Inputs = append(options.Inputs, root.ObjectValue())
	}
	if request.Inputs == nil {
		options.Ask = c.ask
	}
	return options
}

func (c *child) emit(e session.Event) {
	if e.Kind == session.Answer {
		c.answers.send()
	}
	if event, certain := c.convert(e); event.Kind != "" {
		c.batches.add(event, certain)
	}
}

// convert notes an event, and returns it for the editor, unless the editor has no use for it.
func (c *child) convert(e session.Event) (event custom.Event, certain bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	event.At = c.at(e.Place)
	switch e.Kind {
	case session.Visit:
		c.current, certain = event.At, c.countVisit(e.Place)
		if event.Visit = c.beginVisit(e); c.request.Visits {
			event.Kind = custom.EventVisit
		}
	case session.Wait:
		event.Kind, event.Text = custom.EventWait, new(printable.Cut(e.Text, 200))
	case session.VisitEnd:
		c.keepResults(e.Place, e.Unmasked.Values)
		c.values.End(e.Unmasked.Visit, e.Unmasked.Values, e.Duration)
	case session.Answer:
		event.Kind, certain = custom.EventInput, true
		present(&event, e)
	case session.Output:
		event.Kind = custom.EventOutput
		c.outputs.add(custom.Output{Node: e.ID(), Values: present(&event, e)})
	case session.Delta:
		event.Kind, certain = custom.EventDelta, true
		event.Text, event.Reset, event.Last = &e.Delta.Text, e.Delta.Step == component.Withdrawn, e.Delta.Step != component.Grown
	case session.Log:
		event.Kind, event.Level, event.Text = custom.EventLog, e.Level, new(printable.CutBytes(e.Text, maxEventSize))
	}
	return event, certain
}

// present gives an event its values and parts, or says why not. It returns the values for a reply, which has room for more.
func present(event *custom.Event, e session.Event) []byte {
	values, refusal := []byte("{}"), ""
	if nestsDeeper(e.Values, maxDepth) {
		refusal = fmt.Sprintf("nested deeper than the limit of %d", maxDepth)
	} else if e.Values != nil {
		values = value.AppendJSON(nil, e.Values)
	}
	if event.Values = values; refusal == "" && len(values) <= maxEventSize {
		event.Parts = e.Parts()
	}
	if len(values) > maxEventSize || sizeOf(event) > maxOutputsSize {
		refusal = tooLarge
	}
	if refusal != "" {
		event.Values, event.Parts = []byte("{}"), notShown(refusal)
	}
	if len(values) > maxOutputsSize {
		return event.Values
	}
	return values
}

var tooLarge = fmt.Sprintf("larger than the limit of %d MB", maxEventSize>>20)

func notShown(reason string) []prompt.Part {
	return []prompt.Part{{Title: "Not shown", Kind: prompt.TextPart, Text: "These values are " + reason + " for the editor; bglrun prints them."}}
}

// open notes each file that the run reads.
func (c *child) open(path string) (*schema.Document, error) {
	doc, err := c.parse(path)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.read[path] = doc
	return doc, err
}

// parse reads open files from the editor, and the rest from disk.
func (c *child) parse(path string) (*schema.Document, error) {
	if _, isOpen := c.request.Open[path]; !isOpen {
		return disk.Files{}.Open(path)
	}
	var text string
	if err := c.server.Ask(context.Background(), methodText, textRequest{path}, &text); err != nil {
		return nil, err
	}
	return schema.Parse(path, text), nil
}
