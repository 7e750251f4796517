package har

import (
	"fmt"
	"net/http"
	"sync"

	"bgltools/runtime/host/mask"
)

// Buffer keeps a run's exchanges in memory, to be added to a recording afterwards.
type Buffer struct {
	// Limit, if set, is the most bytes of bodies that are kept. Past it, nothing is.
	Limit int

	mutex   sync.Mutex
	entries []*entry
	size    int
}

// Entry is an exchange as a recording holds it, with no secret or credential.
type Entry struct {
	JSON string
	// Transient is set for a reply that the same request may well not get again, such as a refused key or a busy server's.
	Transient bool
}

// Add keeps an exchange.
func (b *Buffer) Add(x *Exchange) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.size += len(x.Body) + len(x.Reply.Body)
	if b.isOver() {
		b.entries = nil
		return
	}
	b.entries = append(b.entries, newEntry(x))
}

func (b *Buffer) isOver() bool { return b.Limit > 0 && b.size > b.Limit }

func (b *Buffer) isEmpty() bool {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return len(b.entries) == 0
}

// Entries returns what was kept, in order, masked by the run's masker.
func (b *Buffer) Entries(masker *mask.Masker) ([]Entry, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.isOver() {
		return nil, fmt.Errorf("its traffic is larger than the limit of %d MB", b.Limit>>20)
	}
	entries := make([]Entry, len(b.entries))
	for i, e := range b.entries {
		text, err := redactedJSON(e, masker)
		if err != nil {
			return nil, err
		}
		// A service may answer a wrong key with any error, as Gemini does with 400.
		entries[i] = Entry{JSON: text, Transient: e.Response.Failure != "" || e.Response.Status >= http.StatusBadRequest}
	}
	return entries, nil
}
