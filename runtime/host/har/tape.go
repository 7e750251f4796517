package har

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"

	"bgltools/runtime/component"
	"bgltools/runtime/host/mask"
	"bgltools/schema/words"
)

// Recording is a HAR file that test cases share. It is read when the first of them starts,
// and again if it has changed. Those cases must be granted the same secrets, and run one at a time.
type Recording struct {
	// Path may name a file that is not there yet. It is "" for cases that have no recording.
	Path string

	read  fs.FileInfo
	index *Player
}

func (r *Recording) load(secrets *mask.Masker, migrations []Migrate) (*Player, error) {
	info, err := os.Stat(r.Path)
	if r.Path == "" || errors.Is(err, fs.ErrNotExist) || err == nil && info.Mode().IsRegular() && info.Size() == 0 {
		return &Player{}, nil
	}
	if r.index == nil || err != nil || info.Size() != r.read.Size() || !info.ModTime().Equal(r.read.ModTime()) {
		r.read = info
		r.index, err = NewPlayer(r.Path, secrets, migrations...)
	}
	return r.index, err
}

// Tape is one case's use of a recording, in which each entry answers once.
type Tape struct {
	Recording *Recording
	// Records lets a request that the recording lacks be sent. Sent then gets it.
	Records bool
	Sent    Log

	mutex sync.Mutex
	// player shares the recording's index, and so never marks its entries.
	player *Player
	used   map[int]bool
	failed bool
}

// Start reads the recording if need be. The granted secrets must be known by now.
func (t *Tape) Start(secrets *mask.Masker, migrations []Migrate) error {
	index, err := t.Recording.load(secrets, migrations)
	if err != nil {
		return err
	}
	t.player = &Player{secrets: secrets, migrations: migrations, own: index.own, migrated: index.migrated, all: index.all, redacted: index.redacted}
	t.used = map[int]bool{}
	t.Sent.Start(secrets)
	return nil
}

// Answer fills in the reply of the first unused entry for a request. With none, the request is to be sent, or else the error is fatal.
func (t *Tape) Answer(x *Exchange) (answered bool, err error) {
	sent := t.player.keyOf(x.Method, x.URL.String(), x.Body)
	entries := t.player.entriesFor(x, sent)
	entry := t.take(entries)
	switch path := t.Recording.Path; {
	case entry != nil:
		if err := entry.reply.fill(x); err != nil {
			return false, t.Fail(fmt.Errorf("the reply in entry %d of the recording %s is unusable: %w", entry.number, path, err))
		}
		return true, nil
	case path == "":
		return false, t.Fail(errors.New(`a case opens no connection: mock this node, or name a recording in "replay" and run bgltest --record`))
	case t.Records:
		return false, nil
	case len(entries) > 0:
		return false, t.Fail(fmt.Errorf("the recording %s has %s for this request, and the case asks once more. If that is meant, run bgltest --record",
			path, words.Count(len(entries), "answer")))
	}
	miss := explainMiss(sent, t.player.all, "run bgltest --record")
	return false, t.Fail(fmt.Errorf("the recording %s has no reply for this request: %s", t.Recording.Path, miss))
}

func (t *Tape) take(entries []*playable) *playable {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for _, entry := range entries {
		if !t.used[entry.number] {
			t.used[entry.number] = true
			return entry
		}
	}
	return nil
}

// entriesFor lists the entries that answer a request: those with its own form, or else a migrated one, or else a redacted one.
func (p *Player) entriesFor(x *Exchange, sent key) (entries []*playable) {
	if q := p.own[sent]; q != nil {
		entries = append(entries, q.entries...)
	}
	for _, form := range p.forms(x.Method, Request{x.URL.String(), x.Body}, false) {
		if q := p.migrated[form]; q != nil && len(entries) == 0 {
			entries = append(entries, q.entries...)
		}
	}
	if len(entries) > 0 {
		return entries
	}
	text := strings.ToValidUTF8(sent.String(), "\uFFFD")
	for _, q := range p.redacted {
		if q.pattern.MatchString(text) {
			entries = append(entries, q.entries...)
		}
	}
	return entries
}

// Fail notes that a request got no reply, and returns the reason as an error which ends the run.
func (t *Tape) Fail(err error) error {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.failed = true
	return &component.Fatal{Err: err}
}

// Failed reports whether a request got no reply. That is no error of the board's, so no case can expect it.
func (t *Tape) Failed() bool {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.failed
}

// Used lists the numbers, from 1, of the entries that have answered.
func (t *Tape) Used() []int {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return slices.Sorted(maps.Keys(t.used))
}
