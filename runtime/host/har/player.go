package har

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"bgltools/runtime/component"
	"bgltools/runtime/host/mask"
	"bgltools/schema/value"
	"bgltools/schema/words"
)

// Player answers one run's requests from a recording. Unless Repeats is set, it does so
// as a test case needs: each entry answers once, and the recording need not be there yet.
type Player struct {
	Recording *Recording
	// Repeats lets the last entry for a request answer again and again.
	Repeats bool
	// Records lets a request that the recording lacks be sent. Sent then gets it.
	Records bool
	// Anew, with Records, has every request sent, as if the recording were empty.
	Anew bool
	Sent Buffer

	index      *index
	masker     *mask.Masker
	migrations []Migrate

	mutex sync.Mutex
	used  map[int]bool
	// skipped counts the entries at the start of a group that are known to be used.
	skipped map[*group]int

	// gaveHidden is set once a reply held ***, which the board may take for a real token.
	gaveHidden, failed, needsLive atomic.Bool
}

// Start reads the recording if need be. The granted secrets must be known by now.
func (p *Player) Start(masker *mask.Masker, migrations []Migrate) (err error) {
	p.index, p.masker, p.migrations = &index{}, masker, migrations
	p.used, p.skipped = map[int]bool{}, map[*group]int{}
	if p.Repeats || !p.Anew && !p.Recording.isBlank() {
		p.index, err = p.Recording.load(masker.Granted(), migrations)
	}
	return err
}

// Answer fills in the reply of the first unused entry with the same method, URL and body.
// With none, the request is to be sent, or else the error is fatal, so that a stale test cannot pass.
func (p *Player) Answer(x *Exchange) (answered bool, err error) {
	groups, keys := p.match(x)
	entry, path := p.take(groups), p.Recording.Path
	switch {
	case entry != nil:
		return true, p.play(entry, x)
	case path == "":
		return false, p.Fail(errors.New(`a case opens no connection: mock this node, or name a recording in "replay" and run bgltest --record`))
	case p.Records:
		return false, p.refuseHidden(x)
	case len(groups) > 0:
		count := 0
		for _, g := range groups {
			count += len(g.entries)
		}
		return false, p.Fail(fmt.Errorf("the recording %s has %s for this request, and the case asks once more. If that is meant, run bgltest --record",
			path, words.Count(count, "answer")))
	}
	remedy := "run bgltest --record"
	if p.Repeats {
		remedy = "record the run again"
	}
	return false, p.Fail(fmt.Errorf("the recording %s has no reply for this request: %s", path, p.explainMiss(keys, remedy)))
}

// match returns the groups that answer a request, or else the keys that were tried. It prefers an entry that is equal once the
// granted secrets are hidden, then once all credentials are, then a migrated form, and last one whose *** may stand for anything.
func (p *Player) match(x *Exchange) (groups []*group, tried []key) {
	find := func(among map[key]*group, sent component.Post) *group {
		for _, secrets := range [...]*mask.Set{p.masker.Granted(), p.masker.All()} {
			k := keyOf(x.Method, sent, secrets)
			if g := among[k]; g != nil {
				return g
			}
			if !slices.Contains(tried, k) {
				tried = append(tried, k)
			}
		}
		return nil
	}
	sent := component.Post{URL: x.URL.String(), Body: x.Body}
	if g := find(p.index.own, sent); g != nil {
		return []*group{g}, nil
	}
	for _, form := range forms(p.migrations, x.Method, sent, false) {
		if g := find(p.index.migrated, form); g != nil {
			return []*group{g}, nil
		}
	}
	for _, k := range tried {
		text := k.String()
		for _, g := range p.index.redacted {
			if g.pattern.MatchString(text) {
				groups = append(groups, g)
			}
		}
		if len(groups) > 0 {
			return groups, nil
		}
	}
	return p.spellingOut(tried[0]), tried
}

// spellingOut returns the groups that have any value where a request has a granted secret.
// Another tool's recording holds the real key, and should replay without it. A secret that is the host tells too little.
func (p *Player) spellingOut(sent key) (groups []*group) {
	if !strings.Contains(sent.String(), mask.Hidden) || strings.Contains(sent.address, "://"+mask.Hidden) {
		return nil
	}
	pattern := patternOf(sent)
	for _, g := range p.index.all {
		if pattern != nil && g.entries[0].unsent == nil && pattern.MatchString(g.String()) {
			groups = append(groups, g)
		}
	}
	return groups
}

// take returns the first unused entry of those groups, or with Repeats their last one, or nil.
func (p *Player) take(groups []*group) *playable {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, g := range groups {
		for _, entry := range g.entries[p.skipped[g]:] {
			p.skipped[g]++
			if !p.used[entry.number] {
				p.used[entry.number] = true
				return entry
			}
		}
	}
	if !p.Repeats || len(groups) == 0 {
		return nil
	}
	last := groups[len(groups)-1].entries
	return last[len(last)-1]
}

func (p *Player) play(entry *playable, x *Exchange) error {
	if err := entry.reply.fill(x); err != nil {
		return p.Fail(fmt.Errorf("the reply in entry %d of the recording %s is unusable: %w", entry.number, p.Recording.Path, err))
	}
	if p.Records && strings.Contains(fmt.Sprint(x.Reply.Header, string(x.Reply.Body)), mask.Hidden) {
		p.gaveHidden.Store(true)
	}
	return nil
}

// refuseHidden keeps a request from being sent with the *** of a replayed reply in place of a token.
func (p *Player) refuseHidden(x *Exchange) error {
	if p.gaveHidden.Load() && x.HoldsHidden() {
		p.needsLive.Store(true)
		return p.Fail(errors.New("the request holds the *** that a recorded reply has for a credential, so it is not sent"))
	}
	return nil
}

// AsReplayed returns a run's value as a replay of what it has sent will give it, with *** for each credential.
func (p *Player) AsReplayed(v value.Value) value.Value {
	if p.Sent.isEmpty() {
		return v
	}
	return p.masker.Value(v)
}

// Fail notes that a request got no reply, and returns the reason as an error which ends the run.
func (p *Player) Fail(err error) error {
	p.failed.Store(true)
	return &component.Fatal{Err: err}
}

// Failed reports whether a request got no reply. That is no error of the board's, so no case can expect it.
func (p *Player) Failed() bool { return p.failed.Load() }

// NeedsLive reports whether the run failed for want of a credential that the recording hides. With Anew it would get a real one.
func (p *Player) NeedsLive() bool { return p.needsLive.Load() }

// Used lists the numbers, from 1, of the entries that have answered.
func (p *Player) Used() []int {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return slices.Sorted(maps.Keys(p.used))
}
