package server

import (
	"context"

	"go.lsp.dev/protocol"

	"bgltools/analysis/ide/markup"
	"bgltools/lsp/internal/workspace"
	"bgltools/runtime/worker/rpc"
	"bgltools/schema/jsontree"
)

// Feature is one thing that the server does. Any field may be left out.
type Feature struct {
	// Routes are by method, and Commands by the name that workspace/executeCommand gives.
	Routes, Commands Routes
	// Advertise adds the feature to what the server tells the client that it can do.
	Advertise func(c Client, offered *protocol.ServerCapabilities)

	// Actions gives the code actions for a selection. It is skipped when the client does not want ActionKind, which they are all given.
	Actions    func(ctx context.Context, v *View, selection jsontree.Span) ([]protocol.CodeAction, error)
	ActionKind protocol.CodeActionKind
	// ActsInStrings asks for Actions in a string's document too, and ActsInTests in a test file.
	ActsInStrings, ActsInTests bool
	// Hints gives the inlay hints of the visible part of a board. Those outside it are dropped.
	Hints func(ctx context.Context, v *View, visible jsontree.Span) ([]protocol.InlayHint, error)
	// Hover gives what goes above the description of the place at an offset in a board, and the span that it is about.
	Hover func(v *View, offset int) (markup.Page, jsontree.Span)
	// Lenses gives the code lenses of a board, and TestLenses those of a test file.
	Lenses, TestLenses func(v *View) []protocol.CodeLens

	// Start is called when the client's capabilities are known, and Ready when the client may be sent requests.
	Start, Ready func()
	// Changed is called when a document opens, changes or closes, and with nil when files on disk may have changed.
	// No later message is read until it returns, so it must not wait for the client.
	Changed func(doc *workspace.Document)
	// Saved is called like Changed, with the path of a document that the editor has saved.
	Saved func(path string)
	// Stop ends the feature's work, and returns a function that waits for that. It may be called twice.
	Stop func() (wait func())
}

// AddHovers puts what the features have to say about an offset above a page. An empty page takes their span.
func (v *View) AddHovers(offset int, page markup.Page, span jsontree.Span) (markup.Page, jsontree.Span) {
	for _, f := range v.Server.features {
		if f.Hover == nil {
			continue
		}
		if above, about := f.Hover(v, offset); !above.IsEmpty() {
			if page.IsEmpty() {
				span = about
			}
			above.Append(page)
			page = above
		}
	}
	return page, span
}

// Route handles one method or command. Make one with OnBoard, OnBoardOrString, OnWorkspace, OnNotice or OnCommand.
type Route func(s *Server, params []byte) (any, error)

// Routes holds routes by name.
type Routes map[string]Route

// OnWorkspace routes a request, which is handled beside later messages.
func OnWorkspace[P, R any](handle func(context.Context, *View, *P) (R, error)) Route {
	return func(s *Server, body []byte) (any, error) {
		params, err := rpc.Decode[P](body)
		if err != nil {
			return nil, err
		}
		v := s.View()
		return rpc.Work(func(ctx context.Context) (any, error) { return handle(ctx, v, params) }), nil
	}
}

// OnBoard routes a request whose parameters have a textDocument. For one that is no board, the reply is null.
func OnBoard[P, R any](handle func(context.Context, *View, *P) (R, error)) Route {
	return OnBoardOrString(func(ctx context.Context, v *View, params *P) (any, error) {
		if v.Window != nil {
			return nil, nil
		}
		return handle(ctx, v, params)
	})
}

// OnBoardOrString is OnBoard for a request that is also answered in a string's document. The handler sees
// it as a request in that string of the board, and the view converts positions and edits both ways.
func OnBoardOrString[P, R any](handle func(context.Context, *View, *P) (R, error)) Route {
	return onDocument((*View).takeBoard, handle)
}

// OnBoardStringOrTests is OnBoardOrString for a request that is also answered in a test file, which is then the view's Doc.
func OnBoardStringOrTests[P, R any](handle func(context.Context, *View, *P) (R, error)) Route {
	return onDocument((*View).takeBoardOrTests, handle)
}

func onDocument[P, R any](take func(v *View, path string) bool, handle func(context.Context, *View, *P) (R, error)) Route {
	return func(s *Server, body []byte) (any, error) {
		about, err := rpc.Decode[struct {
			TextDocument protocol.TextDocumentIdentifier `json:"textDocument"`
		}](body)
		if err != nil {
			return nil, err
		}
		return OnWorkspace(func(ctx context.Context, v *View, params *P) (any, error) {
			if !take(v, v.Path(about.TextDocument.URI)) {
				return nil, nil
			}
			return handle(ctx, v, params)
		})(s, body)
	}
}

// OnNotice routes a notification. No later message is read until handle returns, so it must not call the client.
func OnNotice[P any](handle func(*Server, *P) error) Route {
	return func(s *Server, body []byte) (any, error) {
		params, err := rpc.Decode[P](body)
		if err != nil {
			return nil, err
		}
		return nil, handle(s, params)
	}
}
