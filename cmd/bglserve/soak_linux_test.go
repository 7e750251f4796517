package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"
)

type footprint struct {
	goroutines, heapBytes, files int
	resident                     string
}

// footprintAtRest waits until the waiting runs have left their workers, and the idle workers have ended.
func (s *server) footprintAtRest() (f footprint) {
	http.DefaultClient.CloseIdleConnections()
	for deadline := time.Now().Add(3 * time.Minute); len(s.workers()) > 0; time.Sleep(time.Second) {
		if time.Now().After(deadline) {
			s.t.Fatalf("%d workers are left", len(s.workers()))
		}
	}
	before := strings.Count(s.said(), "usage:")
	_ = s.command.Process.Signal(syscall.SIGUSR1)
	eventually(s.t, "its usage", func() bool { return strings.Count(s.said(), "usage:") > before })
	said := s.said()
	if _, err := fmt.Sscanf(said[strings.LastIndex(said, "usage:"):], "usage: %d %d", &f.goroutines, &f.heapBytes); err != nil {
		s.t.Fatal(err)
	}
	files, _ := os.ReadDir(fmt.Sprintf("/proc/%d/fd", s.command.Process.Pid))
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.command.Process.Pid))
	f.files, f.resident = len(files), string(regexp.MustCompile(`RssAnon:\s+(.*)`).FindSubmatch(status)[1])
	return f
}

// mixedLoad has four clients send 50 requests a second at most, of which some hang up. It returns how many were sent.
func (s *server) mixedLoad(duration time.Duration) int64 {
	const toolCall = `{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "slow", "arguments": {"n": 1}}}`
	var sent atomic.Int64
	request := func(path, body string, patience time.Duration) {
		ctx, hangUp := context.WithTimeout(s.t.Context(), patience)
		defer hangUp()
		got, err := send(ctx, s.url+path, body, "Content-Type", "application/json", "Accept", "application/json, text/event-stream")
		if ctx.Err() == nil && (err != nil || got.status != 200) {
			s.t.Errorf("%s: %v %v", path, got, err)
		}
	}
	var clients sync.WaitGroup
	for client := range 4 {
		clients.Go(func() {
			var turn response
			ticks, end := time.Tick(80*time.Millisecond), time.Now().Add(duration)
			for n := 0; time.Now().Before(end); n++ {
				<-ticks
				sent.Add(1)
				hasty := rand.N(80 * time.Millisecond)
				switch {
				case client == 0 && n%500 == 0:
					request("/boards/stuck.bgl.api/invoke", `{}`, 200*time.Millisecond)
				case n%70 == 1: // The conversation before is abandoned.
					turn = s.expect(till, `{}`, 200)
				case n%7 == 1:
					request(till, turn.next(`"item": "a"`), hasty)
					turn = s.expect(till, turn.next(`"item": "a"`), 200, `["input"`)
				case n%7 == 2:
					request(slow+"/invoke", `{"n": 1}`, hasty)
				case n%7 == 3:
					request(slow+"/run", `{"n": 1}`, hasty)
				case n%7 == 4:
					request("/mcp", toolCall, 2*hasty)
				case n%7 == 5:
					s.expect(double+"/invoke", `{"n": "refused"}`, 400)
				default:
					s.expect(double+"/invoke", `{"n": 1}`, 200)
				}
			}
		})
	}
	clients.Wait()
	return sent.Load()
}

// TestSoak takes BGL_TEST_SOAK, such as 10m, and three minutes more.
func TestSoak(t *testing.T) {
	duration, err := time.ParseDuration(os.Getenv("BGL_TEST_SOAK"))
	if err != nil {
		t.Skip("BGL_TEST_SOAK gives no duration")
	}
	service := newStandIn(t)
	service.delay = 20 * time.Millisecond
	s := start(t, boards(t, service, "double", "slow", "stuck", "till"), service.grant())
	s.mixedLoad(3 * time.Second) // The store is opened, and each library builds its tables.
	before := s.footprintAtRest()
	sent := s.mixedLoad(duration)
	after := s.footprintAtRest()
	t.Logf("before %+v; after %d requests %+v", before, sent, after)
	// The database may keep one more idle connection, with its goroutine and files.
	if after.goroutines > before.goroutines+2 || after.files > before.files+3 || after.heapBytes > before.heapBytes+1<<20 {
		t.Error("the server has grown")
	}
}
