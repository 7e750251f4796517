package main

import (
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
)

// reportUsageOnRequest has a server print its goroutines and live bytes on SIGUSR1.
func reportUsageOnRequest() {
	requests := make(chan os.Signal, 1)
	signal.Notify(requests, syscall.SIGUSR1)
	go func() {
		for range requests {
			runtime.GC() // The second collection empties the pools.
			debug.FreeOSMemory()
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			fmt.Fprintln(os.Stderr, "usage:", runtime.NumGoroutine(), memory.HeapAlloc)
		}
	}()
}

// workers returns the ids of the server's children.
func (s *server) workers() (ids []int) {
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", s.command.Process.Pid))
	for _, path := range lists {
		list, _ := os.ReadFile(path)
		for field := range strings.FieldsSeq(string(list)) {
			id, _ := strconv.Atoi(field)
			ids = append(ids, id)
		}
	}
	return ids
}

func TestRunsOutliveTheirWorkers(t *testing.T) {
	t.Parallel()
	service := newStandIn(t)
	s := start(t, boards(t, service, "slow", "chat"), service.grant())
	turn := s.expect(chat, `{"text": "a"}`, 200)
	release := service.hold("/wait")
	var callers sync.WaitGroup
	for i, endpoint := range []string{"/invoke", "/run", "/invoke"} {
		callers.Go(func() {
			s.expect(slow+endpoint, fmt.Sprintf(`{"n": %d}`, i), 200, fmt.Sprintf(`{"n":%d,"got":"/wait"}`, i))
		})
	}
	for round := 1; round <= 2; round++ {
		service.await(t, "/wait", 3*round)
		for _, id := range s.workers() {
			_ = syscall.Kill(id, syscall.SIGKILL)
		}
	}
	service.await(t, "/wait", 9)
	release()
	callers.Wait()
	if service.count("/post") != 3 {
		t.Errorf("three runs sent %d POSTs", service.count("/post"))
	}
	s.expect(chat, turn.next(`"text": "b"`), 200, `["a","b"]`)
}

func TestAWorkerWithAStuckScriptIsReplaced(t *testing.T) {
	t.Parallel()
	s := start(t, boards(t, nil, "stuck", "double"), "--timeout=3s")
	before := s.workers()
	s.expect("/boards/stuck.bgl.api/invoke", `{}`, 504, "timed out after 3s")
	eventually(t, "the worker to end", func() bool { return !slices.Contains(s.workers(), before[0]) })
	s.expect(double+"/invoke", `{"n": 1}`, 200)
}

func TestSIGTERMLetsRunningTurnsEnd(t *testing.T) {
	t.Parallel()
	service := newStandIn(t)
	s := start(t, boards(t, service, "slow"), service.grant())
	release := service.hold("/wait")
	var caller sync.WaitGroup
	caller.Go(func() { s.expect(slow+"/invoke", `{"n": 1}`, 200, "/wait") })
	service.await(t, "/wait", 1)
	workers := s.workers()
	for _, id := range append(workers, s.command.Process.Pid) { // A service manager signals them all.
		_ = syscall.Kill(id, syscall.SIGTERM)
	}
	eventually(t, "the server to stop listening", func() bool {
		_, err := send(t.Context(), s.url+"/healthz", "")
		return err != nil
	})
	release()
	caller.Wait()
	<-s.exited
	if code := s.command.ProcessState.ExitCode(); code != 0 || syscall.Kill(workers[0], 0) == nil || service.count("/wait") != 1 {
		t.Errorf("it exited with %d, or left a worker, or ran the board twice", code)
	}
}
