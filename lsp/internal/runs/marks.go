package runs

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"sync"

	"go.lsp.dev/protocol"

	"bgltools/analysis/ide/embedded"
	"bgltools/analysis/report"
	"bgltools/lsp/internal/diagnostics"
	"bgltools/lsp/internal/runs/job"
	"bgltools/lsp/internal/server"
	"bgltools/lsp/internal/workspace"
	"bgltools/schema"
	"bgltools/schema/jsontree"
)

// lastRuns holds the marks of the last run of each open board, oldest first.
type lastRuns struct {
	mu   sync.Mutex
	runs []*runMarks
}

// runMarks is what a run did at each node. It holds for as long as the files that it read mean the same.
type runMarks struct {
	path  string
	files map[string]*job.File
	// gaveOutput makes a stall no warning: the node may be on a branch that was not taken.
	gaveOutput bool
	// same has, by path, the last state of each file that was found to mean the same.
	same map[string]*workspace.Reads
}

// replace sets the marks of a board's last run, or takes them away if outcome is nil.
func (l *lastRuns) replace(m *manager, path string, outcome *job.Outcome) {
	l.mu.Lock()
	before := len(l.runs)
	l.runs = slices.DeleteFunc(l.runs, func(run *runMarks) bool { return run.path == path })
	changed := outcome != nil || len(l.runs) < before
	if outcome != nil {
		l.runs = append(l.runs, &runMarks{path, outcome.Files, len(outcome.Outputs) > 0, map[string]*workspace.Reads{}})
	}
	l.mu.Unlock()
	if changed {
		m.reporter.Changed()
		m.refreshHints()
	}
}

// DropOutdated forgets the runs that a change has outdated, in the editor or on disk, and those of boards that were closed.
func (m *manager) DropOutdated() {
	l := &m.marks
	l.mu.Lock()
	defer l.mu.Unlock()
	before := len(l.runs)
	now := m.View() // Taken under the lock, so that it is no older than any run.
	l.runs = slices.DeleteFunc(l.runs, func(run *runMarks) bool { return !run.holds(now) })
	if len(l.runs) < before {
		m.refreshHints()
	}
}

// ExtraFor implements diagnostics.Source.
func (m *manager) ExtraFor(v *server.View, path string) diagnostics.Extra {
	if origin := v.Origin(path); origin != nil {
		path = origin.Board
	}
	if run := m.marks.of(v, path); run != nil {
		return run
	}
	return nil
}

// of returns the last run that still holds and that visited a file, or nil.
func (l *lastRuns) of(v *server.View, path string) *runMarks {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, run := range slices.Backward(l.runs) {
		if file := run.files[path]; file != nil && len(file.Marks) > 0 && run.holds(v) {
			return run
		}
	}
	return nil
}

func (r *runMarks) holds(v *server.View) bool {
	if v.Document(r.path) == nil {
		return false
	}
	for path, file := range r.files {
		if same := r.same[path]; same != nil && v.Unchanged(same) {
			continue
		}
		files, reads := v.Track()
		if doc, _ := files.Open(path); job.Fingerprint(doc) != file.Fingerprint {
			return false
		}
		r.same[path] = reads
	}
	return true
}

// in yields each mark in a file with the span of its node's id.
func (r *runMarks) in(doc *schema.Document) iter.Seq2[job.Mark, jsontree.Span] {
	return func(yield func(job.Mark, jsontree.Span) bool) {
		byPointer := map[string]job.Mark{}
		for _, mark := range r.files[doc.Location].Marks {
			// The three nodes that a module runs as share a place.
			if other := byPointer[mark.Pointer]; other.Failure == "" {
				byPointer[mark.Pointer] = mark
			}
		}
		for _, graph := range doc.Graphs {
			for _, node := range graph.Nodes {
				pointer := doc.Root.Pointer(node.Source)
				if mark, ok := byPointer[pointer]; ok && !yield(mark, schema.NameSpan(node.Source)) {
					return
				}
				delete(byPointer, pointer)
			}
		}
	}
}

// Diagnostics implements diagnostics.Extra.
func (r *runMarks) Diagnostics(v *server.View, open *workspace.Document) []protocol.Diagnostic {
	if v.Origin(open.Path) != nil {
		return r.failuresInString(v, open.Path)
	}
	var found []protocol.Diagnostic
	doc, ofStall := open.Parsed(), protocol.DiagnosticSeverityWarning
	if r.gaveOutput {
		ofStall = protocol.DiagnosticSeverityInformation
	}
	for mark, span := range r.in(doc) {
		if mark.Failure != "" {
			found = append(found, withRelated(v, mark, server.NewDiagnostic(v.Range(doc, span), protocol.DiagnosticSeverityError, "run-failed", report.Inert(mark.Failure))))
		} else if mark.Stall != "" {
			found = append(found, withRelated(v, mark, server.NewDiagnostic(v.Range(doc, span), ofStall, "run-stalled", report.Inert(mark.Stall))))
		}
	}
	return found
}

// withRelated adds the steps of a mark's explanation to its diagnostic.
func withRelated(v *server.View, mark job.Mark, diagnostic protocol.Diagnostic) protocol.Diagnostic {
	for _, related := range mark.Related {
		if doc, err := v.Open(related.Path); err == nil && doc.Root.Find(related.Pointer) != nil {
			at := v.Location(doc, schema.NameSpan(doc.Root.Find(related.Pointer)))
			diagnostic.RelatedInformation = append(diagnostic.RelatedInformation, protocol.DiagnosticRelatedInformation{Location: at, Message: report.Inert(related.Text)})
		}
	}
	return diagnostic
}

// failuresInString marks the line of a string's document at which the run failed, until the document is edited.
func (r *runMarks) failuresInString(outer *server.View, path string) []protocol.Diagnostic {
	v := &server.View{Snapshot: outer.Through(path), Server: outer.Server}
	if v.Snapshot == nil || v.Window.IsEdited() {
		return nil
	}
	v.Doc = v.Window.Board
	for _, mark := range r.files[v.Doc.Location].Marks {
		if mark.Failure == "" {
			continue
		}
		if source := embedded.Failed(v.Resolver(), v.Doc, mark.Pointer, mark.Code); source != nil && source.Span().Touches(v.Window.Mapping.Span.Start) {
			at := v.Range(v.Doc, v.Window.Mapping.Line(mark.Code.Line))
			return []protocol.Diagnostic{server.NewDiagnostic(at, protocol.DiagnosticSeverityError, "run-failed", report.Inert(mark.Failure))}
		}
	}
	return nil
}

func (m *manager) listRunHints(_ context.Context, v *server.View, _ jsontree.Span) ([]protocol.InlayHint, error) {
	run := m.marks.of(v, v.Doc.Location)
	if run == nil || v.Document(v.Doc.Location) == nil {
		return nil, nil
	}
	var hints []protocol.InlayHint
	for mark, span := range run.in(v.Doc) {
		label := fmt.Sprintf("%d×", mark.Visits)
		if mark.Results != "" {
			label += " → " + report.Inert(mark.Results)
		}
		if mark.Visits > 0 {
			hints = append(hints, protocol.InlayHint{Position: v.Position(v.Doc, span.End), Label: protocol.String(label), PaddingLeft: new(true)})
		}
	}
	return hints, nil
}

func (m *manager) refreshHints() {
	if m.Client.RefreshesHints {
		m.Send(protocol.MethodWorkspaceInlayHintRefresh, nil)
	}
}
