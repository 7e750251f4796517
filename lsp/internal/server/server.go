// Package server is what all features of the language server stand on: the connection's
// life, the client's capabilities, the open documents, and the routing of messages.
package server

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"bgltools/analysis/recorded"
	"bgltools/lsp/internal/workspace"
	"bgltools/runtime/component"
	"bgltools/runtime/worker/rpc"
)

var (
	errExit       = errors.New("the editor said exit without shutdown")
	errClientGone = errors.New("the editor closed the connection without shutdown")
)

// Server is the connection to one editor.
type Server struct {
	Peer *rpc.Peer
	// Components are the built-in components.
	Components *component.Registry
	// Client and Workspace are set by the initialize request.
	Client    Client
	Workspace *workspace.Workspace

	version    string
	features   []Feature
	routes     Routes
	checks     sync.Map // path to *checkSlot
	recordings recorded.Library
	progresses progresses
	shutDown   chan struct{}
}

// New returns a server that reads nothing until Serve.
func New(peer *rpc.Peer, version string, components *component.Registry) *Server {
	return &Server{Peer: peer, Components: components, version: version, routes: Routes{}, shutDown: make(chan struct{})}
}

// Serve answers with those features until the connection ends. The error is nil only if the client asked for shutdown first.
func (s *Server) Serve(features []Feature) error {
	s.features = append(features, documentSync(), progressCancelling(), s.codeActions(), inlayHints(), codeLenses())
	s.features = append(s.features, s.commands())
	for _, f := range s.features {
		maps.Copy(s.routes, f.Routes)
	}
	s.Peer.Listen(s.handle)
	<-s.Peer.Context().Done()
	for _, wait := range s.stop() {
		wait()
	}

	switch cause := context.Cause(s.Peer.Context()); {
	case s.IsShutDown():
		return nil
	case errors.Is(cause, io.EOF):
		return errClientGone
	case errors.Is(cause, rpc.ErrTooLarge):
		s.Show(protocol.MessageTypeError, "bglls stops: "+cause.Error())
		return cause
	default:
		return cause
	}
}

func (s *Server) handle(method string, params []byte) (any, error) {
	switch {
	case method == protocol.MethodExit:
		s.Peer.End(errExit)
		return nil, nil
	case s.IsShutDown():
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server has shut down")
	case method == protocol.MethodInitialize:
		return s.initialize(params)
	case s.Workspace == nil:
		return nil, jsonrpc2.NewError(jsonrpc2.ServerNotInitialized, "the first request must be initialize")
	case method == protocol.MethodInitialized:
		for _, f := range s.features {
			if f.Ready != nil {
				f.Ready()
			}
		}
		return nil, nil
	case method == protocol.MethodShutdown:
		close(s.shutDown)
		s.stop()
		return nil, nil
	case s.routes[method] == nil:
		return nil, rpc.Unknown(method)
	}
	return s.routes[method](s, params)
}

// IsShutDown reports whether the client has asked for shutdown.
func (s *Server) IsShutDown() bool {
	select {
	case <-s.shutDown:
		return true
	default:
		return false
	}
}

func (s *Server) initialize(body []byte) (any, error) {
	if s.Workspace != nil {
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
	s.Client = readClient(params.Capabilities)
	s.Workspace = workspace.New(s.Client.Unit)
	folders := params.WorkspaceFolders
	// As a URI, "" would be the root of the disk.
	if root, err := uri.Parse(params.RootURI); len(folders) == 0 && params.RootURI != "" && err == nil {
		folders = []protocol.WorkspaceFolder{{URI: root}}
	}
	s.Workspace.ChangeFolders(protocol.WorkspaceFoldersChangeEvent{Added: folders})

	result := &protocol.InitializeResult{
		ServerInfo:   protocol.ServerInfo{Name: "bglls", Version: protocol.NewOptional(s.version)},
		Capabilities: protocol.ServerCapabilities{PositionEncoding: s.Client.encoding, Workspace: &protocol.WorkspaceOptions{}},
	}
	for _, f := range s.features {
		if f.Advertise != nil {
			f.Advertise(s.Client, &result.Capabilities)
		}
		if f.Start != nil {
			f.Start()
		}
	}
	return result, nil
}

func (s *Server) stop() (waits []func()) {
	for _, f := range s.features {
		if f.Stop != nil {
			waits = append(waits, f.Stop())
		}
	}
	return waits
}
