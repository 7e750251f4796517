package project

import (
	"cmp"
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

// FindKits returns, for each type that a kit manifest in or below some folders has, the path of the nearest one.
// Excluded ones count too. It looks into a limited number of folders, since the user may be in their home.
func FindKits(files loader.Files, roots ...string) map[string]string {
	const mostFolders = 500
	kits := map[string]string{}
	add := func(path string) {
		if manifest, err := files.Open(path); err == nil {
			for nodeType := range loader.ComponentsOf(manifest) {
				kits[strings.Clone(nodeType)] = cmp.Or(kits[nodeType], path)
			}
		}
	}
	folders := slices.Clone(roots)
	for i := 0; i < min(len(folders), mostFolders); i++ {
		entries, _ := files.List(folders[i])
		for _, entry := range entries {
			switch path := filepath.Join(folders[i], entry.Name()); {
			case !(Finder{}).isSearched(entry.Name(), entry.IsDir()):
			case entry.IsDir():
				if !slices.Contains(roots, path) {
					folders = append(folders, path)
				}
			case strings.HasSuffix(path, ".kit.json"):
				add(path)
			}
		}
	}
	return kits
}
