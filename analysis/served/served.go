// Package served decides which boards bglserve offers, and gathers the texts that their runs may need.
package served

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"bgltools/analysis"
	"bgltools/analysis/project"
	"bgltools/analysis/project/xref"
	"bgltools/runtime/host/disk"
	"bgltools/runtime/loader"
	"bgltools/schema"
)

// Board is a board that was named, or found in a folder.
type Board struct {
	// Name is its path within that folder, with slashes, or else the file's name.
	Name  string
	Doc   *schema.Document
	Named bool
	// HelperOf is the location of a file that refers to it, if that keeps it from being served.
	HelperOf string
}

// Files reads each file once, and keeps what it has read.
type Files struct {
	disk.Files
	opened sync.Map // by path: the document, or nil for a file that is absent
}

// Open implements loader.Files.
func (f *Files) Open(path string) (*schema.Document, error) {
	known, found := f.opened.Load(path)
	if !found {
		doc, err := f.Files.Open(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		known, _ = f.opened.LoadOrStore(path, doc)
	}
	if doc := known.(*schema.Document); doc != nil {
		return doc, nil
	}
	return nil, fmt.Errorf("%s: %w", path, fs.ErrNotExist)
}

// Texts returns the text of each file that was read, and nil for each that was looked for in vain.
func (f *Files) Texts() map[string][]byte {
	texts := map[string][]byte{}
	for path, known := range f.opened.Range {
		texts[path.(string)] = nil
		if doc := known.(*schema.Document); doc != nil {
			texts[path.(string)] = []byte(doc.Text)
		}
	}
	return texts
}

// Find lists the boards at those absolute paths. Afterwards files holds every board, kit and config that they lead to.
func Find(files *Files, paths []string, options analysis.Options) ([]*Board, error) {
	finder := project.Finder{Files: files}
	var err error
	if options.Config != "" {
		if finder.Config, err = loader.ReadConfig(files, options.Config); err != nil {
			return nil, err
		}
	}
	workspace := xref.New(files).Under(options.Config, options.Kits)
	var boards []*Board
	for _, path := range paths {
		found, err := search(finder, path)
		if err != nil {
			return nil, err
		}
		for _, board := range found {
			workspace.Add(board.Doc)
			if board.Named || !board.Doc.IsKit {
				boards = append(boards, board)
			}
		}
	}
	callers := callersOf(workspace)
	for _, board := range boards {
		if board.Named {
			continue
		}
		if at, found := workspace.Mention(board.Doc.Board); found && at.Doc != board.Doc {
			board.HelperOf = at.Doc.Location
		}
		if caller := callers[board.Doc]; caller != nil {
			board.HelperOf = caller.Location
		}
	}
	return boards, nil
}

func search(finder project.Finder, root string) (boards []*Board, err error) {
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		doc, err := finder.Files.Open(root)
		return []*Board{{Name: filepath.Base(root), Doc: doc, Named: true}}, err
	}
	for path, err := range finder.Candidates(root) {
		if err != nil {
			return nil, err
		}
		// A board that cannot be read is not passed over, since its helpers would then be served.
		text, err := disk.ReadText(path)
		if err != nil && (schema.HasBoardName(path) || errors.Is(err, fs.ErrPermission)) {
			return nil, err
		}
		if err != nil || schema.HasTestName(path) || !project.MayBeBoard(path, text) {
			continue
		}
		doc, err := finder.Files.Open(path)
		if err != nil {
			return nil, err
		}
		if doc.IsBoard() {
			boards = append(boards, &Board{Name: filepath.ToSlash(loader.Relative(root, path)), Doc: doc})
		}
	}
	return boards, nil
}

// callersOf returns, for each file that another refers to, one such other.
func callersOf(workspace *xref.Workspace) map[*schema.Document]*schema.Document {
	callers := map[*schema.Document]*schema.Document{}
	for _, graph := range workspace.Graphs() {
		for _, reference := range workspace.References(graph.Graph) {
			if reference.Board != nil && reference.Board.Doc != graph.Doc {
				callers[reference.Board.Doc] = graph.Doc
			}
		}
	}
	return callers
}
