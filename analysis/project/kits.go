package project

import (
	"path/filepath"
	"slices"
	"strings"

	"bgltools/analysis/edit"
	"bgltools/runtime/loader"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// ListedPath returns a path as the config at that location lists it.
func ListedPath(config, path string) string {
	if relative, err := filepath.Rel(filepath.Dir(config), path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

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

// Manifests returns the paths of the kit manifests in and below some folders, excluded ones too.
// It looks into a limited number of folders, the nearest first, since the user may be in their home.
func Manifests(files loader.Files, folders ...string) (paths []string) {
	const mostFolders = 2_000
	folders = slices.Clone(folders)
	for i := 0; i < min(len(folders), mostFolders); i++ {
		entries, _ := files.List(folders[i])
		for _, entry := range entries {
			switch path := filepath.Join(folders[i], entry.Name()); {
			case !(Finder{}).isSearched(entry.Name(), entry.IsDir()):
			case entry.IsDir():
				folders = append(folders, path)
			case strings.HasSuffix(path, ".kit.json"):
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// KitWith returns the first of those manifests that has a type, or nil.
func KitWith(files loader.Files, manifests []string, nodeType string) *schema.Document {
	for _, path := range manifests {
		if kit, err := files.Open(path); err == nil && loader.ComponentsOf(kit)[nodeType] != nil {
			return kit
		}
	}
	return nil
}
