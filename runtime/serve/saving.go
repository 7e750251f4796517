package serve

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"net/http"
	"time"

	"bgltools/runtime/serve/store"
)

const (
	// lease is how long a turn stays with a server that has fallen silent.
	lease = 6 * time.Second
	// keepEnded is how long an ended run's turns can be asked for again.
	keepEnded = 24 * time.Hour
)

// superseded ends a turn that another server, or another request, has taken. The caller never sees it.
var superseded = &ending{Status: http.StatusConflict}

var errGivenUp = errors.New("the server has given the run up")

// storedTurn is all that a turn gave, for when the same request comes again.
type storedTurn struct {
	Outputs []event `json:",omitzero"`
	End     *ending
}

func (r *run) id() string {
	r.saving.Lock()
	defer r.saving.Unlock()
	return r.row.ID
}

// prepareClaim notes the answer to which a claim will bind the token.
func (r *run) prepareClaim(answer string) {
	r.saving.Lock()
	defer r.saving.Unlock()
	r.answer = answer
}

// claim has the next write take the turn for this server, if its answer was accepted. The caller holds r.saving.
func (r *run) claim() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.accepted && r.row != nil { // A first turn has no token, so no one else can take it.
		r.row.Answer = cmp.Or(r.row.Answer, fingerprint(r.row, r.answer, r.password))
		r.row.Expires, r.claimed = time.Now().Add(r.server.options.Keep), true
	}
	r.accepted = false
}

// saveProgress stores the entries so far, and takes or renews the lease.
func (r *run) saveProgress() error {
	r.saving.Lock()
	defer r.saving.Unlock()
	r.claim()
	if r.row == nil {
		return nil
	}
	return r.write(store.Change{})
}

// saveNews comes before events are shown, so that a replay gives the same ones.
func (r *run) saveNews() error {
	r.mu.Lock()
	hasNews := len(r.unsaved) > 0 || r.forgot || r.accepted
	r.mu.Unlock()
	if !hasNews {
		return nil
	}
	return r.saveProgress()
}

// write stores the row with the unsaved entries. After a failure the run is given up. The caller holds r.saving.
func (r *run) write(change store.Change) error {
	r.row.Lease = time.Time{}
	if r.claimed {
		r.row.Lease = time.Now().Add(lease)
	}
	r.mu.Lock()
	if r.forgot && !change.Ends {
		r.giveUpLocked(tooLarge())
	}
	// Of the runs that were given up, only one that was too large can still be stored, and only as ended.
	wasTooLarge := r.fault != nil && r.fault.Status == http.StatusInternalServerError
	mayWrite := r.fault == nil || wasTooLarge && change.Ends
	change.Entries, r.unsaved = r.unsaved, nil
	r.row.Size = r.size
	if r.password {
		r.row.PasswordHolder = thisProcess.id
	}
	r.mu.Unlock()
	if !mayWrite {
		return errGivenUp
	}
	switch err := r.server.options.Store.Save(r.row, change); {
	case err == nil:
		return nil
	case errors.Is(err, store.ErrSuperseded):
		r.giveUp(superseded)
	default:
		r.giveUp(r.server.storeFailure(err))
	}
	return errGivenUp
}

// conclude stores the end of a turn, and gives a question its token.
func (r *run) conclude(c *call, end *ending) *ending {
	r.saving.Lock()
	defer r.saving.Unlock()
	r.claim()
	r.answer = ""
	asks := !end.failed() && end.Question != ""
	var change store.Change
	switch {
	case asks && r.row == nil:
		r.row = &store.Run{ID: rand.Text(), Scope: c.scope, Secret: rand.Text(), Version: r.start.Version}
		begun := r.start
		if r.holdsPassword() {
			begun.Values = ""
		}
		change.Start, _ = json.Marshal(begun)
		change.Texts = r.server.texts
	case !r.claimed && asks:
		return superseded // The journal went past the question, so another server has its turn.
	case !r.claimed:
		return end
	case end.Status == http.StatusServiceUnavailable || end == superseded:
		// The same request can go on from here, at once and at any server.
		r.claimed = false
		_ = r.write(change)
		return end
	default:
		change.Turn = &store.Turn{Question: r.row.Question, Answer: r.row.Answer}
	}
	if asks {
		r.row.Question, r.row.Expires = r.asked.Number, time.Now().Add(r.server.options.Keep)
		end.Token = tokenOf(r.row, r.row.Question)
	} else {
		r.row.Question, r.row.Expires = r.row.Question+1, time.Now().Add(keepEnded)
		change.Ends = true
	}
	if change.Turn != nil {
		r.mu.Lock()
		change.Turn.Reply, _ = json.Marshal(storedTurn{r.outputs, end})
		if r.password { // An output may hold it.
			change.Turn.Reply = thisProcess.cipher.Seal(nil, nil, change.Turn.Reply, nil)
		}
		r.size += int64(len(end.Question) + len(end.Output))
		r.mu.Unlock()
	}
	r.row.Answer, r.claimed = "", false
	if r.write(change) != nil {
		r.mu.Lock()
		defer r.mu.Unlock()
		return r.fault
	}
	return end
}
