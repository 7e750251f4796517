package serve

import (
	"context"
	"crypto/hmac"
	"encoding/json"
	"net/http"
	"sync"
	"time"

	"bgltools/runtime/serve/store"
)

// Replaying a run takes longer as it grows, so a waiting one stays in its worker for a while.
const (
	stayAlive = time.Minute
	maxAlive  = 1_000
	// maxPasswordRuns may stay for as long as they are kept, since they cannot be replayed.
	maxPasswordRuns = 10_000
)

// goOn answers a call that has a token.
func (s *Server) goOn(ctx context.Context, c *call) *ending {
	id, question := parseToken(c.token)
	if id == "" {
		return unknownToken()
	}
	for pause := 5 * time.Millisecond; ; pause = min(2*pause, 250*time.Millisecond) {
		if end := s.tryTurn(ctx, c, id, question); end != superseded {
			return end
		}
		// The same request is under way elsewhere. It will end, or its lease will.
		select {
		case <-ctx.Done():
			return s.interrupted(ctx, "")
		case <-time.After(pause):
		}
	}
}

func unknownToken() *ending {
	return failure(http.StatusNotFound, "the token is unknown to this board, or its run is no longer kept")
}

func passwordGone() *ending {
	return failure(http.StatusNotFound, "the run was given a password, so it lasts only while its own server holds it")
}

func (c *call) hasTokenOf(row *store.Run, question int) bool {
	return row != nil && row.Scope == c.scope && time.Now().Before(row.Expires) && hmac.Equal([]byte(c.token), []byte(tokenOf(row, question)))
}

// tryTurn returns superseded where another request has the turn.
func (s *Server) tryTurn(ctx context.Context, c *call, id string, question int) *ending {
	r, isFree := s.waiting.take(id)
	if isFree {
		defer func() { s.waiting.put(id, r) }()
	}
	if r == nil || !r.waitsAt(c, question) {
		row, end := s.lookUp(ctx, c, id, question)
		switch {
		case end != nil:
			return end
		case !isFree || time.Now().Before(row.Lease):
			return superseded
		case row.PasswordHolder != "":
			return passwordGone()
		case r != nil:
			r.close()
		}
		if r, end = s.restore(ctx, row); end != nil {
			return end
		}
	}
	end := r.takeTurn(ctx, c)
	if stillWaits := end.Question != ""; !stillWaits {
		r.close()
		r = nil
	}
	return end
}

// waitsAt reports whether the run can take the call's turn as it is, with no replay.
func (r *run) waitsAt(c *call, question int) bool {
	if c.wants.Deltas && !r.streams && !r.holdsPassword() {
		return false
	}
	r.saving.Lock()
	defer r.saving.Unlock()
	return r.row.Question == question && c.hasTokenOf(r.row, question) && len(r.ended) == 0
}

// lookUp returns the token's run if its turn is still to be ended, and otherwise the call's ending.
func (s *Server) lookUp(ctx context.Context, c *call, id string, question int) (*store.Run, *ending) {
	row, err := s.options.Store.Find(ctx, id)
	if err != nil {
		return nil, s.storeFailure(err)
	}
	if !c.hasTokenOf(row, question) {
		return nil, unknownToken()
	}
	if row.PasswordHolder != "" && row.PasswordHolder != thisProcess.id {
		return nil, passwordGone()
	}
	turn := &store.Turn{Answer: row.Answer}
	if question < row.Question {
		if turn, err = s.options.Store.Turn(ctx, id, question); err != nil {
			return nil, s.storeFailure(err)
		}
	}
	if turn.Answer != "" && !isSameAnswer(row, turn.Answer, c.values) {
		return nil, failure(http.StatusConflict, "the token has already taken another answer")
	}
	if turn.Reply == nil {
		return row, nil
	}
	if opened, err := thisProcess.cipher.Open(nil, nil, turn.Reply, nil); err == nil {
		turn.Reply = opened
	}
	var taken storedTurn
	if err := json.Unmarshal(turn.Reply, &taken); err != nil {
		return nil, s.storeFailure(err)
	}
	for i := range taken.Outputs {
		taken.Outputs[i].number = i + 1
	}
	c.deliver(taken.Outputs, true)
	return nil, taken.End
}

// restore returns a stored run, to be replayed. If its turn was begun, this server takes that over.
func (s *Server) restore(ctx context.Context, row *store.Run) (*run, *ending) {
	var from start
	begun, err := s.options.Store.Start(ctx, row.ID)
	if err == nil {
		err = json.Unmarshal(begun, &from)
	}
	if err != nil {
		return nil, s.storeFailure(err)
	}
	r := s.newRun(from)
	r.row, r.size, r.accepted = row, row.Size, row.Answer != ""
	if r.saveNews() != nil {
		return nil, r.fault
	}
	return r, nil
}

// waitingRuns holds the runs that wait in a worker, and lets one request at a time have each.
type waitingRuns struct {
	mu sync.Mutex
	// runs has nil for a run that a request has taken.
	runs map[string]*run
}

// take returns the run, if it is alive. Unless another request has it, put must follow.
func (w *waitingRuns) take(id string) (r *run, isFree bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	r, known := w.runs[id]
	if r != nil {
		r.expiry.Stop()
	}
	w.runs[id] = nil
	return r, r != nil || !known
}

// put lets others have a run. r is nil where it is no longer alive.
func (w *waitingRuns) put(id string, r *run) {
	w.mu.Lock()
	defer w.mu.Unlock()
	delete(w.runs, id)
	if r == nil {
		return
	}
	stay, room := stayAlive, maxAlive
	if r.holdsPassword() {
		stay, room = r.server.options.Keep, maxPasswordRuns
	} else if r.asked.IsRetired {
		room = 0
	}
	if len(w.runs) >= room {
		r.close()
		return
	}
	w.runs[id] = r
	r.expiry = time.AfterFunc(stay, func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		if w.runs[id] == r {
			delete(w.runs, id)
			r.close()
		}
	})
}
