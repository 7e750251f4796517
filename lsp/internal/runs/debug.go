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
	"bgltools/lsp/internal/server"
	"bgltools/runtime/loader"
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
		if delete(m.debugSessions, params.Session); adapter != nil {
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
	v, command := h.View(), custom.CommandRun
	if setup.Mode == "invoke" {
		command = custom.CommandInvoke
	}
	argument := &custom.Argument{URI: v.URI(setup.Path), Graph: setup.Graph, Start: setup.Start, Inputs: setup.Inputs}
	if unsaved, err := uri.Parse(setup.Program); err == nil && !unsaved.IsFile() && v.Document(v.Path(unsaved)) != nil {
		argument.URI = unsaved
	}
	r := h.newRun(v, command, argument)
	if doc := v.Board(r.path); doc != nil && setup.Fragment != "" {
		graph, err := loader.Select(doc, setup.Fragment, filepath.Base(r.path))
		if err != nil {
			return custom.Event{Message: err.Error()}
		}
		if doc.FindGraph(graph.Pointer()) != nil { // A module's board is no graph of the file.
			argument.Graph = graph.Pointer()
		}
	}
	setup.AsksForGrants, r.debugging = true, &debugging{setup, link}
	if err := h.runs.admit(r); err != nil {
		return custom.Event{Message: err.Error()}
	}
	defer h.runs.remove(r)
	defer context.AfterFunc(ctx, r.stop)()
	if _, err := r.perform(nil); err != nil {
		return custom.Event{Message: err.Error()}
	}
	return r.outcome.Load().End
}
