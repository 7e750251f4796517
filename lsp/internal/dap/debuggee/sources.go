package debuggee

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/google/go-dap"
	"go.lsp.dev/uri"

	"bgltools/runtime"
	"bgltools/runtime/debugger"
	"bgltools/runtime/host/disk"
	"bgltools/runtime/loader"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/printable"
)

// sources maps between the client's lines and the run's nodes. The run keeps the text that it
// has read, but lines are those of the text as it is now, so an edit misplaces nothing.
type sources struct {
	debuggee *Debuggee
	open     map[string]uri.URI

	mu sync.Mutex
	// latest holds each file as it was last read, by path.
	latest map[string]*schema.Document
	// remotes are the boards from the network. A source reference counts them from 1.
	remotes []*schema.Document
}

// key is the same for a file and for a link to it.
func (s *sources) key(location string) string {
	if loader.IsRemote(location) {
		return s.debuggee.session.MaskText(location)
	}
	target, _ := filepath.EvalSymlinks(location)
	return cmp.Or(target, location)
}

// named returns the key and the present text of one of the client's sources.
func (s *sources) named(source dap.Source) (key string, doc *schema.Document, err error) {
	if source.SourceReference > 0 {
		if doc, err = s.remote(source.SourceReference); err != nil {
			return "", nil, err
		}
		return s.key(doc.Location), doc, nil
	}
	path := s.pathOf(source.Path)
	doc, err = s.refresh(path)
	return s.key(path), doc, err
}

func (s *sources) pathOf(name string) string {
	for path, address := range s.open {
		if string(address) == name {
			return path
		}
	}
	return s.debuggee.setup.Resolve(name)
}

func (s *sources) nameOf(path string) string {
	address, isOpen := s.open[path]
	switch {
	case isOpen && (!address.IsFile() || s.debuggee.setup.NamesByURI):
		return string(address)
	case isOpen:
		return address.FsPath()
	case s.debuggee.setup.NamesByURI:
		return string(uri.File(path))
	}
	return path
}

// refresh reads a file again, from the editor or else from disk.
func (s *sources) refresh(path string) (*schema.Document, error) {
	if loader.IsRemote(path) {
		return nil, fmt.Errorf("%s is not a file", path)
	}
	var text *string
	if err := s.debuggee.adapter.Ask(s.debuggee.life, MethodText, File{path}, &text); err != nil {
		return nil, err
	}
	if text == nil {
		saved, err := disk.ReadText(path)
		if err != nil {
			return nil, err
		}
		text = &saved
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if doc := s.latest[path]; doc == nil || doc.Text != *text {
		s.latest[path] = schema.Parse(path, *text)
	}
	return s.latest[path], nil
}

func (s *sources) remote(reference int) (*schema.Document, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if reference < 1 || reference > len(s.remotes) {
		return nil, fmt.Errorf("there is no source %d", reference)
	}
	return s.remotes[reference-1], nil
}

// locate returns where a node's id is.
func (s *sources) locate(at runtime.Place) (source *dap.Source, line, column int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	doc, node := at.Graph.Doc, at.Node
	if loader.IsRemote(doc.Location) {
		source = s.remoteSource(doc)
	} else {
		source = &dap.Source{Name: filepath.Base(doc.Location), Path: s.nameOf(doc.Location)}
	}
	if latest := s.latest[doc.Location]; latest != nil && latest.Text != doc.Text {
		if graph := at.Graph.NameOf(node.ID).GraphIn(latest); graph != nil {
			doc, node = latest, &graph.Nodes[graph.NodeIndex(node.ID)]
		}
	}
	line, column = s.position(doc, node)
	return source, line, column
}

func (s *sources) remoteSource(doc *schema.Document) *dap.Source {
	address := s.key(doc.Location)
	index := slices.IndexFunc(s.remotes, func(known *schema.Document) bool { return s.key(known.Location) == address })
	if index < 0 {
		index, s.remotes = len(s.remotes), append(s.remotes, doc)
	}
	path, _, _ := strings.Cut(address, "?")
	return &dap.Source{Name: printable.Line(path[strings.LastIndexByte(path, '/')+1:]), Origin: printable.Line(address), SourceReference: index + 1}
}

func (s *sources) position(doc *schema.Document, node *schema.Node) (line, column int) {
	at := doc.Lines().Position(schema.NameSpan(node.Source).Start, jsontree.UTF16)
	return at.Line + s.debuggee.setup.FirstLine, at.Column + s.debuggee.setup.FirstColumn
}

// nodeAt takes a column of 0 for none.
func (s *sources) nodeAt(doc *schema.Document, line, column int) (*schema.Graph, *schema.Node) {
	at, offset := jsontree.Position{Line: line - s.debuggee.setup.FirstLine, Column: column - s.debuggee.setup.FirstColumn}, -1
	if column > 0 && at.Line >= 0 {
		offset = doc.Lines().Offset(at, jsontree.UTF16)
	}
	return debugger.NodeOn(doc, at.Line, offset)
}
