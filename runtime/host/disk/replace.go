package disk

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
)

// overwriting keeps this process from reading a file, perhaps under another name, while it is half written.
var overwriting sync.RWMutex

// Replace gives a file new content, and changes nothing else about it: its mode, owner, attributes
// and links stay. A read-only file is refused, and a full disk leaves the file as it was.
func Replace(path string, content []byte) error {
	return replace(path, content, func() error { return nil })
}

// Swap is Replace for a file that must still hold old. That is tested last, just before the change.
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

// replace renames a new file over the old one, which no crash can leave half done. Where
// a new file could not take the old one's place in every respect, it writes into the old one.
func replace(path string, content []byte, confirm func() error) error {
	target := path
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		target = resolved
	}
	existing, err := os.Stat(target)
	if err == nil {
		if err := checkWritable(path, existing); err != nil {
			return err
		}
	}
	temporary := filepath.Join(filepath.Dir(target), ".bgl-"+rand.Text()+".tmp")
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if existing != nil && errors.Is(err, fs.ErrPermission) {
		return overwrite(path, content, confirm)
	} else if err != nil {
		return plain(path, err)
	}
	defer os.Remove(temporary)
	if existing != nil && !imitate(file, target, existing) {
		file.Close()
		return overwrite(path, content, confirm)
	}
	_, err = file.Write(content)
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

// checkWritable is needed because a rename asks only for the right to change the folder.
func checkWritable(path string, existing fs.FileInfo) error {
	if !existing.Mode().IsRegular() {
		return fmt.Errorf("%s is not a regular file", path)
	}
	// The system would let root write it.
	if existing.Mode().Perm()&0o222 == 0 {
		return fmt.Errorf("%s is read-only", path)
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return plain(path, err)
	}
	return file.Close()
}

// overwrite first adds what lies past the old end, so that a full disk shows before any old byte is lost.
func overwrite(path string, content []byte, confirm func() error) error {
	if err := confirm(); err != nil {
		return err
	}
	overwriting.Lock()
	defer overwriting.Unlock()
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return plain(path, err)
	}
	defer file.Close()
	old, err := file.Stat()
	if err != nil {
		return plain(path, err)
	}
	overlap := min(old.Size(), int64(len(content)))
	if _, err := file.WriteAt(content[overlap:], overlap); err != nil {
		_ = file.Truncate(old.Size()) // The first error is the one to report.
		return plain(path, err)
	}
	if _, err = file.WriteAt(content[:overlap], 0); err == nil {
		err = cmp.Or(file.Truncate(int64(len(content))), file.Sync())
	}
	if err != nil {
		return plain(path, err)
	}
	return nil
}
