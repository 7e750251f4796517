package disk

import (
	"io/fs"
	"os"
	"syscall"
)

// imitate gives file the owner and mode of the file at path, and reports whether it can now take that one's place.
// It cannot if the old file has a second name (a hard link), or extended attributes of its own, such as an access list.
func imitate(file *os.File, path string, old fs.FileInfo) bool {
	stat, ok := old.Sys().(*syscall.Stat_t)
	return ok && stat.Nlink == 1 &&
		file.Chown(int(stat.Uid), int(stat.Gid)) == nil && file.Chmod(old.Mode()) == nil &&
		attributeNames(path) == attributeNames(file.Name())
}

func attributeNames(path string) string {
	var names [4096]byte
	size, err := syscall.Listxattr(path, names[:])
	if err != nil {
		return ""
	}
	return string(names[:size])
}
