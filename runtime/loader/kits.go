package loader

import (
	"fmt"
	"strings"

	"bgltools/schema"
)

// Kits are the component boards that kits offer, by type name.
type Kits map[string]*schema.Graph

// LoadKits reads the kit manifests at these absolute paths. Of two components with one name, the earlier kit's wins.
func LoadKits(files Files, paths []string) (Kits, error) {
	kits := Kits{}
	for _, path := range paths {
		if err := kits.add(files, path); err != nil {
			return nil, err
		}
	}
	return kits, nil
}

// AddKits adds the config's kits behind those that are there. One that cannot be loaded is a mistake, and costs no other.
func (c *Config) AddKits(files Files, kits Kits) []Mistake {
	var mistakes []Mistake
	for i, path := range c.Kits {
		if err := kits.add(files, path); err != nil {
			mistakes = append(mistakes, Mistake{c.KitSources[i].Span(), err.Error()})
		}
	}
	return mistakes
}

func (k Kits) add(files Files, path string) error {
	components, err := readKit(files, path)
	for name, board := range components {
		if k[name] == nil {
			k[name] = board
		}
	}
	return err
}

func readKit(files Files, path string) (Kits, error) {
	if IsRemote(path) {
		return nil, fmt.Errorf("the kit %s is a URL: download it, and give the path of the file", path)
	}
	doc, err := files.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the kit: %w", err)
	}
	if len(doc.Errors) > 0 {
		return nil, fmt.Errorf("the kit %s is not valid JSON: %w", path, doc.Errors[0].Explain(doc.Text))
	}
	if len(doc.Components) == 0 && len(doc.Root.Get("exports").Items()) == 0 && (!doc.IsKit || doc.Root.Get("nodes") == nil) {
		return nil, fmt.Errorf(`%s is not a kit: it needs "nodes", an object of boards by name, or "exports"`, path)
	}
	return ComponentsOf(doc), nil
}

// ComponentsOf returns what a file offers when it is loaded as a kit.
func ComponentsOf(doc *schema.Document) Kits {
	components := Kits{}
	for _, board := range doc.Components {
		components[board.Name] = board
	}
	for _, export := range doc.Root.Get("exports").Items() {
		if doc.Board != nil {
			if board := doc.Board.OwnSubgraph(strings.TrimPrefix(export.Str(), "#")); board != nil {
				components[board.Name] = board
			}
		}
	}
	return components
}
