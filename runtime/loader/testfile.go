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
		for end := len(written); end > 0; end = strings.LastIndexByte(written[:end], '#') {
			if _, err := files.Open(file.Path(written[:end])); !errors.Is(err, fs.ErrNotExist) {
				return file.Path(written[:end]), strings.TrimPrefix(written[end:], "#")
			}
		}
	}
	written, fragment, _ = strings.Cut(written, "#")
	return file.Path(written), fragment
}
