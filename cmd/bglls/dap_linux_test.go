package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/google/go-dap"
)

// debugSession is a debugger in a process of its own, whose run is stuck in a script.
type debugSession struct {
	session
	t        *testing.T
	to       io.WriteCloser
	messages *bufio.Reader
}

func debugStuck(t *testing.T) *debugSession {
	path := filepath.Join(t.TempDir(), "a.bgl.json")
	const board = `{"nodes": [{"id": "spin", "type": "runJavascript", "configuration": {"code": "() => { console.log('stuck'); new Array(4e9).join('') }"}}], "edges": []}`
	if err := os.WriteFile(path, []byte(board), 0o600); err != nil {
		t.Fatal(err)
	}
	s := &debugSession{session: session{Cmd: program(t, "dap")}, t: t}
	s.to, _ = s.StdinPipe()
	from, _ := s.StdoutPipe()
	s.fromServer, s.messages = from, bufio.NewReader(from)
	if err := s.Start(); err != nil {
		t.Fatal(err)
	}
	s.request("launch", fmt.Sprintf(`{"program": %q}`, path))
	s.request("configurationDone", "{}")
	s.await("stuck")
	return s
}

func (s *debugSession) request(command, arguments string) {
	_ = dap.WriteBaseMessage(s.to, fmt.Appendf(nil, `{"seq": 1, "type": "request", "command": %q, "arguments": %s}`, command, arguments))
}

func (s *debugSession) await(text string) {
	s.t.Helper()
	for {
		message, err := dap.ReadBaseMessage(s.messages)
		if err != nil {
			s.t.Fatalf("no %s came: %v", text, err)
		}
		if bytes.Contains(message, []byte(text)) {
			return
		}
	}
}

func TestNoChildOutlivesTheDebugger(t *testing.T) {
	for name, test := range map[string]struct {
		end  func(*debugSession)
		code int
	}{
		"disconnect":      {func(s *debugSession) { s.request("disconnect", "{}") }, 0},
		"vanished client": {func(s *debugSession) { s.to.Close() }, 0},
		"closed pipe": {func(s *debugSession) {
			s.fromServer.Close()
			s.request("threads", "{}")
		}, 1},
		"terminated": {func(s *debugSession) { _ = s.Process.Signal(syscall.SIGTERM) }, 1},
		"killed":     {func(s *debugSession) { _ = s.Process.Kill() }, -1},
	} {
		t.Run(name, func(t *testing.T) {
			s := debugStuck(t)
			child := s.child(t)
			test.end(s)
			_ = s.Wait()
			awaitGone(t, child)
			if code := s.ProcessState.ExitCode(); code != test.code {
				t.Errorf("got the exit code %d, want %d", code, test.code)
			}
		})
	}
}

func TestTheDebuggerReportsAKilledChild(t *testing.T) {
	s := debugStuck(t)
	_ = syscall.Kill(s.child(t), syscall.SIGKILL)
	for _, text := range []string{"ended unexpectedly (signal: killed)", `"exitCode":1`, `"terminated"`} {
		s.await(text)
	}
	s.request("disconnect", "{}")
	if err := s.Wait(); err != nil {
		t.Error(err)
	}
}
