package workspace

import (
	"context"
	"io/fs"
	"os"
	"slices"

	"bgltools/analysis/project"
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

// Boards returns the boards and kit manifests that are open or in the workspace's folders, each once.
func (s *Snapshot) Boards(ctx context.Context, files *Linked, reach Reach) ([]*schema.Document, error) {
	paths, err := s.candidates(ctx, project.Finder{Files: s, Everywhere: bool(reach)})
	if err != nil {
		return nil, err
	}
	for path := range s.open {
		paths = append(paths, path)
	}
	slices.Sort(paths)
	// Links come last, so that a file goes by its real path.
	var plain, links []string
	for _, path := range slices.Compact(paths) {
		if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			links = append(links, path)
		} else {
			plain = append(plain, path)
		}
	}
	var boards []*schema.Document
	for _, path := range append(plain, links...) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if s.Board(path) == nil {
			continue
		}
		if doc, err := files.Open(path); err == nil && (doc.Location == path || s.Board(doc.Location) == nil) {
			boards = append(boards, doc)
		}
	}
	return boards, nil
}
