package disk

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
)

// Replace writes a file whole or not at all. An existing one keeps its mode,
// and a symbolic link keeps pointing at it.
func Replace(path string, content []byte) error {
	target := path
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		target = resolved
	}
	existing, err := os.Stat(target)
	if err == nil && !existing.Mode().IsRegular() {
		return fmt.Errorf("%s is not a regular file", path)
	}
	temporary := filepath.Join(filepath.Dir(target), ".bgl-"+rand.Text()+".tmp")
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return plain(path, err)
	}
	if existing != nil {
		err = file.Chmod(existing.Mode().Perm())
	}
	if err == nil {
		_, err = file.Write(content)
	}
	if err = cmp.Or(err, file.Sync(), file.Close()); err == nil {
		err = os.Rename(temporary, target)
	}
	if err != nil {
		os.Remove(temporary)
		return plain(path, err)
	}
	return nil
}
