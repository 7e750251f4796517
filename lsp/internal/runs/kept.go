package runs

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"bgltools/lsp/internal/runs/history"
	"bgltools/schema"
	"bgltools/schema/lists"
)

// Limits of the ended runs whose values are kept. The one that was used last stays whatever its size.
const (
	maxKeptRuns = 12
	maxKeptSize = 64 << 20
)

var errForgotten = fmt.Errorf("the values of that run are gone: the server keeps those of its last %d runs, within %d MB", maxKeptRuns, maxKeptSize>>20)

// keptRuns are the runs whose values can be shown, with the one that was used last at the end.
type keptRuns struct {
	mu   sync.Mutex
	runs []*run
}

// keep makes a run the last to be forgotten, and forgets those that no longer fit.
func (m *manager) keep(r *run) {
	k := &m.kept
	k.mu.Lock()
	defer k.mu.Unlock()
	k.runs = append(slices.DeleteFunc(k.runs, func(other *run) bool { return other == r }), r)
	count, size := 0, 0
	for i, other := range slices.Backward(slices.Clone(k.runs)) {
		if other.outcome.Load() == nil {
			continue
		}
		count++
		size += other.history.Size() + other.outcome.Load().Case.Size() + other.journalSize()
		if other != r && (count > maxKeptRuns || size > maxKeptSize) {
			k.runs = slices.Delete(k.runs, i, i+1)
			m.documents.remove(other.id)
		}
	}
}

func (k *keptRuns) newestFirst() []*run {
	k.mu.Lock()
	defer k.mu.Unlock()
	return slices.SortedFunc(slices.Values(k.runs), func(a, b *run) int { return b.id - a.id })
}

// find returns nil for a run that is not kept.
func (k *keptRuns) find(id int) *run {
	return lists.Find(k.newestFirst(), func(r *run) bool { return r.id == id })
}

// lastVisit returns a node's last visit, with its run. A whole run of a board hides its earlier runs, even at the nodes that it did not visit.
func (k *keptRuns) lastVisit(node schema.NodeName) (*run, *history.Visit) {
	outdated := map[string]bool{}
	for _, r := range k.newestFirst() {
		if visit := r.history.Last(node); visit != nil && !outdated[r.path] {
			return r, visit
		}
		outdated[r.path] = outdated[r.path] || r.again == nil
	}
	return nil, nil
}

// Values implements job.User.
func (r *run) Values(batch *history.Batch) {
	if r.history.Add(batch) {
		r.server.documents.remove(r.id) // One of them may hold the new secret.
	}
}

// prepareRepeat makes this a run of the visit that its argument names, and returns the pointer of that node's graph.
func (r *run) prepareRepeat() (graph string, err error) {
	earlier := r.server.kept.find(r.argument.Run)
	if earlier == nil || earlier.path != r.path {
		return "", errForgotten
	}
	if earlier.isReplayed() {
		return "", errors.New("that run was a replay or a test, and its node would now use the real network: debug it again")
	}
	visit := earlier.history.Visit(r.argument.Visit)
	if visit == nil {
		return "", errors.New(cmp.Or(earlier.history.Dropped(), "the run made no such visit"))
	}
	if r.again, err = earlier.history.Repeat(visit); err != nil {
		return "", err
	}
	doc, err := r.Open(visit.Node.File)
	if err != nil {
		return "", err
	}
	found := visit.Node.GraphIn(doc)
	if found == nil {
		return "", fmt.Errorf("%s no longer has the node %q", filepath.Base(doc.Location), visit.Node.ID)
	}
	r.grants = earlier.grants
	r.server.keep(earlier)
	return found.Pointer(), nil
}
