package job

import (
	"context"
	"slices"
	"sync"
	"time"

	"bgltools/lsp/internal/runs/history"
	"bgltools/runtime"
	"bgltools/runtime/component"
	"bgltools/runtime/loader"
	"bgltools/runtime/session"
	"bgltools/runtime/standard"
	"bgltools/runtime/worker"
)

// longestValuesPause bounds how far the server's values lag behind a run.
const longestValuesPause = 2 * time.Second

// valueSender passes the values of visits to the server as the run goes, so that they outlive a worker that is killed.
type valueSender struct {
	*history.Recorder
	server  *worker.Parent
	session *session.Session
	sending sync.Mutex
}

// pace sends values until ctx ends. It pauses longer after a large batch, which leaves a fast run most of its time.
func (s *valueSender) pace(ctx context.Context) {
	for pause := batchInterval; ; pause = min(time.Duration(1+s.flush()/bytesPerInterval)*batchInterval, longestValuesPause) {
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
	}
}

// flush sends what has been recorded, and returns its size.
func (s *valueSender) flush() int {
	s.sending.Lock()
	defer s.sending.Unlock()
	batch, size := s.Take()
	if len(batch.Visits) > 0 {
		batch.Secrecy = s.session.Secrecy() // Read last, so that it covers all the values.
		s.server.Tell(methodValues, batch)
	}
	return size
}

// beginVisit returns the visit's number.
func (c *child) beginVisit(e session.Event) int {
	visit := &history.Visit{At: c.current}
	if e.IsWritten() {
		record := c.record(e.Place)
		visit.Node, visit.Repeatable = record.node, record.runsAlone && !isUnderRemote(e.Unmasked.Visit)
	}
	return c.values.Begin(visit, e.Unmasked.Visit, e.Store())
}

// runsAlone reports whether a node does work of its own, in a board that can be found in its file again.
func runsAlone(at runtime.Place) bool {
	definition := standard.Registry().Lookup(at.Node.Type)
	return (definition == nil || definition.Ports.Boundary == component.Inside) && slices.Contains(at.Graph.Doc.Graphs, at.Graph)
}

// isUnderRemote reports whether a remote board led to a visit. By itself, the node would be free of that board's limits.
func isUnderRemote(visit *runtime.Visit) bool {
	for ; visit != nil; visit = visit.Caller {
		if loader.IsRemote(visit.Graph.Doc.Location) {
			return true
		}
	}
	return false
}

// repeating makes options run the one node of a Repeat.
func repeating(options *session.Options, repeat *history.Repeat) error {
	inputs, store, err := repeat.Decode()
	options.Node = &session.Node{ID: repeat.Node.ID, Inputs: inputs, Store: store}
	options.ConfigNear = options.Path
	options.Path, options.Host.Inherited = repeat.Node.File, repeat.Secrecy
	return err
}
