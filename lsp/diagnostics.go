package lsp

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"go.lsp.dev/protocol"

	"bgltools/analysis"
	"bgltools/lsp/workspace"
)

const (
	// polling is how often the files that open boards depend on are looked at, for a client that watches none.
	polling = time.Second
	// typingPause is how long the editor must be quiet before files that are not open get their turn.
	typingPause = 300 * time.Millisecond
)

// reporter keeps the client's diagnostics up to date.
type reporter struct {
	wake chan struct{}

	mu sync.Mutex
	// interrupt ends the work in hand, which a change has made stale.
	interrupt context.CancelFunc
	told      map[string]told
}

// told is what the client's diagnostics of an open document were made from.
type told struct {
	serial int64
	reads  *workspace.Reads
	run    *runMarks
}

func diagnostics() feature {
	filesChanged := onNotice(func(s *server, _ *struct{}) error {
		s.closed.searchSoon()
		s.reporter.changed()
		return nil
	})
	return feature{
		routes: routes{
			protocol.MethodInitialized:                    onNotice((*server).initialized),
			protocol.MethodTextDocumentDidSave:            filesChanged,
			protocol.MethodWorkspaceDidChangeWatchedFiles: filesChanged,
			protocol.MethodTextDocumentDiagnostic:         onWorkspace(pullDocument),
			protocol.MethodWorkspaceDiagnostic:            onWorkspace(pullWorkspace),
		},
		advertise: func(c client, server *protocol.ServerCapabilities) {
			if c.pulls {
				server.DiagnosticProvider = &protocol.DiagnosticOptions{InterFileDependencies: true, WorkspaceDiagnostics: true}
			}
		},
	}
}

func (s *server) initialized(*struct{}) error {
	if s.client.watchesFiles {
		s.prod(protocol.MethodClientRegisterCapability, &protocol.RegistrationParams{Registrations: []protocol.Registration{{
			ID: "json-files", Method: protocol.MethodWorkspaceDidChangeWatchedFiles,
			RegisterOptions: encoded(&protocol.DidChangeWatchedFilesRegistrationOptions{
				Watchers: []protocol.FileSystemWatcher{{GlobPattern: protocol.Pattern("**/*.json")}},
			}),
		}}})
	}
	s.reporter.changed()
	return nil
}

// changed says that some diagnostics may be out of date.
func (r *reporter) changed() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.interrupt != nil {
		r.interrupt()
	}
	select {
	case r.wake <- struct{}{}:
	default:
	}
}

// report works until the connection ends. It alone publishes, so that older diagnostics never overtake newer ones.
func (s *server) report() {
	for {
		changed := false
		select {
		case <-s.peer.Context().Done():
			return
		case _, changed = <-s.reporter.wake:
		case <-time.After(polling):
		}
		if s.isShutDown() {
			return
		}
		ctx, cancel := context.WithCancel(s.peer.Context())
		s.reporter.mu.Lock()
		s.reporter.interrupt = cancel
		s.reporter.mu.Unlock()
		s.reportOnce(ctx, changed)
		cancel()
	}
}

func (s *server) reportOnce(ctx context.Context, changed bool) {
	s.marks.dropOutdated(s)
	v := s.view()
	if s.client.pulls {
		s.refreshPulled(v)
		return
	}
	s.pushOpen(ctx, v)
	if !changed && !s.closed.searchIsDue() {
		return
	}
	select {
	case <-ctx.Done():
	case <-time.After(typingPause):
		s.pushClosed(ctx)
	}
}

// isCurrent reports whether the client's diagnostics of an open document hold.
func (v *view) isCurrent(path string, then told) bool {
	return v.Unchanged(then.reads) && then.run == v.server.marks.of(v, path)
}

// diagnoseOpen returns an open document's diagnostics, which the caller must send.
func (v *view) diagnoseOpen(ctx context.Context, doc *workspace.Document) ([]protocol.Diagnostic, error) {
	result, err := v.check(ctx, doc.Path)
	if err != nil {
		return nil, err
	}
	run, r := v.server.marks.of(v, doc.Path), &v.server.reporter
	r.mu.Lock()
	if r.told[doc.Path].serial <= doc.Serial {
		r.told[doc.Path] = told{doc.Serial, result.reads, run}
	}
	r.mu.Unlock()
	return append(v.diagnostics(result, analysis.Info), run.diagnostics(v, doc)...), nil
}

// takeStale forgets the documents whose diagnostics no longer hold, and returns them.
func (r *reporter) takeStale(v *view) map[string]told {
	r.mu.Lock()
	defer r.mu.Unlock()
	stale := map[string]told{}
	for path, then := range r.told {
		if v.Document(path) == nil || !v.isCurrent(path, then) {
			stale[path] = then
			delete(r.told, path)
		}
	}
	return stale
}

func (r *reporter) hasTold(path string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.told[path].reads != nil
}

func (s *server) pushOpen(ctx context.Context, v *view) {
	s.reporter.takeStale(v)
	s.shown.clearClosed(v)
	newestFirst := func(a, b *workspace.Document) int { return cmp.Compare(b.Serial, a.Serial) }
	for _, doc := range slices.SortedFunc(v.Documents(), newestFirst) {
		isOurs := doc.IsBoard || doc.IsConfig()
		if s.reporter.hasTold(doc.Path) || !isOurs && !s.shown.has(doc.Path) {
			continue
		}
		diagnostics, err := v.diagnoseOpen(ctx, doc)
		if err != nil {
			return
		}
		s.shown.publishOpen(v, doc, diagnostics)
	}
}

// refreshPulled has the client pull again when something other than a document's own text has changed its diagnostics.
func (s *server) refreshPulled(v *view) {
	refresh := false
	for path, then := range s.reporter.takeStale(v) {
		doc := v.Document(path)
		refresh = refresh || doc != nil && doc.Serial == then.serial
	}
	if refresh && s.client.refreshesDiagnostics {
		s.prod(protocol.MethodWorkspaceDiagnosticRefresh, nil)
	}
}

func pullDocument(ctx context.Context, v *view, params *protocol.DocumentDiagnosticParams) (*protocol.FullDocumentDiagnosticReport, error) {
	report := &protocol.FullDocumentDiagnosticReport{Kind: "full"}
	path := v.Path(params.TextDocument.URI)
	if doc := v.Document(path); doc != nil {
		var err error
		report.Items, err = v.diagnoseOpen(ctx, doc)
		return report, err
	}
	result, err := v.check(ctx, path)
	if err != nil {
		return nil, err
	}
	report.Items = v.diagnostics(result, analysis.Warning)
	return report, nil
}
