package workspace

import (
	"context"
	"slices"

	"bgltools/analysis/project"
	"bgltools/schema"
)

// Candidates returns the paths in the workspace's folders that may be boards, sorted. It reads none of them.
func (s *Snapshot) Candidates(ctx context.Context) ([]string, error) {
	var paths []string
	for _, folder := range s.folders {
		for path, unlisted := range (project.Finder{Files: s}).Candidates(folder) {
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
