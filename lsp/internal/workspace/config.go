package workspace

import (
	"path/filepath"
	"slices"
	"sync"
	"time"

	"bgltools/analysis/project"
	"bgltools/runtime/loader"
)

// ConfigPath returns the path of a board's config. Where it has none, that is where one
// would go: at the top of its folder of the workspace, or else beside the board.
func (s *Snapshot) ConfigPath(board string) string {
	home := filepath.Dir(board)
	if config, err := loader.FindConfig(s.Files, home); err == nil && config.Doc != nil {
		return config.Doc.Location
	}
	if i := slices.IndexFunc(s.folders, func(folder string) bool { return loader.Within(folder, board) }); i >= 0 {
		home = s.folders[i]
	}
	return filepath.Join(home, loader.ConfigName)
}

// manifests remembers where the workspace's kits are, since a board that lacks one is checked at each keystroke.
type manifests struct {
	mu       sync.Mutex
	paths    []string
	searched time.Time
}

// Manifests returns the paths of the kit manifests in the workspace's folders, as they were within the last seconds.
func (s *Snapshot) Manifests() []string {
	const fresh = 3 * time.Second
	m := &s.shared.manifests
	m.mu.Lock()
	defer m.mu.Unlock()
	if time.Since(m.searched) > fresh {
		m.paths = project.Manifests(s, s.folders...)
		m.searched = time.Now()
	}
	return m.paths
}
