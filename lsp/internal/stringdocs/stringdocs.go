// Package stringdocs opens a string of a board as a document, and keeps the two in step. The document is a
// real file in the user's cache folder, so that any editor can open it and its own language support works there.
package stringdocs

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"bgltools/analysis/edit"
	"bgltools/analysis/ide/embedded"
	"bgltools/lsp/internal/custom"
	"bgltools/lsp/internal/diagnostics"
	"bgltools/lsp/internal/server"
	"bgltools/lsp/internal/workspace"
	"bgltools/schema/jsontree"
	"bgltools/schema/printable"
)

const (
	// actionKind is apart from the kinds that a client may apply unasked.
	actionKind protocol.CodeActionKind = "bgl.open"
	// polling is how often documents and boards are looked at on disk. An editor without a plug-in may not report a save.
	polling = time.Second
)

// kinds holds the word and the file name's ending for each kind of string.
var kinds = [...]struct{ word, extension string }{
	embedded.Prose:      {"text", ".txt"},
	embedded.Prompt:     {"prompt", ".md"},
	embedded.Script:     {"script", ".js"},
	embedded.Module:     {"module", ".js"},
	embedded.Expression: {"expression", ".jsonata"},
	embedded.Template:   {"template", ".md"},
	embedded.JSON:       {"JSON", ".json"},
}

// documents holds the strings that one editor has opened.
type documents struct {
	server   *server.Server
	reporter *diagnostics.Reporter
	wake     chan struct{}

	// work is held while a link is made or brought up to date, which may wait for the editor.
	work sync.Mutex
	// mu guards links, and the fields of each that say so. It is never held for long.
	mu    sync.Mutex
	links map[string]*link
}

// Feature returns the lenses, the action and the command that open a string, and the work that follows.
func Feature(s *server.Server, reporter *diagnostics.Reporter) server.Feature {
	d := &documents{server: s, reporter: reporter, wake: make(chan struct{}, 1), links: map[string]*link{}}
	reporter.AddSource(d)
	return server.Feature{
		Routes: server.Routes{
			protocol.MethodWorkspaceDidRenameFiles: server.OnNotice(d.didRename),
			custom.MethodAwaitString:               server.OnWorkspace(d.awaitSave),
		},
		Advertise:     advertiseRenames,
		Commands:      server.Routes{custom.CommandOpenString: server.OnCommand(d.open)},
		Lenses:        listLenses,
		Actions:       d.listActions,
		ActsInStrings: true,
		ActionKind:    actionKind,
		Start:         func() { go d.follow() },
		Changed:       d.changed,
		Saved:         d.saved,
	}
}

func listLenses(v *server.View) (lenses []protocol.CodeLens) {
	if !v.Server.Client.AppliesEdits {
		return nil
	}
	for _, s := range embedded.In(v.Resolver(), v.Doc) {
		quote := s.Source.Span().Head()
		lenses = append(lenses, protocol.CodeLens{Range: v.Range(v.Doc, quote), Command: openCommand(v, s, quote.Start)})
	}
	return lenses
}

func (d *documents) listActions(_ context.Context, v *server.View, selection jsontree.Span) ([]protocol.CodeAction, error) {
	if v.Window != nil {
		return d.offerBoardsText(v), nil
	}
	s, found := embedded.At(v.Resolver(), v.Doc, selection.Start)
	if !found || !v.Server.Client.AppliesEdits {
		return nil, nil
	}
	return []protocol.CodeAction{server.ActionOf(openCommand(v, s, selection.Start))}, nil
}

// offerBoardsText lets the user give up the text of a document that is out of step.
func (d *documents) offerBoardsText(v *server.View) []protocol.CodeAction {
	if d.ExtraFor(v, v.Window.Path) == nil || !v.Window.IsEdited() {
		return nil
	}
	change := v.Window.Mapping.Replace(v.Window.ActualText())
	return []protocol.CodeAction{{Title: "Take the board's text", Edit: v.EditOfBoard([]edit.Edit{change})}}
}

func openCommand(v *server.View, s embedded.String, offset int) protocol.Command {
	argument := custom.StringParams{URI: v.URI(v.Doc.Location), Position: new(v.Position(v.Doc, offset))}
	return server.Command("Edit "+kinds[s.Kind].word, custom.CommandOpenString, argument)
}

// changed also takes up a document that an earlier server made, as when the editor restores its tabs.
func (d *documents) changed(doc *workspace.Document) {
	if doc != nil && isInStore(doc.Path) && d.link(doc.Path) == nil {
		if origin := readOrigin(doc.Path); origin != nil {
			d.add(doc.Path, origin)
		}
	}
	d.soon()
}

func (d *documents) saved(path string) {
	if l, open := d.link(path), d.server.View().Document(path); l != nil && open != nil {
		d.mu.Lock()
		l.reported = new(embedded.FromFile(open.Text))
		d.mu.Unlock()
	}
	d.soon()
}

func (d *documents) awaitSave(ctx context.Context, v *server.View, params *custom.AwaitString) (any, error) {
	if l := d.link(v.Path(params.URI)); l != nil {
		d.update(ctx, l)
	}
	return nil, nil
}

func (d *documents) soon() {
	select {
	case d.wake <- struct{}{}:
	default:
	}
}

// follow keeps each document and its board in step, until the connection ends.
func (d *documents) follow() {
	for ctx := d.server.Peer.Context(); ; {
		select {
		case <-ctx.Done():
			return
		case <-d.wake:
		case <-time.After(polling):
		}
		for _, l := range d.all() {
			d.update(ctx, l)
		}
	}
}

func (d *documents) update(ctx context.Context, l *link) {
	d.work.Lock()
	defer d.work.Unlock()
	defer func() {
		// Outside a request, nothing else would keep a fault in one board from ending the server.
		if fault := recover(); fault != nil {
			l.isUnsent = false
			d.setWarning(l, warning{"not-checked", fmt.Sprintf("following this string crashed, which is a fault in the server: %v", fault)})
		}
	}()
	d.reconcile(ctx, l)
}

// takeUp links the wanted ones of the documents that earlier servers made.
func (d *documents) takeUp(wanted func(path string, origin *workspace.Origin) bool) {
	v := d.server.View()
	for path, origin := range stored {
		path = v.Path(uri.File(path)) // As the editor will spell it.
		if d.link(path) == nil && wanted(path, origin) {
			d.add(path, origin)
		}
	}
}

func (d *documents) add(path string, origin *workspace.Origin) *link {
	l := &link{path: path, origin: origin}
	l.saved, _ = readText(path)
	d.server.Workspace.SetOrigin(path, origin)
	d.mu.Lock()
	defer d.mu.Unlock()
	d.links[path] = l
	return l
}

func (d *documents) link(path string) *link {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.links[path]
}

func (d *documents) all() []*link {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Collect(maps.Values(d.links))
}

// warning says, at the top of a document, why it is out of step with its board.
type warning struct{ code, message string }

// Diagnostics implements diagnostics.Extra.
func (w warning) Diagnostics(*server.View, *workspace.Document) []protocol.Diagnostic {
	firstLine := protocol.Range{End: protocol.Position{Line: 1}}
	return []protocol.Diagnostic{server.NewDiagnostic(firstLine, protocol.DiagnosticSeverityWarning, w.code, printable.Line(w.message))}
}

// ExtraFor implements diagnostics.Source.
func (d *documents) ExtraFor(_ *server.View, path string) diagnostics.Extra {
	d.mu.Lock()
	defer d.mu.Unlock()
	if l := d.links[path]; l != nil && l.warning != (warning{}) {
		return l.warning
	}
	return nil
}

// DropOutdated implements diagnostics.Source. Warnings are kept up to date by follow.
func (*documents) DropOutdated() {}
