package report

import (
	"path/filepath"

	"bgltools/runtime/loader"
)

// Repository places files for GitHub, which wants paths from the repository's root, with no symbolic link in them.
type Repository struct {
	// Root is an absolute path, already resolved.
	Root string
	// Resolve returns an absolute path with its symbolic links followed.
	Resolve func(path string) string
}

// pathOf returns the path of a file from the root, or "" for one outside it.
func (r Repository) pathOf(location string) string {
	if path := loader.Relative(r.Root, r.Resolve(location)); path != "" {
		return path
	}
	// The file is a link out of the repository, so the link is all that GitHub has.
	return loader.Relative(r.Root, filepath.Join(r.Resolve(filepath.Dir(location)), filepath.Base(location)))
}
