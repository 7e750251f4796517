package loader

import (
	"errors"
	"io/fs"
	"strings"

	"bgltools/schema/testfile"
)

// TestedBoard returns the file that a test file's "board" names, and the fragment after it. The name of a file or a folder may hold a "#" too.
func TestedBoard(files Files, file *testfile.File) (path, fragment string) {
	written := file.Board.Str()
	if strings.Contains(written, "#") {
		exists := func(name string) bool {
			_, err := files.Open(file.Path(name))
			return !errors.Is(err, fs.ErrNotExist)
		}
		if name, fragment, found := CutFragment(written, exists); found {
			return file.Path(name), fragment
		}
	}
	written, fragment, _ = strings.Cut(written, "#")
	return file.Path(written), fragment
}
