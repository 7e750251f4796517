package main

import (
	"context"
	"os"
	"time"

	"bgltools/analysis/boardtests/suite"
	"bgltools/schema/lists"
)

// Files are polled, which also works in containers and on network drives.
const pollInterval = 250 * time.Millisecond

// stamp tells one state of a file from another. An absent file has the zero stamp.
type stamp struct{ size, changed int64 }

func stampOf(path string) stamp {
	info, err := os.Stat(path)
	if err != nil {
		return stamp{}
	}
	return stamp{info.Size(), info.ModTime().UnixNano()}
}

// sources are the files on which the results of one test file depend, as they were when it ran.
type sources map[string]stamp

func (s sources) areStale() bool {
	for path, was := range s {
		if stampOf(path) != was {
			return true
		}
	}
	return s == nil
}

// keepWatching runs each test file that is new, or has a source that changed, until ctx ends.
func (p *program) keepWatching(ctx context.Context) {
	known := map[string]sources{}
	for first := true; ctx.Err() == nil; first = false {
		searched := time.Now()
		paths, _ := p.find() // A path may be gone for a moment, while an editor saves it.
		stale := lists.Filter(paths, func(path string) bool { return known[path].areStale() })
		pause := max(pollInterval, 10*time.Since(searched)) // A large tree is searched less often.
		if len(stale) > 0 {
			started := time.Now()
			outcome, _ := p.test(ctx, stale)
			for _, file := range outcome.Files {
				known[file.Path] = sourcesOf(file, started)
			}
		}
		if (first || len(stale) > 0) && ctx.Err() == nil {
			p.note("watching for changes; Ctrl+C ends it")
		}
		select {
		case <-ctx.Done():
		case <-time.After(pause):
		}
	}
}

// sourcesOf returns nil if one was saved during the run, which may then have seen either text.
func sourcesOf(file *suite.File, started time.Time) sources {
	s := sources{}
	for path := range file.Read {
		s[path] = stampOf(path)
		if changed := time.Unix(0, s[path].changed); changed.After(started) && changed.Before(time.Now()) && !file.Wrote(path) {
			return nil
		}
	}
	return s
}
