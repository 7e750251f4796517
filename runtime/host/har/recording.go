package har

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"bgltools/runtime/component"
	"bgltools/runtime/host/mask"
	"bgltools/runtime/weburl"
)

// Migrate lets a recording outlive a change in what a component sends. It returns simpler forms of a POST,
// such as one without the server's address. A request matches an entry if one of its forms equals one of the entry's.
type Migrate func(sent component.Post, isRecorded bool) []component.Post

// Recording is a HAR file that runs may share, if they are granted the same secrets.
// It is read when the first of them starts, and again if it has changed.
type Recording struct {
	// Path is "" for test cases that have no recording.
	Path string

	mutex sync.Mutex
	read  fs.FileInfo
	index *index
}

// index holds a recording's entries by request. It never changes.
type index struct {
	own, migrated map[key]*group
	// all has every group, in the order of the file. redacted has those with a pattern.
	all, redacted []*group
}

// key is the same for two requests that mean the same.
type key struct{ address, body string }

func (k key) String() string { return strings.ToValidUTF8(k.address+"\n"+k.body, "\uFFFD") }

// group is the entries that answer one request, in order.
type group struct {
	key
	entries []*playable
	pattern *regexp.Regexp
}

// playable is an entry with a reply.
type playable struct {
	number int
	reply  *response
	// unsent says why the request's body is not known, if it is not.
	unsent error
}

// isBlank reports whether nothing has been recorded yet.
func (r *Recording) isBlank() bool {
	info, err := os.Stat(r.Path)
	return errors.Is(err, fs.ErrNotExist) || err == nil && info.Mode().IsRegular() && info.Size() == 0
}

// load reads the file if need be. It may spell out the granted secrets.
func (r *Recording) load(granted *mask.Set, migrations []Migrate) (*index, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	info, err := os.Stat(r.Path)
	if r.index != nil && err == nil && info.Size() == r.read.Size() && info.ModTime().Equal(r.read.ModTime()) {
		return r.index, nil
	}
	entries, err := readEntries(r.Path)
	if err != nil {
		return nil, fmt.Errorf("cannot replay %s: %w", r.Path, withoutPath(err))
	}
	read := &index{own: map[key]*group{}, migrated: map[key]*group{}}
	for i := range entries {
		entry := &playable{number: i + 1, reply: &entries[i].Response}
		if err := read.add(&entries[i].Request, entry, granted, migrations); err != nil {
			return nil, fmt.Errorf("cannot replay %s: entry %d: %w", r.Path, entry.number, err)
		}
	}
	r.read, r.index = info, read
	return read, nil
}

// Overlaps reports whether the recording answers the request of any of those entries. Added to it, such an entry would not be the first to answer.
func (r *Recording) Overlaps(entries []Entry) (bool, error) {
	if r.isBlank() {
		return false, nil
	}
	read, err := r.load(nil, nil)
	if err != nil {
		return false, err
	}
	return slices.ContainsFunc(entries, func(e Entry) bool {
		var added recorded
		_ = json.Unmarshal([]byte(e.JSON), &added) // This package wrote it.
		body, _ := added.Request.PostData.body()
		return read.own[keyOf(added.Request.Method, component.Post{URL: added.Request.URL, Body: body}, nil)] != nil
	}), nil
}

func (ix *index) add(sent *request, entry *playable, granted *mask.Set, migrations []Migrate) error {
	if sent.Method == "" || sent.URL == "" {
		return errors.New("its request lacks a method or a URL")
	}
	if entry.reply.Status <= 0 && entry.reply.Failure == "" {
		return nil // Browsers list what they blocked or cancelled with no status.
	}
	body, err := sent.PostData.body()
	if err != nil {
		return fmt.Errorf("its request body: %w", err)
	}
	post := component.Post{URL: sent.URL, Body: body}
	k := keyOf(sent.Method, post, granted)
	if len(body) == 0 && sent.PostData != nil && sent.PostData.attachment != (attachment{}) {
		entry.unsent = sent.PostData.absence()
		ix.all = append(ix.all, &group{key: k, entries: []*playable{entry}})
		return nil
	}
	ix.file(ix.own, k, entry, sent.Redacted)
	for _, form := range forms(migrations, sent.Method, post, true) {
		ix.file(ix.migrated, keyOf(sent.Method, form, granted), entry, sent.Redacted)
	}
	return nil
}

// file puts an entry in the group for a key.
func (ix *index) file(groups map[key]*group, k key, entry *playable, isRedacted bool) {
	g := groups[k]
	if g == nil {
		g = &group{key: k}
		groups[k] = g
		ix.all = append(ix.all, g)
	}
	g.entries = append(g.entries, entry)
	if isRedacted && g.pattern == nil {
		g.pattern = patternOf(k)
		if g.pattern != nil {
			ix.redacted = append(ix.redacted, g)
		}
	}
}

func forms(migrations []Migrate, method string, sent component.Post, isRecorded bool) (all []component.Post) {
	if strings.EqualFold(method, http.MethodPost) {
		for _, migrate := range migrations {
			all = append(all, migrate(sent, isRecorded)...)
		}
	}
	return all
}

// keyOf returns the key of a request, with those secrets hidden.
func keyOf(method string, sent component.Post, secrets *mask.Set) key {
	location := normalised(sent.URL)
	if masked := maskURL(location, secrets); masked != location {
		location = normalised(masked) // As it is when it was masked before it was saved.
	}
	return key{strings.ToUpper(method) + " " + location, bodyKey(sent.Body, secrets)}
}

func normalised(location string) string {
	if target, err := weburl.Target(location, ""); err == nil {
		return weburl.Display(target)
	}
	return location
}

// patternOf lets *** stand for a whole JSON value, or for one word or field. It returns nil for a request too large to be a pattern.
func patternOf(k key) *regexp.Regexp {
	hidden := regexp.QuoteMeta(mask.Hidden)
	wild := strings.NewReplacer(`"`+hidden+`"`, `(?:"(?:[^"\\]|\\.)*"|[0-9]+)`, hidden, `[^\s"&]+`)
	pattern, _ := regexp.Compile("^" + wild.Replace(regexp.QuoteMeta(k.String())) + "$")
	return pattern
}
