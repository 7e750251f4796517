package history

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"bgltools/runtime/host"
	"bgltools/runtime/host/mask"
	"bgltools/schema"
	"bgltools/schema/lists"
	"bgltools/schema/words"
)

// History is what is kept of one run. It is safe for concurrent use.
type History struct {
	masker mask.Masker

	mu      sync.Mutex
	log     *log
	made    int
	secrecy host.Secrecy
}

// New returns the history of a run that has made no visit.
func New() *History { return &History{log: newLog()} }

// Add takes a Recorder's batch, and reports whether there is now more to mask.
func (h *History) Add(batch *Batch) (masksMore bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	masksMore = h.masker.Learn(batch.Secrecy.Masks)
	h.secrecy = batch.Secrecy
	contents := make([]*content, len(batch.Values)+1)
	for i, text := range batch.Values {
		contents[i+1] = h.contentOf(text)
	}
	for _, visit := range batch.Visits {
		for i := range visit.Ports {
			visit.Ports[i].content = contents[visit.Ports[i].Value]
		}
		h.made = max(h.made, visit.Number)
		h.log.add(&visit)
	}
	return masksMore
}

func (h *History) contentOf(text string) *content {
	c := &content{json: text, size: len(text)}
	if c.size > sharedSize {
		if c.key = text; h.log.shared[c.key] != nil {
			return h.log.shared[c.key].content
		}
	}
	return c
}

// Size returns about how many bytes are kept.
func (h *History) Size() int {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.log.size
}

// Dropped says how many visits are not kept, and why. It is "" if all are.
func (h *History) Dropped() string {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.made == len(h.log.entries) {
		return ""
	}
	return fmt.Sprintf("The values of %s were dropped: a run keeps its last %d visits, within %d MB.",
		words.Count(h.made-len(h.log.entries), "earlier visit"), maxVisits, maxSize>>20)
}

// Visit returns the visit with that number, or nil if it is not kept.
func (h *History) Visit(number int) *Visit {
	h.mu.Lock()
	defer h.mu.Unlock()
	if e := h.log.entries[number]; e != nil {
		return e.Visit
	}
	return nil
}

// Last returns a node's last visit that has ended, or else one that has begun, or nil.
func (h *History) Last(node schema.NodeName) *Visit {
	h.mu.Lock()
	defer h.mu.Unlock()
	if e := h.log.last[node]; e != nil {
		return e.Visit
	}
	return nil
}

// Visits returns the wanted visits, in the order in which they began.
func (h *History) Visits(wanted func(*Visit) bool) []*Visit {
	h.mu.Lock()
	defer h.mu.Unlock()
	visits := lists.Filter(h.log.all(), wanted)
	slices.SortFunc(visits, func(a, b *Visit) int { return cmp.Compare(a.Number, b.Number) })
	return visits
}
