package serve

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"sync"
	"time"

	"bgltools/runtime/host"
	"bgltools/runtime/journal"
	"bgltools/runtime/serve/store"
	"bgltools/runtime/worker"
	"bgltools/runtime/worker/rpc"
)

const (
	// maxRunSize is the most bytes of journal and events that one run may have.
	maxRunSize = 128 << 20
	// smallTurn is how many of them a turn may hold without the server's budget, so that greedy runs cannot fail an ordinary one.
	smallTurn = 256 << 10
	// mostLosses is how often a run is started again because its worker was lost.
	mostLosses = 2
	// stopLimit is how long a job gets to stop. A changing request that is under way may take all its time.
	stopLimit = host.TimeLimit + worker.Grace
)

// run is the server's side of a run in a worker. One request at a time takes a turn of it.
type run struct {
	server *Server
	start  start
	// questions, news and ended are how the job reaches the request. asked is the question that it waits at.
	questions chan *pending
	news      chan struct{}
	ended     chan *outcome
	asked     *pending
	// streams is set if the job asks models for their answers in pieces.
	streams bool
	// expiry ends the run's wait in its worker.
	expiry *time.Timer

	mu sync.Mutex
	// stop stops the job. It is nil until there is one.
	stop    context.CancelFunc
	unsaved []journal.Entry
	// outputs are those of this turn, and unshown the events that the caller has yet to get.
	outputs, unshown []event
	// repeats is how many of those outputs a job that was started again has yet to give a second time.
	repeats int
	// size counts the bytes of all reports, held those of this turn, and lent those that the server's budget gave.
	size, held, lent int64
	// forgot is set once entries were dropped for their size, so that the run can be neither repeated nor stored.
	forgot   bool
	password bool
	// changed is set once the job is about to send a changing request.
	changed bool
	// accepted is set from when the worker has taken the turn's answer until that is bound.
	accepted bool
	// fault is why the server gave the run up.
	fault *ending

	saving sync.Mutex
	// row is nil until the run first waits.
	row *store.Run
	// answer is that of this turn. claimed is set once the row binds the token to it.
	answer  string
	claimed bool
}

type pending struct {
	*question
	answer chan answer
}

func (s *Server) newRun(from start) *run {
	return &run{server: s, start: from, questions: make(chan *pending), news: make(chan struct{}, 1), ended: make(chan *outcome, 1)}
}

// close stops the job, and gives up what the run holds.
func (r *run) close() {
	r.giveUp(superseded)
	r.release()
}

// giveUp stops the job. The turn ends with the first fault that was given.
func (r *run) giveUp(fault *ending) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.giveUpLocked(fault)
}

func (r *run) giveUpLocked(fault *ending) {
	if r.fault == nil {
		r.fault = fault
	}
	if r.stop != nil {
		r.stop()
	}
}

// stopJob asks the job to end, if there is one.
func (r *run) stopJob() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.stop != nil {
		r.stop()
	}
}

func (r *run) holdsPassword() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.password
}

func (r *run) hasChanged() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.changed
}

// release ends a turn's claim on memory.
func (r *run) release() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.server.unsaved.giveBack(r.lent)
	r.held, r.lent = 0, 0
	r.outputs, r.unshown, r.repeats = nil, nil, 0
}

// launch starts the job, with all that the run has been told so far. After losing one worker it gets a spare one, and after two one of its own.
func (r *run) launch(ctx context.Context, c *call, from, losses int) error {
	work := &job{Start: r.start, From: from, Wants: c.wants}
	if from > 0 {
		var err error
		if work.Past, err = r.server.options.Store.Entries(ctx, r.id()); err != nil {
			return err
		}
	}
	r.streams = c.wants.Deltas
	running, stop := context.WithCancel(r.server.life)
	r.mu.Lock()
	work.Past = slices.Concat(work.Past, r.unsaved)
	r.stop, r.repeats = stop, len(r.outputs)
	r.mu.Unlock()
	go func() {
		defer stop()
		pool := &r.server.workers
		switch losses {
		case 1:
			pool = &r.server.spares
		case mostLosses:
			pool = &worker.Pool{Grace: stopLimit}
			defer pool.Close()
		}
		var last report
		if err := pool.Do(running, work, &last, r.handle); err != nil {
			last.End = &outcome{Status: http.StatusInternalServerError, Message: "The run failed: " + err.Error(), Lost: true}
		}
		r.absorb(&last)
		r.ended <- last.End
	}()
	return nil
}

// handle hears the job. It must not wait, since the worker's other runs would.
func (r *run) handle(method string, params []byte) (any, error) {
	switch method {
	case methodReport:
		return worker.Event(params, r.absorb)
	case methodQuestion:
		return worker.Question(params, r.awaitAnswer)
	case methodSetup:
		return rpc.Work(func(ctx context.Context) (any, error) { return r.server.setupOf(ctx, r.start.Version) }), nil
	case methodSave:
		return rpc.Work(func(context.Context) (any, error) { return nil, r.saveProgress() }), nil
	}
	return nil, rpc.Unknown(method)
}

func (r *run) awaitAnswer(ctx context.Context, q *question) (answer, error) {
	asked := &pending{q, make(chan answer, 1)}
	select {
	case r.questions <- asked:
	case <-ctx.Done():
	}
	select {
	case given := <-asked.answer:
		return given, nil
	case <-ctx.Done():
		return answer{}, ctx.Err()
	}
}

// absorb keeps what a report brings, as far as the limits allow.
func (r *run) absorb(told *report) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.password = r.password || told.Password
	r.accepted = r.accepted || told.Accepted
	r.changed = r.changed || told.Changes
	for _, entry := range told.Entries {
		if r.forgot || !r.hold(len(entry.Key)+len(entry.Data)) {
			r.forgot = true
			break
		}
		r.unsaved = append(r.unsaved, entry)
	}
	for _, e := range told.Events {
		if e.Kind == outputEvent && r.repeats > 0 {
			r.repeats--
			continue
		}
		if !r.hold(len(e.Data)) {
			r.giveUpLocked(tooLarge())
			return
		}
		if e.Kind == outputEvent {
			e.number = len(r.outputs) + 1
			r.outputs = append(r.outputs, e)
		}
		r.unshown = append(r.unshown, e)
	}
	if !told.WillAsk && told.End == nil {
		select {
		case r.news <- struct{}{}:
		default:
		}
	}
}

// hold counts bytes against the run's limit and the server's budget, and reports whether they fit. The caller holds r.mu.
func (r *run) hold(bytes int) bool {
	size := int64(bytes)
	if r.fault == superseded || r.size+size > maxRunSize {
		return false
	}
	if r.held+size > smallTurn {
		if !r.server.unsaved.take(size) {
			return false
		}
		r.lent += size
	}
	r.size += size
	r.held += size
	return true
}

func tooLarge() *ending {
	return failure(http.StatusInternalServerError, "The run failed: its answers, replies and outputs passed the limit of %d MB for one run, or of %d MB for all running ones.", maxRunSize>>20, maxBudget>>20)
}

func (s *Server) setupOf(ctx context.Context, version string) (*setup, error) {
	texts := s.texts
	if version != s.version {
		var err error
		if texts, err = s.options.Store.Texts(ctx, version); err != nil {
			return nil, errors.New(s.storeFailure(err).Message)
		}
	}
	return &setup{Snapshot: string(texts), Grants: s.options.Grants, MaxSteps: s.options.MaxSteps}, nil
}
