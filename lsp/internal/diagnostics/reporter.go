// Package diagnostics keeps the client's diagnostics up to date, whether it pulls them or has them pushed.
package diagnostics

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"go.lsp.dev/protocol"

	"bgltools/analysis"
	"bgltools/lsp/internal/server"
	"bgltools/lsp/internal/workspace"
	"bgltools/schema"
)

const (
	// polling is how often the files that open boards depend on are looked at, for a client that watches none.
	polling = time.Second
	// typingPause is how long the editor must be quiet before files that are not open get their turn.
	typingPause = 300 * time.Millisecond
)

// Reporter works out diagnostics in the background.
type Reporter struct {
	server  *server.Server
	sources []Source
	wake    chan struct{}
	shown   published
	closed  closedFiles

	mu sync.Mutex
	// interrupt ends the work in hand, which a change has made stale.
	interrupt context.CancelFunc
	sent      map[string]basis
}

// basis is what the client's diagnostics of an open document were made from.
type basis struct {
	serial int64
	reads  *workspace.Reads
	extras []Extra
}

// Source gives open documents diagnostics that do not come from a check, such as where a run failed.
type Source interface {
	// DropOutdated is called before each round of reports.
	DropOutdated()
	// ExtraFor returns an equal value for as long as the diagnostics stay the same, or nil if there are none.
	ExtraFor(v *server.View, path string) Extra
}

// Extra is a Source's diagnostics. It must be comparable.
type Extra interface {
	Diagnostics(v *server.View, open *workspace.Document) []protocol.Diagnostic
}

// NewReporter returns a reporter that starts when its Feature does.
func NewReporter(s *server.Server) *Reporter {
	return &Reporter{
		server: s, wake: make(chan struct{}, 1), sent: map[string]basis{}, shown: published{},
		closed: closedFiles{reports: map[string]*closedReport{}},
	}
}

// AddSource must be called before the server starts.
func (r *Reporter) AddSource(source Source) { r.sources = append(r.sources, source) }

// Feature returns the reporter's part of the server.
func (r *Reporter) Feature() server.Feature {
	return server.Feature{
		Routes: server.Routes{
			protocol.MethodTextDocumentDiagnostic: server.OnWorkspace(r.pullDocument),
			protocol.MethodWorkspaceDiagnostic:    server.OnWorkspace(r.pullWorkspace),
		},
		Advertise: func(c server.Client, offered *protocol.ServerCapabilities) {
			if c.Pulls {
				offered.DiagnosticProvider = &protocol.DiagnosticOptions{InterFileDependencies: true, WorkspaceDiagnostics: true}
			}
		},
		Start: func() { go r.report() },
		Ready: r.watchFiles,
		Changed: func(doc *workspace.Document) {
			// A config says what is excluded.
			if doc == nil || doc.IsConfig() {
				r.closed.searchSoon()
			}
			r.Changed()
		},
	}
}

func (r *Reporter) watchFiles() {
	if r.server.Client.WatchesFiles {
		r.server.Send(protocol.MethodClientRegisterCapability, &protocol.RegistrationParams{Registrations: []protocol.Registration{{
			ID: "json-files", Method: protocol.MethodWorkspaceDidChangeWatchedFiles,
			RegisterOptions: server.Encode(&protocol.DidChangeWatchedFilesRegistrationOptions{
				Watchers: []protocol.FileSystemWatcher{{GlobPattern: protocol.Pattern("**/*.json")}},
			}),
		}}})
	}
	r.Changed()
}

// Changed says that some diagnostics may be out of date.
func (r *Reporter) Changed() {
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
func (r *Reporter) report() {
	for {
		changed := false
		select {
		case <-r.server.Peer.Context().Done():
			return
		case _, changed = <-r.wake:
		case <-time.After(polling):
		}
		if r.server.IsShutDown() {
			return
		}
		ctx, cancel := context.WithCancel(r.server.Peer.Context())
		r.mu.Lock()
		r.interrupt = cancel
		r.mu.Unlock()
		r.reportOnce(ctx, changed)
		cancel()
	}
}

func (r *Reporter) reportOnce(ctx context.Context, changed bool) {
	for _, source := range r.sources {
		source.DropOutdated()
	}
	v := r.server.View()
	if r.server.Client.Pulls {
		r.refreshPulled(v)
		return
	}
	r.pushOpen(ctx, v)
	if !changed && !r.closed.searchIsDue() {
		return
	}
	select {
	case <-ctx.Done():
	case <-time.After(typingPause):
		r.pushClosed(ctx)
	}
}

func (r *Reporter) extras(v *server.View, path string) (extras []Extra) {
	for _, source := range r.sources {
		if extra := source.ExtraFor(v, path); extra != nil {
			extras = append(extras, extra)
		}
	}
	return extras
}

// diagnoseOpen returns an open document's diagnostics, which the caller must send.
func (r *Reporter) diagnoseOpen(ctx context.Context, v *server.View, doc *workspace.Document) ([]protocol.Diagnostic, error) {
	result, err := v.Check(ctx, doc.Path)
	if err != nil {
		return nil, err
	}
	extras := r.extras(v, doc.Path)
	r.mu.Lock()
	if r.sent[doc.Path].serial <= doc.Serial {
		r.sent[doc.Path] = basis{doc.Serial, result.Reads, extras}
	}
	r.mu.Unlock()
	diagnostics := v.Diagnostics(result, analysis.Info)
	for _, extra := range extras {
		diagnostics = append(diagnostics, extra.Diagnostics(v, doc)...)
	}
	return diagnostics, nil
}

// takeStale forgets the documents whose diagnostics no longer hold, and returns them.
func (r *Reporter) takeStale(v *server.View) map[string]basis {
	r.mu.Lock()
	defer r.mu.Unlock()
	stale := map[string]basis{}
	for path, then := range r.sent {
		if v.Document(path) == nil || !v.Unchanged(then.reads) || !slices.Equal(then.extras, r.extras(v, path)) {
			stale[path] = then
			delete(r.sent, path)
		}
	}
	return stale
}

func (r *Reporter) hasSent(path string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.sent[path].reads != nil
}

func (r *Reporter) pushOpen(ctx context.Context, v *server.View) {
	r.takeStale(v)
	r.shown.clearClosed(v)
	newestFirst := func(a, b *workspace.Document) int { return cmp.Compare(b.Serial, a.Serial) }
	for _, doc := range slices.SortedFunc(v.Documents(), newestFirst) {
		isOurs := doc.IsBoard || doc.IsConfig() || schema.HasTestName(doc.Path) || v.Origin(doc.Path) != nil
		if r.hasSent(doc.Path) || !isOurs && !r.shown.has(doc.Path) {
			continue
		}
		diagnostics, err := r.diagnoseOpen(ctx, v, doc)
		if err != nil {
			return
		}
		r.shown.publishOpen(v, doc, diagnostics)
	}
}

// refreshPulled has the client pull again when something other than a document's own text has changed its diagnostics.
func (r *Reporter) refreshPulled(v *server.View) {
	refresh := false
	for path, then := range r.takeStale(v) {
		doc := v.Document(path)
		refresh = refresh || doc != nil && doc.Serial == then.serial
	}
	if refresh && r.server.Client.RefreshesDiagnostics {
		r.server.Send(protocol.MethodWorkspaceDiagnosticRefresh, nil)
	}
}

func (r *Reporter) pullDocument(ctx context.Context, v *server.View, params *protocol.DocumentDiagnosticParams) (*protocol.FullDocumentDiagnosticReport, error) {
	report := &protocol.FullDocumentDiagnosticReport{Kind: "full"}
	path := v.Path(params.TextDocument.URI)
	if doc := v.Document(path); doc != nil {
		var err error
		report.Items, err = r.diagnoseOpen(ctx, v, doc)
		return report, err
	}
	result, err := v.Check(ctx, path)
	if err != nil {
		return nil, err
	}
	report.Items = v.Diagnostics(result, analysis.Warning)
	return report, nil
}
