package workspace

import (
	"path/filepath"
	"slices"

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
