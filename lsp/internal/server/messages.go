package server

import (
	"context"
	"strings"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"bgltools/schema/printable"
)

// replyTimeout is how long a reply that needs no user is waited for.
const replyTimeout = 5 * time.Second

// Show gives the user a message.
func (s *Server) Show(kind protocol.MessageType, message string) {
	s.Peer.Notify(protocol.MethodWindowShowMessage, &protocol.ShowMessageParams{Type: kind, Message: Inert(message)})
}

// ShowDocument reports whether the client showed the document. It is tried even if the client has not declared that it can.
func (s *Server) ShowDocument(ctx context.Context, params *protocol.ShowDocumentParams) bool {
	ctx, cancel := context.WithTimeout(ctx, replyTimeout)
	defer cancel()
	var result protocol.ShowDocumentResult
	return s.Peer.Call(ctx, protocol.MethodWindowShowDocument, params, &result) == nil && result.Success
}

// Send sends a request whose reply does not matter, without waiting for it.
func (s *Server) Send(method string, params any) {
	go func() {
		ctx, cancel := context.WithTimeout(s.Peer.Context(), replyTimeout)
		defer cancel()
		_ = s.Peer.Call(ctx, method, params, nil)
	}()
}

// Refusal returns the error of a valid request that cannot be granted. Editors show its text.
func Refusal(err error) error {
	const requestFailed = -32803
	return jsonrpc2.NewError(requestFailed, Inert(err.Error()))
}

// Inert keeps a board's text from acting in a message. VS Code would make "[text](command:...)" a link.
func Inert(message string) string { return strings.ReplaceAll(printable.Line(message), "](", "] (") }

// Confirm asks a question that is answered with a button titled yes, or in any other way for no.
// No comes first, since Eglot takes the first on a stray Enter.
func (s *Server) Confirm(ctx context.Context, question, yes, no string) (bool, error) {
	var chosen protocol.MessageActionItem
	err := s.Peer.Call(ctx, protocol.MethodWindowShowMessageRequest, &protocol.ShowMessageRequestParams{
		Type: protocol.MessageTypeWarning, Message: Inert(question), Actions: []protocol.MessageActionItem{{Title: no}, {Title: yes}},
	}, &chosen)
	return chosen.Title == yes, err
}
