package suite

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"bgltools/analysis/project"
	"bgltools/runtime/host/disk"
	"bgltools/runtime/host/har"
	"bgltools/runtime/loader"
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

// Prune drops the entries that no case used from the recordings of a run. It looks for other test files
// that share them in those folders, and in the project of each recording and test file.
func Prune(outcome *Outcome, folders ...string) (prunings []Pruning) {
	files := loader.Cached(disk.Files{})
	used, passed := map[string]map[int]bool{}, map[string]bool{}
	var others []string
	for _, file := range outcome.Files {
		others, folders = append(others, file.Path), append(folders, projectOf(file.Path))
		complete := !file.Blocked() && len(file.Results) == len(file.Cases) && file.isAsItRan(files)
		for _, result := range file.Results {
			complete = complete && result.Passed()
			if result.Case.Replay == "" {
				continue
			}
			path := realPath(result.Case.Replay)
			if used[path] == nil {
				used[path], folders = map[int]bool{}, append(folders, projectOf(path))
				prunings = append(prunings, Pruning{Path: result.Case.Replay})
			}
			for _, number := range result.Used {
				used[path][number] = true
			}
		}
		passed[realPath(file.Path)] = complete
	}
	found, err := Find(project.Finder{Files: files, Everywhere: true}, outermost(folders))
	for i := range prunings {
		p := &prunings[i]
		path := realPath(p.Path)
		for _, other := range append(others, found...) {
			if p.KeptFor == "" && !passed[realPath(other)] && mayUse(files, other, path) {
				p.KeptFor = other
			}
		}
		if p.Err = err; p.KeptFor == "" && err == nil {
			p.Err = disk.Rewrite(path, func(text string) (pruned string, err error) {
				pruned, p.Dropped, err = har.Prune(text, used[path])
				return pruned, err
			})
		}
		if p.Err != nil {
			p.Err = fmt.Errorf("cannot prune %s: %w", p.Path, p.Err)
		}
	}
	return prunings
}

// isAsItRan is false if the file was saved meanwhile, and so may have a case that has not run.
func (f *File) isAsItRan(files loader.Files) bool {
	doc, err := files.Open(f.Path)
	return err == nil && doc.Text == cmp.Or(f.updated, f.Doc.Text)
}

// mayUse reports whether a test file names a recording, or is too broken to tell.
func mayUse(files loader.Files, path, recording string) bool {
	doc, err := files.Open(path)
	if err != nil {
		return true
	}
	file := testfile.Read(doc)
	for i := range file.Cases {
		if replay := file.Cases[i].Replay; replay != "" && realPath(replay) == recording {
			return true
		}
	}
	return len(doc.Errors) > 0 || len(file.Faults()) > 0
}

// projectOf returns the root of a file's repository, or else the folder of its highest config, or else its own folder.
func projectOf(path string) string {
	root := filepath.Dir(path)
	for folder := root; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if _, err := os.Lstat(filepath.Join(folder, ".git")); err == nil {
			return folder
		}
		if _, err := os.Lstat(filepath.Join(folder, loader.ConfigName)); err == nil {
			root = folder
		}
	}
	return root
}

// outermost leaves out the folders that lie in another of them, or are not there.
func outermost(folders []string) (kept []string) {
	all := map[string]bool{}
	for _, folder := range folders {
		all[folder] = true
	}
	for folder := range all {
		above := folder
		for above != filepath.Dir(above) && (above == folder || !all[above]) {
			above = filepath.Dir(above)
		}
		if _, err := os.Stat(folder); err == nil && (above == folder || !all[above]) {
			kept = append(kept, folder)
		}
	}
	return kept
}
