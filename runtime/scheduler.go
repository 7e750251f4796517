package runtime

import (
	"context"
	"slices"
	"sync"
)

// A concurrent run must give what one item at a time would. So only the goroutine
// that holds the baton runs, and it passes the baton on only to wait. The earliest
// item that has not ended "has the turn". Later ones work ahead: they postpone what
// can be seen from outside, and wait for the turn before anything that depends on the earlier items.

const (
	// maxPostponed is how many effects an item may pile up before it waits for its turn.
	maxPostponed = 1_000
	// maxAhead is how many items may have begun after the earliest one that has not ended.
	maxAhead = 256
)

// scheduler runs lists of tasks. Its fields are guarded by the baton.
type scheduler struct {
	baton sync.Mutex
	// limit is how many goroutines may be at work, and busy how many are.
	limit, busy int
	// open holds the lists that are being run, outermost first.
	open []*taskList
}

// task is one item of a map, one line of a batch, or the whole run.
type task struct {
	// list is the one that the task is in, and parent the task that runs that list. Both are nil at the top.
	list   *taskList
	parent *task
	// board is the one that the task runs, once that is known.
	board *program
	// turn is open while earlier tasks of its list have not ended. It is nil once they have.
	turn      chan struct{}
	postponed []func()
	ended     bool
}

func (t *task) hasTurn() bool {
	for ; t != nil; t = t.parent {
		if t.turn != nil {
			return false
		}
	}
	return true
}

// earlier returns the tasks of its list that it waits for.
func (t *task) earlier() []*task {
	if t.turn == nil {
		return nil
	}
	begun := t.list.begun.all()
	return begun[:slices.Index(begun, t)]
}

// inOrder runs effect now if the task has the turn, and otherwise when it gets it.
func (t *task) inOrder(effect func()) {
	for ; t != nil; t = t.parent {
		if t.turn != nil {
			t.postponed = append(t.postponed, effect)
			return
		}
	}
	effect()
}

// backlog counts the effects that wait in the task and in those above it.
func (t *task) backlog() (effects int) {
	for ; t != nil; t = t.parent {
		effects += len(t.postponed)
	}
	return effects
}

// await returns when the task has the turn, or with an error when ctx ends first.
func (s *scheduler) await(ctx context.Context, t *task) error {
	for above := t; above != nil; above = above.parent {
		if turn := above.turn; turn != nil {
			s.unlocked(func() {
				select {
				case <-turn:
				case <-ctx.Done():
				}
			})
			if above.turn != nil {
				return ctx.Err()
			}
		}
	}
	return nil
}

// unlocked lets other tasks run while wait does.
func (s *scheduler) unlocked(wait func()) {
	s.addWorker()
	s.baton.Unlock()
	defer s.baton.Lock()
	wait()
}

// addWorker starts one more goroutine, if the limit allows it. It is called only when
// one waits, so a list whose items never wait is run by its owner alone.
func (s *scheduler) addWorker() {
	for _, list := range slices.Backward(s.open) {
		if s.busy < s.limit && list.hasRoom() {
			s.busy++
			list.workers++
			go list.help()
		}
	}
}

// taskList is the tasks of one map or batch.
type taskList struct {
	*scheduler
	ctx    context.Context
	parent *task
	// next returns the work of the next task, or nil at the end.
	next              func() func(*task)
	taking, exhausted bool

	// begun holds the tasks from the earliest one that has not ended.
	begun   queue[*task]
	workers int
	// idle is closed by the last worker, if the owner waits for that.
	idle chan struct{}
	// fault is what a worker panicked with.
	fault any
}

// runAll runs the tasks that next gives, and returns when all have ended.
func (s *scheduler) runAll(ctx context.Context, parent *task, next func() func(*task)) {
	list := &taskList{scheduler: s, ctx: ctx, parent: parent, next: next, workers: 1}
	s.open = append(s.open, list)
	list.work()
	list.workers--
	if list.workers > 0 {
		// The owner does not count while it waits. It takes over the last worker's place.
		list.idle = make(chan struct{})
		s.busy--
		s.unlocked(func() { <-list.idle })
	}
	s.open = slices.DeleteFunc(s.open, func(other *taskList) bool { return other == list })
	if list.fault != nil {
		panic(list.fault)
	}
}

func (l *taskList) hasRoom() bool {
	return l.workers > 0 && !l.taking && !l.exhausted && l.fault == nil && l.begun.len() < maxAhead && l.ctx.Err() == nil
}

func (l *taskList) help() {
	l.baton.Lock()
	defer l.baton.Unlock()
	l.work()
	l.workers--
	if l.workers == 0 {
		close(l.idle)
		return
	}
	l.busy--
	l.addWorker()
}

func (l *taskList) work() {
	for l.hasRoom() {
		var do func(*task)
		l.taking = true
		l.guard(func() { do = l.next() })
		l.taking = false
		if do == nil {
			l.exhausted = true
			return
		}
		t := &task{list: l, parent: l.parent}
		if l.begun.len() > 0 {
			t.turn = make(chan struct{})
		}
		l.begun.push(t)
		l.guard(func() { do(t) })
		t.ended = true
		l.passTurn()
	}
}

// passTurn drops the tasks that have ended from the front, and releases what the later ones have postponed.
func (l *taskList) passTurn() {
	for l.begun.len() > 0 {
		first := l.begun.peek()
		if first.turn != nil {
			for _, effect := range first.postponed {
				l.guard(func() { l.parent.inOrder(effect) })
			}
			close(first.turn)
			first.turn, first.postponed = nil, nil
		}
		if !first.ended {
			return
		}
		l.begun.pop()
	}
}

// guard keeps a panic for the owner's goroutine, where the run's caller can recover it.
func (l *taskList) guard(do func()) {
	defer func() {
		if fault := recover(); fault != nil && l.fault == nil {
			l.fault = fault
		}
	}()
	do()
}
