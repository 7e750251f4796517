package har

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"bgltools/runtime/host/mask"
	"bgltools/runtime/weburl"
	"bgltools/schema/jsontree"
)

// MaxSize is the size in bytes of the largest recording that can be replayed.
const MaxSize = 1 << 30

// Player answers requests from a recording.
type Player struct {
	path    string
	secrets *mask.Masker

	mutex sync.Mutex
	// replies holds, by method and URL and then by body, the replies not yet given. The last one stays.
	replies map[string]map[string][]*response
}

// NewPlayer reads a recording. The secrets that it may spell out must be known by now.
func NewPlayer(path string, secrets *mask.Masker) (*Player, error) {
	p := &Player{path: path, secrets: secrets, replies: map[string]map[string][]*response{}}
	entries, err := readEntries(path)
	for i := 0; err == nil && i < len(entries); i++ {
		if err = p.add(&entries[i].Request, &entries[i].Response); err != nil {
			err = fmt.Errorf("entry %d: %w", i+1, err)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("cannot replay %s: %w", path, withoutPath(err))
	}
	return p, nil
}

// recorded is the part of an entry that a replay needs; tools differ in the rest.
type recorded struct {
	Request  request
	Response response
}

func readEntries(path string) ([]recorded, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > MaxSize {
		return nil, fmt.Errorf("it is larger than the limit of %d MB", MaxSize>>20)
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), text); err != nil {
		return nil, err
	}
	var archive struct{ Log struct{ Entries []recorded } }
	err = json.Unmarshal(text, &archive)
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return nil, fmt.Errorf("it is not a HAR file: %s has the wrong type (%s)", cmp.Or(strings.ToLower(mistyped.Field), "its top level"), mistyped.Value)
	}
	if err != nil || !utf8.Valid(text) { // Unmarshal would quietly replace what is not UTF-8.
		_, placed := jsontree.Decode(string(text))
		return nil, fmt.Errorf("it is not JSON: %w", cmp.Or(placed, err))
	}
	if archive.Log.Entries == nil {
		return nil, errors.New("it is not a HAR file: it has no log.entries")
	}
	return archive.Log.Entries, nil
}

func (p *Player) add(sent *request, reply *response) error {
	if sent.Method == "" || sent.URL == "" {
		return errors.New("its request lacks a method or a URL")
	}
	if reply.Status <= 0 && reply.Failure == "" {
		return nil // Browsers list what they blocked or cancelled with no status.
	}
	body, err := sent.PostData.body()
	if err != nil {
		return fmt.Errorf("its request body: %w", err)
	}
	address, key := p.address(sent.Method, sent.URL), bodyKey(body, p.secrets)
	if p.replies[address] == nil {
		p.replies[address] = map[string][]*response{}
	}
	p.replies[address][key] = append(p.replies[address][key], reply)
	return nil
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

// Answer fills in the reply to a request: that of the first unused entry with the
// same method, URL and body, or else of the last such entry.
func (p *Player) Answer(x *Exchange) error {
	address, key := p.address(x.Method, x.URL.String()), bodyKey(x.Body, p.secrets)
	p.mutex.Lock()
	defer p.mutex.Unlock()
	byBody := p.replies[address]
	replies := byBody[key]
	switch {
	case byBody == nil:
		return fmt.Errorf("the recording %s has no reply for this method and URL; record the run again with --record", p.path)
	case replies == nil:
		return fmt.Errorf("the recording %s has this method and URL only with another body; record the run again with --record", p.path)
	case len(replies) > 1:
		byBody[key] = replies[1:]
	}
	if err := replies[0].fill(x); err != nil {
		return fmt.Errorf("the reply in the recording %s is unusable: %w", p.path, err)
	}
	return nil
}

func (r *response) fill(x *Exchange) (err error) {
	if r.Failure != "" {
		x.Reply = Reply{Failure: r.Failure}
		return nil
	}
	x.Reply = Reply{Status: r.Status, StatusText: r.StatusText, Header: r.header()}
	// A browser notes 304 with the body from its cache, and hands the page a 200.
	if r.Status == http.StatusNotModified && x.Header.Get("If-None-Match")+x.Header.Get("If-Modified-Since") == "" {
		x.Reply.Status, x.Reply.StatusText = http.StatusOK, "OK"
	}
	if r.Content.Text != nil {
		x.Reply.Body, err = decodeBody(*r.Content.Text, r.Content.Encoding)
	} else if r.Content.Size > 0 && x.Reply.Status/100 == 2 {
		err = errors.New("it was saved without its body")
	}
	return err
}

func (r *response) header() http.Header {
	header := http.Header{}
	for _, h := range r.Headers {
		if !strings.HasPrefix(h.Name, ":") { // HTTP/2 writes the status line as such headers.
			header.Add(h.Name, h.Value)
		}
	}
	// Chromium writes x-unknown for a reply that had no type.
	if kind := r.Content.MimeType; header.Get("Content-Type") == "" && kind != "" && kind != "x-unknown" {
		header.Set("Content-Type", kind)
	}
	if header.Get("Location") == "" && r.RedirectURL != "" {
		header.Set("Location", r.RedirectURL)
	}
	return header
}

// body returns what was posted. A form may have been saved as its fields alone.
func (d *postData) body() ([]byte, error) {
	if d == nil {
		return nil, nil
	}
	if d.Text != "" {
		return decodeBody(d.Text, d.Encoding)
	}
	fields := make([]string, len(d.Params))
	for i, field := range d.Params {
		fields[i] = url.QueryEscape(field.Name) + "=" + url.QueryEscape(field.Value)
	}
	return []byte(strings.Join(fields, "&")), nil
}
