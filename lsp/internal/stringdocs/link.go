package stringdocs

import (
	"context"
	"fmt"
	"path/filepath"
	"reflect"

	"go.lsp.dev/protocol"

	"bgltools/analysis/edit"
	"bgltools/analysis/ide/embedded"
	"bgltools/lsp/internal/custom"
	"bgltools/lsp/internal/server"
	"bgltools/lsp/internal/workspace"
	"bgltools/schema/jsontree"
)

// link ties a document to a string. The anchor's text is the last on which they agreed, so it tells which of them has changed.
type link struct {
	path   string
	origin *workspace.Origin
	// onDisk is the file's text when it was last looked at, and reads says when that need not be done again.
	onDisk string
	reads  *workspace.Reads
	// sent is the text that the editor has put in the board, until the board is seen to change.
	sent *sentText
	// isAsking is set while the user has the question of a conflict.
	isAsking bool

	// documents.mu guards these. isSaved is set from a save until it is dealt with.
	isSaved bool
	warning warning
}

// sentText is a text, and the state of the board before it.
type sentText struct {
	text, board string
	open        *workspace.Document
}

// reconcile brings a document and its string into step, where only one has changed. It never
// overwrites a change: the board's text stays until the user agrees, and the document's stays in any case.
func (d *documents) reconcile(ctx context.Context, l *link) {
	isSaved := d.takeSaved(l)
	v := d.server.View()
	onDisk, err := readText(l.path)
	if err != nil {
		return
	}
	isSaved = isSaved || onDisk != l.onDisk && !d.server.Client.HasPlugin
	if !isSaved && l.reads != nil && v.Unchanged(l.reads) {
		return
	}
	l.onDisk = onDisk
	_, l.reads = v.Track(l.path, l.origin.Board)

	var source *jsontree.Node
	if v.Doc, err = v.Open(l.origin.Board); err == nil {
		source = l.find(v)
	}
	switch {
	case l.sent != nil:
		d.keepSaved(l, isSaved)
	case source == nil:
		d.reportGone(l, isSaved)
	default:
		d.setWarning(l, d.merge(ctx, v, l, source, isSaved))
	}
}

// find returns the string, and takes note if the text that was sent has arrived.
func (l *link) find(v *server.View) *jsontree.Node {
	if sent := l.sent; sent != nil {
		if sent.open == v.Document(v.Doc.Location) && sent.board == v.Doc.Text {
			return nil
		}
		l.sent = nil
		arrived := embedded.Anchor{Route: l.origin.Anchor.Route, Text: sent.text}
		if source := arrived.Find(v.Doc); source != nil && embedded.Map(v.Doc.Text, source).Text == sent.text {
			l.origin = &workspace.Origin{Board: l.origin.Board, Anchor: arrived}
			return source
		}
	}
	return l.origin.Anchor.Find(v.Doc)
}

// merge returns the warning that the document should have.
func (d *documents) merge(ctx context.Context, v *server.View, l *link, source *jsontree.Node, isSaved bool) warning {
	mapping, agreed, inEditor := embedded.Map(v.Doc.Text, source), l.origin.Anchor.Text, l.onDisk
	if open := v.Document(l.path); open != nil {
		inEditor = embedded.FromFile(open.Text)
	}
	board := filepath.Base(v.Doc.Location)
	switch isEdited := l.onDisk != agreed || inEditor != agreed; {
	case mapping.Text == l.onDisk:
		d.setAnchor(v, l, embedded.AnchorOf(v.Doc, source))
	case mapping.Text == agreed:
		d.setAnchor(v, l, embedded.AnchorOf(v.Doc, source))
		if !isSaved || !d.send(ctx, v, l, mapping) {
			return warning{"string-not-sent", fmt.Sprintf("%s does not have this text yet: save again to put it there", board)}
		}
	case isEdited:
		if isSaved && l.onDisk != agreed && !l.isAsking {
			l.isAsking = true
			go d.askToOverwrite(ctx, l, board, embedded.AnchorOf(v.Doc, source))
		}
		return warning{"string-changed", fmt.Sprintf("this string has also changed in %s: saving asks before it replaces that change", board)}
	case !v.Doc.Root.Broken && writeText(l.path, mapping.Text) == nil:
		l.onDisk = mapping.Text
		d.setAnchor(v, l, embedded.AnchorOf(v.Doc, source))
		if d.server.Client.HasPlugin {
			d.server.Peer.Notify(custom.MethodReloadString, &custom.StringDocument{URI: v.URI(l.path), Board: v.URI(v.Doc.Location)})
		}
	}
	return warning{}
}

// send has the editor put the saved text in the board, as one edit.
func (d *documents) send(ctx context.Context, v *server.View, l *link, mapping *embedded.Mapping) bool {
	if err := d.server.ApplyEdit(ctx, "Save "+filepath.Base(l.path), v.EditOfBoard([]edit.Edit{mapping.Replace(l.onDisk)})); err != nil {
		d.server.Show(protocol.MessageTypeError, fmt.Sprintf("%s was not put in %s: %v. Save it again.", filepath.Base(l.path), filepath.Base(v.Doc.Location), err))
		return false
	}
	l.sent = &sentText{l.onDisk, v.Doc.Text, v.Document(v.Doc.Location)}
	return true
}

// askToOverwrite takes the board's change as agreed if the user says so. The saved text then replaces it.
func (d *documents) askToOverwrite(ctx context.Context, l *link, board string, changed embedded.Anchor) {
	const replace = "Replace it"
	var chosen protocol.MessageActionItem
	err := d.server.Peer.Call(ctx, protocol.MethodWindowShowMessageRequest, &protocol.ShowMessageRequestParams{
		Type:    protocol.MessageTypeWarning,
		Message: server.Inert(fmt.Sprintf("The string of %s has also changed in %s. Replace it with your text?", filepath.Base(l.path), board)),
		Actions: []protocol.MessageActionItem{{Title: replace}, {Title: "Keep both as they are"}},
	}, &chosen)
	d.work.Lock()
	defer d.work.Unlock()
	if l.isAsking = false; err == nil && chosen.Title == replace {
		d.setAnchor(d.server.View(), l, changed)
		d.saved(l.path)
	}
}

func (d *documents) reportGone(l *link, isSaved bool) {
	gone := fmt.Sprintf("its string is gone from %s, or has a syntax error there", filepath.Base(l.origin.Board))
	d.setWarning(l, warning{"string-gone", "this text cannot be put in the board: " + gone})
	if isSaved {
		d.server.Show(protocol.MessageTypeError, fmt.Sprintf("%s was not put in the board: %s. Your text is kept in %s", filepath.Base(l.path), gone, l.path))
	}
}

func (d *documents) setAnchor(v *server.View, l *link, anchor embedded.Anchor) {
	l.origin = &workspace.Origin{Board: l.origin.Board, Anchor: anchor}
	if !reflect.DeepEqual(l.origin, v.Origin(l.path)) {
		d.server.Workspace.SetOrigin(l.path, l.origin)
		_ = writeOrigin(l.path, l.origin) // Without it, a later server asks before it writes to the board.
		d.reporter.Changed()
	}
}

func (d *documents) setWarning(l *link, w warning) {
	d.mu.Lock()
	changed := l.warning != w
	l.warning = w
	d.mu.Unlock()
	if changed {
		d.reporter.Changed()
	}
}

func (d *documents) takeSaved(l *link) (isSaved bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	isSaved, l.isSaved = l.isSaved, false
	return isSaved
}

// keepSaved holds a save back, since an edit of the board as last seen would now land in the wrong place.
func (d *documents) keepSaved(l *link, isSaved bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	l.isSaved = l.isSaved || isSaved
}
