package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"go.lsp.dev/protocol"

	"bgltools/analysis"
	"bgltools/analysis/report"
	"bgltools/lsp/internal/workspace"
	"bgltools/runtime/loader"
	"bgltools/schema"
)

// mostRelated is how many related places a diagnostic keeps.
const mostRelated = 100

// Checked is what the analysis says about one file.
type Checked struct {
	// doc is nil for a file that is no board, test file or config.
	doc      *schema.Document
	Findings []analysis.Finding
	// fault is why findings may be missing.
	fault error
	Reads *workspace.Reads
	// through converts the findings of a string's document, and is nil for any other.
	through *View
}

// checkSlot keeps the last check of an open document, which diagnostics, quick fixes and the preview share.
type checkSlot struct {
	sync.Mutex
	last *Checked
}

// Check returns a file's findings. Those of a string's document are the ones in that string. The error is that of ctx.
func (v *View) Check(ctx context.Context, path string) (*Checked, error) {
	if v.Window != nil && path == v.Window.Board.Location {
		path = v.Window.Path
	}
	if v.Document(path) == nil {
		return v.checkAnew(ctx, path)
	}
	stored, _ := v.Server.checks.LoadOrStore(path, &checkSlot{})
	slot := stored.(*checkSlot)
	slot.Lock()
	defer slot.Unlock()
	if slot.last != nil && v.Unchanged(slot.last.Reads) {
		return slot.last, nil
	}
	slot.last = nil // It holds the tree of an older text, which can go while the new one is built.
	var err error
	slot.last, err = v.checkAnew(ctx, path)
	return slot.last, err
}

func (v *View) checkAnew(ctx context.Context, path string) (*Checked, error) {
	if origin := v.Origin(path); origin != nil {
		return v.checkString(ctx, path, origin)
	}
	return v.checkFile(ctx, path)
}

func (v *View) checkString(ctx context.Context, path string, origin *workspace.Origin) (*Checked, error) {
	through := &View{Snapshot: v.Through(path), Server: v.Server}
	if through.Snapshot == nil {
		_, reads := v.Track(path, origin.Board)
		return &Checked{Reads: reads}, nil
	}
	result, err := through.checkFile(ctx, origin.Board, path)
	if err != nil {
		return nil, err
	}
	inside := through.Window.Mapping.Span
	result.through, result.Findings = through, slices.DeleteFunc(result.Findings, func(f analysis.Finding) bool {
		return f.Span.Start < inside.Start-len(`"`) || f.Span.End > inside.End+len(`"`)
	})
	return result, nil
}

// checkFile returns a result that holds until the file, one that it reads, or one of others changes.
func (v *View) checkFile(ctx context.Context, path string, others ...string) (result *Checked, err error) {
	files, reads := v.Track(append(others, path)...)
	result = &Checked{Reads: reads}
	defer func() {
		// Outside a request, nothing else would keep a fault in one file from ending the server.
		if fault := recover(); fault != nil {
			result.fault = fmt.Errorf("the check crashed, which is a fault in the checker: %v", fault)
		}
	}()
	recordings := v.Server.recordings.Hurried(v.Watcher(reads))
	checker := analysis.NewChecker(files, analysis.Options{Recordings: recordings, LocalKit: v.LocalKit, Components: v.Server.Components})
	if filepath.Base(path) == loader.ConfigName {
		if setup := checker.Setup(path); setup.Config.Doc == nil {
			result.fault = setup.Err
		} else if setup.Config.Doc.Location == path {
			result.doc, result.Findings = setup.Config.Doc, analysis.ConfigFindings(setup)
		}
		return result, nil
	}
	if result.doc = cmp.Or(v.TestFile(path), v.Board(path)); result.doc == nil {
		if open := v.Document(path); schema.HasBoardName(path) || open != nil && open.IsBoard {
			if _, err := v.Open(path); errors.Is(err, loader.ErrTooLarge) {
				result.fault = err
			}
		}
	} else if config := checker.Setup(path).Config; !config.Excludes(path) {
		result.Findings, result.fault = checker.Check(ctx, result.doc)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return result, nil
}

// Diagnostics converts a check's findings of at least that severity.
func (v *View) Diagnostics(c *Checked, least analysis.Severity) []protocol.Diagnostic {
	var diagnostics []protocol.Diagnostic
	if c.fault != nil {
		diagnostics = append(diagnostics, NewDiagnostic(protocol.Range{}, protocol.DiagnosticSeverityError, "not-checked", c.fault.Error()))
	}
	shown, leftOut := report.Shown(c.Findings, least)
	if leftOut > 0 {
		message := fmt.Sprintf("%d more findings are left out, past the limit of %d for one file", leftOut, report.MaxFindings)
		diagnostics = append(diagnostics, NewDiagnostic(protocol.Range{}, protocol.DiagnosticSeverityInformation, "left-out", message))
	}
	for _, finding := range shown {
		diagnostics = append(diagnostics, cmp.Or(c.through, v).Diagnostic(c.doc, finding))
	}
	return diagnostics
}

// Diagnostic converts a finding.
func (v *View) Diagnostic(doc *schema.Document, finding *analysis.Finding) protocol.Diagnostic {
	severity := [...]protocol.DiagnosticSeverity{
		analysis.Info:    protocol.DiagnosticSeverityInformation,
		analysis.Warning: protocol.DiagnosticSeverityWarning,
		analysis.Error:   protocol.DiagnosticSeverityError,
	}[finding.Severity]
	diagnostic := NewDiagnostic(v.Range(doc, finding.Span), severity, finding.Rule, finding.Message)
	for _, related := range finding.Related[:min(len(finding.Related), mostRelated)] {
		diagnostic.RelatedInformation = append(diagnostic.RelatedInformation,
			protocol.DiagnosticRelatedInformation{Location: v.Location(related.Doc, related.Span), Message: related.Message})
	}
	return diagnostic
}

// NewDiagnostic returns a diagnostic with this server as its source.
func NewDiagnostic(at protocol.Range, severity protocol.DiagnosticSeverity, code, message string) protocol.Diagnostic {
	return protocol.Diagnostic{Range: at, Severity: severity, Code: protocol.String(code), Source: protocol.NewOptional("bgl"), Message: protocol.String(message)}
}
