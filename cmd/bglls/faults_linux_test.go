package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"go.lsp.dev/protocol"

	"bgltools/runtime/worker/rpc"
)

// session is a server in a process of its own.
type session struct {
	*exec.Cmd
	peer       *rpc.Peer
	toServer   io.Closer
	fromServer io.Closer
	stderr     bytes.Buffer
	reply      chan runReply
}

// startStuck returns once a run has given an output, and is stuck in a script.
func startStuck(t *testing.T) *session {
	const board = `{"nodes": [{"id": "say", "type": "output"}, {"id": "spin", "type": "runJavascript", "configuration": {"code": "function run() { for (;;) {} }"}}],
		"edges": [{"from": "say", "to": "spin"}]}`
	s := &session{Cmd: program(t), reply: make(chan runReply, 1)}
	s.Stderr = &s.stderr
	toServer, _ := s.StdinPipe()
	fromServer, _ := s.StdoutPipe()
	if err := s.Start(); err != nil {
		t.Fatal(err)
	}
	s.toServer, s.fromServer = toServer, fromServer
	spinning := make(chan struct{})
	s.peer = rpc.NewPeer(t.Context(), fromServer, toServer, log.Default())
	s.peer.Listen(func(method string, params []byte) (any, error) {
		if method == "bgl/runEvents" && bytes.Contains(params, []byte(`"visit","node":"spin"`)) {
			close(spinning)
		}
		return nil, nil
	})
	if err := s.peer.Call(t.Context(), protocol.MethodInitialize, protocol.LSPAny(`{"capabilities": {"experimental": {"bgl": true}}}`), nil); err != nil {
		t.Fatal(err)
	}
	s.peer.Notify(protocol.MethodTextDocumentDidOpen, &protocol.DidOpenTextDocumentParams{TextDocument: protocol.TextDocumentItem{URI: "untitled:a.bgl.json", Text: board}})
	go func() {
		var reply runReply
		_ = s.execute(t.Context(), "bgl.run", &reply)
		s.reply <- reply
	}()
	<-spinning
	return s
}

func (s *session) execute(ctx context.Context, command string, reply any) error {
	params := &protocol.ExecuteCommandParams{Command: command, Arguments: []protocol.LSPAny{[]byte(`{"uri": "untitled:a.bgl.json"}`)}}
	return s.peer.Call(ctx, protocol.MethodWorkspaceExecuteCommand, params, reply)
}

// status returns a process's state and its parent, or "" for one that is gone.
func status(pid int) (state string, parent int) {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	_, _ = fmt.Sscan(string(stat[bytes.LastIndexByte(stat, ')')+1:]), &state, &parent)
	return state, parent
}

func (s *session) child(t *testing.T) int {
	processes, _ := filepath.Glob("/proc/[0-9]*")
	for _, path := range processes {
		pid, _ := strconv.Atoi(filepath.Base(path))
		if _, parent := status(pid); parent == s.Process.Pid {
			return pid
		}
	}
	t.Fatal("the server has no child")
	return 0
}

func awaitGone(t *testing.T, pid int) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if state, _ := status(pid); state == "" || state == "Z" {
			return
		}
	}
	_ = syscall.Kill(pid, syscall.SIGKILL)
	t.Error("the child was left behind")
}

func TestNoChildOutlivesTheServer(t *testing.T) {
	for name, test := range map[string]struct {
		end     func(*session)
		message string
	}{
		"shutdown": {func(s *session) {
			_ = s.peer.Call(t.Context(), protocol.MethodShutdown, nil, nil)
			s.peer.Notify(protocol.MethodExit, nil)
		}, ""},
		"vanished client": {func(s *session) { s.toServer.Close() }, "closed the connection"},
		"closed pipe": {func(s *session) {
			s.fromServer.Close()
			s.peer.Notify(protocol.MethodTextDocumentDidOpen, protocol.LSPAny(`{"textDocument": {"uri": "untitled:b"}}`))
		}, "broken pipe"},
		"terminated": {func(s *session) { _ = s.Process.Signal(syscall.SIGTERM) }, "terminated"},
		"killed":     {func(s *session) { _ = s.Process.Kill() }, ""},
	} {
		t.Run(name, func(t *testing.T) {
			s := startStuck(t)
			child := s.child(t)
			test.end(s)
			_ = s.Wait()
			awaitGone(t, child)
			if !strings.Contains(s.stderr.String(), test.message) {
				t.Errorf("got %q, want %q", &s.stderr, test.message)
			}
		})
	}
}

func TestKilledChildFailsOnlyItsRun(t *testing.T) {
	s := startStuck(t)
	_ = s.Process.Signal(syscall.SIGPIPE) // A write to the dead child raises this.
	_ = syscall.Kill(s.child(t), syscall.SIGKILL)
	if reply := <-s.reply; reply.Reason != "error" || len(reply.Outputs) != 1 || !strings.Contains(reply.Message, "ended unexpectedly (signal: killed)") {
		t.Errorf("got %+v", reply)
	}
	if err := s.execute(t.Context(), "bgl.stop", nil); err != nil {
		t.Errorf("the server no longer answers: %v", err)
	}
}

func TestFrozenChildIsKilled(t *testing.T) {
	s := startStuck(t)
	child := s.child(t)
	_ = syscall.Kill(child, syscall.SIGSTOP)
	_ = s.execute(t.Context(), "bgl.stop", nil)
	if reply := <-s.reply; reply.Reason != "cancelled" {
		t.Errorf("got %+v", reply)
	}
	awaitGone(t, child)
}

type runReply struct {
	Reason  string `json:"reason"`
	Message string `json:"message"`
	Outputs []any  `json:"outputs"`
}
