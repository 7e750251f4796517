package batch

import (
	"os"
	"path/filepath"

	"bgltools/analysis/report"
	"bgltools/runtime/host/disk"
	"bgltools/runtime/loader"
)

// Disk is all that a job asks of the file system. Paths are absolute.
type Disk interface {
	loader.Files
	IsFolder(path string) bool
	// Read returns the bytes of a regular file within the size limit.
	Read(path string) ([]byte, error)
	// Swap replaces a file whole or not at all, and only while it still holds old.
	Swap(path string, old, content []byte) error
}

// System is the real Disk.
type System struct{ disk.Files }

// IsFolder implements Disk.
func (System) IsFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// Read implements Disk.
func (System) Read(path string) ([]byte, error) { return disk.Read(path) }

// Swap implements Disk.
func (System) Swap(path string, old, content []byte) error { return disk.Swap(path, old, content) }

// Repository returns the Git work tree that holds folder. With none, folder stands as the root.
func Repository(folder string) report.Repository {
	folder = disk.RealPath(folder)
	for root := folder; ; root = filepath.Dir(root) {
		if _, err := os.Lstat(filepath.Join(root, ".git")); err == nil {
			return report.Repository{Root: root, Resolve: disk.RealPath}
		}
		if root == filepath.Dir(root) {
			return report.Repository{Root: folder, Resolve: disk.RealPath}
		}
	}
}
