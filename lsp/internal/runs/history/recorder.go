package history

import (
	"encoding/base64"
	"slices"
	"strings"
	"sync"
	"time"

	"bgltools/runtime"
	"bgltools/runtime/component"
	"bgltools/schema/value"
)

// Recorder collects visits until they are taken. It is safe for concurrent use.
type Recorder struct {
	mu      sync.Mutex
	pending *log
	open    map[*runtime.Visit]*Visit
	// count is the number of the last visit, and taken that of the last one to begin before a Take.
	count, taken int
	// stored is the last copy of what storeData has written.
	stored *value.Object
	// tooLarge is the identity of the last value that did not fit. The next visit often has the same.
	tooLarge any
}

// NewRecorder returns a recorder for one run.
func NewRecorder() *Recorder { return &Recorder{pending: newLog(), open: map[*runtime.Visit]*Visit{}} }

// Begin completes a visit with its number, caller, item and inputs, and returns the number.
func (r *Recorder) Begin(visit *Visit, running *runtime.Visit, store *component.Store) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.count++
	visit.Number = r.count
	if caller := r.open[running.Caller]; caller != nil {
		visit.Caller = caller.Number
	}
	if running.Item.Depth > 0 {
		visit.Item = new(running.Item.Index)
	}
	visit.Ports = make([]Port, 0, running.Inputs.Len()+1)
	room := maxVisitSize
	r.addPorts(visit, Inputs, running.Inputs, &room)
	if visit.Repeatable {
		r.addStore(visit, store, &room)
	}
	r.open[running] = visit
	return visit.Number
}

// End adds what a visit gave.
func (r *Recorder) End(running *runtime.Visit, results *value.Object, took time.Duration) {
	r.mu.Lock()
	defer r.mu.Unlock()
	visit := r.open[running]
	delete(r.open, running)
	visit.Milliseconds, visit.Failed = new(float64(took.Microseconds())/1000), running.Failure != nil
	room := maxVisitSize
	for _, port := range visit.Ports {
		if port.content != nil && !holds(results, port.content) {
			room -= port.content.size
		}
	}
	r.addPorts(visit, Results, results, &room)
	r.addPorts(visit, Facts, running.Facts, &room)
	for i, exchange := range running.Exchanges {
		r.addPort(visit, Requests, exchangeName(i, exchange), exchangeValue(exchange), &room)
	}
	r.pending.add(visit)
}

// holds reports whether a large value is one of the results, where it takes no more room.
func holds(results *value.Object, c *content) bool {
	return c.key != nil && slices.ContainsFunc(results.Members(), func(result value.Member) bool { return value.Identity(result.Value) == c.key })
}

// addStore adds what a repeat of the visit could read from the store.
func (r *Recorder) addStore(visit *Visit, store *component.Store, room *int) {
	if store.Values.Len() > 0 {
		same := func(a, b value.Member) bool {
			return a.Key == b.Key && value.Identity(a.Value) == value.Identity(b.Value)
		}
		if !slices.EqualFunc(r.stored.Members(), store.Values.Members(), same) {
			r.stored = store.Values.Clone()
		}
		r.addPort(visit, storedValues, "", r.stored, room)
	}
	var handles []string
	for _, port := range visit.Ports {
		if port.content != nil {
			handles = append(handles, port.content.handles...)
		}
	}
	slices.Sort(handles)
	for _, handle := range slices.Compact(handles) {
		if data, err := store.Data(handle); err == nil {
			r.addPort(visit, storedParts, handle, data, room)
		}
	}
}

func (r *Recorder) addPorts(visit *Visit, section Section, values *value.Object, room *int) {
	for _, port := range values.Members() {
		r.addPort(visit, section, port.Key, port.Value, room)
	}
}

func (r *Recorder) addPort(visit *Visit, section Section, name string, v value.Value, room *int) {
	port := Port{Section: section, Name: name}
	if c := r.contentOf(v); c != nil && c.size <= *room {
		port.content, *room = c, *room-c.size
	}
	visit.Ports = append(visit.Ports, port)
}

// contentOf returns nil for a value that is too large. It walks a large one only when it is new.
func (r *Recorder) contentOf(v value.Value) *content {
	if size, handles := measure(v, sharedSize); size <= sharedSize {
		return &content{real: v, size: size, handles: handles}
	}
	if text, _ := v.(string); len(text) > maxVisitSize {
		return nil
	}
	key := value.Identity(v)
	if known := r.pending.shared[key]; known != nil {
		return known.content
	}
	if key == r.tooLarge {
		return nil
	}
	size, handles := measure(v, maxVisitSize)
	if size > maxVisitSize {
		r.tooLarge = key
		return nil
	}
	return &content{real: v, size: size, key: key, handles: handles}
}

// Take returns the visits that have begun or ended since the last time, and their size.
func (r *Recorder) Take() (batch *Batch, size int) {
	r.mu.Lock()
	for _, visit := range r.open {
		if visit.Number > r.taken {
			r.pending.add(new(*visit)) // End will change the original.
		}
	}
	taken := r.pending
	r.pending, r.tooLarge, r.taken = newLog(), nil, r.count
	r.mu.Unlock()

	batch = &Batch{}
	places := map[*content]int{}
	for _, visit := range taken.all() {
		sent := *visit
		sent.Ports = slices.Clone(visit.Ports)
		for i := range sent.Ports {
			port := &sent.Ports[i]
			if c := port.content; c != nil && places[c] == 0 {
				batch.Values = append(batch.Values, c.encode())
				places[c] = len(batch.Values)
			}
			port.Name, port.Value = strings.ToValidUTF8(port.Name, "\ufffd"), places[port.content]
		}
		batch.Visits = append(batch.Visits, sent)
	}
	return batch, taken.size
}

func (c *content) encode() string {
	if data, isBytes := c.real.([]byte); isBytes {
		return value.JSON(base64.StdEncoding.EncodeToString(data))
	}
	return value.JSON(c.real)
}

// measure returns about how large a value is, up to a little past limit, and the handles of the stored data in it.
func measure(v value.Value, limit int) (size int, handles []string) {
	size = value.RoughSize(v, limit, func(object *value.Object) {
		if handle := object.Object("storedData").Text("handle"); handle != "" {
			handles = append(handles, handle)
		}
	})
	return size, handles
}
