// Package runs lets an editor run boards: the commands and lenses, asking the user, and what a run leaves in the text.
package runs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"sync/atomic"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"bgltools/analysis/ide/outline"
	"bgltools/lsp/internal/custom"
	"bgltools/lsp/internal/diagnostics"
	"bgltools/lsp/internal/runs/history"
	"bgltools/lsp/internal/runs/job"
	"bgltools/lsp/internal/runs/tests"
	"bgltools/lsp/internal/server"
	"bgltools/runtime/journal"
	"bgltools/runtime/worker/rpc"
	"bgltools/schema"
	"bgltools/schema/jsontree"
)

// run is one command's run. It is the part of a job.User that is the same for every client.
type run struct {
	*server.View
	server   *manager
	id       int
	command  string
	argument *custom.Argument
	path     string
	// again is set on a run that repeats one visit of another.
	again *history.Repeat
	// earlier is the number of the run that this one goes on with, or 0. resends lets it send what that refused.
	earlier int
	resends bool
	// journal is set once the run has ended, for as long as it can go on.
	journal atomic.Pointer[journal.Memory]
	// debugging is set on a run under the debugger.
	debugging *debugging
	grants    *grants
	history   *history.History
	// outcome is set once the run has ended.
	outcome atomic.Pointer[job.Outcome]

	// abandoned ends on a second stop.
	stopped, abandoned context.Context
	stop, abandon      context.CancelFunc
	ended              chan struct{}
	// awaitsFile is set while it waits for an inputs file to be saved.
	awaitsFile atomic.Bool

	// saving guards savedAs, the case that the run was saved as.
	saving  sync.Mutex
	savedAs *custom.TestSelection
}

// frontEnd is a client's way of following a run.
type frontEnd interface {
	job.User
	// begin may add to the request.
	begin(ctx context.Context, request *job.Request, token protocol.ProgressToken)
	end(outcome *job.Outcome)
}

// manager holds what the runs of one editor share.
type manager struct {
	*server.Server
	reporter      *diagnostics.Reporter
	runs          activeRuns
	marks         lastRuns
	kept          keptRuns
	documents     valueDocuments
	grants        *grants
	standing      job.Standing
	tests         tests.Runner
	debugSessions debugSessions
	lastAnswers   sync.Map // a board's path to its []custom.LastAnswer, for a plug-in that stores none
}

// Feature lets the editor run boards.
func Feature(s *server.Server, reporter *diagnostics.Reporter, standing job.Standing) server.Feature {
	m := &manager{Server: s, reporter: reporter, standing: standing, tests: tests.Runner{Model: standing.Model}, grants: &grants{}, debugSessions: debugSessions{}}
	reporter.AddSource(m)
	return server.Feature{
		Routes: server.Routes{
			custom.MethodTargets:   server.OnWorkspace(listTargets),
			custom.MethodVisit:     server.OnWorkspace(m.describeVisit),
			custom.MethodTrace:     server.OnWorkspace(m.describeTrace),
			custom.MethodToAdapter: server.OnNotice(m.toAdapter),
			custom.MethodListTests: server.OnWorkspace(tests.List),
			custom.MethodRunTests:  server.OnWorkspace(ifTrusted(m, m.tests.Run)),
			custom.MethodTrust: server.OnNotice(func(_ *server.Server, params *custom.Trust) error {
				m.runs.trust(params.Trusted)
				return nil
			}),
		},
		Commands: server.Routes{
			custom.CommandRun: m.executeCommand, custom.CommandInvoke: m.executeCommand, custom.CommandRunNode: m.executeCommand,
			custom.CommandGoOn: m.executeCommand, custom.CommandStop: m.executeCommand,
			custom.CommandOpenVisit: server.OnCommand(m.openVisit), custom.CommandDebug: server.OnCommand(m.startDebugging),
			custom.CommandTest: server.OnCommand(ifTrusted(m, m.tests.Start)), custom.CommandSaveTest: server.OnCommand(ifTrusted(m, m.saveTest)),
		},
		TestLenses: tests.Lenses,
		Lenses:     m.listLenses,
		Actions:    m.runActions,
		ActionKind: server.CommandActionKind,
		Hints:      m.listRunHints,
		Hover:      m.hoverValues,
		Start:      func() { m.runs.trust(!s.Client.Untrusted) },
		Stop: func() func() {
			m.documents.close()
			return m.runs.stop(everyRun)
		},
	}
}

// executeCommand admits and stops runs in the order of the messages, so that a stop cannot overtake its run.
func (m *manager) executeCommand(_ *server.Server, body []byte) (any, error) {
	params, err := rpc.Decode[protocol.ExecuteCommandParams](body)
	if err != nil {
		return nil, err
	}
	argument, err := readArgument(params)
	if err != nil {
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidParams, err.Error())
	}
	v := m.View()
	path := v.Path(argument.URI)
	if params.Command == custom.CommandStop {
		for _, r := range m.runs.matching(func(r *run) bool { return r.path == path && cmp.Or(argument.Run, r.id) == r.id }) {
			if r.stopped.Err() != nil {
				r.abandon()
			}
			r.stop()
		}
		return nil, nil
	}
	r := m.newRun(v, params.Command, argument)
	if params.Command == custom.CommandGoOn {
		err = r.goOnWith()
	}
	if err == nil {
		err = m.runs.admit(r)
	}
	if err != nil {
		return nil, server.Refusal(err)
	}
	return rpc.Work(func(ctx context.Context) (any, error) { return r.execute(ctx, params.WorkDoneToken) }), nil
}

// execute makes a run that was admitted. A detached one goes on after the reply, since some editors freeze until that comes.
func (r *run) execute(ctx context.Context, token protocol.ProgressToken) (*custom.Reply, error) {
	request, err := r.prepare()
	if err != nil {
		r.server.runs.remove(r)
		return nil, server.Refusal(err)
	}
	if r.argument.Detach && r.argument.Inputs == nil {
		go r.perform(request, nil) // The client's token ends with its request.
		return nil, nil
	}
	defer context.AfterFunc(ctx, r.stop)()
	return r.perform(request, token), nil
}

func (m *manager) newRun(v *server.View, command string, argument *custom.Argument) *run {
	return &run{View: v, server: m, command: command, argument: argument, path: v.Path(argument.URI), grants: &grants{}, history: history.New(), ended: make(chan struct{})}
}

func readArgument(params *protocol.ExecuteCommandParams) (*custom.Argument, error) {
	if len(params.Arguments) != 1 {
		return nil, fmt.Errorf(`%s takes one argument, such as {"uri": "file:///boards/chat.bgl.json"}`, params.Command)
	}
	argument, err := rpc.Decode[custom.Argument](params.Arguments[0])
	if err != nil {
		return nil, err
	}
	if argument.URI.IsZero() {
		return nil, fmt.Errorf(`the argument of %s has no "uri"`, params.Command)
	}
	for _, answer := range argument.Inputs {
		if root, _ := jsontree.Parse(string(answer)); !root.Is(jsontree.Object) {
			return nil, errors.New(`each of "inputs" must be an object of values by port name`)
		}
	}
	return argument, nil
}

func (r *run) prepare() (*job.Request, error) {
	if r.Doc = r.Board(r.path); r.Doc == nil {
		_, err := r.Open(r.path)
		return nil, cmp.Or(err, fmt.Errorf("%s is not a board", r.fileName()))
	}
	if r.argument.Graph != "" && r.Doc.FindGraph(r.argument.Graph) == nil {
		return nil, fmt.Errorf("%s has no board at %q", r.fileName(), r.argument.Graph)
	}
	graph := r.argument.Graph
	if r.command == custom.CommandRunNode {
		var err error
		if graph, err = r.prepareRepeat(); err != nil {
			return nil, err
		}
	}
	request := &job.Request{
		Path: r.path, Graph: graph, Repeat: r.again, Start: r.argument.Start, Invoke: r.command == custom.CommandInvoke, Inputs: r.argument.Inputs,
		Standing: r.server.standing, Secrets: r.secrets(), Open: map[string]uri.URI{}, Unit: r.server.Client.Unit,
	}
	if r.debugging != nil {
		request.Debug, request.Link = r.debugging.setup, r.debugging.link
	}
	for doc := range r.Documents() {
		request.Open[doc.Path] = doc.URI
	}
	request.Journal, request.Abandoned = r.newJournal(), r.abandoned
	if r.earlier != 0 {
		var err error
		if request.Journal, err = r.takeJournal(); err != nil {
			return nil, err
		}
	}
	return request, nil
}

func (r *run) perform(request *job.Request, token protocol.ProgressToken) *custom.Reply {
	defer r.server.runs.remove(r)
	var front frontEnd = &plainFrontEnd{run: r}
	if r.server.Client.HasPlugin {
		front = &pluginFrontEnd{run: r}
	}
	r.server.marks.replace(r.server, r.path, nil)
	r.server.keep(r)
	front.begin(r.stopped, request, token)
	outcome := job.Run(r.stopped, request, front)
	r.offerToGoOn(request.Journal, outcome)
	r.outcome.Store(outcome)
	r.server.keep(r)
	r.server.marks.replace(r.server, r.path, outcome)
	r.grants.reject(outcome.End.Rejected)
	r.server.grants.reject(outcome.End.Rejected)
	front.end(outcome)
	return &custom.Reply{Reason: outcome.End.Reason, Outputs: outcome.Outputs, Message: outcome.End.Message, Reused: outcome.Reused}
}

// Text implements job.User.
func (r *run) Text(path string) string { return r.Document(path).Text }

func (r *run) fileName() string { return filepath.Base(r.argument.URI.Path()) }

func (r *run) mode() string {
	if r.command == custom.CommandInvoke {
		return "invoke"
	}
	return "run"
}

func (r *run) label() string { return cmp.Or(r.argument.Start, schema.DefaultLabel) }

func (r *run) title() string {
	if r.again != nil {
		return fmt.Sprintf("Run node %q of %s", r.again.Node.ID, filepath.Base(r.again.Node.File))
	}
	command := r.command
	if r.debugging != nil {
		command = custom.CommandDebug
	}
	title := commandTitle(command, r.label()) + " " + r.fileName()
	if r.label() != schema.DefaultLabel {
		title = commandTitle(command, r.label()) + " of " + r.fileName()
	}
	if r.argument.Graph != "" {
		title += ", " + outline.GraphTitle(r.Doc.FindGraph(r.argument.Graph))
	}
	return title
}
