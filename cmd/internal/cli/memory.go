package cli

import (
	"context"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"bgltools/runtime/session"
)

const (
	// maxMemory is the most bytes of values and boards that a run may hold.
	maxMemory = 1200 << 20
	// slack is the room for garbage above that. The sum stays within a process that is capped at 4 GB.
	slack = 300 << 20
)

const errMemory = session.Abort("the run needs more than the limit of 1,200 MB of memory")

// LimitMemory is for a process that runs boards. It returns a context that ends, with a cause
// that names the limit, when the process outgrows it: the system would kill it without a message.
func LimitMemory(ctx context.Context) context.Context {
	debug.SetMemoryLimit(maxMemory + slack/2) // The collector works harder near the limit.
	ctx, cancel := context.WithCancelCause(ctx)
	go watchMemory(ctx, cancel)
	return ctx
}

func watchMemory(ctx context.Context, cancel context.CancelCauseFunc) {
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/objects:bytes"}}
	for ctx.Err() == nil {
		time.Sleep(20 * time.Millisecond)
		// What is live is known only after a collection, which a fast run may outpace.
		metrics.Read(samples)
		if live, held := samples[0].Value.Uint64(), samples[1].Value.Uint64(); live > maxMemory || held > maxMemory+slack {
			cancel(errMemory)
		}
	}
}
