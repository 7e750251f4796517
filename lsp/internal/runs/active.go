package runs

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"bgltools/lsp/internal/server"
	"bgltools/runtime/worker"
	"bgltools/schema/lists"
)

// maxRuns is how many runs may go on at once.
const maxRuns = 16

var errUntrusted = errors.New("boards do not run in a workspace that is not trusted")

// activeRuns are those that are going on.
type activeRuns struct {
	mu        sync.Mutex
	active    []*run
	lastID    int
	untrusted bool
}

func (rs *activeRuns) admit(r *run) error {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	switch {
	case rs.untrusted:
		return errUntrusted
	case len(rs.active) >= maxRuns:
		return fmt.Errorf("the limit of %d runs at once is reached: stop one first", maxRuns)
	}
	rs.lastID++
	r.id = rs.lastID
	r.stopped, r.stop = context.WithCancel(context.Background())
	r.abandoned, r.abandon = context.WithCancel(context.Background())
	rs.active = append(rs.active, r)
	return nil
}

func (rs *activeRuns) remove(r *run) {
	r.stop()
	rs.mu.Lock()
	rs.active = slices.DeleteFunc(rs.active, func(other *run) bool { return other == r })
	rs.mu.Unlock()
	close(r.ended)
	r.server.refreshLenses()
}

func (rs *activeRuns) matching(wanted func(*run) bool) []*run {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	return lists.Filter(rs.active, wanted)
}

// stop cancels runs, and returns a function that waits until their processes are gone.
func (rs *activeRuns) stop(wanted func(*run) bool) (wait func()) {
	stopped := rs.matching(wanted)
	for _, r := range stopped {
		r.stop()
	}
	return func() {
		// By then each child is killed, though its run may be stuck writing to a client that reads no more.
		killed := time.After(worker.Grace + time.Second)
		for _, r := range stopped {
			select {
			case <-r.ended:
			case <-killed:
				return
			}
		}
	}
}

func everyRun(*run) bool { return true }

func (rs *activeRuns) trust(trusted bool) {
	rs.mu.Lock()
	rs.untrusted = !trusted
	rs.mu.Unlock()
	if !trusted {
		rs.stop(everyRun)
	}
}

// ifTrusted refuses a request that would run a board's code in a workspace that is not trusted.
func ifTrusted[P, R any](m *manager, handle func(context.Context, *server.View, *P) (R, error)) func(context.Context, *server.View, *P) (R, error) {
	return func(ctx context.Context, v *server.View, params *P) (none R, _ error) {
		m.runs.mu.Lock()
		untrusted := m.runs.untrusted
		m.runs.mu.Unlock()
		if untrusted {
			return none, server.Refusal(errUntrusted)
		}
		return handle(ctx, v, params)
	}
}
