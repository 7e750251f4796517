package runs

import (
	"context"
	"encoding/json"
	"path/filepath"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"bgltools/lsp/internal/custom"
	"bgltools/lsp/internal/dap"
	"bgltools/lsp/internal/dap/debuggee"
	"bgltools/lsp/internal/runs/job"
	"bgltools/lsp/internal/runs/tests"
	"bgltools/lsp/internal/server"
	"bgltools/runtime/loader"
	"bgltools/runtime/testrun"
	"bgltools/runtime/worker/rpc"
)

// debugSessions holds the adapters that the server hosts for a plug-in. Their runs are
// like any other, so they have the editor's text, its forms and questions, and its marks.
type debugSessions map[int]*dap.Adapter

// debugging is what a run under the debugger has besides.
type debugging struct {
	setup *debuggee.Setup
	link  rpc.Handler
}

func debugCommand(title string, argument custom.Argument) protocol.Command {
	return server.Command(title, custom.CommandDebug, custom.DebugTarget{Program: string(argument.URI), Graph: argument.Graph, Start: argument.Start})
}

// againCommand starts the same run. One under the debugger keeps its launch, whose recording may be all that keeps it off the network.
func (r *run) againCommand() protocol.Command {
	if r.debugging != nil {
		return server.Command("Debug again", custom.CommandDebug, r.debugging.setup.Launch)
	}
	return server.Command("Run again", r.command, *r.argument)
}

func (m *manager) startDebugging(_ context.Context, _ *server.View, launch *json.RawMessage) (any, error) {
	m.Peer.Notify(custom.MethodStartDebugging, &custom.StartDebugging{Launch: *launch})
	return nil, nil
}

// toAdapter is the only user of the sessions, and is called for one message at a time.
func (m *manager) toAdapter(_ *server.Server, params *custom.DebugMessage) error {
	adapter := m.debugSessions[params.Session]
	if params.Message == "" {
		delete(m.debugSessions, params.Session)
		if adapter != nil {
			go adapter.Close()
		}
		return nil
	}
	if adapter == nil {
		adapter = dap.NewAdapter(debugHost{m, params.Session})
		m.debugSessions[params.Session] = adapter
	}
	adapter.Receive([]byte(params.Message))
	return nil
}

// debugHost implements dap.Host.
type debugHost struct {
	*manager
	session int
}

func (h debugHost) Send(message []byte) {
	h.Peer.Notify(custom.MethodFromAdapter, &custom.DebugMessage{Session: h.session, Message: string(message)})
}

func (h debugHost) Text(path string) *string {
	if doc := h.View().Document(path); doc != nil {
		return &doc.Text
	}
	return nil
}

func (h debugHost) Run(ctx context.Context, setup *debuggee.Setup, link rpc.Handler) custom.Event {
	r, err := h.runFor(setup)
	if err == nil {
		setup.AsksForGrants, r.debugging = true, &debugging{setup, link}
		err = h.runs.admit(r)
	}
	if err != nil {
		return custom.Event{Message: err.Error()}
	}
	if _, err := r.execute(ctx, nil); err != nil {
		return custom.Event{Message: err.Error()}
	}
	return r.outcome.Load().End
}

// runFor returns the run of the board that a launch means.
func (m *manager) runFor(setup *debuggee.Setup) (*run, error) {
	v := m.View()
	argument := &custom.Argument{URI: v.URI(setup.Path), Graph: setup.Graph, Start: setup.Start, Inputs: setup.Inputs}
	fragment, invoke := setup.Fragment, setup.Mode == "invoke"
	if unsaved, err := uri.Parse(setup.Program); err == nil && !unsaved.IsFile() && v.Document(v.Path(unsaved)) != nil {
		argument.URI = unsaved
	}
	if setup.Case != "" {
		c, err := testrun.Prepare(v.Snapshot, setup.Path, setup.Case)
		if err != nil {
			return nil, err
		}
		argument, fragment, invoke = &custom.Argument{URI: v.URI(c.Options.Path), Start: c.Options.Start}, c.Options.Fragment, c.Options.Invoke
	}
	if doc := v.Board(v.Path(argument.URI)); doc != nil && fragment != "" {
		graph, err := loader.Select(doc, fragment, filepath.Base(doc.Location))
		if err != nil {
			return nil, err
		}
		if doc.FindGraph(graph.Pointer()) != nil { // A module's board is no graph of the file.
			argument.Graph = graph.Pointer()
		}
	}
	if invoke {
		return m.newRun(v, custom.CommandInvoke, argument), nil
	}
	return m.newRun(v, custom.CommandRun, argument), nil
}

// caseResult returns how a debugged case went, or nil for any other run.
func (r *run) caseResult(outcome *job.Outcome) *custom.TestResult {
	if outcome.Verdict == nil {
		return nil
	}
	return tests.ResultOfDebugged(r.View, r.debugging.setup.Path, r.debugging.setup.Case, outcome.Verdict)
}

// isReplayed reports whether a recording or a test's case has kept the run off the network.
func (r *run) isReplayed() bool {
	return r.debugging != nil && (r.debugging.setup.Replay != "" || r.debugging.setup.Case != "")
}
