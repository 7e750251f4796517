package recorded

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"bgltools/runtime/host/disk"
	"bgltools/runtime/loader"
	"bgltools/schema"
	"bgltools/schema/testfile"
)

// Source returns the exchanges in the recordings of the tests of the board at a path.
type Source func(board string) []*Exchange

// Library reads recordings and test files from disk, and again only when one has changed.
// Its zero value is ready, and it is safe for concurrent use.
type Library struct {
	folders    cache[[]string]
	tests      cache[testedBoard]
	recordings cache[[]*Exchange]
}

// testedBoard is what a test file says: the path of its board, with any fragment, and those of its recordings.
type testedBoard struct {
	board      string
	recordings []string
}

// Waiting returns a Source for one pass over many boards. It waits for each file to be read, and looks for a folder's tests only once.
func (l *Library) Waiting() Source {
	var testsByFolder sync.Map
	return func(board string) []*Exchange {
		folder := filepath.Dir(board)
		tests, isKnown := testsByFolder.Load(folder)
		if !isKnown {
			tests, _ = testsByFolder.LoadOrStore(folder, l.testsAround(folder, nil))
		}
		return l.exchangesOf(board, tests.([]string), nil)
	}
}

// Watcher is told of each file and folder that is looked at. isCurrent is false while a large file is still being read.
type Watcher func(path string, isCurrent bool)

// Hurried returns a Source for an editor. It reads a large file in the background, and until then gives what that held before.
func (l *Library) Hurried(watch Watcher) Source {
	return func(board string) []*Exchange {
		return l.exchangesOf(board, l.testsAround(filepath.Dir(board), watch), watch)
	}
}

func (l *Library) exchangesOf(board string, tests []string, watch Watcher) (exchanges []*Exchange) {
	// Test files are mostly named after their boards, which spares a look at all the others.
	stem, _, _ := strings.Cut(filepath.Base(board), ".")
	namesakes := slices.DeleteFunc(slices.Clone(tests), func(test string) bool { return !strings.HasPrefix(filepath.Base(test), stem) })
	recordings := l.recordingsOf(board, namesakes, watch)
	if len(recordings) == 0 {
		recordings = l.recordingsOf(board, tests, watch)
	}
	for _, path := range recordings {
		exchanges = append(exchanges, l.recordings.get(path, watch, readRecording)...)
	}
	return exchanges
}

// testsAround lists the test files that may be those of a folder's boards.
func (l *Library) testsAround(folder string, watch Watcher) (tests []string) {
	for _, near := range [...]string{".", "tests", "test", "../tests", "../test"} {
		tests = append(tests, l.folders.get(filepath.Join(folder, near), watch, listTests)...)
	}
	return tests
}

func (l *Library) recordingsOf(board string, tests []string, watch Watcher) (paths []string) {
	for _, path := range tests {
		if test := l.tests.get(path, watch, readTest); test.board == board || strings.HasPrefix(test.board, board+"#") {
			paths = append(paths, test.recordings...)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func listTests(folder string) (tests []string) {
	entries, _ := disk.Files{}.List(folder)
	for _, entry := range entries {
		if schema.HasTestName(entry.Name()) {
			tests = append(tests, filepath.Join(folder, entry.Name()))
		}
	}
	return tests
}

func readTest(path string) (test testedBoard) {
	doc, err := disk.Files{}.Open(path)
	if err != nil {
		return test
	}
	file := testfile.Read(doc)
	test.board = file.Path(file.Board.Str())
	for i := range file.Cases {
		if replay := file.Cases[i].Replay; replay != "" {
			test.recordings = append(test.recordings, replay)
		}
	}
	test.recordings = slices.Compact(test.recordings)
	return test
}

func readRecording(path string) []*Exchange {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	return readExchanges(io.LimitReader(file, loader.MaxFileSize), "the recording "+filepath.Base(path))
}

// hurriedSize is the size of the largest file that an editor waits for: a few milliseconds' worth.
const hurriedSize = 256 << 10

// cache holds what was made of each file or folder.
type cache[T any] struct{ byPath sync.Map }

type cached[T any] struct {
	mutex sync.Mutex
	// made is from the file as it was at info. reading is closed when the read that is under way ends.
	made    T
	info    fs.FileInfo
	reading chan struct{}
}

// get returns what read makes of a path. With a watcher, it does not wait for a large file.
func (c *cache[T]) get(path string, watch Watcher, read func(path string) T) (made T) {
	if watch != nil {
		watch(path, true) // Before the look, so that a change in between is noticed.
	}
	info, err := os.Stat(path)
	if err != nil || !info.IsDir() && !info.Mode().IsRegular() { // Opening a pipe would block.
		c.byPath.Delete(path)
		return made
	}
	stored, _ := c.byPath.LoadOrStore(path, &cached[T]{})
	entry := stored.(*cached[T])
	for {
		made, reading := entry.current(path, info, read)
		if reading == nil {
			return made
		}
		if watch != nil && info.Size() > hurriedSize {
			watch(path, false)
			return made
		}
		<-reading
	}
}

// current returns what is there. If that is not from info, it makes sure that a read is under way, and returns its channel too.
func (c *cached[T]) current(path string, info fs.FileInfo, read func(path string) T) (T, <-chan struct{}) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.info != nil && c.info.Size() == info.Size() && c.info.ModTime().Equal(info.ModTime()) {
		return c.made, nil
	}
	if c.reading == nil {
		c.reading = make(chan struct{})
		go func() {
			made := read(path)
			c.mutex.Lock()
			defer c.mutex.Unlock()
			close(c.reading)
			c.made, c.info, c.reading = made, info, nil
		}()
	}
	return c.made, c.reading
}
