package project

import (
	"path/filepath"

	"bgltools/analysis/edit"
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
