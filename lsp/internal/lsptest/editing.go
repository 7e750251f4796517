package lsptest

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"bgltools/runtime/host/disk"
	"bgltools/schema/jsontree"
)

// Path returns where a file is on disk.
func (c *Client) Path(name string) string { return filepath.Join(c.folder, filepath.FromSlash(name)) }

// URI returns a file's URI.
func (c *Client) URI(name string) uri.URI { return uri.File(c.Path(name)) }

// Name is the inverse of URI.
func (c *Client) Name(location uri.URI) string {
	c.t.Helper()
	name, err := filepath.Rel(c.folder, location.FsPath())
	c.must(err)
	return filepath.ToSlash(name)
}

// Document returns a file's identifier for a request.
func (c *Client) Document(name string) protocol.TextDocumentIdentifier {
	return protocol.TextDocumentIdentifier{URI: c.URI(name)}
}

// Text returns a file's text in the editor, or else on disk.
func (c *Client) Text(name string) string {
	c.t.Helper()
	if text, isOpen := c.open[name]; isOpen {
		return text
	}
	text, err := disk.ReadText(c.Path(name))
	c.must(err)
	return text
}

// Write puts a marked-up text on disk, and tells the server nothing.
func (c *Client) Write(name, marked string) {
	c.t.Helper()
	c.marked[name] = unmark(marked)
	c.must(os.MkdirAll(filepath.Dir(c.Path(name)), 0o777))
	c.must(os.WriteFile(c.Path(name), []byte(c.marked[name].text), 0o666))
}

// Open opens a file that is on disk.
func (c *Client) Open(name string) {
	c.t.Helper()
	c.didOpen(name, c.Text(name))
}

// OpenText opens a file with a marked-up text that is not saved.
func (c *Client) OpenText(name, marked string) {
	c.marked[name] = unmark(marked)
	c.didOpen(name, c.marked[name].text)
}

func (c *Client) didOpen(name, text string) {
	c.open[name] = text
	c.version++
	c.Notify(protocol.MethodTextDocumentDidOpen, &protocol.DidOpenTextDocumentParams{
		TextDocument: protocol.TextDocumentItem{URI: c.URI(name), LanguageID: "json", Version: c.version, Text: text},
	})
}

// Save writes an open file to disk, and tells the server.
func (c *Client) Save(name string) {
	c.t.Helper()
	c.must(os.WriteFile(c.Path(name), []byte(c.open[name]), 0o666))
	c.Notify(protocol.MethodTextDocumentDidSave, &protocol.DidSaveTextDocumentParams{TextDocument: c.Document(name)})
}

// Close closes a file without saving it.
func (c *Client) Close(name string) {
	delete(c.open, name)
	c.Notify(protocol.MethodTextDocumentDidClose, &protocol.DidCloseTextDocumentParams{TextDocument: c.Document(name)})
}

// Replace types replacement over the first occurrence of old.
func (c *Client) Replace(name, old, replacement string) {
	c.t.Helper()
	c.Edit(name, protocol.TextEdit{Range: c.Find(name, old), NewText: replacement})
}

// Edit applies edits that do not overlap, opening the file if need be.
func (c *Client) Edit(name string, edits ...protocol.TextEdit) {
	c.t.Helper()
	if _, isOpen := c.open[name]; !isOpen {
		c.Open(name)
	}
	text := c.open[name]
	lines := jsontree.NewLines(text)
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b protocol.TextEdit) int {
		return c.spanOf(lines, a.Range).Start - c.spanOf(lines, b.Range).Start
	})

	var edited strings.Builder
	var changes []protocol.TextDocumentContentChangeEvent
	done := 0
	for _, edit := range edits {
		span := c.spanOf(lines, edit.Range)
		if span.Start < done {
			c.t.Fatalf("the edits of %s overlap at %v", name, edit.Range)
		}
		edited.WriteString(text[done:span.Start] + edit.NewText)
		done = span.End
		changes = append(changes, &protocol.TextDocumentContentChangePartial{Range: edit.Range, Text: edit.NewText})
	}
	slices.Reverse(changes)
	c.open[name] = edited.String() + text[done:]
	c.version++
	c.Notify(protocol.MethodTextDocumentDidChange, &protocol.DidChangeTextDocumentParams{
		TextDocument:   protocol.VersionedTextDocumentIdentifier{TextDocumentIdentifier: c.Document(name), Version: c.version},
		ContentChanges: changes,
	})
}

// Apply makes the text edits of a workspace edit.
func (c *Client) Apply(edit *protocol.WorkspaceEdit) {
	c.t.Helper()
	for location, edits := range edit.Changes {
		c.Edit(c.Name(location), edits...)
	}
	for _, change := range edit.DocumentChanges {
		document := change.(*protocol.TextDocumentEdit)
		var edits []protocol.TextEdit
		for _, element := range document.Edits {
			edits = append(edits, *element.(*protocol.TextEdit))
		}
		c.Edit(c.Name(document.TextDocument.URI), edits...)
	}
}

// Actions returns the code actions for a range, of those kinds if any are given.
func (c *Client) Actions(name string, selection protocol.Range, only ...protocol.CodeActionKind) []protocol.CodeAction {
	c.t.Helper()
	var actions []protocol.CodeAction
	c.Call(protocol.MethodTextDocumentCodeAction, &protocol.CodeActionParams{
		TextDocument: c.Document(name), Range: selection, Context: protocol.CodeActionContext{Only: only},
	}, &actions)
	return actions
}

// Hints returns the inlay hints of a whole file.
func (c *Client) Hints(name string) []protocol.InlayHint {
	c.t.Helper()
	var hints []protocol.InlayHint
	c.Call(protocol.MethodTextDocumentInlayHint, &protocol.InlayHintParams{TextDocument: c.Document(name), Range: c.Whole(name)}, &hints)
	return hints
}

func (c *Client) must(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}
