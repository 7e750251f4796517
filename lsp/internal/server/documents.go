package server

import (
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"bgltools/lsp/internal/custom"
	"bgltools/lsp/internal/workspace"
)

// documentSync keeps the workspace as the editor has it, and tells the features of each change.
func documentSync() Feature {
	return Feature{
		Routes: Routes{
			protocol.MethodTextDocumentDidOpen:                OnNotice((*Server).didOpen),
			protocol.MethodTextDocumentDidChange:              OnNotice((*Server).didChange),
			protocol.MethodTextDocumentDidSave:                OnNotice((*Server).didSave),
			protocol.MethodWorkspaceDidChangeWatchedFiles:     OnNotice((*Server).didChangeFiles),
			protocol.MethodTextDocumentDidClose:               OnNotice((*Server).didClose),
			protocol.MethodWorkspaceDidChangeWorkspaceFolders: OnNotice((*Server).didChangeFolders),
		},
		Advertise: func(_ Client, offered *protocol.ServerCapabilities) {
			offered.TextDocumentSync = &protocol.TextDocumentSyncOptions{
				OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindIncremental), Save: protocol.Boolean(true),
			}
			offered.Workspace.WorkspaceFolders = &protocol.WorkspaceFoldersServerCapabilities{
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

func (s *Server) didOpen(params *didOpenParams) error {
	doc, err := s.Workspace.Open(params.TextDocument)
	if err != nil {
		return err
	}
	s.announceKind(doc)
	s.Changed(doc)
	return nil
}

func (s *Server) didChange(params *didChangeParams) error {
	before, after := s.Workspace.Change(params.TextDocument.URI, params.TextDocument.Version, params.ContentChanges)
	if before == nil {
		return nil // On "Revert and Close", VS Code's client sends the last change after the close.
	}
	if after.IsBoard != before.IsBoard {
		s.announceKind(after)
	}
	s.Changed(after)
	return nil
}

func (s *Server) didSave(params *protocol.DidSaveTextDocumentParams) error {
	for _, f := range s.features {
		if f.Saved != nil {
			f.Saved(s.View().Path(params.TextDocument.URI))
		}
	}
	return s.didChangeFiles(nil)
}

func (s *Server) didChangeFiles(*struct{}) error {
	s.Changed(nil)
	return nil
}

func (s *Server) didClose(params *protocol.DidCloseTextDocumentParams) error {
	if doc := s.Workspace.Close(params.TextDocument.URI); doc != nil {
		s.Changed(doc)
	}
	return nil
}

func (s *Server) didChangeFolders(params *protocol.DidChangeWorkspaceFoldersParams) error {
	s.Workspace.ChangeFolders(params.Event)
	s.Changed(nil)
	return nil
}

// Changed tells the features that a document has changed or, with nil, that files on disk may have.
func (s *Server) Changed(doc *workspace.Document) {
	if doc != nil {
		s.checks.Delete(doc.Path)
	}
	for _, f := range s.features {
		if f.Changed != nil {
			f.Changed(doc)
		}
	}
}

func (s *Server) announceKind(doc *workspace.Document) {
	if s.Client.HasPlugin {
		s.Peer.Notify(custom.MethodDocumentKind, custom.DocumentKind{URI: doc.URI, Board: doc.IsBoard})
	}
}
