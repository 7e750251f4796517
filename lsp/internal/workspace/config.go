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
	byType  map[string]string
	expires time.Time
}

// LocalKits returns the manifest in the workspace's folders that has each type, as of a recent search.
func (s *Snapshot) LocalKits() map[string]string {
	const leastPause, idleFactor = 3 * time.Second, 100
	kits := &s.shared.kits
	kits.mu.Lock()
	defer kits.mu.Unlock()
	if began := time.Now(); began.After(kits.expires) {
		kits.byType = project.FindKits(disk.Files{}, s.folders...)
		kits.expires = time.Now().Add(max(leastPause, idleFactor*time.Since(began)))
	}
	return kits.byType
}
