package session

import (
	"context"
	"errors"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// MaxMemory is the most bytes that a run's process may hold, scripts aside.
const MaxMemory = 2 << 30

var errMemory = errors.New("the run needs more than the limit of 2 GB of memory")

// watchMemory stops a run that outgrows the limit, with a message, before the system kills it without one.
func watchMemory(ctx context.Context, cancel context.CancelCauseFunc) {
	// Near the limit the collector works harder, so that garbage does not count.
	debug.SetMemoryLimit(MaxMemory / 4 * 3)
	ticker := time.NewTicker(20 * time.Millisecond)
	defer ticker.Stop()
	samples := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			if metrics.Read(samples); samples[0].Value.Uint64()+samples[1].Value.Uint64() > MaxMemory {
				cancel(errMemory)
			}
		}
	}
}
