package project

import (
	"io/fs"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"bgltools/runtime/loader"
	"bgltools/schema"
)

// Finder searches folders. Paths are absolute.
type Finder struct {
	Files loader.Files
	// Config, if set, is used in place of each folder's nearest one.
	Config *loader.Config
	// Everywhere adds what is excluded, and the hidden folders other than those of version control.
	Everywhere bool
}

// Candidates yields the JSON files in and below root, without reading them.
// It skips node_modules, hidden folders and what the config excludes, and follows
// no link to a folder. A folder that cannot be listed is yielded with its error.
func (f Finder) Candidates(root string) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) { f.walk(root, f.configOf(root), yield) }
}

func (f Finder) walk(folder string, config *loader.Config, yield func(string, error) bool) bool {
	entries, err := f.Files.List(folder)
	if err != nil && !yield(folder, err) {
		return false
	}
	if slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == loader.ConfigName }) {
		config = f.configOf(folder)
	}
	for _, entry := range entries {
		if !f.isSearched(entry.Name(), entry.IsDir()) {
			continue
		}
		switch path := filepath.Join(folder, entry.Name()); {
		case config.Excludes(path):
		case entry.IsDir():
			if !f.walk(path, config, yield) {
				return false
			}
		case !yield(path, nil):
			return false
		}
	}
	return true
}

// Reaches reports whether Candidates(root) would yield a file at path.
// For one outside root, the search starts in the file's own folder.
func (f Finder) Reaches(root, path string) bool {
	relative := loader.Relative(root, path)
	if relative == "" {
		root, relative = filepath.Dir(path), filepath.Base(path)
	}
	for name := range strings.SplitSeq(relative, string(filepath.Separator)) {
		next := filepath.Join(root, name)
		if !f.isSearched(name, next != path) || f.configOf(root).Excludes(next) {
			return false
		}
		root = next
	}
	return true
}

// configOf leaves a config that cannot be read for the checker to report.
func (f Finder) configOf(folder string) *loader.Config {
	if f.Everywhere {
		return &loader.Config{}
	}
	if f.Config != nil {
		return f.Config
	}
	config, err := loader.FindConfig(f.Files, folder)
	if err != nil {
		return &loader.Config{}
	}
	return config
}

func (f Finder) isSearched(name string, isFolder bool) bool {
	if isFolder && f.Everywhere {
		return !slices.Contains([]string{"node_modules", ".git", ".hg", ".svn", ".jj"}, name)
	}
	if isFolder {
		return name != "node_modules" && !strings.HasPrefix(name, ".")
	}
	// Emacs's locks and macOS's resource forks borrow the name of the file beside them.
	isCompanion := strings.HasPrefix(name, ".#") || strings.HasPrefix(name, "._")
	return strings.HasSuffix(name, ".json") && name != loader.ConfigName && !isCompanion
}

// MayBeBoard rules out most other JSON without parsing it, so that a large data file costs only its bytes.
// Document.IsBoard has the last word.
func MayBeBoard(path, text string) bool {
	has := func(key string) bool { return strings.Contains(text, `"`+key+`"`) }
	return schema.HasBoardName(path) ||
		has("nodes") && has("edges") && has("id") && has("type") ||
		has("$schema") && (strings.Contains(text, "bgl.schema.json") || strings.Contains(strings.ToLower(text), "breadboard"))
}
