package lsp

import (
	"go.lsp.dev/protocol"

	"bgltools/lsp/custom"
	"bgltools/lsp/workspace"
)

func documentSync() feature {
	return feature{
		routes: routes{
			protocol.MethodTextDocumentDidOpen:                onNotice((*server).didOpen),
			protocol.MethodTextDocumentDidChange:              onNotice((*server).didChange),
			protocol.MethodTextDocumentDidClose:               onNotice((*server).didClose),
			protocol.MethodWorkspaceDidChangeWorkspaceFolders: onNotice((*server).didChangeFolders),
		},
		advertise: func(_ *protocol.ClientCapabilities, server *protocol.ServerCapabilities) {
			server.TextDocumentSync = &protocol.TextDocumentSyncOptions{
				OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindIncremental), Save: protocol.Boolean(true),
			}
			server.Workspace.WorkspaceFolders = &protocol.WorkspaceFoldersServerCapabilities{
				Supported: new(true), ChangeNotifications: protocol.Boolean(true),
			}
		},
	}
}

func (s *server) didOpen(params *protocol.DidOpenTextDocumentParams) error {
	doc := s.workspace.Open(params.TextDocument)
	s.tellKind(doc)
	s.documentChanged(doc)
	return nil
}

func (s *server) didChange(params *protocol.DidChangeTextDocumentParams) error {
	before, after, err := s.workspace.Change(params)
	if err != nil {
		return err
	}
	if after.IsBoard != before.IsBoard {
		s.tellKind(after)
	}
	s.documentChanged(after)
	return nil
}

func (s *server) didClose(params *protocol.DidCloseTextDocumentParams) error {
	if doc := s.workspace.Close(params.TextDocument.URI); doc != nil {
		s.documentChanged(doc)
	}
	return nil
}

func (s *server) didChangeFolders(params *protocol.DidChangeWorkspaceFoldersParams) error {
	s.workspace.ChangeFolders(params.Event)
	s.closed.searchSoon()
	s.reporter.changed()
	return nil
}

func (s *server) documentChanged(doc *workspace.Document) {
	s.checks.forget(doc.Path)
	if doc.IsConfig() {
		s.closed.searchSoon() // It says what is excluded.
	}
	s.reporter.changed()
}

func (s *server) tellKind(doc *workspace.Document) {
	if s.client.hasPlugin {
		s.peer.Notify(custom.MethodDocumentKind, custom.DocumentKind{URI: doc.URI, Board: doc.IsBoard})
	}
}
