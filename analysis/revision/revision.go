// Package revision reads a project's files as they were at a Git revision, through the git program.
package revision

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"bgltools/runtime/host/disk"
	"bgltools/runtime/loader"
	"bgltools/schema"
)

// Revision is a loader.Files. What Git does not keep is read from the disk as it is now: ignored
// files such as downloaded kits, submodules, and files outside the repository. It is safe for concurrent use.
type Revision struct {
	root string
	// blobs has each file's object id, and folders each folder's entries, by their paths from root, with slashes.
	blobs   map[string]string
	folders map[string][]fs.DirEntry
	unkept  map[string]bool

	mutex   sync.Mutex
	reader  *exec.Cmd
	asks    io.WriteCloser
	answers *bufio.Reader
	// failure is the first file that git could not give.
	failure error

	gone func() []goneFile
}

// Open returns the revision of that name in the repository that holds folder. The caller must close it.
func Open(folder, name string) (*Revision, error) {
	root, err := git(folder, "rev-parse", "--show-toplevel")
	if err != nil {
		return nil, err
	}
	r := &Revision{root: disk.RealPath(filepath.Clean(root)), blobs: map[string]string{}, folders: map[string][]fs.DirEntry{}, unkept: map[string]bool{}}
	r.gone = sync.OnceValue(r.findGone)
	tree, err := git(r.root, "rev-parse", "--quiet", "--verify", "--end-of-options", name+"^{tree}")
	if err != nil {
		return nil, fmt.Errorf("the repository has no revision %q; a shallow clone must fetch it first", name)
	}
	if err := r.list(tree); err != nil {
		return nil, err
	}
	r.reader = command(r.root, "cat-file", "--batch")
	r.asks, _ = r.reader.StdinPipe() // Start reports what keeps the program from running.
	answers, _ := r.reader.StdoutPipe()
	r.answers = bufio.NewReader(answers)
	if err := r.reader.Start(); err != nil {
		return nil, err
	}
	return r, nil
}

// Close ends the git program. It returns the first failure to read a file, after which a comparison cannot be trusted.
// The revision may be nil.
func (r *Revision) Close() error {
	if r == nil {
		return nil
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.asks.Close()
	_ = r.reader.Wait()
	return r.failure
}

func command(folder string, args ...string) *exec.Cmd {
	program := exec.Command("git", append([]string{"-c", "core.fsmonitor=false"}, args...)...)
	program.Dir = folder
	program.Env = append(os.Environ(), "GIT_NO_LAZY_FETCH=1") // A partial clone would open a connection.
	return program
}

func git(folder string, args ...string) (string, error) {
	output, err := command(folder, args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return "", fmt.Errorf("git says: %s", bytes.TrimSpace(exit.Stderr))
	}
	return strings.TrimSuffix(string(output), "\n"), err
}

func (r *Revision) list(tree string) error {
	kept, err := git(r.root, "ls-tree", "-r", "-t", "-z", tree)
	if err != nil {
		return err
	}
	for line := range records(kept) { // Each is "MODE KIND ID\tPATH".
		head, name, _ := strings.Cut(line, "\t")
		fields := strings.Fields(head)
		const symbolicLink = "120000"
		switch mode, kind := fields[0], fields[1]; {
		case kind == "commit" || mode == symbolicLink:
			r.unkept[name] = true
			continue
		case kind == "blob":
			r.blobs[name] = fields[2]
		}
		r.folders[path.Dir(name)] = append(r.folders[path.Dir(name)], fs.FileInfoToDirEntry(entry{path.Base(name), fields[1] == "tree"}))
	}
	ignored, err := git(r.root, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	for name := range records(ignored) {
		r.unkept[strings.TrimSuffix(name, "/")] = true
	}
	return err
}

func records(output string) iter.Seq[string] {
	return strings.FieldsFuncSeq(output, func(r rune) bool { return r == 0 })
}

// nameOf returns Git's name for an absolute path. It is false for one that Git does not keep.
func (r *Revision) nameOf(location string) (name string, isKept bool) {
	name = filepath.ToSlash(loader.Relative(r.root, disk.RealPath(location)))
	if r.blobs[name] != "" || r.folders[name] != nil {
		return name, true
	}
	for above := name; above != "."; above = path.Dir(above) {
		if above == "" || r.unkept[above] {
			return "", false
		}
	}
	return name, true
}

// Has reports whether the revision has a file or a folder at that location.
func (r *Revision) Has(location string) (has, isFolder bool) {
	name, _ := r.nameOf(location)
	return r.blobs[name] != "" || r.folders[name] != nil, r.folders[name] != nil
}

// Open implements loader.Files.
func (r *Revision) Open(location string) (*schema.Document, error) {
	name, isKept := r.nameOf(location)
	if !isKept {
		return disk.Files{}.Open(location)
	}
	if r.blobs[name] == "" {
		return nil, fmt.Errorf("%s: %w", location, fs.ErrNotExist)
	}
	content, err := r.read(name)
	if err != nil {
		return nil, err
	}
	text, err := loader.Text(content)
	return schema.Parse(location, text), err
}

// List implements loader.Files.
func (r *Revision) List(folder string) ([]fs.DirEntry, error) {
	name, isKept := r.nameOf(folder)
	if !isKept {
		return disk.Files{}.List(folder)
	}
	return r.folders[name], nil
}

func (r *Revision) read(name string) ([]byte, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	fmt.Fprintln(r.asks, r.blobs[name])
	head, _ := r.answers.ReadString('\n') // It is "ID blob SIZE", and the content and a line end follow.
	var id string
	var size int
	_, err := fmt.Sscanf(head, "%s blob %d", &id, &size)
	if err == nil && size > loader.MaxFileSize {
		_, _ = r.answers.Discard(size + 1)
		return nil, fmt.Errorf("%s was %w", name, loader.ErrTooLarge)
	}
	content := make([]byte, size+1)
	if err == nil {
		_, err = io.ReadFull(r.answers, content)
	}
	if err != nil {
		r.failure = cmp.Or(r.failure, fmt.Errorf("git cannot give the earlier %s; a partial clone must fetch it first", name))
		return nil, r.failure
	}
	return content[:size], nil
}

// entry is a file or a folder in a tree.
type entry struct {
	name     string
	isFolder bool
}

func (e entry) Name() string     { return e.name }
func (e entry) IsDir() bool      { return e.isFolder }
func (entry) Size() int64        { return 0 }
func (entry) Mode() fs.FileMode  { return 0 }
func (entry) ModTime() time.Time { return time.Time{} }
func (entry) Sys() any           { return nil }
