// Package serve offers boards over HTTP and as MCP tools. Both front ends turn a request
// into a call, which a worker runs. A run that asks is kept in a store, so that any server can go on with it.
package serve

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	goruntime "runtime"
	"strings"
	"sync"
	"time"

	"bgltools/runtime/serve/store"
	"bgltools/runtime/worker"
)

const (
	// drainLimit is how long running turns get to end, once the server is told to stop.
	drainLimit = 30 * time.Second
	// lastWrites is how long their replies then get to go out.
	lastWrites = time.Second
	// workerIdle is how long a worker lives without a run.
	workerIdle = 30 * time.Second
	// spareWorkers share the runs that lost their worker, so that few meet the culprit again.
	spareWorkers = 16
)

// Options say what to serve, and within which limits.
type Options struct {
	Snapshot Snapshot
	Grants   Grants
	Store    *store.Store
	// Timeout is for one request, and so is MaxSteps.
	Timeout  time.Duration
	MaxSteps int
	// Keep is how long a waiting run is kept after its last turn.
	Keep time.Duration
	// MaxRuns is how many requests may run a board at once.
	MaxRuns int
	Log     *slog.Logger
	// Version is the program's.
	Version string
}

// Server runs boards in child processes of this program, which must call ServeWorker.
type Server struct {
	options Options
	// texts is the snapshot as JSON, and version its hash.
	texts     []byte
	version   string
	boards    []*Board
	byAddress map[string]*Board
	toolNames map[string]bool

	workers, spares worker.Pool
	waiting         waitingRuns
	// unsaved bounds the events and the journal entries of the turns under way.
	unsaved budget

	// life ends when running turns must stop.
	life context.Context
	end  context.CancelFunc

	mu       sync.Mutex
	running  int
	draining bool
	turns    sync.WaitGroup
}

// New returns a server that has no board yet. It must be closed.
func New(options Options) *Server {
	s := &Server{
		options: options, byAddress: map[string]*Board{}, toolNames: map[string]bool{}, waiting: waitingRuns{runs: map[string]*run{}},
		// Each worker can use all cores. More of them cost memory, and lose fewer runs at a time.
		workers: worker.Pool{Size: (goruntime.GOMAXPROCS(0) + 1) / 2, Idle: workerIdle, Grace: stopLimit},
		spares:  worker.Pool{Size: spareWorkers, Idle: time.Second, Grace: stopLimit},
	}
	s.texts, s.version = options.Snapshot.encode()
	s.life, s.end = context.WithCancel(context.Background())
	return s
}

// Close ends the workers, and all runs with them.
func (s *Server) Close() {
	s.end()
	s.workers.Close()
	s.spares.Close()
}

// drain refuses new calls, and returns when the running ones have ended. It stops those that take too long.
func (s *Server) drain() {
	s.mu.Lock()
	s.draining = true
	s.mu.Unlock()
	defer time.AfterFunc(drainLimit, s.end).Stop()
	defer time.AfterFunc(drainLimit+worker.Grace, s.Close).Stop()
	s.turns.Wait()
}

// mode is what a call does with its board. The first three are the endpoints' names.
type mode string

const (
	describing mode = "describe"
	invoking   mode = "invoke"
	running    mode = "run"
	// calling is how an agent calls a tool: the entry points get the values, and any other input asks.
	calling mode = "tool"
)

// call is one request, from either front end.
type call struct {
	mode mode
	// scope is the board's address or the tool's name. A token is good in no other.
	scope string
	// A call has an entrance, or else a token.
	entrance *entrance
	token    string
	// values is a JSON object that nothing has checked yet.
	values string
	wants  wants
	// show, if set, gets the events as they come. After isLast only the ending follows.
	show func(events []event, isLast bool)
	// shown counts the outputs that it got, which a run that starts again must not repeat.
	shown   int
	showing sync.Mutex
}

// ending is how a call ended: with a failure, a question and its token, an output, or nothing.
type ending struct {
	Status  int    `json:",omitzero"`
	Message string `json:",omitzero"`
	// Question and Output are JSON.
	Question string `json:",omitzero"`
	Token    string `json:",omitzero"`
	Output   string `json:",omitzero"`
	// Time is in milliseconds since 1970.
	Time int64
}

func (e *ending) failed() bool { return e.Status != 0 }

func failure(status int, format string, args ...any) *ending {
	return &ending{Status: status, Message: fmt.Sprintf(format, args...), Time: time.Now().UnixMilli()}
}

const tryAgain = "; try again shortly"

func busy(cause string) *ending {
	return failure(http.StatusServiceUnavailable, "%s", cause+tryAgain)
}

// withoutRetry is for a call that would begin a new run if it were sent again, and so repeat
// what this run has changed. Clients and proxies take a 503 to mean that this is safe.
func (e *ending) withoutRetry() *ending {
	if e.Status != http.StatusServiceUnavailable {
		return e
	}
	return failure(http.StatusInternalServerError, "The run was cut short, and may have changed something already: %s.", strings.TrimSuffix(e.Message, tryAgain))
}

// do answers a call, within the limits.
func (s *Server) do(ctx context.Context, c *call) *ending {
	if refusal := s.enter(); refusal != nil {
		return refusal
	}
	ctx, cancel := context.WithTimeout(ctx, s.options.Timeout)
	defer cancel()
	defer context.AfterFunc(s.life, cancel)()
	ended := make(chan *ending, 1)
	go func() {
		end := s.answer(ctx, c)
		s.leave()
		ended <- end
	}()
	select {
	case end := <-ended:
		return end
	case <-ctx.Done():
	}
	select {
	case end := <-ended:
		return end
	case <-time.After(worker.Grace): // A changing request is still under way. Its reply is kept, but the caller need not wait.
	}
	c.mute()
	if c.token == "" {
		return s.interrupted(ctx, "").withoutRetry()
	}
	return s.interrupted(ctx, "")
}

func (s *Server) answer(ctx context.Context, c *call) *ending {
	if c.token != "" {
		return s.goOn(ctx, c)
	}
	if c.mode == running && s.options.Store.IsFull() {
		return s.storeFailure(store.ErrFull)
	}
	r := s.newRun(start{Version: s.version, Path: c.entrance.path, Label: c.entrance.label, Mode: c.mode})
	if c.mode != running {
		r.start.Values = c.values
	}
	end := r.takeTurn(ctx, c)
	if end.Token != "" {
		s.waiting.put(r.row.ID, r)
		return end
	}
	r.close()
	if r.hasChanged() {
		return end.withoutRetry()
	}
	return end
}

func (s *Server) enter() (refusal *ending) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.draining:
		return busy("the server is stopping")
	case s.running >= s.options.MaxRuns:
		return busy(fmt.Sprintf("the limit of %d runs at once is reached", s.options.MaxRuns))
	}
	s.running++
	s.turns.Add(1)
	return nil
}

func (s *Server) leave() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.running--
	s.turns.Done()
}

// interrupted is the ending of a call whose context has ended.
func (s *Server) interrupted(ctx context.Context, at string) *ending {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return failure(http.StatusGatewayTimeout, "The run timed out after %v%s.", s.options.Timeout, at)
	}
	return busy("the run was stopped")
}

// storeFailure keeps the cause from the caller, since it may name a file or a database.
func (s *Server) storeFailure(err error) *ending {
	if !errors.Is(err, context.Canceled) {
		s.options.Log.Error("the store failed", "cause", err)
	}
	if errors.Is(err, store.ErrFull) {
		return busy("the store of waiting runs is full")
	}
	return busy("the store of waiting runs cannot be used")
}
