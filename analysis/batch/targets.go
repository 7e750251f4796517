package batch

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"bgltools/analysis/project"
	"bgltools/runtime/host/disk"
	"bgltools/runtime/loader"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/words"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// target is a file that may be a board.
type target struct {
	// name is what reports call it, and path is absolute.
	name, path string
	// named is set for a file that counts as a board whatever it holds.
	named bool
	// input holds standard input, and is nil for a file on disk.
	input *[]byte
	// wasThere is set for a file that the revision CompatibleWith has.
	wasThere bool
}

// findTargets returns the files that the job's paths stand for, each once and in order of name.
func (r *run) findTargets() []target {
	finder := project.Finder{Files: loader.Cached(r.Disk)}
	if r.Options.Config != "" {
		var err error
		finder.Config, err = loader.ReadConfig(finder.Files, r.Options.Config)
		r.fail(err)
	}
	var targets []target
	for _, name := range r.Paths {
		path := r.absolute(name)
		isFolder := r.Disk.IsFolder(path)
		if isFolder {
			r.folders = append(r.folders, path)
		} else {
			r.folders = append(r.folders, filepath.Dir(path))
		}
		switch {
		case name == Stdin:
			targets = append(targets, r.standardInput(finder)...)
		case loader.IsRemote(name):
			r.fail(fmt.Errorf("%s is a URL: download it, and give the path of the file", name))
		case isFolder:
			targets = append(targets, r.search(finder, name, path)...)
		case r.isGone(path):
		case !r.OnlyBoards || finder.Reaches(r.Folder, path):
			targets = append(targets, target{name: name, path: path, named: !r.OnlyBoards})
		}
	}
	return distinct(targets)
}

// isGone reports whether the revision CompatibleWith has a file or a folder that the disk lacks.
func (r *run) isGone(path string) bool {
	if r.CompatibleWith == nil {
		return false
	}
	had, _ := r.CompatibleWith.Has(path)
	_, err := os.Lstat(path)
	return had && err != nil
}

// addEarlier adds the files that the job's paths stood for at the revision CompatibleWith.
func (r *run) addEarlier(targets []target) []target {
	if r.CompatibleWith == nil {
		return targets
	}
	finder := project.Finder{Files: loader.Cached(r.CompatibleWith)}
	var earlier []target
	for _, name := range r.Paths {
		if had, wasFolder := r.CompatibleWith.Has(r.absolute(name)); wasFolder {
			earlier = append(earlier, r.search(finder, name, r.absolute(name))...)
		} else if had {
			earlier = append(earlier, target{name: name, path: r.absolute(name)})
		}
	}
	// One that is still there, and is not a target, is now excluded.
	targets = append(targets, slices.DeleteFunc(earlier, func(t target) bool { return !r.isGone(t.path) })...)
	for i := range targets {
		targets[i].wasThere, _ = r.CompatibleWith.Has(targets[i].path)
	}
	return distinct(targets)
}

// workspace returns the folders in which kits are looked for.
func (r *run) workspace() []string {
	return words.Distinct(append([]string{r.Folder, Repository(r.Folder).Root}, r.folders...))
}

func (r *run) absolute(name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	// On Windows such a path is not absolute, yet does not start in the current folder.
	if filepath.VolumeName(name) != "" || strings.HasPrefix(filepath.ToSlash(name), "/") {
		if path, err := filepath.Abs(name); err == nil {
			return path
		}
	}
	return filepath.Join(r.Folder, name)
}

func (r *run) search(finder project.Finder, name, folder string) (targets []target) {
	for path, err := range finder.Candidates(folder) {
		shown := filepath.Join(name, strings.TrimPrefix(path, folder))
		if err != nil {
			r.fail(fmt.Errorf("cannot list the folder %s: %w", shown, cmp.Or(errors.Unwrap(err), err)))
		} else {
			targets = append(targets, target{name: shown, path: path})
		}
	}
	return targets
}

func (r *run) standardInput(finder project.Finder) []target {
	if r.input != nil {
		return nil
	}
	content, err := disk.ReadStream("standard input", r.Stdin)
	if err != nil {
		r.fail(err)
		return nil
	}
	r.input = &content
	name := cmp.Or(r.StdinName, "<stdin>")
	path := r.absolute(name)
	if r.OnlyBoards && r.StdinName != "" && !finder.Reaches(r.Folder, path) {
		return nil
	}
	return []target{{name: name, path: path, named: !r.OnlyBoards, input: r.input}}
}

// distinct keeps one target for a path: standard input before a named file, and that before one found in a folder.
func distinct(targets []target) []target {
	seen := make(map[string]int, len(targets))
	kept := targets[:0]
	for _, t := range targets {
		if i, repeated := seen[t.path]; !repeated {
			seen[t.path] = len(kept)
			kept = append(kept, t)
		} else if t.input != nil || t.named && !kept[i].named && kept[i].input == nil {
			kept[i] = t
		}
	}
	slices.SortFunc(kept, func(a, b target) int { return strings.Compare(a.name, b.name) })
	return kept
}

// board is a target that was read.
type board struct {
	target
	content []byte
	doc     *schema.Document
}

func (r *run) read(t target) ([]byte, error) {
	if t.input != nil {
		return *t.input, nil
	}
	return r.Disk.Read(t.path)
}

// mayPassOver reports whether a file that could not be read is one that nothing marks as a board:
// a dangling link, a pipe or a huge data file that was met in a folder.
func (t target) mayPassOver(err error) bool {
	return !t.named && !schema.HasBoardName(t.path) && !schema.HasTestName(t.path) && !errors.Is(err, fs.ErrPermission)
}

// parse returns nil for a file that is neither a board nor a test file.
func (t target) parse(content []byte, scratch *jsontree.Scratch) (*board, error) {
	text, err := loader.Text(content)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", t.name, err)
	}
	named := t.named || schema.HasTestName(t.path)
	if !named && !project.MayBeBoard(t.path, text) {
		return nil, nil
	}
	if doc := schema.ParseIn(scratch, t.path, text); named || doc.IsBoard() {
		return &board{t, content, doc}, nil
	}
	return nil, nil
}
