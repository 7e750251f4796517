package diagnostics

import (
	"context"
	"reflect"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"bgltools/lsp/internal/server"
	"bgltools/lsp/internal/workspace"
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

func (p published) publishOpen(v *server.View, doc *workspace.Document, diagnostics []protocol.Diagnostic) {
	switch shown := p[doc.Path]; {
	case shown.serial == doc.Serial && reflect.DeepEqual(shown.diagnostics, diagnostics):
		return // Each keystroke in a called board would otherwise resend those of all its callers.
	case p.has(doc.Path) && shown.uri != doc.URI:
		p.withdraw(v.Server, doc.Path) // It was published while closed, under another spelling.
	}
	p[doc.Path] = publication{uri: doc.URI, serial: doc.Serial, diagnostics: diagnostics}
	publish(v.Server, &protocol.PublishDiagnosticsParams{URI: doc.URI, Version: protocol.NewOptional(doc.Version), Diagnostics: diagnostics})
}

// clearClosed withdraws the diagnostics of documents that were open, since the file on disk may differ.
func (p published) clearClosed(v *server.View) {
	for path, shown := range p {
		if shown.id == "" && v.Document(path) == nil {
			p.withdraw(v.Server, path)
		}
	}
}

func (p published) withdraw(s *server.Server, path string) {
	publish(s, &protocol.PublishDiagnosticsParams{URI: p[path].uri})
	delete(p, path)
}

// pushClosed publishes what has changed in the files that are not open, each as soon as it is known.
func (r *Reporter) pushClosed(ctx context.Context) {
	reported := map[string]bool{}
	err := r.closed.update(ctx, r, nil, func(path string, report *closedReport) {
		if reported[path] = true; r.shown[path].id != report.id {
			r.shown[path] = publication{uri: uri.File(path), id: report.id}
			publish(r.server, &protocol.PublishDiagnosticsParams{URI: uri.File(path), Diagnostics: report.diagnostics})
		}
	})
	for path, shown := range r.shown {
		if err == nil && shown.id != "" && !reported[path] {
			r.shown.withdraw(r.server, path)
		}
	}
}

func publish(s *server.Server, params *protocol.PublishDiagnosticsParams) {
	s.Peer.Notify(protocol.MethodTextDocumentPublishDiagnostics, params)
}
