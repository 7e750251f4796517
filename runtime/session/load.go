package session

import (
	"cmp"
	"path/filepath"
	"slices"

	"bgltools/runtime/component"
	"bgltools/runtime/host"
	"bgltools/runtime/host/har"
	"bgltools/runtime/loader"
	"bgltools/runtime/standard"
	"bgltools/schema"
)

// Source says where a board and its surroundings come from. Paths are absolute.
type Source struct {
	// Files must be safe for concurrent use if runs overlap. Each file is read once, when a run first needs it.
	Files loader.Files
	Path  string
	// Fragment picks a board within the file, as loader.Select reads it.
	Fragment string
	// Config is the config's path. If empty, the nearest one above ConfigNear is used, or else above Path.
	Config, ConfigNear string
	// Kits come before those of the config.
	Kits []string
	// Components are the node types that are written in Go. Nil means standard.Registry.
	Components *component.Registry
}

// Loaded is a board with its config, its kits and its connections.
// It never changes, so any number of runs may use it at once.
type Loaded struct {
	Board *schema.Graph

	files      loader.Files
	config     *loader.Config
	kits       loader.Kits
	components *component.Registry
	migrations []har.Migrate
	network    *host.Network
}

// Load reads the board, the config and the kits. It opens no connection.
func Load(source Source) (*Loaded, error) {
	l := &Loaded{files: loader.Cached(source.Files), components: cmp.Or(source.Components, standard.Registry()), network: host.NewNetwork(nil)}
	doc, err := l.files.Open(source.Path)
	if err != nil {
		return nil, err
	}
	if l.Board, err = loader.Select(doc, source.Fragment, filepath.Base(source.Path)); err != nil {
		return nil, err
	}
	if source.Config != "" {
		l.config, err = loader.ReadConfig(l.files, source.Config)
	} else {
		l.config, err = loader.FindConfig(l.files, filepath.Dir(cmp.Or(source.ConfigNear, source.Path)))
	}
	if err != nil {
		return nil, err
	}
	if l.kits, err = loader.LoadKits(l.files, source.Kits); err != nil {
		return nil, err
	}
	kitMistakes := l.config.AddKits(l.files, l.kits)
	if err := l.config.Explain(slices.Concat(l.config.Mistakes, kitMistakes)); err != nil {
		return nil, err
	}
	l.migrations = migrations(l.components, l.config)
	return l, nil
}

// Close ends the connections that its runs have left open.
func (l *Loaded) Close() { l.network.Close() }

// settings returns the values of the components' settings, for one run.
func (l *Loaded) settings(outside *host.Host, options Options) map[string]string {
	settings := map[string]string{standard.ModelOverride: options.Model}
	for _, definition := range l.components.All() {
		for _, setting := range definition.Settings {
			switch {
			case setting.FromEnvironment:
				settings[setting.Name] = outside.Getenv(setting.Name)
			case !setting.IsGrant:
				settings[setting.Name] = l.config.Setting(setting.Name)
			case slices.Contains(options.Host.Secrets, setting.Name):
				settings[setting.Name] = "granted"
			}
		}
	}
	return settings
}

// migrations returns what lets the older recordings of these components answer their requests.
func migrations(components *component.Registry, config *loader.Config) (all []har.Migrate) {
	for _, definition := range components.All() {
		if definition.Migrate != nil {
			all = append(all, func(sent component.Post, isRecorded bool) []component.Post {
				return definition.Migrate(sent, isRecorded, config.Setting)
			})
		}
	}
	return all
}
