package diagnostics

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"go.lsp.dev/protocol"

	"bgltools/analysis"
	"bgltools/lsp/internal/server"
	"bgltools/lsp/internal/workspace"
	"bgltools/runtime/loader"
)

const (
	// idleFactor is how many times as long as a search took the next one waits, so that a huge folder keeps no core busy.
	idleFactor = 100
	// progressFrom is how many files to check are worth showing progress for.
	progressFrom = 20
)

// closedFiles holds the errors and warnings of the workspace's files that are not open.
type closedFiles struct {
	// searchAfter is when the folders are next searched, in Unix nanoseconds.
	searchAfter atomic.Int64

	mu         sync.Mutex
	candidates []string
	reports    map[string]*closedReport
}

type closedReport struct {
	reads       *workspace.Reads
	diagnostics []protocol.Diagnostic
	// id is equal for equal diagnostics.
	id string
}

func (c *closedFiles) searchSoon() { c.searchAfter.Store(0) }

func (c *closedFiles) searchIsDue() bool { return time.Now().UnixNano() >= c.searchAfter.Load() }

// update checks the files that have changed, or whose dependencies have, and
// calls each with every file that has diagnostics. What it has done is kept if ctx ends.
func (c *closedFiles) update(ctx context.Context, r *Reporter, token protocol.ProgressToken, each func(string, *closedReport)) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	configs := r.configsRead()
	kept := make(map[string]*closedReport, len(c.reports))
	keep := func(path string, report *closedReport) {
		kept[path] = report
		addConfigs(configs, report.reads)
		if len(report.diagnostics) > 0 {
			each(path, report)
		}
	}
	stale, err := c.findStale(ctx, r, keep)
	if err != nil {
		return err
	}
	if err := c.check(ctx, r, stale, token, keep); err != nil {
		return err
	}
	if err := c.check(ctx, r, c.keepCurrent(ctx, r.server.View(), slices.Collect(maps.Keys(configs)), keep), nil, keep); err != nil {
		return err
	}
	c.reports = kept
	return ctx.Err()
}

// findStale searches the folders if that is due, and returns the files that need a check.
func (c *closedFiles) findStale(ctx context.Context, r *Reporter, keep func(string, *closedReport)) ([]string, error) {
	began, due, v := time.Now(), c.searchAfter.Load(), r.server.View()
	if c.searchIsDue() {
		candidates, err := v.Candidates(ctx)
		if err != nil {
			return nil, err
		}
		c.candidates = candidates
		defer func() { c.searchAfter.CompareAndSwap(due, time.Now().Add(idleFactor*time.Since(began)).UnixNano()) }()
	}
	return c.keepCurrent(ctx, v, c.candidates, keep), ctx.Err()
}

// keepCurrent keeps the reports that still hold, and returns the other paths that are not open.
func (c *closedFiles) keepCurrent(ctx context.Context, v *server.View, paths []string, keep func(string, *closedReport)) (stale []string) {
	for _, path := range paths {
		switch report := c.reports[path]; {
		case v.Document(path) != nil:
		case report != nil && ctx.Err() == nil && v.Unchanged(report.reads):
			keep(path, report)
		default:
			stale = append(stale, path)
		}
	}
	return stale
}

func (c *closedFiles) check(ctx context.Context, r *Reporter, stale []string, token protocol.ProgressToken, keep func(string, *closedReport)) error {
	shown := &server.Progress{}
	if len(stale) >= progressFrom {
		shown = r.server.BeginProgress(ctx, token, "Checking boards", nil)
		defer shown.End()
	}
	for i, path := range stale {
		shown.Count(i, len(stale))
		// A view holds every file that it has read, so each gets its own.
		report, err := reportClosed(ctx, r.server.View(), path)
		if err != nil {
			return err
		}
		c.reports[path] = report
		keep(path, report)
	}
	return nil
}

func reportClosed(ctx context.Context, v *server.View, path string) (*closedReport, error) {
	result, err := v.Check(ctx, path)
	if err != nil {
		return nil, err
	}
	report := &closedReport{reads: result.Reads, diagnostics: v.Diagnostics(result, analysis.Warning)}
	if len(report.diagnostics) > 0 {
		report.id = fmt.Sprintf("%.12x", sha256.Sum256(server.Encode(report.diagnostics)))
	}
	return report, nil
}

// configsRead returns the configs that apply to open boards.
func (r *Reporter) configsRead() map[string]bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	configs := map[string]bool{}
	for _, then := range r.sent {
		addConfigs(configs, then.reads)
	}
	return configs
}

func addConfigs(configs map[string]bool, reads *workspace.Reads) {
	for path := range reads.Present() {
		if filepath.Base(path) == loader.ConfigName {
			configs[path] = true
		}
	}
}

// pullWorkspace leaves out open documents, which the client pulls one by one.
func (r *Reporter) pullWorkspace(ctx context.Context, v *server.View, params *protocol.WorkspaceDiagnosticParams) (*protocol.WorkspaceDiagnosticReport, error) {
	known := map[string]string{}
	for _, previous := range params.PreviousResultIds {
		known[v.Path(previous.URI)] = previous.Value
	}
	answer := &protocol.WorkspaceDiagnosticReport{}
	add := func(path string, report *closedReport) {
		var item protocol.WorkspaceDocumentDiagnosticReport = &protocol.WorkspaceFullDocumentDiagnosticReport{
			URI: v.URI(path), FullDocumentDiagnosticReport: protocol.FullDocumentDiagnosticReport{Kind: "full", ResultID: &report.id, Items: report.diagnostics},
		}
		if known[path] == report.id {
			item = &protocol.WorkspaceUnchangedDocumentDiagnosticReport{
				URI: v.URI(path), UnchangedDocumentDiagnosticReport: protocol.UnchangedDocumentDiagnosticReport{Kind: "unchanged", ResultID: report.id},
			}
		}
		answer.Items = append(answer.Items, item)
		delete(known, path)
	}
	r.closed.searchSoon()
	if err := r.closed.update(ctx, r, params.WorkDoneToken, add); err != nil {
		return nil, err
	}
	for path := range known {
		if v.Document(path) == nil {
			add(path, &closedReport{id: "clean"})
		}
	}
	return answer, nil
}
