package session

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bgltools/runtime"
	"bgltools/runtime/host"
	"bgltools/runtime/host/disk"
	"bgltools/schema/value"
)

func newSession(t *testing.T, board string, options Options) *Session {
	t.Helper()
	options.Files, options.Path, options.Emit = disk.Files{}, filepath.Join(t.TempDir(), "b.bgl.json"), func(Event) {}
	if err := os.WriteFile(options.Path, []byte(board), 0o666); err != nil {
		t.Fatal(err)
	}
	s, err := New(options)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// firstForm returns the fields that a run first asks for, each as name=prefill.
func firstForm(t *testing.T, board string, options Options) string {
	var fields []string
	options.Ask = func(_ context.Context, form Form) (*value.Object, error) {
		for _, field := range form.Fields {
			fields = append(fields, fmt.Sprintf("%s=%s", field.Name, field.Prefill))
		}
		return nil, runtime.ErrNoAnswer
	}
	if result := newSession(t, board, options).Run(t.Context()); result.Reason != runtime.Waiting {
		t.Fatalf("got %+v", result)
	}
	return strings.Join(fields, " ")
}

func TestInvokeAsksForEveryReachableInput(t *testing.T) {
	const board = `{"args": {"fixed": 1}, "nodes": [
		{"id": "a", "type": "input", "metadata": {"tags": ["start"]}, "configuration": {"schema": {"properties": {"x": {"default": "d"}, "fixed": {}}}}},
		{"id": "b", "type": "input"},
		{"id": "unreached", "type": "input", "configuration": {"schema": {"properties": {"z": {}}}}},
		{"id": "o", "type": "output"}
	], "edges": [{"from": "a", "to": "b"}, {"from": "b", "out": "wired", "to": "o", "in": "y"}]}`
	if got := firstForm(t, board, Options{Invoke: true}); got != "x=d wired=" {
		t.Error(got)
	}
}

func TestDefaultThatHoldsASecretIsNotPrefilled(t *testing.T) {
	t.Setenv("BGL_TEST_KEY", "open-sesame")
	const board = `{"edges": [{"from": "s", "to": "ask"}], "nodes": [
		{"id": "s", "type": "secrets", "configuration": {"keys": ["BGL_TEST_KEY"]}},
		{"id": "ask", "type": "input", "configuration": {"schema": {"properties": {"key": {"default": "open-sesame"}, "plain": {"default": "p"}}}}}]}`
	if got := firstForm(t, board, Options{Host: host.Options{Secrets: []string{"BGL_TEST_KEY"}}}); got != "key= plain=p" {
		t.Error(got)
	}
}
