package workspace

import (
	"path/filepath"
	"slices"
	"sync"
	"time"

	"bgltools/analysis/project"
	"bgltools/runtime/host/disk"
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

// localKits remembers where the workspace's kits are, since a board that lacks one is checked at each keystroke.
type localKits struct {
	mu      sync.Mutex
	search  *project.KitSearch
	expires time.Time
}

// LocalKit returns the manifest in the workspace's folders that has a type, as of a recent search, or "".
func (s *Snapshot) LocalKit(nodeType string) string {
	const leastPause, idleFactor = 3 * time.Second, 100
	kits := &s.shared.kits
	kits.mu.Lock()
	defer kits.mu.Unlock()
	began := time.Now()
	if began.Before(kits.expires) {
		return kits.search.Find(nodeType)
	}
	kits.search = project.NewKitSearch(disk.Files{}, s.folders...)
	path := kits.search.Find(nodeType)
	kits.expires = time.Now().Add(max(leastPause, idleFactor*time.Since(began)))
	return path
}
