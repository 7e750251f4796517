package workspace

import (
	"maps"
	"os"
	"path/filepath"
	"sync"

	"bgltools/runtime/loader"
	"bgltools/schema"
)

// Linked is a loader.Files that gives one document for a board with several paths, as links make.
// An edit then reaches the file once, and a caller is found whichever path it uses.
type Linked struct {
	loader.Files

	mu sync.Mutex
	// first holds the path by which each file was first asked for. Only files of one size and time can be the same.
	first map[stamp][]namedFile
	// main holds that path for every path that was asked for.
	main map[string]string
}

type namedFile struct {
	path string
	info os.FileInfo
}

// Linked returns the snapshot's files. One with several paths goes by preferred, or else by one that is open.
func (s *Snapshot) Linked(preferred string) *Linked {
	l := &Linked{Files: s, first: map[stamp][]namedFile{}, main: map[string]string{}}
	l.mainPath(preferred)
	for path := range s.open {
		l.mainPath(path)
	}
	return l
}

// Open implements loader.Files.
func (l *Linked) Open(path string) (*schema.Document, error) { return l.Files.Open(l.mainPath(path)) }

// Aliases returns, for each path that was asked for and is not its file's main one, that main path.
func (l *Linked) Aliases() map[string]string {
	l.mu.Lock()
	defer l.mu.Unlock()
	aliases := maps.Clone(l.main)
	maps.DeleteFunc(aliases, func(path, main string) bool { return path == main })
	return aliases
}

func (l *Linked) mainPath(path string) string {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.main[path] == "" {
		l.main[path] = l.firstPath(path)
	}
	return l.main[path]
}

func (l *Linked) firstPath(path string) string {
	info, err := os.Stat(path)
	// A config means something else in each folder that has a link to it.
	if err != nil || filepath.Base(path) == loader.ConfigName {
		return path
	}
	key := stamp{modified: info.ModTime().UnixNano(), size: info.Size()}
	for _, known := range l.first[key] {
		if os.SameFile(known.info, info) {
			return known.path
		}
	}
	l.first[key] = append(l.first[key], namedFile{path, info})
	return path
}
