package cli

import (
	"context"
	"runtime"
	"testing"
)

func TestProcessPastTheMemoryLimit(t *testing.T) {
	ballast := make([]byte, maxMemory+slack) // Never touched, so it takes no real memory.
	ctx := LimitMemory(t.Context())
	<-ctx.Done()
	runtime.KeepAlive(ballast)
	if got := context.Cause(ctx).Error(); got != "the run needs more than the limit of 1,200 MB of memory" {
		t.Error(got)
	}
}
