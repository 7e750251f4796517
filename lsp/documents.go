package lsp

import (
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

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
		advertise: func(_ client, server *protocol.ServerCapabilities) {
			server.TextDocumentSync = &protocol.TextDocumentSyncOptions{
				OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindIncremental), Save: protocol.Boolean(true),
			}
			server.Workspace.WorkspaceFolders = &protocol.WorkspaceFoldersServerCapabilities{
				Supported: new(true), ChangeNotifications: protocol.Boolean(true),
			}
		},
	}
}

type didOpenParams struct {
	TextDocument workspace.Item `json:"textDocument"`
}

// didChangeParams takes a null version, which LSP allowed before 3.16.
type didChangeParams struct {
	TextDocument struct {
		URI     uri.URI `json:"uri"`
		Version int32   `json:"version"`
	} `json:"textDocument"`
	ContentChanges []workspace.Change `json:"contentChanges"`
}

func (s *server) didOpen(params *didOpenParams) error {
	doc, err := s.workspace.Open(params.TextDocument)
	if err != nil {
		return err
	}
	s.tellKind(doc)
	s.documentChanged(doc)
	return nil
}

func (s *server) didChange(params *didChangeParams) error {
	before, after, err := s.workspace.Change(params.TextDocument.URI, params.TextDocument.Version, params.ContentChanges)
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
