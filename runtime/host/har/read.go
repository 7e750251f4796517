package har

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"bgltools/runtime/charset"
	"bgltools/schema/jsontree"
	"bgltools/schema/lists"
)

// maxSize is the size in bytes of the largest recording that can be replayed.
const maxSize = 1 << 30

// recorded is the part of an entry that a replay needs; tools differ in the rest.
type recorded struct {
	Request  request
	Response response
	Node     string `json:"_node"`
}

// contents is the log of a HAR file, with each entry read as an E.
type contents[E any] struct {
	Creator any
	Entries []E
}

// readEntries returns the entries of a HAR file, for a replay.
func readEntries(path string) ([]recorded, error) {
	log, err := readArchive[recorded](path)
	if err != nil {
		return nil, err
	}
	// A Writer cuts no body short, so there a size that differs only means that the reply was edited.
	if creator, _ := log.Creator.(map[string]any); creator["name"] == creatorName {
		for i := range log.Entries {
			log.Entries[i].Response.isWhole = true
		}
	}
	return log.Entries, nil
}

func readArchive[E any](path string) (*contents[E], error) {
	if info, err := os.Stat(path); err == nil && info.Size() > maxSize {
		return nil, fmt.Errorf("it is larger than the limit of %d MB", maxSize>>20)
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), text); err != nil {
		return nil, err
	}
	var archive struct{ Log contents[E] }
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
	return &archive.Log, nil
}

// fill gives x the reply, or says why the file does not hold all of it.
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
	switch c := &r.Content; {
	case c.Text != nil && *c.Text != "" && c.Encoding == "base64":
		x.Reply.Body, err = decodeBody(*c.Text, c.Encoding)
	case c.Text != nil && *c.Text != "":
		x.Reply.Body = charset.Encode(*c.Text, x.Reply.Header.Get("Content-Type"))
	case !x.needsBody() || r.wasEmpty(x.Reply.Header.Get("Content-Length")):
	default:
		return c.absence()
	}
	if err == nil && x.needsBody() && r.isCut(&x.Reply) {
		return fmt.Errorf(`only %d of its %d bytes were saved; save it again in full, or if you have edited it, remove its "size"`, len(x.Reply.Body), *r.Content.Size)
	}
	return err
}

// isCut reports whether the body is only the start of what came. Firefox saves the first megabyte, with the size of the whole.
func (r *response) isCut(reply *Reply) bool {
	slack := len("\uFEFF") // The text lacks a byte order mark.
	if reply.Header.Get("Content-Encoding") != "" {
		slack = 32 // If the size is that of the compressed body, it counts gzip's own fields.
	}
	if size := r.Content.Size; r.isWhole || size == nil || len(reply.Body)+slack >= *size {
		return false
	}
	// JSON shows that it is whole, however it has been edited.
	text := bytes.TrimSpace(reply.Body)
	return !json.Valid(text) || text[0] != '{' && text[0] != '['
}

func (x *Exchange) needsBody() bool {
	status := x.Reply.Status
	return x.Method != http.MethodHead && !x.Reply.IsRedirect() &&
		status != http.StatusNoContent && status != http.StatusResetContent && status != http.StatusNotModified
}

// wasEmpty reports whether an entry with no text shows that there was none to save.
func (r *response) wasEmpty(contentLength string) bool {
	switch size := r.Content.Size; {
	case size != nil && *size > 0:
		return false
	case r.Content.Text != nil:
		return true
	case r.Status == http.StatusNotModified: // Its own length says nothing of the body in the cache.
		return false
	default:
		return contentLength == "0" || contentLength == "" && size != nil && *size == 0
	}
}

// absence explains a body that the file does not hold.
func (a attachment) absence() error {
	if name := cmp.Or(a.File, a.SHA1); name != "" {
		return fmt.Errorf(`its body was saved apart, as %q; have Playwright save it with the content "embed"`, name)
	}
	return errors.New("it was saved without its body")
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
	fields := lists.Map(d.Params, func(field pair) string { return url.QueryEscape(field.Name) + "=" + url.QueryEscape(field.Value) })
	return []byte(strings.Join(fields, "&")), nil
}
