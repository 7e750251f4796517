package report

import "path/filepath"

// Repository places files for GitHub, which wants paths from the repository's root, with no symbolic link in them.
type Repository struct {
	// Root is an absolute path, already resolved.
	Root string
	// Resolve returns an absolute path with its symbolic links followed.
	Resolve func(path string) string
}

// pathOf returns the path of a file from the root, or "" for one outside it.
func (r Repository) pathOf(location string) string {
	if path := within(r.Root, r.Resolve(location)); path != "" {
		return path
	}
	// The file is a link out of the repository, so the link is all that GitHub has.
	return within(r.Root, filepath.Join(r.Resolve(filepath.Dir(location)), filepath.Base(location)))
}

// within returns path relative to folder, or "" if it lies outside.
func within(folder, path string) string {
	if relative, err := filepath.Rel(folder, path); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return ""
}
