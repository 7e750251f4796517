package lsp

import (
	"context"
	"reflect"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"bgltools/lsp/workspace"
)

// published holds, by path, what a client that does not pull is showing. Only the reporter uses it.
type published map[string]publication

type publication struct {
	uri uri.URI
	// id is that of a closed file's report, and "" for an open document.
	id string
	// These are set for an open document.
	serial      int64
	diagnostics []protocol.Diagnostic
}

func (p published) has(path string) bool { return p[path].uri != "" }

func (p published) publishOpen(v *view, doc *workspace.Document, diagnostics []protocol.Diagnostic) {
	switch shown := p[doc.Path]; {
	case shown.serial == doc.Serial && reflect.DeepEqual(shown.diagnostics, diagnostics):
		return // Each keystroke in a called board would otherwise resend those of all its callers.
	case p.has(doc.Path) && shown.uri != doc.URI:
		p.withdraw(v.server, doc.Path) // It was published while closed, under another spelling.
	}
	p[doc.Path] = publication{uri: doc.URI, serial: doc.Serial, diagnostics: diagnostics}
	v.server.publish(&protocol.PublishDiagnosticsParams{URI: doc.URI, Version: protocol.NewOptional(doc.Version), Diagnostics: diagnostics})
}

// clearClosed withdraws the diagnostics of documents that were open, since the file on disk may differ.
func (p published) clearClosed(v *view) {
	for path, shown := range p {
		if shown.id == "" && v.Document(path) == nil {
			p.withdraw(v.server, path)
		}
	}
}

func (p published) withdraw(s *server, path string) {
	s.publish(&protocol.PublishDiagnosticsParams{URI: p[path].uri})
	delete(p, path)
}

// pushClosed publishes what has changed in the files that are not open, each as soon as it is known.
func (s *server) pushClosed(ctx context.Context) {
	reported := map[string]bool{}
	err := s.closed.update(ctx, s, nil, func(path string, report *closedReport) {
		if reported[path] = true; s.shown[path].id != report.id {
			s.shown[path] = publication{uri: uri.File(path), id: report.id}
			s.publish(&protocol.PublishDiagnosticsParams{URI: uri.File(path), Diagnostics: report.diagnostics})
		}
	})
	for path, shown := range s.shown {
		if err == nil && shown.id != "" && !reported[path] {
			s.shown.withdraw(s, path)
		}
	}
}

func (s *server) publish(params *protocol.PublishDiagnosticsParams) {
	s.peer.Notify(protocol.MethodTextDocumentPublishDiagnostics, params)
}
