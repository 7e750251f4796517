package suite

import (
	"errors"
	"fmt"
	"os"

	"bgltools/analysis/project"
	"bgltools/schema"
)

// Find returns the test files that absolute paths stand for, each once: a file itself, and those in and below a folder.
func Find(finder project.Finder, paths []string) (found []string, err error) {
	seen := map[string]bool{}
	add := func(path string) {
		if !seen[path] {
			seen[path], found = true, append(found, path)
		}
	}
	for _, path := range paths {
		switch info, statErr := os.Stat(path); {
		case statErr != nil:
			err = errors.Join(err, fmt.Errorf("%s: %w", path, errors.Unwrap(statErr)))
		case info.IsDir():
			for candidate, listErr := range finder.Candidates(path) {
				if listErr != nil {
					err = errors.Join(err, fmt.Errorf("cannot list the folder %s: %w", candidate, listErr))
				} else if schema.HasTestName(candidate) {
					add(candidate)
				}
			}
		case schema.HasTestName(path):
			add(path)
		default:
			err = errors.Join(err, fmt.Errorf("%s is not a test file: the name of one ends in %s", path, schema.TestSuffix))
		}
	}
	return found, err
}
