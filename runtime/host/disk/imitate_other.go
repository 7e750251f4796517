//go:build !linux

package disk

import (
	"io/fs"
	"os"
)

// imitate reports that no new file can take an old one's place, since access lists and attributes are not read here.
func imitate(*os.File, string, fs.FileInfo) bool { return false }
