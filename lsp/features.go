package lsp

import (
	"context"

	"go.lsp.dev/protocol"

	"bgltools/lsp/rpc"
	"bgltools/lsp/workspace"
	"bgltools/schema"
	"bgltools/schema/jsontree"
)

// features lists everything that the server does. Code actions and inlay hints are offered in this order.
func features() []feature {
	return []feature{
		documentSync(),
		diagnostics(),
		quickFixes(),
		fixAll(),
		refactorings(),
		running(),
		progressCancelling(),
		graphPreview(),
		completion(),
		hovers(),
		symbols(),
		navigation(),
		renaming(),
		entryHints(),
		formatting(),
		lenses(),
		runHints(),

		codeActions(),
		inlayHints(),
	}
}

// feature is one thing that the server does. Any field may be left out.
type feature struct {
	routes routes
	// advertise adds the feature to what the server tells the client that it can do.
	advertise func(c client, server *protocol.ServerCapabilities)
	// actions gives the code actions for a selection. It is skipped when the client does not want actionKind, which they are all given.
	actions    func(ctx context.Context, v *view, selection jsontree.Span) ([]protocol.CodeAction, error)
	actionKind protocol.CodeActionKind
	// hints gives the inlay hints of the visible part of a board. Those outside it are dropped.
	hints func(ctx context.Context, v *view, visible jsontree.Span) ([]protocol.InlayHint, error)
}

// routes holds what handles each method. Make the values with onBoard, onWorkspace and onNotice.
type routes map[string]func(s *server, params []byte) (any, error)

// view is what a request is answered from: the workspace as it was when the
// request arrived, whatever has been typed since.
type view struct {
	*workspace.Snapshot
	server *server
	// doc is the board or kit manifest that the request is about, for onBoard.
	doc *schema.Document
}

// onWorkspace routes a request, which is handled beside later messages.
func onWorkspace[P, R any](handle func(context.Context, *view, *P) (R, error)) func(*server, []byte) (any, error) {
	return func(s *server, body []byte) (any, error) {
		params, err := rpc.Decode[P](body)
		if err != nil {
			return nil, err
		}
		v := s.view()
		return rpc.Work(func(ctx context.Context) (any, error) { return handle(ctx, v, params) }), nil
	}
}

// onBoard routes a request whose parameters have a textDocument. For one that is no board, the reply is null.
func onBoard[P, R any](handle func(context.Context, *view, *P) (R, error)) func(*server, []byte) (any, error) {
	return func(s *server, body []byte) (any, error) {
		about, err := rpc.Decode[struct {
			TextDocument protocol.TextDocumentIdentifier `json:"textDocument"`
		}](body)
		if err != nil {
			return nil, err
		}
		return onWorkspace(func(ctx context.Context, v *view, params *P) (any, error) {
			if v.doc = v.Board(v.Path(about.TextDocument.URI)); v.doc == nil {
				return nil, nil
			}
			return handle(ctx, v, params)
		})(s, body)
	}
}

// onNotice routes a notification. No later message is read until handle returns, so it must not call the client.
func onNotice[P any](handle func(*server, *P) error) func(*server, []byte) (any, error) {
	return func(s *server, body []byte) (any, error) {
		params, err := rpc.Decode[P](body)
		if err != nil {
			return nil, err
		}
		return nil, handle(s, params)
	}
}

func (s *server) view() *view { return &view{Snapshot: s.workspace.Snapshot(), server: s} }
