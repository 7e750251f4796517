package worker

import (
	"context"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
	"weak"

	"bgltools/runtime/worker/rpc"
)

// TestMain serves as a worker whose jobs ask once, do as their name says, and return the process's id.
func TestMain(m *testing.M) {
	if !slices.Contains(os.Args, Flag) {
		os.Exit(m.Run())
	}
	Serve(context.Background(), os.Stdin, os.Stdout, func(ctx context.Context, parent *Parent, job *struct{ Name string }) int {
		_ = parent.Ask(ctx, "begun", nil, nil)
		switch job.Name {
		case "hang":
			select {}
		case "crash":
			os.Exit(9)
		case "retire":
			parent.Retire()
		}
		return os.Getpid()
	})
}

type ended struct {
	pid int
	err error
}

// begin returns once the job has asked its question, which is never answered. stop stops the job, and waits for its end.
func begin(t *testing.T, pool *Pool, name string) (stop func() ended) {
	ctx, cancel := context.WithCancel(t.Context())
	begun, done := make(chan struct{}), make(chan ended, 1)
	go func() {
		var e ended
		e.err = pool.Do(ctx, struct{ Name string }{name}, &e.pid, func(_ string, params []byte) (any, error) {
			return Question(params, func(ctx context.Context, _ *struct{}) (any, error) {
				close(begun)
				<-ctx.Done()
				return nil, ctx.Err()
			})
		})
		done <- e
	}()
	<-begun
	return func() ended {
		cancel()
		return <-done
	}
}

func TestStoppingOneJobLeavesTheOthers(t *testing.T) {
	var pool Pool
	defer pool.Close()
	first, second := begin(t, &pool, "wait"), begin(t, &pool, "wait")
	a, c, b := first(), begin(t, &pool, "wait")(), second()
	if a.err != nil || a != b || a != c {
		t.Errorf("one worker should have done all three: %v %v %v", a, b, c)
	}
}

func TestJobsShareAWorkerOnlyOnceAllAreBusy(t *testing.T) {
	pool := Pool{Size: 2}
	defer pool.Close()
	first, second, third := begin(t, &pool, "wait"), begin(t, &pool, "wait"), begin(t, &pool, "wait")
	if a, b, c := first(), second(), third(); a == b || a != c {
		t.Errorf("got %v %v %v", a, b, c)
	}
}

func TestARetiredWorkerFinishesItsJobsAndIsReplaced(t *testing.T) {
	for _, name := range []string{"hang", "retire"} {
		var pool Pool
		defer pool.Close()
		other := begin(t, &pool, "wait")
		if e := begin(t, &pool, name)(); (e.err != nil) != (name == "hang") {
			t.Errorf("%s ended with %v", name, e)
		}
		later, earlier := begin(t, &pool, "wait")(), other()
		if earlier.err != nil || later.err != nil || earlier == later {
			t.Errorf("after %s: %v, then %v", name, earlier, later)
		}
		pool.mu.Lock()
		if len(pool.workers) != 1 {
			t.Errorf("after %s, %d workers are left", name, len(pool.workers))
		}
		pool.mu.Unlock()
	}
}

func TestAnIdleWorkerEnds(t *testing.T) {
	pool := Pool{Idle: time.Millisecond}
	defer pool.Close()
	stop := begin(t, &pool, "wait")
	gone := pool.workers[0].peer.Context()
	time.Sleep(10 * time.Millisecond)
	if e := stop(); e.err != nil {
		t.Errorf("a busy worker was ended: %v", e.err)
	}
	<-gone.Done()
}

func TestACrashIsNamed(t *testing.T) {
	var pool Pool
	defer pool.Close()
	if e := begin(t, &pool, "crash")(); e.err == nil || !strings.Contains(e.err.Error(), "ended unexpectedly (exit status 9)") {
		t.Errorf("got %v", e)
	}
	if e := begin(t, &pool, "wait")(); e.err != nil {
		t.Errorf("the next job: %v", e.err)
	}
}

func TestAJobThatIsStoppedAtOnceEnds(t *testing.T) {
	var pool Pool
	defer pool.Close()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for range 100 {
		if err := pool.Do(ctx, struct{}{}, nil, func(string, []byte) (any, error) { return nil, nil }); err != nil {
			t.Fatal(err)
		}
	}
}

func TestAStoppedJobIsForgotten(t *testing.T) {
	pool := Pool{Grace: time.Hour}
	defer pool.Close()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	heard := new(string)
	held := weak.Make(heard)
	err := pool.Do(ctx, struct{}{}, nil, func(method string, _ []byte) (any, error) {
		*heard = method
		cancel()
		return rpc.Work(func(ctx context.Context) (any, error) {
			<-ctx.Done()
			return nil, ctx.Err()
		}), nil
	})
	for deadline := time.Now().Add(time.Minute); held.Value() != nil && time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		runtime.GC()
	}
	if err != nil || held.Value() != nil {
		t.Errorf("it ended with %v, or its handler is still held", err)
	}
}
