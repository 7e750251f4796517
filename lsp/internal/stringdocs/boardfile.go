package stringdocs

import (
	"os"
	"path/filepath"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"bgltools/analysis/ide/embedded"
	"bgltools/lsp/internal/server"
	"bgltools/lsp/internal/workspace"
	"bgltools/runtime/host/disk"
	"bgltools/schema"
	"bgltools/schema/jsontree"
)

// checkUnsaved looks whether the document's text has reached the board's file, or has left the board without doing so, as
// when the board was reverted. The text then counts as the document's own change again, so that it is not overwritten.
// It returns the string in the board.
func (l *link) checkUnsaved(board *schema.Document, source *jsontree.Node) *jsontree.Node {
	file, err := disk.Files{}.Open(l.origin.Board)
	if err != nil {
		return source
	}
	agreed := l.origin.Anchor.Text
	if text, found := textAt(file, &l.origin.Anchor); found && text == agreed {
		l.unsaved = nil
		l.writeOrigin()
		return source
	}
	inFile, _ := textAt(file, l.unsaved)
	inBoard, found := textAt(board, l.unsaved)
	if !found || inBoard != inFile || inBoard == agreed {
		return source
	}
	l.origin = &workspace.Origin{Board: l.origin.Board, Anchor: *l.unsaved}
	l.unsaved = nil
	return l.origin.Anchor.Find(board)
}

func textAt(board *schema.Document, anchor *embedded.Anchor) (text string, found bool) {
	source := anchor.Find(board)
	if source == nil {
		return "", false
	}
	return embedded.Map(board.Text, source).Text, true
}

// writeOrigin saves the link for a later server. While the board has unsaved text, it saves the older anchor, which the board's file still matches.
func (l *link) writeOrigin() {
	origin := *l.origin
	if l.unsaved != nil {
		origin.Anchor = *l.unsaved
	}
	_ = writeOrigin(l.path, &origin) // Without it, a later server asks before it writes to the board.
}

// followBoardFile reports whether the board's file has changed. If it was renamed outside the editor, and is open under
// its new name, the link moves there.
func (d *documents) followBoardFile(v *server.View, l *link) (changed bool) {
	before := l.boardFile
	now, err := os.Stat(l.origin.Board)
	if err == nil {
		l.boardFile = now
		return before == nil || !now.ModTime().Equal(before.ModTime()) || now.Size() != before.Size()
	}
	if before == nil {
		return false
	}
	for open := range v.Documents() {
		// A deleted file's identity may go to a new one, so the string must be there too.
		if other, err := os.Stat(open.Path); err == nil && open.IsBoard && os.SameFile(before, other) && l.origin.Anchor.Find(open.Parsed()) != nil {
			d.moveLink(l, open.Path)
			return true
		}
	}
	return false
}

func (d *documents) moveLink(l *link, board string) {
	l.origin = &workspace.Origin{Board: board, Anchor: l.origin.Anchor}
	l.reads, l.sent = nil, nil
	l.writeOrigin()
	d.server.Workspace.SetOrigin(l.path, l.origin)
	d.reporter.Changed()
}

// advertiseRenames asks to be told of the renames that the server is already asked about beforehand.
func advertiseRenames(_ server.Client, offered *protocol.ServerCapabilities) {
	operations := offered.Workspace.FileOperations
	operations.DidRename = operations.WillRename
}

// didRename moves the documents, open or not, of the boards that the editor has renamed.
func (d *documents) didRename(s *server.Server, params *protocol.RenameFilesParams) error {
	v := s.View()
	go func() { // A notification must not wait, and the lock may be held while the editor is asked.
		d.work.Lock()
		defer d.work.Unlock()
		for _, file := range params.Files {
			from, fromErr := uri.Parse(file.OldURI)
			to, toErr := uri.Parse(file.NewURI)
			if fromErr == nil && toErr == nil {
				d.moveBoards(v.Path(from), v.Path(to))
			}
		}
		d.soon()
	}()
	return nil
}

// moveBoards takes the paths of a file or a folder.
func (d *documents) moveBoards(from, to string) {
	isMoved := func(board string) bool {
		return board == from || strings.HasPrefix(board, from+string(filepath.Separator))
	}
	d.takeUp(func(_ string, origin *workspace.Origin) bool { return isMoved(origin.Board) })
	for _, l := range d.all() {
		if isMoved(l.origin.Board) {
			d.moveLink(l, to+l.origin.Board[len(from):])
		}
	}
}
