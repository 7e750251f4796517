package workspace

import (
	"context"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"bgltools/schema"
)

// Candidates returns the paths in the workspace's folders that may be boards, sorted. It reads none of them.
func (s *Snapshot) Candidates(ctx context.Context) ([]string, error) {
	var paths []string
	for _, folder := range s.folders {
		err := filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
			case entry.IsDir() && path != folder && (entry.Name() == "node_modules" || strings.HasPrefix(entry.Name(), ".")):
				return fs.SkipDir
			case !entry.IsDir() && strings.HasSuffix(path, ".json"):
				paths = append(paths, path)
			}
			return ctx.Err()
		})
		if err != nil {
			return nil, err
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths), nil
}

// Boards returns the boards and kit manifests that are open or in the workspace's folders, by path.
func (s *Snapshot) Boards(ctx context.Context) ([]*schema.Document, error) {
	paths, err := s.Candidates(ctx)
	if err != nil {
		return nil, err
	}
	for path := range s.open {
		paths = append(paths, path)
	}
	slices.Sort(paths)
	var boards []*schema.Document
	for _, path := range slices.Compact(paths) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if doc := s.Board(path); doc != nil {
			boards = append(boards, doc)
		}
	}
	return boards, nil
}
