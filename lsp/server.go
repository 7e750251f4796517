// Package lsp is the language server. It knows the protocol, and leaves what
// boards mean to the analysis and the runtime.
package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log"
	"maps"
	"strings"
	"sync"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"bgltools/lsp/rpc"
	"bgltools/lsp/workspace"
	"bgltools/schema/printable"
)

// Options are what a server needs from the program around it.
type Options struct {
	// Version is told to the client.
	Version string
	// Log takes the faults that no reply can carry.
	Log io.Writer
}

// clientPatience is how long a reply that needs no user is waited for.
const clientPatience = 5 * time.Second

var (
	errExit       = errors.New("the editor said exit without shutdown")
	errClientGone = errors.New("the editor closed the connection without shutdown")
)

type server struct {
	options  Options
	peer     *rpc.Peer
	features []feature
	routes   routes

	// These are set by initialize.
	client    client
	workspace *workspace.Workspace

	checks      checks
	reporter    reporter
	shown       published
	closed      closedFiles
	progresses  progresses
	runs        runs
	marks       lastRuns
	grants      grants
	lastAnswers sync.Map // answerKey to string

	shutDown chan struct{}
}

// Serve speaks LSP until the client exits or vanishes, or ctx ends. No run
// outlives it. The error is nil only if the client asked for shutdown first.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	s := &server{
		options: options, features: features(), routes: routes{}, shutDown: make(chan struct{}),
		reporter: reporter{wake: make(chan struct{}, 1), told: map[string]told{}},
		shown:    published{},
		closed:   closedFiles{reports: map[string]*closedReport{}},
		grants:   grants{secrets: map[string]string{}},
	}
	for _, f := range s.features {
		maps.Copy(s.routes, f.routes)
	}
	s.peer = rpc.NewPeer(ctx, in, out, log.New(options.Log, "bglls: ", 0))
	s.peer.Listen(s.handle)
	<-s.peer.Context().Done()
	s.runs.stop(everyRun)()

	switch cause := context.Cause(s.peer.Context()); {
	case s.isShutDown():
		return nil
	case errors.Is(cause, io.EOF):
		return errClientGone
	case errors.Is(cause, rpc.ErrTooLarge):
		s.show(protocol.MessageTypeError, "bglls stops: "+cause.Error())
		return cause
	default:
		return cause
	}
}

func (s *server) handle(method string, params []byte) (any, error) {
	switch {
	case method == protocol.MethodExit:
		s.peer.End(errExit)
		return nil, nil
	case s.isShutDown():
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server has shut down")
	case method == protocol.MethodInitialize:
		return s.initialize(params)
	case s.workspace == nil:
		return nil, jsonrpc2.NewError(jsonrpc2.ServerNotInitialized, "the first request must be initialize")
	case method == protocol.MethodShutdown:
		close(s.shutDown)
		s.runs.stop(everyRun)
		return nil, nil
	case s.routes[method] == nil:
		return nil, rpc.Unknown(method)
	}
	return s.routes[method](s, params)
}

func (s *server) isShutDown() bool {
	select {
	case <-s.shutDown:
		return true
	default:
		return false
	}
}

func (s *server) initialize(body []byte) (any, error) {
	if s.workspace != nil {
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is initialized already")
	}
	params, err := rpc.Decode[struct {
		Capabilities     json.RawMessage            `json:"capabilities"`
		RootURI          string                     `json:"rootUri"`
		WorkspaceFolders []protocol.WorkspaceFolder `json:"workspaceFolders"`
	}](body)
	if err != nil {
		return nil, err
	}
	s.client = readClient(params.Capabilities)
	s.workspace = workspace.New(s.client.unit)
	folders := params.WorkspaceFolders
	// As a URI, "" would be the root of the disk.
	if root, err := uri.Parse(params.RootURI); len(folders) == 0 && params.RootURI != "" && err == nil {
		folders = []protocol.WorkspaceFolder{{URI: root}}
	}
	s.workspace.ChangeFolders(protocol.WorkspaceFoldersChangeEvent{Added: folders})

	result := &protocol.InitializeResult{
		ServerInfo:   protocol.ServerInfo{Name: "bglls", Version: protocol.NewOptional(s.options.Version)},
		Capabilities: protocol.ServerCapabilities{PositionEncoding: s.client.encoding, Workspace: &protocol.WorkspaceOptions{}},
	}
	for _, f := range s.features {
		if f.advertise != nil {
			f.advertise(s.client, &result.Capabilities)
		}
	}
	s.runs.trust(!s.client.untrusted)
	go s.report()
	return result, nil
}

func (s *server) show(kind protocol.MessageType, message string) {
	s.peer.Notify(protocol.MethodWindowShowMessage, &protocol.ShowMessageParams{Type: kind, Message: inert(message)})
}

// inert keeps a board's text from acting in a message. VS Code would make "[text](command:...)" a link.
func inert(message string) string { return strings.ReplaceAll(printable.Line(message), "](", "] (") }

// prod sends a request whose reply does not matter, without waiting for it.
func (s *server) prod(method string, params any) {
	go func() {
		ctx, cancel := context.WithTimeout(s.peer.Context(), clientPatience)
		defer cancel()
		_ = s.peer.Call(ctx, method, params, nil)
	}()
}
