package suite

import (
	"errors"
	"fmt"
	"os"

	"bgltools/analysis/project"
	"bgltools/schema"
	"bgltools/schema/words"
)

// Find returns the test files that absolute paths stand for, each once: a file itself, and those in and below a folder.
func Find(finder project.Finder, paths []string) (found []string, err error) {
	for _, path := range paths {
		switch info, statErr := os.Stat(path); {
		case statErr != nil:
			err = errors.Join(err, fmt.Errorf("%s: %w", path, errors.Unwrap(statErr)))
		case info.IsDir():
			for candidate, listErr := range finder.Candidates(path) {
				if listErr != nil {
					err = errors.Join(err, fmt.Errorf("cannot list the folder %s: %w", candidate, listErr))
				} else if schema.HasTestName(candidate) {
					found = append(found, candidate)
				}
			}
		case schema.HasTestName(path):
			found = append(found, path)
		default:
			err = errors.Join(err, fmt.Errorf("%s is not a test file: the name of one ends in %s", path, schema.TestSuffix))
		}
	}
	return words.Distinct(found), err
}
