package workspace

import (
	"context"
	"slices"

	"bgltools/analysis/project"
	"bgltools/schema"
)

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
	paths, err := s.candidates(ctx, project.Finder{Files: s, Everywhere: bool(reach)})
	for path := range s.open {
		paths = append(paths, path)
	}
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		if doc := s.TestFile(path); doc != nil {
			docs = append(docs, doc)
		}
	}
	return docs, err
}
