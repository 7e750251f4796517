package disk

import (
	"os"

	"bgltools/runtime/loader"
)

// SplitFragment reads FILE[#fragment], and allows for a "#" in the name of a file or a folder.
// resolve gives the absolute path for a file's name.
func SplitFragment(argument string, resolve func(name string) string) (path, fragment string) {
	name, fragment, _ := loader.CutFragment(argument, func(name string) bool {
		info, err := os.Stat(resolve(name))
		return err == nil && !info.IsDir()
	})
	return resolve(name), fragment
}
