package debuggee

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"github.com/google/go-dap"
	"go.lsp.dev/uri"

	"bgltools/runtime"
	"bgltools/runtime/debugger"
	"bgltools/runtime/session"
	"bgltools/runtime/testrun"
	"bgltools/runtime/worker"
	"bgltools/schema"
	"bgltools/schema/value"
)

// Debuggee is a run under the debugger.
type Debuggee struct {
	// Verdict is set once a test's case has run to its end.
	Verdict *testrun.Verdict

	life     context.Context
	adapter  *worker.Parent
	setup    *Setup
	session  *session.Session
	debugger *debugger.Debugger
	// testCase is set where the launch names one.
	testCase *testrun.Case
	sources  *sources
	pace     pace
	onStop   func(path []runtime.Place)

	configured chan struct{}
	configure  func()

	// mu is held for the whole of a request, so that no stop is announced before the response that led to it.
	mu             sync.Mutex
	stop           *debugger.Stop // nil while the run goes on
	handles        handles
	lastBreakpoint int
}

// Editor is what a run in an editor adds to a debug session.
type Editor struct {
	// Open holds the URIs of the open files, by path.
	Open map[string]uri.URI
	// OnStop is told the nodes at which the run has stopped, innermost first.
	OnStop func(path []runtime.Place)
}

// Attach adds a debugger, and what the launch asks for, to the options of a run that lasts no longer than ctx.
func Attach(ctx context.Context, adapter *worker.Parent, setup *Setup, editor Editor, options *session.Options) (*Debuggee, error) {
	d := &Debuggee{life: ctx, adapter: adapter, setup: setup, onStop: editor.OnStop, configured: make(chan struct{})}
	d.configure = sync.OnceFunc(func() { close(d.configured) })
	d.sources = &sources{debuggee: d, open: editor.Open, latest: map[string]*schema.Document{}}
	mask := func(v value.Value) value.Value { return d.session.MaskValue(v) } // The session is made later.
	d.debugger = debugger.New(ctx, debugger.Options{Mask: mask, FileKey: d.sources.key, OnStop: d.stopped, OnLog: d.logPoint})
	if setup.Case == "" {
		setup.apply(options)
	} else if err := d.useCase(options); err != nil {
		return nil, err
	}
	emit := options.Emit
	options.Emit = func(e session.Event) {
		emit(e)
		d.print(e)
	}
	if !setup.NoDebug {
		options.Concurrency, options.Before, options.OnStall = 1, d.debugger.Around, d.debugger.OnStall
	}
	return d, nil
}

// Run runs the session that was made from those options, once the client has set its breakpoints.
func (d *Debuggee) Run(run *session.Session) session.Result {
	d.session = run
	if d.setup.StopOnEntry {
		d.debugger.StopAtNextVisit(debugger.AtEntry)
	}
	go d.serve()
	d.event("initialized", nil)
	select {
	case <-d.configured:
	case <-d.life.Done():
	}
	result := run.Run(d.life)
	code := d.conclude(result)
	d.mu.Lock() // The response that let the run end goes out first.
	defer d.mu.Unlock()
	d.stop = nil
	d.event("exited", dap.ExitedEventBody{ExitCode: code})
	return result
}

func (setup *Setup) apply(options *session.Options) {
	granted := &options.Host
	options.Fragment, options.Config, options.Kits = cmp.Or(options.Fragment, setup.Fragment), setup.Config, setup.Kits
	granted.Secrets = slices.Concat(granted.Secrets, setup.Secrets)
	granted.AllowHosts = slices.Concat(granted.AllowHosts, setup.AllowHosts)
	granted.TrustHosts = slices.Concat(granted.TrustHosts, setup.TrustHosts)
	granted.Replay, options.Model = setup.Replay, cmp.Or(setup.Model, options.Model)
	if !setup.AsksForGrants {
		granted.AskSecret, granted.AskHost, granted.AskTrust, options.Advise = nil, nil, nil, advice.For
	}
}

// advice names the arguments of a launch.
var advice = session.Advice{
	Secret: `set the environment variable {}, and list it under "secrets" in the launch configuration`,
	Reach:  `to let the board reach it, list {} under "allowHosts" in the launch configuration`,
	Trust:  `if you trust its boards with your secrets, list {} under "trustHosts" in the launch configuration`,
}

// serve answers requests for as long as the job lasts.
func (d *Debuggee) serve() {
	for {
		var request Request
		if d.adapter.Ask(context.Background(), MethodNext, nil, &request) != nil {
			return
		}
		d.handle(request)
	}
}

// later is a handler's result that takes time to make. Other requests are served meanwhile, so it must take the lock itself.
type later func() (any, error)

func (d *Debuggee) handle(request Request) {
	d.mu.Lock()
	defer d.mu.Unlock()
	handler, known := handlers[request.Command]
	if !known {
		d.respond(request, nil, fmt.Errorf("the request %q is not supported", request.Command))
		return
	}
	body, err := handler(d, request.Arguments)
	if work, isLater := body.(later); isLater {
		go func() {
			body, err := work()
			d.respond(request, body, err)
		}()
		return
	}
	d.respond(request, body, err)
}

func (d *Debuggee) respond(request Request, body any, err error) {
	message := Message{RequestSeq: request.Seq}
	if err != nil {
		message.Error = d.session.MaskText(err.Error())
	} else {
		message.Body = encode(body)
	}
	d.adapter.Tell(MethodSend, message)
}

func (d *Debuggee) event(name string, body any) {
	d.adapter.Tell(MethodSend, Message{Event: name, Body: encode(body)})
}

func encode(body any) string {
	if body == nil {
		return ""
	}
	text, err := json.Marshal(body)
	if err != nil {
		panic(err)
	}
	return string(text)
}
