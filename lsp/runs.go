package lsp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"bgltools/lsp/custom"
	"bgltools/lsp/rpc"
	"bgltools/lsp/runner"
	"bgltools/schema"
	"bgltools/schema/jsontree"
)

// maxRuns is how many runs may go on at once.
const maxRuns = 16

var errUntrusted = errors.New("boards do not run in a workspace that is not trusted")

// runs are those that are going on.
type runs struct {
	mu        sync.Mutex
	active    []*run
	lastID    int
	untrusted bool
}

// run is one command's run. It is the part of a runner.User that is the same for every client.
type run struct {
	*view
	id       int
	command  string
	argument *custom.Argument
	path     string

	stopped context.Context
	stop    context.CancelFunc
	ended   chan struct{}
	// awaitsFile is set while it waits for an inputs file to be saved.
	awaitsFile atomic.Bool
}

// audience is a client's way of following a run.
type audience interface {
	runner.User
	// begin may add to the request.
	begin(ctx context.Context, request *runner.Request, token protocol.ProgressToken)
	end(outcome *runner.Outcome)
}

func running() feature {
	return feature{
		routes: routes{
			protocol.MethodWorkspaceExecuteCommand: executeCommand,
			custom.MethodTrust: onNotice(func(s *server, params *custom.Trust) error {
				s.runs.trust(params.Trusted)
				return nil
			}),
		},
		advertise: func(_ client, server *protocol.ServerCapabilities) {
			server.ExecuteCommandProvider.Commands = []string{custom.CommandRun, custom.CommandInvoke, custom.CommandStop}
			server.ExecuteCommandProvider.WorkDoneProgress = new(true)
		},
	}
}

// executeCommand admits and stops runs in the order of the messages, so that a stop cannot overtake its run.
func executeCommand(s *server, body []byte) (any, error) {
	params, err := rpc.Decode[protocol.ExecuteCommandParams](body)
	if err != nil {
		return nil, err
	}
	argument, err := readArgument(params)
	if err != nil {
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidParams, err.Error())
	}
	v := s.view()
	path := v.Path(argument.URI)
	if params.Command == custom.CommandStop {
		s.runs.stop(func(r *run) bool { return r.path == path && cmp.Or(argument.Run, r.id) == r.id })
		return nil, nil
	}
	r := &run{view: v, command: params.Command, argument: argument, path: path, ended: make(chan struct{})}
	if err := s.runs.admit(r); err != nil {
		return nil, refusal(err)
	}
	return rpc.Work(func(ctx context.Context) (any, error) {
		defer s.runs.remove(r)
		defer context.AfterFunc(ctx, r.stop)()
		return r.perform(params.WorkDoneToken)
	}), nil
}

func readArgument(params *protocol.ExecuteCommandParams) (*custom.Argument, error) {
	if !slices.Contains([]string{custom.CommandRun, custom.CommandInvoke, custom.CommandStop}, params.Command) {
		return nil, fmt.Errorf("there is no command %q", params.Command)
	}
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

func refusal(err error) error {
	const requestFailed = -32803
	return jsonrpc2.NewError(requestFailed, inert(err.Error()))
}

func (r *run) perform(token protocol.ProgressToken) (*custom.Reply, error) {
	if r.doc = r.Board(r.path); r.doc == nil {
		_, err := r.Open(r.path)
		return nil, refusal(cmp.Or(err, fmt.Errorf("%s is not a board", r.fileName())))
	}
	if r.argument.Graph != "" && r.doc.FindGraph(r.argument.Graph) == nil {
		return nil, refusal(fmt.Errorf("%s has no board at %q", r.fileName(), r.argument.Graph))
	}
	request := &runner.Request{
		Path: r.path, Graph: r.argument.Graph, Start: r.argument.Start, Invoke: r.command == custom.CommandInvoke, Inputs: r.argument.Inputs,
		Secrets: r.server.grants.allSecrets(), Open: map[string]uri.URI{}, Unit: r.server.client.unit,
	}
	for doc := range r.Documents() {
		request.Open[doc.Path] = doc.URI
	}
	var follower audience = &plainAudience{run: r}
	if r.server.client.hasPlugin {
		follower = &pluginAudience{run: r}
	}
	r.server.marks.replace(r.server, r.path, nil)
	follower.begin(r.stopped, request, token)
	outcome := runner.Run(r.stopped, request, follower)
	r.server.marks.replace(r.server, r.path, outcome)
	r.server.grants.reject(outcome.End.Rejected)
	follower.end(outcome)
	return &custom.Reply{Reason: outcome.End.Reason, Outputs: outcome.Outputs, Message: outcome.End.Message}, nil
}

// Text implements runner.User.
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
	title := commandTitle(r.command, r.label()) + " " + r.fileName()
	if r.label() != schema.DefaultLabel {
		title = commandTitle(r.command, r.label()) + " of " + r.fileName()
	}
	if r.argument.Graph != "" {
		title += ", " + graphTitle(r.doc.FindGraph(r.argument.Graph))
	}
	return title
}

func (rs *runs) admit(r *run) error {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	switch {
	case rs.untrusted:
		return errUntrusted
	case len(rs.active) >= maxRuns:
		return fmt.Errorf("the limit of %d runs at once is reached: stop one first", maxRuns)
	}
	rs.lastID++
	r.id = rs.lastID
	r.stopped, r.stop = context.WithCancel(context.Background())
	rs.active = append(rs.active, r)
	return nil
}

func (rs *runs) remove(r *run) {
	r.stop()
	rs.mu.Lock()
	rs.active = slices.DeleteFunc(rs.active, func(other *run) bool { return other == r })
	rs.mu.Unlock()
	close(r.ended)
	r.server.refreshLenses()
}

func (rs *runs) matching(wanted func(*run) bool) []*run {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(rs.active), func(r *run) bool { return !wanted(r) })
}

// stop cancels runs, and returns a function that waits until their processes are gone.
func (rs *runs) stop(wanted func(*run) bool) (wait func()) {
	stopped := rs.matching(wanted)
	for _, r := range stopped {
		r.stop()
	}
	return func() {
		// By then each child is killed, though its run may be stuck writing to a client that reads no more.
		killed := time.After(runner.Grace + time.Second)
		for _, r := range stopped {
			select {
			case <-r.ended:
			case <-killed:
				return
			}
		}
	}
}

func everyRun(*run) bool { return true }

func (rs *runs) trust(trusted bool) {
	rs.mu.Lock()
	rs.untrusted = !trusted
	rs.mu.Unlock()
	if !trusted {
		rs.stop(everyRun)
	}
}
