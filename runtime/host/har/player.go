package har

import (
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"sync"

	"bgltools/runtime/component"
	"bgltools/runtime/host/mask"
	"bgltools/runtime/weburl"
)

// Request is the part of a POST that a Migrate may change.
type Request struct {
	URL  string
	Body []byte
}

// Migrate lets a recording outlive a change in what a component sends. It returns the forms to which a POST
// reduces, be it a recorded one or a new one. An entry answers a request with which it shares such a form.
type Migrate func(sent Request, isRecorded bool) []Request

// Player answers requests from a recording.
type Player struct {
	path       string
	secrets    *mask.Masker
	migrations []Migrate

	mutex sync.Mutex
	// An entry's own form of a request wins over a migrated one.
	own, migrated map[key]*queue
	// all are the queues of own, in the order of the file, and redacted are those of them with a pattern.
	all, redacted []*queue
}

// key is the same for two requests that mean the same.
type key struct{ address, body string }

func (k key) String() string { return k.address + "\n" + k.body }

// queue holds the entries that answer one request, from the first unused one. The last one stays.
type queue struct {
	key
	entries []*playable
	pattern *regexp.Regexp
}

// playable is an entry with a reply.
type playable struct {
	number int
	reply  *response
	used   bool
	// unsent says why the request's body is not known, if it is not.
	unsent error
}

// NewPlayer reads a recording. The secrets that it may spell out must be known by now.
func NewPlayer(path string, secrets *mask.Masker, migrations ...Migrate) (*Player, error) {
	p := &Player{path: path, secrets: secrets, migrations: migrations, own: map[key]*queue{}, migrated: map[key]*queue{}}
	entries, err := readEntries(path)
	for i := 0; err == nil && i < len(entries); i++ {
		if err = p.add(&entries[i].Request, &playable{number: i + 1, reply: &entries[i].Response}); err != nil {
			err = fmt.Errorf("entry %d: %w", i+1, err)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("cannot replay %s: %w", path, withoutPath(err))
	}
	return p, nil
}

func (p *Player) add(sent *request, entry *playable) error {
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
	if len(body) == 0 && sent.PostData != nil && sent.PostData.attachment != (attachment{}) {
		entry.unsent = sent.PostData.absence()
		p.all = append(p.all, &queue{key: key{address: p.address(sent.Method, sent.URL)}, entries: []*playable{entry}})
		return nil
	}
	own := enqueue(p.own, p.keyOf(sent.Method, sent.URL, body), entry)
	if sent.Redacted && own.pattern == nil {
		if own.pattern = patternOf(own.key); own.pattern != nil {
			p.redacted = append(p.redacted, own)
		}
	}
	if len(own.entries) == 1 {
		p.all = append(p.all, own)
	}
	for _, form := range p.forms(sent.Method, Request{sent.URL, body}, true) {
		enqueue(p.migrated, form, entry)
	}
	return nil
}

func (p *Player) forms(method string, sent Request, isRecorded bool) (keys []key) {
	if !strings.EqualFold(method, http.MethodPost) {
		return nil
	}
	for _, migrate := range p.migrations {
		for _, form := range migrate(sent, isRecorded) {
			keys = append(keys, p.keyOf(method, form.URL, form.Body))
		}
	}
	return keys
}

func enqueue(queues map[key]*queue, k key, entry *playable) *queue {
	if queues[k] == nil {
		queues[k] = &queue{key: k}
	}
	queues[k].entries = append(queues[k].entries, entry)
	return queues[k]
}

func (p *Player) keyOf(method, location string, body []byte) key {
	return key{p.address(method, location), bodyKey(body, p.secrets)}
}

// address returns a text that two requests share when their methods and URLs mean the same.
func (p *Player) address(method, location string) string {
	location = normalised(location)
	if masked := maskURL(location, p.secrets); masked != location {
		location = normalised(masked) // As it is when it was masked before it was saved.
	}
	return strings.ToUpper(method) + " " + location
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
	pattern, _ := regexp.Compile("^" + wild.Replace(regexp.QuoteMeta(strings.ToValidUTF8(k.String(), "\uFFFD"))) + "$")
	return pattern
}

// Answer fills in the reply to a request: that of the first unused entry with the same method, URL
// and body, or else of the last such entry. Any error is fatal, so that a stale test cannot pass.
func (p *Player) Answer(x *Exchange) error {
	sent := p.keyOf(x.Method, x.URL.String(), x.Body)
	p.mutex.Lock()
	defer p.mutex.Unlock()
	q := p.find(x, sent)
	if q == nil {
		return &component.Fatal{Err: fmt.Errorf("the recording %s has no reply for this request: %s", p.path, explainMiss(sent, p.all, "record the run again"))}
	}
	entry := q.next()
	entry.used = true
	if err := entry.reply.fill(x); err != nil {
		return &component.Fatal{Err: fmt.Errorf("the reply in entry %d of the recording %s is unusable: %w", entry.number, p.path, err)}
	}
	return nil
}

func (p *Player) find(x *Exchange, sent key) (found *queue) {
	if q := p.own[sent]; q != nil {
		return q
	}
	for _, form := range p.forms(x.Method, Request{x.URL.String(), x.Body}, false) {
		if q := p.migrated[form]; q != nil {
			return q
		}
	}
	text := strings.ToValidUTF8(sent.String(), "\uFFFD")
	for _, q := range p.redacted {
		if q.pattern.MatchString(text) {
			if found = q; !q.next().used {
				break
			}
		}
	}
	return found
}

func (q *queue) next() *playable {
	for len(q.entries) > 1 && q.entries[0].used {
		q.entries = q.entries[1:]
	}
	return q.entries[0]
}
