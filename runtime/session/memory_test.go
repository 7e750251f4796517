package session

import (
	"os"
	"path/filepath"
	goruntime "runtime"
	"testing"

	"bgltools/runtime"
	"bgltools/runtime/host/disk"
)

func TestRunPastTheMemoryLimit(t *testing.T) {
	path := filepath.Join(t.TempDir(), "loop.bgl.json")
	const loop = `{"nodes": [{"id": "a", "type": "passthrough", "metadata": {"tags": ["start"]}}], "edges": [{"from": "a", "to": "a"}]}`
	if err := os.WriteFile(path, []byte(loop), 0o666); err != nil {
		t.Fatal(err)
	}
	s, err := New(Options{Files: disk.Files{}, Path: path})
	if err != nil {
		t.Fatal(err)
	}
	ballast := make([]byte, maxMemory+slack) // Never touched, so it takes no real memory.
	result := s.Run(t.Context())
	goruntime.KeepAlive(ballast)
	if result.Reason != runtime.Failed || result.Message != "the run needs more than the limit of 1,500 MB of memory" {
		t.Errorf("got %+v", result)
	}
}
