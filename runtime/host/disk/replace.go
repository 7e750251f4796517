package disk

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
)

// Replace gives a file new content by renaming a new file over it, so that no crash or full disk leaves it half written.
// Its permissions and attributes stay, and a symbolic link is followed. A file that is read-only, or has a hard link, is refused.
func Replace(path string, content []byte) error {
	return replace(path, content, func() error { return nil })
}

// Swap is Replace for a file that must still hold old. That is tested last, just before the change.
func Swap(path string, old, content []byte) error {
	return replace(path, content, func() error {
		current, err := Read(path)
		// Through a symbolic link, the file may already have been given this content.
		if err == nil && !bytes.Equal(current, old) && !bytes.Equal(current, content) {
			return fmt.Errorf("%s changed meanwhile", path)
		}
		return err
	})
}

func replace(path string, content []byte, confirm func() error) error {
	target := RealPath(path)
	old, err := openReplaceable(path)
	if err != nil {
		return err
	}
	defer old.Close()
	temporary := filepath.Join(filepath.Dir(target), ".bgl-"+rand.Text()+".tmp")
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return plain("cannot make a file beside "+path, err)
	}
	defer os.Remove(temporary)
	defer file.Close()
	if old != nil {
		if err := imitate(file, old); err != nil {
			return plain("cannot keep the permissions of "+path, err)
		}
		old.Close() // Windows renames nothing over an open file.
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

// CheckReplaceable returns the error that Replace would give for the file itself.
func CheckReplaceable(path string) error {
	old, err := openReplaceable(path)
	old.Close()
	return err
}

// Install is Replace with the content of a finished file in the same folder, which it moves.
func Install(finished, path string) error {
	old, err := openReplaceable(path)
	if err != nil {
		return err
	}
	if old != nil {
		file, err := os.OpenFile(finished, os.O_WRONLY, 0)
		if err == nil {
			err = cmp.Or(imitate(file, old), file.Close())
		}
		old.Close()
		if err != nil {
			return plain("cannot keep the permissions of "+path, err)
		}
	}
	return os.Rename(finished, RealPath(path))
}

// openReplaceable returns the file at path, or nil if there is none. It is opened
// for writing, because a rename asks only for the right to change the folder.
func openReplaceable(path string) (*os.File, error) {
	info, err := os.Stat(path)
	switch {
	case os.IsNotExist(err):
		return nil, nil
	case err != nil:
		return nil, plain(path, err)
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", path)
	case info.Mode().Perm()&0o222 == 0: // The system would let root write it.
		return nil, fmt.Errorf("%s is read-only", path)
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return nil, plain(path, err)
	}
	if hasHardLink(file) {
		file.Close()
		return nil, fmt.Errorf("%s has a hard link, which would keep the old content: make that a symbolic link, or a copy", path)
	}
	return file, nil
}

// RealPath resolves symbolic links, also in the folders above a file that is not there yet.
func RealPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if folder := filepath.Dir(path); folder != path {
		return filepath.Join(RealPath(folder), filepath.Base(path))
	}
	return path
}
