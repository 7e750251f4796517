package job

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"bgltools/lsp/internal/custom"
	"bgltools/schema/lists"
)

// What a run may send, so that a board that prints without end does not flood the editor.
const (
	batchInterval = 100 * time.Millisecond
	// shortestPause follows any batch. A model's answer waits no longer than that.
	shortestPause = 20 * time.Millisecond
	// burst is how many events of one kind can pass at once, and refill how many more after each interval.
	burst  = 1_000
	refill = 20
	// bytesPerInterval stretches the pause after a large batch.
	bytesPerInterval = 256 << 10
	// maxWaitingBytes makes the run wait for the editor.
	maxWaitingBytes = 16 << 20
)

type queued struct {
	custom.Event
	order, size int
	// growing holds the text of a delta that later ones may add to.
	growing *strings.Builder
}

// lane queues the events of one kind, and drops the oldest beyond its credit.
type lane struct {
	events         []queued
	spent, dropped int
}

// batcher passes events on in batches of bounded size. It is safe for concurrent use.
type batcher struct {
	send    func(*custom.RunEvents)
	sending sync.Mutex
	// hurry asks for a batch before the interval is over.
	hurry chan struct{}

	mu                    sync.Mutex
	room                  sync.Cond
	visits, outputs, logs lane
	certain               []queued
	latestWait            []queued // An earlier wait is of no use to the editor.
	count, size           int
}

func newBatcher(send func(*custom.RunEvents)) *batcher {
	b := &batcher{send: send, hurry: make(chan struct{}, 1)}
	b.room.L = &b.mu
	return b
}

// add queues an event. A certain one is never dropped.
func (b *batcher) add(event custom.Event, certain bool) {
	size := sizeOf(&event)
	b.mu.Lock()
	defer b.mu.Unlock()
	for b.size > maxWaitingBytes {
		b.room.Wait()
	}
	b.count++
	b.size += size
	next, l := queued{Event: event, order: b.count, size: size}, &b.visits
	switch {
	case event.Kind == custom.EventDelta:
		b.addDelta(next)
		return
	case certain:
		b.certain = append(b.certain, next)
		return
	case event.Kind == custom.EventWait:
		b.size -= size
		b.latestWait = []queued{next}
		return
	case event.Kind == custom.EventOutput:
		l = &b.outputs
	case event.Kind == custom.EventLog:
		l = &b.logs
	}
	l.events = append(l.events, next)
	if len(l.events) > max(burst-l.spent, refill) {
		b.size -= l.events[0].size
		l.events[0] = queued{}
		l.events = l.events[1:]
		l.dropped++
	}
}

// addDelta joins the pieces of an answer that come between two batches.
func (b *batcher) addDelta(next queued) {
	select {
	case b.hurry <- struct{}{}:
	default:
	}
	if len(b.certain) > 0 && !next.Last {
		if last := &b.certain[len(b.certain)-1]; last.growing != nil {
			last.growing.WriteString(*next.Text)
			last.Text = new(last.growing.String())
			return
		}
	}
	if !next.Last {
		next.growing = &strings.Builder{}
		next.growing.WriteString(*next.Text)
	}
	b.certain = append(b.certain, next)
}

func sizeOf(event *custom.Event) int {
	size := len(event.Values)
	for _, id := range event.Path {
		size += len(id)
	}
	for _, part := range event.Parts {
		size += len(part.Text) + len(part.Data)
	}
	if event.Text != nil {
		size += len(*event.Text)
	}
	return size
}

// pace sends batches until ctx ends.
func (b *batcher) pace(ctx context.Context) {
	interval := time.NewTicker(batchInterval)
	defer interval.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-b.hurry:
		case <-interval.C:
			b.mu.Lock()
			for _, l := range b.lanes() {
				l.spent = max(0, l.spent-refill)
			}
			b.mu.Unlock()
		}
		if size := b.flush(); size > 0 {
			time.Sleep(max(shortestPause, time.Duration(size)*batchInterval/bytesPerInterval))
		}
	}
}

// flush sends what is queued now, and returns its size.
func (b *batcher) flush() int {
	b.sending.Lock()
	defer b.sending.Unlock()
	batch, size := b.take()
	if len(batch.Events) > 0 {
		b.send(batch)
	}
	return size
}

func (b *batcher) take() (*custom.RunEvents, int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	batch := &custom.RunEvents{Dropped: custom.Dropped{Visits: b.visits.dropped, Outputs: b.outputs.dropped, Logs: b.logs.dropped}}
	all, size := slices.Concat(b.certain, b.latestWait), b.size
	for _, l := range b.lanes() {
		all = append(all, l.events...)
		*l = lane{spent: min(burst, l.spent+len(l.events))}
	}
	b.certain, b.latestWait, b.size = nil, nil, 0
	b.room.Broadcast()
	slices.SortFunc(all, func(a, b queued) int { return cmp.Compare(a.order, b.order) })
	batch.Events = lists.Map(all, func(next queued) custom.Event { return next.Event })
	return batch, size
}

func (b *batcher) lanes() [3]*lane { return [...]*lane{&b.visits, &b.outputs, &b.logs} }
