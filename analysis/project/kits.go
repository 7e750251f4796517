package project

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"bgltools/analysis/edit"
	"bgltools/runtime/loader"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// ListedPath returns a path as the config at that location lists it.
func ListedPath(config, path string) string { return loader.PathFrom(filepath.Dir(config), path) }

// AddKit lists a manifest last in a config, so that the other kits keep their names. It is false if the config is too broken.
func AddKit(config *schema.Document, manifest string) (edit.Edit, bool) {
	kits, path := config.Root.Get("kits"), ListedPath(config.Location, manifest)
	switch {
	case config.Root.Broken || !config.Root.Is(jsontree.Object):
	case kits == nil:
		return edit.Set(config.Text, config.Root, "kits", []value.Value{path}), true
	case kits.Is(jsontree.Array):
		return edit.InsertItem(config.Text, kits, len(kits.Items()), path), true
	}
	return edit.Edit{}, false
}

// A KitSearch looks for kit manifests in and below some folders, nearest first, and only as far as it must.
// Excluded ones count too. It is safe for concurrent use.
type KitSearch struct {
	files loader.Files
	roots []string

	mutex sync.Mutex
	// The first few of folders, as many as searched says, have given byType.
	folders  []string
	searched int
	byType   map[string]string
}

// NewKitSearch returns a search that has read nothing yet.
func NewKitSearch(files loader.Files, roots ...string) *KitSearch {
	return &KitSearch{files: files, roots: roots, folders: slices.Clone(roots), byType: map[string]string{}}
}

// Find returns the path of the nearest manifest that has a type, or "".
func (s *KitSearch) Find(nodeType string) string {
	const mostFolders = 500 // The user may be in their home folder.
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for ; s.byType[nodeType] == "" && s.searched < min(len(s.folders), mostFolders); s.searched++ {
		s.search(s.folders[s.searched])
	}
	return s.byType[nodeType]
}

func (s *KitSearch) search(folder string) {
	entries, _ := s.files.List(folder)
	for _, entry := range entries {
		if !(Finder{}).isSearched(entry.Name(), entry.IsDir()) {
			continue
		}
		path := filepath.Join(folder, entry.Name())
		if entry.IsDir() && !slices.Contains(s.roots, path) {
			s.folders = append(s.folders, path)
		} else if strings.HasSuffix(path, ".kit.json") {
			s.add(path)
		}
	}
}

func (s *KitSearch) add(path string) {
	if manifest, err := s.files.Open(path); err == nil {
		for nodeType := range loader.ComponentsOf(manifest) {
			s.byType[strings.Clone(nodeType)] = cmp.Or(s.byType[nodeType], path)
		}
	}
}
