package worker

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"bgltools/runtime/worker/rpc"
)

// Pool spreads jobs over workers, which it starts as they are needed. It is safe for concurrent use.
type Pool struct {
	// Size is the most workers that take new jobs, and at least 1. A job shares a worker only once that many are busy.
	Size int
	// Idle, if set, is how long a worker lives without a job. Grace, if set, is used in place of the constant.
	Idle, Grace time.Duration

	mu      sync.Mutex
	workers []*process
	lastID  int
	jobs    sync.Map // by id
}

type job struct {
	id     string
	worker *process
	handle rpc.Handler
	life   context.Context
	// handling is read-locked while handle or its Work runs.
	handling sync.RWMutex
}

// Do has a worker do a job, and decodes what that returns into outcome. handle gets the job's events and questions, and
// none after Do has returned. Ending ctx asks the job to stop. If it has not after Grace, Do fails and the worker is retired.
func (p *Pool) Do(ctx context.Context, request, outcome any, handle rpc.Handler) error {
	j := &job{handle: handle}
	if err := p.assign(j); err != nil {
		return fmt.Errorf("its process cannot be started: %w", err)
	}
	life, end := context.WithCancel(j.worker.peer.Context())
	j.life = life
	p.jobs.Store(j.id, j)

	var once sync.Once
	finish := func(stuck bool) {
		once.Do(func() {
			end()
			p.jobs.Delete(j.id)
			p.update(j.worker, -1, stuck)
		})
	}
	defer context.AfterFunc(ctx, func() {
		giveUp := time.AfterFunc(cmp.Or(p.Grace, Grace), func() { finish(true) })
		context.AfterFunc(life, func() { giveUp.Stop() }) // Until it fires, it would keep all that the job holds.
		j.worker.peer.Notify(j.id+"/"+methodStop, nil)
	})()
	err := j.worker.explain(j.worker.peer.Call(life, j.id+"/"+methodDo, request, outcome))
	finish(err != nil)
	j.handling.Lock()
	defer j.handling.Unlock()
	return err
}

// assign gives a job its id, and the worker that has least to do.
func (p *Pool) assign(j *job) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	active := 0
	for _, w := range p.workers {
		if w.retired || w.peer.Context().Err() != nil {
			continue
		}
		active++
		if j.worker == nil || w.jobs < j.worker.jobs {
			j.worker = w
		}
	}
	if j.worker == nil || j.worker.jobs > 0 && active < p.Size {
		w, err := startProcess(p.route)
		if err != nil {
			return err
		}
		retire := func() { p.update(w, 0, true) }
		context.AfterFunc(w.peer.Context(), retire)
		w.idle = time.AfterFunc(time.Hour, retire) // The time is set by update, once the worker has no job.
		j.worker, p.workers = w, append(p.workers, w)
	}
	p.lastID++
	j.id = strconv.Itoa(p.lastID)
	j.worker.jobs++
	j.worker.idle.Stop()
	return nil
}

// update changes a worker's count of jobs, and ends one that is retired and has none left.
func (p *Pool) update(w *process, jobs int, retire bool) {
	p.mu.Lock()
	w.jobs += jobs
	w.retired = w.retired || retire
	spent := w.retired && w.jobs == 0
	if spent {
		p.workers = slices.DeleteFunc(p.workers, func(other *process) bool { return other == w })
	} else if w.jobs == 0 && p.Idle > 0 {
		w.idle.Reset(p.Idle)
	}
	p.mu.Unlock()
	if spent {
		_ = w.kill()
	}
}

// route passes a worker's message to the handler of its job.
func (p *Pool) route(method string, params []byte) (any, error) {
	id, method, _ := strings.Cut(method, "/")
	found, known := p.jobs.Load(id)
	if !known {
		return nil, context.Canceled
	}
	j := found.(*job)
	if method == methodRetire {
		p.update(j.worker, 0, true)
		return nil, nil
	}
	result, err := j.whileAlive(func() (any, error) { return j.handle(method, params) })
	work, isWork := result.(rpc.Work)
	if !isWork {
		return result, err
	}
	return rpc.Work(func(ctx context.Context) (any, error) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(j.life, cancel)()
		return j.whileAlive(func() (any, error) { return work(ctx) })
	}), err
}

func (j *job) whileAlive(call func() (any, error)) (any, error) {
	if !j.handling.TryRLock() { // Do is returning.
		return nil, context.Canceled
	}
	defer j.handling.RUnlock()
	if err := j.life.Err(); err != nil {
		return nil, err
	}
	return call()
}

// Close returns when the workers are gone. Jobs that are going on fail.
func (p *Pool) Close() {
	p.mu.Lock()
	workers := slices.Clone(p.workers)
	p.mu.Unlock()
	for _, w := range workers {
		_ = w.kill()
	}
}
