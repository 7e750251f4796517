package session

import (
	"context"
	"errors"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	// maxMemory is the most bytes of values and boards that a run may hold.
	maxMemory = 1200 << 20
	// slack is the room for garbage above that. The sum stays within a process that is capped at 4 GB.
	slack = 300 << 20
)

var errMemory = errors.New("the run needs more than the limit of 1,200 MB of memory")

// spareMemory makes the collector work harder near the limit.
func spareMemory() { debug.SetMemoryLimit(maxMemory + slack/2) }

// watchMemory stops a run that outgrows the limit, with a message, before the system kills it without one.
func watchMemory(ctx context.Context, cancel context.CancelCauseFunc) {
	ticker := time.NewTicker(20 * time.Millisecond)
	defer ticker.Stop()
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/objects:bytes"}}
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			// What is live is known only after a collection, which a fast run may outpace.
			metrics.Read(samples)
			if live, held := samples[0].Value.Uint64(), samples[1].Value.Uint64(); live > maxMemory || held > maxMemory+slack {
				cancel(errMemory)
			}
		}
	}
}
