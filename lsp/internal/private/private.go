// Package private keeps files that only the user may read, since a board's text and a run's values may be private.
package private

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"sync"

	"bgltools/runtime/host/disk"
)

// spareCache is for a user with no cache folder. No other user could have prepared its name.
var spareCache = sync.OnceValue(func() string { return filepath.Join(os.TempDir(), rand.Text()) })

// Cache returns the user's cache folder.
func Cache() string {
	if cache, err := os.UserCacheDir(); err == nil {
		return cache
	}
	return spareCache()
}

// Write replaces a file, and makes the folders that it lacks.
func Write(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return disk.Replace(path, content)
}
