//go:build unix

package disk

import (
	"cmp"
	"errors"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// Lock waits until no other caller of Lock, in any process, holds that file or folder. It does nothing where the system has no locks.
func Lock(path string) (unlock func()) {
	file, err := os.Open(path)
	if err != nil {
		return func() {}
	}
	for errors.Is(unix.Flock(int(file.Fd()), unix.LOCK_EX), unix.EINTR) {
		continue
	}
	return func() { file.Close() }
}

func hasHardLink(file *os.File) bool {
	var stat unix.Stat_t
	return unix.Fstat(int(file.Fd()), &stat) == nil && stat.Nlink > 1
}

// imitate gives file the group, mode and extended attributes of old. It keeps the owner too where it may, as root does.
func imitate(file, old *os.File) error {
	var wanted, made unix.Stat_t
	if err := cmp.Or(unix.Fstat(int(old.Fd()), &wanted), unix.Fstat(int(file.Fd()), &made)); err != nil {
		return err
	}
	if made.Gid != wanted.Gid {
		if err := file.Chown(-1, int(wanted.Gid)); err != nil {
			return err
		}
	}
	if made.Mode != wanted.Mode {
		if err := file.Chmod(os.FileMode(wanted.Mode).Perm()); err != nil {
			return err
		}
	}
	if err := copyAttributes(int(file.Fd()), int(old.Fd())); err != nil {
		return err
	}
	_ = file.Chown(int(wanted.Uid), -1)
	return nil
}

// copyAttributes copies extended attributes, among which Linux keeps access lists.
func copyAttributes(to, from int) error {
	buffer := make([]byte, 64<<10)
	size, err := unix.Flistxattr(from, buffer)
	if err != nil {
		return nil // The file system has none.
	}
	for name := range strings.FieldsFuncSeq(string(buffer[:size]), func(r rune) bool { return r == 0 }) {
		if size, err = unix.Fgetxattr(from, name, buffer); err == nil {
			err = unix.Fsetxattr(to, name, buffer[:size], 0)
		}
		isSystems := strings.HasPrefix(name, "security.") || strings.HasPrefix(name, "com.apple.")
		if err != nil && !isSystems {
			return err
		}
	}
	return nil
}
