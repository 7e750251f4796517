package stringdocs

import (
	"context"
	"fmt"
	"os"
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
	// saved is the text that the file was last given. isUnsent is set from a save until that is dealt with.
	saved    string
	isUnsent bool
	// reads says when nothing has changed since the last look.
	reads *workspace.Reads
	// sent is the text that the editor has put in the board, until the board is seen to change.
	sent *sentText
	// unsaved is set while the board has a text of the document's that the board's file lacks. It is the anchor from before that text.
	unsaved *embedded.Anchor
	// boardFile is the board's file as it was last seen, by which it is known under a new name.
	boardFile os.FileInfo
	// inputsType is the type of a script's argument, as it was last written beside the document.
	inputsType string
	// isAsking is set while the user has the question of a conflict.
	isAsking bool

	// documents.mu guards these. reported is the text of a save that the editor has just reported.
	reported *string
	warning  warning
}

// sentText is a text, and the state of the board before it.
type sentText struct {
	text, board string
	open        *workspace.Document
}

// reconcile brings a document and its string into step, where only one has changed. It never
// overwrites a change: the board's text stays until the user agrees, and the document's stays in any case.
func (d *documents) reconcile(ctx context.Context, l *link) {
	d.noteSave(l)
	v := d.server.View()
	boardFileChanged := d.followBoardFile(v, l)
	if !l.isUnsent && !boardFileChanged && l.reads != nil && v.Unchanged(l.reads) {
		return
	}
	_, l.reads = v.Track(l.path, l.origin.Board)

	var source *jsontree.Node
	if v.Doc, _ = v.Open(l.origin.Board); v.Doc != nil {
		source = l.find(v)
	}
	// Until the last edit shows, another would be made for an old text, and land in the wrong place.
	if l.sent != nil && v.Doc != nil {
		if l.isUnsent {
			d.setWarning(l, warning{"string-not-sent", fmt.Sprintf("this text waits until the last save shows in %s: open that board", filepath.Base(l.origin.Board))})
		}
		return
	}
	if l.unsaved != nil && v.Doc != nil {
		source = l.checkUnsaved(v.Doc, source)
	}
	if source == nil {
		d.reportGone(l)
	} else {
		d.setWarning(l, d.merge(ctx, v, l, source))
		l.writeTypes(v, source)
	}
	l.isUnsent = false
}

// noteSave takes the text that the editor reported, since the file may be half written by a later save.
func (d *documents) noteSave(l *link) {
	d.mu.Lock()
	reported := l.reported
	l.reported = nil
	d.mu.Unlock()
	if reported != nil {
		l.saved, l.isUnsent = *reported, true
	} else if !d.server.Client.HasPlugin {
		if text, isSettled := readSettled(l.path); isSettled && text != l.saved {
			l.saved, l.isUnsent = text, true
		}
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
func (d *documents) merge(ctx context.Context, v *server.View, l *link, source *jsontree.Node) warning {
	mapping, agreed, inEditor := embedded.Map(v.Doc.Text, source), l.origin.Anchor.Text, l.saved
	if open := v.Document(l.path); open != nil {
		inEditor = embedded.FromFile(open.Text)
	}
	board := filepath.Base(v.Doc.Location)
	switch isEdited := l.saved != agreed || inEditor != agreed; {
	case mapping.Text == l.saved:
		d.setAnchor(v, l, embedded.AnchorOf(v.Doc, source))
	case mapping.Text == agreed:
		d.setAnchor(v, l, embedded.AnchorOf(v.Doc, source))
		if !l.isUnsent || !d.send(ctx, v, l, mapping) {
			return warning{"string-not-sent", fmt.Sprintf("%s does not have this text yet: save again to put it there", board)}
		}
	case isEdited:
		if l.isUnsent && l.saved != agreed && !l.isAsking {
			l.isAsking = true
			go d.askToOverwrite(ctx, l, board, embedded.AnchorOf(v.Doc, source))
		}
		return warning{"string-changed", fmt.Sprintf("this string has also changed in %s: saving asks before it replaces that change", board)}
	case !v.Doc.Root.Broken && writeText(l.path, mapping.Text) == nil:
		l.saved = mapping.Text
		d.setAnchor(v, l, embedded.AnchorOf(v.Doc, source))
		if d.server.Client.HasPlugin {
			d.server.Peer.Notify(custom.MethodReloadString, &custom.StringDocument{URI: v.URI(l.path), Board: v.URI(v.Doc.Location)})
		}
	}
	if l.unsaved != nil && !d.server.Client.HasPlugin {
		return warning{"string-not-saved", fmt.Sprintf("%s has this text, but its file does not: save that board too", board)}
	}
	return warning{}
}

// send has the editor put the saved text in the board, as one edit.
func (d *documents) send(ctx context.Context, v *server.View, l *link, mapping *embedded.Mapping) bool {
	if err := d.server.ApplyEdit(ctx, v.EditOfBoard([]edit.Edit{mapping.Replace(l.saved)})); err != nil {
		d.server.Show(protocol.MessageTypeError, fmt.Sprintf("%s was not put in %s: %v. Save it again.", filepath.Base(l.path), filepath.Base(v.Doc.Location), err))
		return false
	}
	l.sent = &sentText{l.saved, v.Doc.Text, v.Document(v.Doc.Location)}
	if l.unsaved == nil {
		l.unsaved = new(l.origin.Anchor)
	}
	if d.server.Client.HasPlugin {
		d.server.Peer.Notify(custom.MethodSaveBoard, &custom.StringDocument{URI: v.URI(l.path), Board: v.URI(v.Doc.Location)})
	}
	return true
}

// askToOverwrite takes the board's change as agreed if the user says so. The saved text then replaces it.
func (d *documents) askToOverwrite(ctx context.Context, l *link, board string, changed embedded.Anchor) {
	question := fmt.Sprintf("The string of %s has also changed in %s. Replace it with your text?", filepath.Base(l.path), board)
	agreed, err := d.server.Confirm(ctx, question, "Replace it", "Keep both as they are")
	d.work.Lock()
	defer d.work.Unlock()
	l.isAsking = false
	if err == nil && agreed {
		d.setAnchor(d.server.View(), l, changed)
		l.isUnsent = true
		d.soon()
	}
}

func (d *documents) reportGone(l *link) {
	gone := fmt.Sprintf("its string is gone from %s, or has a syntax error there", filepath.Base(l.origin.Board))
	d.setWarning(l, warning{"string-gone", "this text cannot be put in the board: " + gone})
	if l.isUnsent {
		d.server.Show(protocol.MessageTypeError, fmt.Sprintf("%s was not put in the board: %s. Your text is kept in %s", filepath.Base(l.path), gone, l.path))
	}
}

func (d *documents) setAnchor(v *server.View, l *link, anchor embedded.Anchor) {
	l.origin = &workspace.Origin{Board: l.origin.Board, Anchor: anchor}
	if !reflect.DeepEqual(l.origin, v.Origin(l.path)) {
		d.server.Workspace.SetOrigin(l.path, l.origin)
		l.writeOrigin()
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
