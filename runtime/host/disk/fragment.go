package disk

import (
	"os"
	"strings"
)

// SplitFragment reads FILE[#fragment], and allows for a "#" in the name of a file or a folder.
// resolve gives the absolute path for a file's name.
func SplitFragment(argument string, resolve func(name string) string) (path, fragment string) {
	for end := len(argument); end > 0; end = strings.LastIndexByte(argument[:end], '#') {
		path = resolve(argument[:end])
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			return path, strings.TrimPrefix(argument[end:], "#")
		}
	}
	return resolve(argument), ""
}
