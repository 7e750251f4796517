package disk

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
)

// Replace writes a file whole or not at all. An existing one keeps its mode,
// and a symbolic link keeps pointing at it.
func Replace(path string, content []byte) error {
	return replace(path, content, func() error { return nil })
}

// Swap is Replace for a file that must still hold old. That is tested last, just before the rename.
func Swap(path string, old, content []byte) error {
	return replace(path, content, func() error {
		current, err := Read(path)
		// Under another of its names the file may already have been given this content.
		if err == nil && !bytes.Equal(current, old) && !bytes.Equal(current, content) {
			return fmt.Errorf("%s changed meanwhile", path)
		}
		return err
	})
}

func replace(path string, content []byte, confirm func() error) error {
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
	defer os.Remove(temporary)
	if existing != nil {
		keepOwner(file, existing)
		err = file.Chmod(existing.Mode().Perm())
	}
	if err == nil {
		_, err = file.Write(content)
	}
	if err = cmp.Or(err, file.Sync(), file.Close()); err != nil {
		return plain(path, err)
	}
	if err := confirm(); err != nil {
		return err
	}
	if err := os.Rename(temporary, target); err != nil {
		return plain(path, err)
	}
	return nil
}
