package job

import (
	"context"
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
	"bgltools/runtime/session"
	"bgltools/runtime/testrun"
	"bgltools/runtime/worker"
	"bgltools/schema"
	"bgltools/schema/jsontree"
)

// Do is the worker's side of a run.
func Do(ctx context.Context, server *worker.Parent, request *Request, components *component.Registry) *Outcome {
	send := func(batch *custom.RunEvents) { server.Tell(custom.MethodRunEvents, batch) }
	c := &child{
		server: server, request: request, batches: newBatcher(send), values: &valueSender{Recorder: history.NewRecorder(), server: server},
		answers: newLastAnswers(server, request), components: components,
		read: map[string]*schema.Document{}, nodes: map[nodeKey]*nodeRecord{}, inputsFiles: map[string]session.Form{},
	}
	return c.run(ctx)
}

type child struct {
	server  *worker.Parent
	request *Request
	batches *batcher
	values  *valueSender
	answers *lastAnswers
	// components is nil for the standard ones.
	components *component.Registry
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
		Source: session.Source{
			Files: loader.Cached(loader.WithOpener(disk.Files{}, c.open)), Components: c.components,
			Path: request.Path, Fragment: strings.ReplaceAll(request.Graph, "%", "%25"),
		},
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
	if err := c.server.Ask(context.Background(), methodText, path, &text); err != nil {
		return nil, err
	}
	return schema.Parse(path, text), nil
}
