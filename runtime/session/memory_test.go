package session

import (
	goruntime "runtime"
	"testing"

	"bgltools/runtime"
)

func TestRunPastTheMemoryLimit(t *testing.T) {
	s := newSession(t, `{"nodes": [{"id": "a", "type": "passthrough", "metadata": {"tags": ["start"]}}], "edges": [{"from": "a", "to": "a"}]}`, Options{})
	ballast := make([]byte, maxMemory+slack) // Never touched, so it takes no real memory.
	result := s.Run(t.Context())
	goruntime.KeepAlive(ballast)
	if result.Reason != runtime.Failed || result.Message != "the run needs more than the limit of 1,200 MB of memory" {
		t.Errorf("got %+v", result)
	}
}
