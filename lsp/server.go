// Package lsp is the language server. It knows the protocol, and leaves what
// boards mean to the analysis and the runtime.
package lsp

import (
	"context"
	"errors"
	"io"
	"log"
	"maps"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"bgltools/lsp/rpc"
	"bgltools/lsp/workspace"
)

// Options are what a server needs from the program around it.
type Options struct {
	// Version is told to the client.
	Version string
	// Log takes the faults that no reply can carry.
	Log io.Writer
}

var (
	errExit       = errors.New("the editor said exit without shutdown")
	errClientGone = errors.New("the editor closed the connection without shutdown")
)

type server struct {
	options  Options
	log      *log.Logger
	peer     *rpc.Peer
	features []feature
	routes   routes

	// These are set by initialize.
	client    client
	workspace *workspace.Workspace

	shutDown chan struct{}
}

// Serve speaks LSP until the client exits or vanishes, or ctx ends. No run
// outlives it. The error is nil only if the client asked for shutdown first.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	s := &server{options: options, log: log.New(options.Log, "bglls: ", 0), features: features(), routes: routes{}, shutDown: make(chan struct{})}
	for _, f := range s.features {
		maps.Copy(s.routes, f.routes)
	}
	s.peer = rpc.NewPeer(ctx, in, out, s.log)
	s.peer.Listen(s.handle)
	<-s.peer.Context().Done()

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
	params, err := rpc.Decode[protocol.InitializeParams](body)
	if err != nil {
		return nil, err
	}
	s.client = readClient(&params.Capabilities)
	s.workspace = workspace.New(s.client.unit())
	folders, _ := params.WorkspaceFolders.Get()
	if root := params.RootURI; len(folders) == 0 && root != nil { //nolint:staticcheck // Simple clients send nothing else.
		folders = []protocol.WorkspaceFolder{{URI: *root}}
	}
	s.workspace.ChangeFolders(protocol.WorkspaceFoldersChangeEvent{Added: folders})

	result := &protocol.InitializeResult{
		ServerInfo:   protocol.ServerInfo{Name: "bglls", Version: protocol.NewOptional(s.options.Version)},
		Capabilities: protocol.ServerCapabilities{PositionEncoding: s.client.encoding(), Workspace: &protocol.WorkspaceOptions{}},
	}
	for _, f := range s.features {
		if f.advertise != nil {
			f.advertise(s.client.ClientCapabilities, &result.Capabilities)
		}
	}
	return result, nil
}

func (s *server) show(kind protocol.MessageType, message string) {
	s.peer.Notify(protocol.MethodWindowShowMessage, &protocol.ShowMessageParams{Type: kind, Message: message})
}
