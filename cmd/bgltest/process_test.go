//go:build unix

package main

import (
	"bufio"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func folderOf(t *testing.T, files map[string]string) string {
	folder := t.TempDir()
	for name, text := range files {
		write(t, folder, name, text)
	}
	return folder
}

// write replaces a file in one step, so that no watcher sees half of it.
func write(t *testing.T, folder, name, text string) {
	path := filepath.Join(folder, name)
	if err := os.WriteFile(path+".new", []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	if err := os.Rename(path+".new", path); err != nil {
		t.Fatal(err)
	}
}

// start runs bgltest in a process group of its own, as a shell does. until reads its output through the next line that holds a text.
func start(t *testing.T, folder string, args ...string) (command *exec.Cmd, until func(string) string) {
	command = exec.CommandContext(t.Context(), "bgltest", args...)
	command.Dir, command.SysProcAttr = folder, &syscall.SysProcAttr{Setpgid: true}
	out, err := command.StdoutPipe()
	if command.Stderr = command.Stdout; err != nil || command.Start() != nil {
		t.Fatal("bgltest did not start")
	}
	t.Cleanup(func() { _ = command.Wait() })
	lines := bufio.NewScanner(out)
	return command, func(text string) (read string) {
		for lines.Scan() {
			if read += lines.Text() + "\n"; strings.Contains(lines.Text(), text) {
				return read
			}
		}
		t.Fatalf("no line holds %q:\n%s", text, read)
		return ""
	}
}

func says(text string) string {
	return fmt.Sprintf(`{"nodes": [{"id": "say", "type": "output", "configuration": {"text": %q}}], "edges": []}`, text)
}

func TestWatchRunsOnlyWhatAChangeAffects(t *testing.T) {
	const cases = `{"board": %q, "cases": [{"name": %[1]q, "expect": {"outputs": [{"text": "hi"}]}}]}`
	folder := folderOf(t, map[string]string{
		"called.bgl.json": says("hi"), "other.bgl.json": says("hi"),
		"caller.bgl.json": `{"nodes": [{"id": "call", "type": "invoke", "configuration": {"$board": "called.bgl.json"}}, {"id": "say", "type": "output"}],
			"edges": [{"from": "call", "out": "*", "to": "say"}]}`,
		"caller.bgltest.json": fmt.Sprintf(cases, "caller.bgl.json"), "other.bgltest.json": fmt.Sprintf(cases, "other.bgl.json"),
	})
	_, until := start(t, folder, "--watch")
	until("2 passed, 0 failed")
	until("watching")
	write(t, folder, "called.bgl.json", says("hello"))
	if report := until("0 passed, 1 failed"); !strings.Contains(report, `expected "hi", got "hello"`) {
		t.Errorf("after a called board changed:\n%s", report)
	}
	until("watching")
	write(t, folder, "new.bgltest.json", fmt.Sprintf(cases, "other.bgl.json"))
	until("1 passed, 0 failed")
}

func TestInterruptKeepsWhatWasRecordedAndUpdated(t *testing.T) {
	reached := make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/slow" {
			close(reached)
			<-r.Context().Done()
		}
		fmt.Fprint(w, "reply to "+r.URL.Path)
	}))
	defer server.Close()
	folder := folderOf(t, map[string]string{
		"get.bgl.json": `{"nodes": [{"id": "ask", "type": "input"}, {"id": "get", "type": "fetch"}, {"id": "say", "type": "output"}],
			"edges": [{"from": "ask", "out": "url", "to": "get", "in": "url"}, {"from": "get", "out": "response", "to": "say", "in": "text"}]}`,
		"get.bgltest.json": fmt.Sprintf(`{"board": "get.bgl.json", "replay": "get.har", "cases": [
			{"name": "quick", "inputs": [{"url": "%s/quick"}], "expect": {"outputs": []}},
			{"name": "slow", "inputs": [{"url": "%[1]s/slow"}], "expect": {"outputs": [{"text": "as before"}]}}]}`, server.URL),
	})
	command, until := start(t, folder, "--record", "--update", "--prune", "--allow-host", server.Listener.Addr().String())
	<-reached
	if err := syscall.Kill(-command.Process.Pid, syscall.SIGINT); err != nil {
		t.Fatal(err)
	}
	until("interrupted")
	if _ = command.Wait(); command.ProcessState.ExitCode() != exitInterrupted {
		t.Errorf("it ended with %v", command.ProcessState)
	}
	_, until = start(t, folder, "--run", "quick")
	until("1 passed, 0 failed")
	if text, _ := os.ReadFile(filepath.Join(folder, "get.bgltest.json")); !strings.Contains(string(text), "as before") {
		t.Errorf("the interrupted case lost its outputs: %s", text)
	}
}

func TestPruneSparesTheEntriesOfACaseThatWasAddedMeanwhile(t *testing.T) {
	reached, edited := make(chan struct{}), make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/slow" {
			close(reached)
			<-edited
		}
		fmt.Fprint(w, "reply")
	}))
	defer server.Close()
	casesFor := func(paths ...string) string {
		for i, path := range paths {
			paths[i] = fmt.Sprintf(`{"name": %q, "inputs": [{"url": "%s/%[1]s"}]}`, path, server.URL)
		}
		return `{"board": "get.bgl.json", "replay": "get.har", "cases": [` + strings.Join(paths, ", ") + `]}`
	}
	folder := folderOf(t, map[string]string{
		"get.bgl.json":     `{"nodes": [{"id": "ask", "type": "input"}, {"id": "get", "type": "fetch"}], "edges": [{"from": "ask", "out": "url", "to": "get", "in": "url"}]}`,
		"get.bgltest.json": casesFor("quick"),
	})
	record := []string{"--record", "--allow-host", server.Listener.Addr().String()}
	_, until := start(t, folder, record...)
	until("1 passed, 0 failed")
	write(t, folder, "get.bgltest.json", casesFor("slow"))
	_, until = start(t, folder, append(record, "--prune")...)
	<-reached
	write(t, folder, "get.bgltest.json", casesFor("slow", "quick"))
	close(edited)
	until("get.har is not pruned")
	_, until = start(t, folder)
	until("2 passed, 0 failed")
}
