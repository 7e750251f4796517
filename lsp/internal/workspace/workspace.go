// Package workspace holds the files as the editor sees them: its open
// documents, laid over the disk.
package workspace

import (
	"fmt"
	"hash/crc32"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"bgltools/schema/jsontree"
)

// Workspace is the changing state of which Snapshots are taken. It is safe for concurrent use.
type Workspace struct {
	unit   jsontree.Unit
	parsed *parsedFiles
	shared shared

	mu sync.Mutex
	// Snapshots share these, so a change makes a copy.
	open    map[string]*Document
	origins map[string]*Origin
	folders []string
}

// shared is what snapshots remember for later ones.
type shared struct {
	kits      localKits
	fileNames sync.Map // path to namesOfFile
}

// New returns an empty workspace whose positions count columns in unit.
func New(unit jsontree.Unit) *Workspace {
	return &Workspace{unit: unit, parsed: &parsedFiles{}, open: map[string]*Document{}, origins: map[string]*Origin{}}
}

// ChangeFolders adds and removes the folders in which boards are looked for.
func (w *Workspace) ChangeFolders(change protocol.WorkspaceFoldersChangeEvent) {
	w.mu.Lock()
	defer w.mu.Unlock()
	folders := slices.Clone(w.folders)
	for _, removed := range change.Removed {
		folders = slices.DeleteFunc(folders, func(folder string) bool { return folder == locate(removed.URI, nil) })
	}
	for _, added := range change.Added {
		if added.URI.IsFile() {
			folders = append(folders, locate(added.URI, nil))
		}
	}
	w.folders = folders
}

// Item is a document as a client opens it.
type Item struct {
	// URI is no uri.URI, since decoding would respell that.
	URI        string `json:"uri"`
	LanguageID string `json:"languageId"`
	Version    int32  `json:"version"`
	Text       string `json:"text"`
}

// Open lays a document over the disk.
func (w *Workspace) Open(item Item) (*Document, error) {
	canonical, err := uri.Parse(item.URI)
	if err != nil {
		return nil, err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	blank := Document{URI: uri.URI(item.URI), canonical: canonical, Path: pathOf(canonical, w.open, w.folders), IsBoard: item.LanguageID == boardLanguage}
	doc := blank.next(item.Version, item.Text)
	w.put(doc)
	return doc, nil
}

// Change applies edits to an open document, and returns it as it was and as it now is. Both are nil if it is not open.
func (w *Workspace) Change(location uri.URI, version int32, changes []Change) (before, after *Document) {
	w.mu.Lock()
	defer w.mu.Unlock()
	before = w.open[pathOf(location, w.open, w.folders)]
	if before == nil {
		return nil, nil
	}
	after = before.next(version, applyChanges(before.Text, changes, w.unit))
	w.put(after)
	return before, after
}

// Close lets the file on disk show again. It returns the document, or nil if it was not open.
func (w *Workspace) Close(location uri.URI) *Document {
	w.mu.Lock()
	defer w.mu.Unlock()
	doc := w.open[pathOf(location, w.open, w.folders)]
	if doc != nil {
		w.open = maps.Clone(w.open)
		delete(w.open, doc.Path)
	}
	return doc
}

func (w *Workspace) put(doc *Document) {
	w.open = maps.Clone(w.open)
	w.open[doc.Path] = doc
}

func pathOf(location uri.URI, open map[string]*Document, folders []string) string {
	if !location.IsFile() {
		for _, doc := range open {
			if doc.canonical == location {
				return doc.Path
			}
		}
	}
	return locate(location, folders)
}

// locate gives a document that is no file, such as an untitled one or an old
// revision, a made-up path in the workspace. Its references then resolve, and it hides no real file.
func locate(location uri.URI, folders []string) string {
	if location.IsFile() {
		return filepath.Clean(location.FsPath())
	}
	folder, _ := os.Getwd()
	if len(folders) > 0 {
		folder = folders[0]
	}
	return filepath.Join(folder, fmt.Sprintf("%08x-%s", crc32.ChecksumIEEE([]byte(location)), path.Base(location.Path())))
}
