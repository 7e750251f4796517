package workspace

import (
	"io/fs"
	"iter"
	"os"
	"sync"
	"time"

	"bgltools/runtime/loader"
	"bgltools/schema"
)

// settling is how long after a write a second one might leave the file's time as it is.
const settling = 50 * time.Millisecond

// stamp tells the states of a file apart without reading it. That of an absent file is zero.
type stamp struct {
	serial         int64
	origin         *Origin
	modified, size int64
	unsettled      bool
}

// stamp returns the same for a path each time. It is taken before the file is
// read, so that a change in between makes the work look older, never newer.
func (o *overlay) stamp(path string) stamp {
	if doc := o.open[path]; doc != nil {
		return stamp{serial: doc.Serial, origin: o.origins[path]}
	}
	known, ok := o.stamps.Load(path)
	if !ok {
		var taken stamp
		if info, err := os.Stat(path); err == nil {
			taken = stamp{modified: info.ModTime().UnixNano(), size: info.Size(), unsettled: time.Since(info.ModTime()).Abs() < settling}
		}
		known, _ = o.stamps.LoadOrStore(path, taken)
	}
	return known.(stamp)
}

// Reads are the files, present or absent, that some work looked at, as they were then.
type Reads struct {
	mu     sync.Mutex
	stamps map[string]stamp
}

// Track returns Files that read as the snapshot does, and note each path in reads. They start with those given.
func (s *Snapshot) Track(paths ...string) (loader.Files, *Reads) {
	reads := &Reads{stamps: map[string]stamp{}}
	note := s.Watcher(reads)
	for _, path := range paths {
		note(path, true)
	}
	return &tracked{s, note}, reads
}

// Watcher returns a function that adds to reads a file which the work reads by other means.
// If what it got is not current, the work counts as out of date at once, and is soon done again.
func (s *Snapshot) Watcher(reads *Reads) func(path string, isCurrent bool) {
	return func(path string, isCurrent bool) {
		taken := s.overlay.stamp(path)
		taken.unsettled = taken.unsettled || !isCurrent
		reads.mu.Lock()
		defer reads.mu.Unlock()
		reads.stamps[path] = taken
	}
}

// Unchanged reports whether work that made those reads would give the same in this snapshot.
func (s *Snapshot) Unchanged(reads *Reads) bool {
	for path, then := range reads.stamps {
		if then.unsettled || then != s.overlay.stamp(path) {
			return false
		}
	}
	return true
}

// Present yields the paths at which there was something.
func (r *Reads) Present() iter.Seq[string] {
	return func(yield func(string) bool) {
		for path, then := range r.stamps {
			if then != (stamp{}) && !yield(path) {
				return
			}
		}
	}
}

type tracked struct {
	snapshot *Snapshot
	note     func(path string, isCurrent bool)
}

func (t tracked) Open(path string) (*schema.Document, error) {
	t.note(path, true)
	return t.snapshot.Open(path)
}

func (t tracked) List(folder string) ([]fs.DirEntry, error) {
	t.note(folder, true)
	return t.snapshot.List(folder)
}
