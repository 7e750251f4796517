package workspace

import (
	"fmt"
	"io/fs"
	"iter"
	"maps"
	"os"
	"sync"

	"go.lsp.dev/uri"

	"bgltools/analysis/project"
	"bgltools/runtime/host/disk"
	"bgltools/runtime/loader"
	"bgltools/schema"
	"bgltools/schema/jsontree"
)

// Snapshot is the workspace at one moment, for one piece of work. It is a
// loader.Files that gives the editor's text for an open file, and the same
// document each time that it is asked for a path. It is safe for concurrent use.
type Snapshot struct {
	loader.Files
	// Window is set in a snapshot that Through returns.
	Window *Window

	overlay *overlay
	open    map[string]*Document
	unit    jsontree.Unit
	folders []string
	shared  *shared
}

// Snapshot is cheap: it reads nothing until asked.
func (w *Workspace) Snapshot() *Snapshot {
	w.mu.Lock()
	defer w.mu.Unlock()
	files := &overlay{open: w.open, origins: w.origins, parsed: w.parsed}
	return &Snapshot{Files: loader.Cached(files), overlay: files, open: w.open, unit: w.unit, folders: w.folders, shared: &w.shared}
}

// Document returns the open document at a path, or nil.
func (s *Snapshot) Document(path string) *Document { return s.open[path] }

// Documents yields the open documents.
func (s *Snapshot) Documents() iter.Seq[*Document] { return maps.Values(s.open) }

// Path returns the path under which the snapshot knows a URI.
func (s *Snapshot) Path(location uri.URI) string { return pathOf(location, s.open, s.folders) }

// URI returns the URI under which the client knows a path.
func (s *Snapshot) URI(path string) uri.URI {
	if doc := s.open[path]; doc != nil {
		return doc.URI
	}
	return uri.File(path)
}

// Board returns the board or kit manifest at a path, open or not, and nil for any other file.
func (s *Snapshot) Board(path string) *schema.Document { return s.boardFrom(s.Files, path) }

func (s *Snapshot) boardFrom(files loader.Files, path string) *schema.Document {
	open := s.open[path]
	if open != nil && !open.IsBoard || open == nil && !mayBeBoard(path) {
		return nil
	}
	doc, err := files.Open(path)
	if err != nil || open == nil && !doc.IsBoard() {
		return nil
	}
	return doc
}

// mayBeBoard saves parsing, and keeping, the data files of a workspace.
func mayBeBoard(path string) bool {
	if schema.HasBoardName(path) {
		return true
	}
	text, err := disk.ReadText(path)
	return err == nil && project.MayBeBoard(path, text)
}

type overlay struct {
	open    map[string]*Document
	origins map[string]*Origin
	parsed  *parsedFiles
	stamps  sync.Map // path to stamp
}

func (o *overlay) Open(path string) (*schema.Document, error) {
	switch doc := o.open[path]; {
	case doc == nil:
		o.stamp(path)
		return o.parsed.open(path)
	case len(doc.Text) > loader.MaxFileSize:
		return nil, fmt.Errorf("%s is %w", path, loader.ErrTooLarge)
	default:
		return doc.Parsed(), nil
	}
}

func (*overlay) List(folder string) ([]fs.DirEntry, error) { return os.ReadDir(folder) }

// parsedBudget bounds the text of the files on disk whose trees are kept between snapshots.
const parsedBudget = 4 << 20

// parsedFiles saves parsing a called board or a kit again at each keystroke.
// It compares content, so it is never out of date.
type parsedFiles struct {
	mu     sync.Mutex
	byPath map[string]*schema.Document
	size   int
}

func (p *parsedFiles) open(path string) (*schema.Document, error) {
	text, err := disk.ReadText(path)
	if err != nil {
		return nil, err
	}
	p.mu.Lock()
	doc := p.byPath[path]
	p.mu.Unlock()
	if doc != nil && doc.Text == text {
		return doc, nil
	}

	doc = schema.Parse(path, text)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.size += len(text)
	if p.byPath == nil || p.size > parsedBudget {
		p.byPath, p.size = map[string]*schema.Document{}, len(text)
	}
	p.byPath[path] = doc
	return doc, nil
}
