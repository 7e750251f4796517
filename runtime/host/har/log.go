package har

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync"

	"bgltools/runtime/host/mask"
	"bgltools/schema/value"
)

// Log keeps a run's exchanges in memory, to be added to a recording afterwards.
type Log struct {
	// Limit, if set, is the most bytes of bodies that are kept. Past it, nothing is.
	Limit int

	mutex    sync.Mutex
	redactor redactor
	entries  []*entry
	size     int
}

// Entry is an exchange as a recording holds it, with no secret or credential.
type Entry struct {
	JSON string
	// Transient is set for a reply that the same request may well not get again, such as a refused key or a busy server's.
	Transient bool
}

// Start gives the log the secrets of its run.
func (l *Log) Start(secrets *mask.Masker) { l.redactor.granted = secrets }

// Add keeps an exchange.
func (l *Log) Add(x *Exchange) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.size += len(x.Body) + len(x.Reply.Body); l.isOver() {
		l.entries = nil
		return
	}
	e := newEntry(x)
	l.redactor.learn(x.URL.User, e)
	l.entries = append(l.entries, e)
}

func (l *Log) isOver() bool { return l.Limit > 0 && l.size > l.Limit }

// Entries returns what was kept, in order.
func (l *Log) Entries() ([]Entry, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.isOver() {
		return nil, fmt.Errorf("its traffic is larger than the limit of %d MB", l.Limit>>20)
	}
	entries := make([]Entry, len(l.entries))
	for i, e := range l.entries {
		l.redactor.redact(e)
		var text strings.Builder
		encoder := json.NewEncoder(&text)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent(indent, "  ")
		if err := encoder.Encode(e); err != nil {
			return nil, err
		}
		entries[i] = Entry{JSON: strings.TrimSuffix(text.String(), "\n"), Transient: e.Response.isTransient()}
	}
	return entries, nil
}

// AlsoHide adds texts that the log is to take for credentials.
func (l *Log) AlsoHide(texts mask.State) { l.redactor.found.Learn(texts) }

// AlsoHideIn takes for credentials those parts of a value that would be ones in a request's body.
func (l *Log) AlsoHideIn(v value.Value) { l.redactor.learnFrom([]string{value.JSON(v)}, nil) }

// HideValue returns a value without the run's secrets, and the credentials that the traffic has shown.
func (l *Log) HideValue(v value.Value) value.Value {
	return l.redactor.found.Value(l.redactor.granted.Value(v))
}

// Hide returns a text without the credentials that the traffic has shown.
func (l *Log) Hide(text string) string {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.redactor.text(text)
}

func (r *response) isTransient() bool {
	// A service may answer a wrong key with any error, as Gemini does with 400.
	return r.Failure != "" || r.Status >= http.StatusBadRequest
}
