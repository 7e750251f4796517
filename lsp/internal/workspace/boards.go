package workspace

import (
	"context"
	"io/fs"
	"iter"
	"maps"
	"os"
	"slices"

	"bgltools/analysis/project"
	"bgltools/analysis/project/xref"
	"bgltools/runtime/host/disk"
	"bgltools/schema"
)

// Candidates returns the paths in the workspace's folders that may be boards, sorted. It reads none of them.
func (s *Snapshot) Candidates(ctx context.Context) ([]string, error) {
	return s.candidates(ctx, project.Finder{Files: s})
}

func (s *Snapshot) candidates(ctx context.Context, finder project.Finder) ([]string, error) {
	var paths []string
	for _, folder := range s.folders {
		for path, unlisted := range finder.Candidates(folder) {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			if unlisted == nil {
				paths = append(paths, path)
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths), nil
}

// Reach says which of the workspace's boards are wanted.
type Reach bool

const (
	// Checked leaves out the boards that are excluded, or in hidden folders.
	Checked Reach = false
	// All is for a change that no caller may miss.
	All Reach = true
)

// reachedPaths returns the paths that are open or may be boards or test files, sorted.
func (s *Snapshot) reachedPaths(ctx context.Context, reach Reach) ([]string, error) {
	paths, err := s.candidates(ctx, project.Finder{Files: s, Everywhere: bool(reach)})
	paths = slices.AppendSeq(paths, maps.Keys(s.open))
	slices.Sort(paths)
	return slices.Compact(paths), err
}

// boardPaths returns the reachedPaths, and makes them known to files.
func (s *Snapshot) boardPaths(ctx context.Context, files *Linked, reach Reach) ([]string, error) {
	paths, err := s.reachedPaths(ctx, reach)
	if err != nil {
		return nil, err
	}
	// Links come last, so that a file goes by its real path.
	var plain, links []string
	for _, path := range paths {
		if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			links = append(links, path)
		} else {
			plain = append(plain, path)
		}
	}
	paths = append(plain, links...)
	for _, path := range paths {
		files.mainPath(path)
	}
	return paths, nil
}

// Boards yields the boards and kit manifests that are open or in the workspace's folders, each once.
// The snapshot keeps none of them. It stops early if ctx ends.
func (s *Snapshot) Boards(ctx context.Context, reach Reach) iter.Seq[*schema.Document] {
	return func(yield func(*schema.Document) bool) {
		files, seen := s.Linked(""), map[string]bool{}
		paths, _ := s.boardPaths(ctx, files, reach)
		for _, path := range paths {
			main := files.mainPath(path)
			if seen[main] || ctx.Err() != nil {
				continue
			}
			doc := s.boardFrom(s.overlay, path)
			seen[main] = doc != nil
			if doc != nil && !yield(doc) {
				return
			}
		}
	}
}

// Searchable returns the files among which uses are looked for, with the names of other files that each holds.
func (s *Snapshot) Searchable(ctx context.Context, files *Linked, reach Reach) (candidates []xref.Candidate, err error) {
	paths, err := s.boardPaths(ctx, files, reach)
	for _, path := range paths {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		candidates = append(candidates, xref.Candidate{Path: path, Main: files.mainPath(path), Names: s.fileNames(path)})
	}
	return candidates, err
}

// namesOfFile is all that is kept of a closed file between searches.
type namesOfFile struct {
	stamp stamp
	names []string
}

func (s *Snapshot) fileNames(path string) []string {
	if w := s.Window; w != nil && w.Board.Location == path {
		return xref.FileNames(w.Board.Text)
	}
	if open := s.open[path]; open != nil {
		return xref.FileNames(open.Text)
	}
	now := s.overlay.stamp(path)
	if known, ok := s.shared.fileNames.Load(path); ok && known.(namesOfFile).stamp == now && !now.unsettled {
		return known.(namesOfFile).names
	}
	found := namesOfFile{stamp: now}
	if text, err := disk.ReadText(path); err == nil && project.MayBeBoard(path, text) {
		found.names = xref.FileNames(text)
	}
	s.shared.fileNames.Store(path, found)
	return found.names
}

// TestFile returns the test file at a path, open or not, and nil for any other file.
func (s *Snapshot) TestFile(path string) *schema.Document {
	if !schema.HasTestName(path) {
		return nil
	}
	doc, _ := s.Open(path)
	return doc
}

// TestFiles returns the test files that are open or in the workspace's folders, in order of path.
func (s *Snapshot) TestFiles(ctx context.Context, reach Reach) (docs []*schema.Document, err error) {
	paths, err := s.reachedPaths(ctx, reach)
	for _, path := range paths {
		if doc := s.TestFile(path); doc != nil {
			docs = append(docs, doc)
		}
	}
	return docs, err
}
