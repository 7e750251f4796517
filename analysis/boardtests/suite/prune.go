package suite

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"bgltools/analysis/boardtests/save"
	"bgltools/analysis/project"
	"bgltools/runtime/host/disk"
	"bgltools/runtime/loader"
	"bgltools/schema"
	"bgltools/schema/testfile"
)

// Pruning is what became of one recording.
type Pruning struct {
	Path    string
	Dropped int
	// KeptFor, if set, is a test file that may use the recording, and whose cases did not all run and pass.
	KeptFor string
	Err     error
}

// Prune drops the entries that no case used from the recordings of a run.
// It first looks for other test files that share them, in the project of each recording and test file.
func Prune(outcome *Outcome) (prunings []Pruning) {
	files := loader.Cached(disk.Files{})
	used, passed := map[string]map[int]bool{}, map[string]bool{}
	projects := map[string]bool{}
	for _, file := range outcome.Files {
		projects[projectOf(file.Path)] = true
		passed[disk.RealPath(file.Path)] = file.passedWhole(files)
		for _, result := range file.Results {
			if result.Case.Replay == "" {
				continue
			}
			path := disk.RealPath(result.Case.Replay)
			if used[path] == nil {
				used[path] = map[int]bool{}
				projects[projectOf(path)] = true
				prunings = append(prunings, Pruning{Path: result.Case.Replay})
			}
			for _, number := range result.Used {
				used[path][number] = true
			}
		}
	}
	tests := testFilesIn(files, projects)
	for _, file := range outcome.Files { // One that was named may lie where no search goes.
		tests = append(tests, file.Path)
	}
	for i := range prunings {
		p := &prunings[i]
		path := disk.RealPath(p.Path)
		needsIt := func(test string) bool { return !passed[disk.RealPath(test)] && mayUse(files, test, path) }
		if other := slices.IndexFunc(tests, needsIt); other >= 0 {
			p.KeptFor = tests[other]
		} else if _, err := os.Stat(path); err == nil {
			if p.Dropped, err = save.KeepEntries(p.Path, used[path]); err != nil {
				p.Err = fmt.Errorf("cannot prune %s: %w", p.Path, err)
			}
		}
	}
	return prunings
}

// testFilesIn passes over the folders that cannot be listed.
func testFilesIn(files loader.Files, folders map[string]bool) (tests []string) {
	finder := project.Finder{Files: files, Everywhere: true}
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		for path, err := range finder.Candidates(folder) {
			if err == nil && schema.HasTestName(path) {
				tests = append(tests, path)
			}
		}
	}
	return tests
}

// passedWhole reports whether all of the file's cases ran and passed. One that was saved meanwhile may have a new case.
func (f *File) passedWhole(files loader.Files) bool {
	if f.Blocked() || len(f.Results) < len(f.Cases) || slices.ContainsFunc(f.Results, func(r *Result) bool { return !r.Passed() }) {
		return false
	}
	doc, err := files.Open(f.Path)
	return err == nil && doc.Text == cmp.Or(f.updated, f.Doc.Text)
}

// mayUse reports whether a test file names a recording, or is broken and has that name somewhere.
func mayUse(files loader.Files, path, recording string) bool {
	doc, err := files.Open(path)
	if err != nil {
		return !errors.Is(err, fs.ErrNotExist)
	}
	file := testfile.Read(doc)
	for i := range file.Cases {
		if replay := file.Cases[i].Replay; replay != "" && disk.RealPath(replay) == recording {
			return true
		}
	}
	return strings.Contains(doc.Text, filepath.Base(recording)) && len(doc.Errors)+len(file.Faults()) > 0
}

// projectOf returns the root of a file's repository. With none, nothing marks where the project ends,
// so it is the highest folder above the file that lies within the home folder, the temporary one or the root.
func projectOf(path string) string {
	home, _ := os.UserHomeDir()
	shared := []string{disk.RealPath(home), disk.RealPath(os.TempDir()), disk.RealPath("/tmp")}
	folder := disk.RealPath(filepath.Dir(path))
	for !slices.Contains(shared, folder) {
		_, err := os.Lstat(filepath.Join(folder, ".git"))
		above := filepath.Dir(folder)
		if err == nil || above == filepath.Dir(above) || slices.Contains(shared, above) {
			break
		}
		folder = above
	}
	return folder
}
