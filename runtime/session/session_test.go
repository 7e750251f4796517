package session

import (
	"context"
	"testing"

	"bgltools/runtime"
)

func TestAbortFailsTheRun(t *testing.T) {
	ctx, cancel := context.WithCancelCause(t.Context())
	s := newSession(t, `{"nodes": [{"id": "a", "type": "passthrough", "metadata": {"tags": ["start"]}}], "edges": [{"from": "a", "to": "a"}]}`, Options{})
	cancel(Abort("too much"))
	if result := s.Run(ctx); result.Reason != runtime.Failed || result.Message != "too much" {
		t.Errorf("got %+v", result)
	}
}
