package runtime

import (
	"context"
	"math/rand/v2"
	"time"
)

// Clock is the time as a run's components see it.
type Clock interface {
	Now() time.Time
	// Sleep returns the context's error if that ends first.
	Sleep(ctx context.Context, duration time.Duration) error
}

// SkippingClock never waits: Sleep only moves its time forward. It serves one run.
type SkippingClock struct {
	// Start, if set, stops the clock at that time, so that only Sleep moves it.
	Start   time.Time
	skipped time.Duration
}

// Now implements Clock.
func (c *SkippingClock) Now() time.Time {
	if c.Start.IsZero() {
		return time.Now().Add(c.skipped)
	}
	return c.Start.Add(c.skipped)
}

// Sleep implements Clock.
func (c *SkippingClock) Sleep(ctx context.Context, duration time.Duration) error {
	c.skipped += max(duration, 0)
	return ctx.Err()
}

// Now implements component.Call.
func (c *call) Now() time.Time {
	if c.isJournaled() {
		return c.journal.Now(c.run.now())
	}
	return c.run.now()
}

func (r *Runner) now() time.Time {
	if r.Clock != nil {
		return r.Clock.Now()
	}
	return time.Now()
}

// isJournaled is false once the run has ended: what a script does while it unwinds is no part of its past.
func (c *call) isJournaled() bool { return c.journal != nil && c.run.ctx.Err() == nil }

// Sleep implements component.Call.
func (c *call) Sleep(ctx context.Context, duration time.Duration) error {
	if c.isJournaled() {
		if duration = c.journal.Pause(c.run.now(), duration); duration <= 0 {
			return ctx.Err()
		}
	}
	if c.run.Clock != nil {
		return c.run.Clock.Sleep(ctx, duration)
	}
	if c.run.OnWait != nil {
		defer c.reportWait("the end of a pause of " + duration.Round(100*time.Millisecond).String())()
	}
	c.run.unlocked(func() {
		select {
		case <-ctx.Done():
		case <-time.After(duration):
		}
	})
	return ctx.Err()
}

// Random implements component.Call.
func (c *call) Random() *rand.Rand {
	if c.run.Random != nil {
		return rand.New(c.run.Random)
	}
	if c.journal != nil {
		return rand.New(c.journal.Random())
	}
	return rand.New(systemRandom{})
}

// systemRandom is Go's own source: ChaCha8 with a seed from the system, so it also serves a script's "crypto".
type systemRandom struct{}

func (systemRandom) Uint64() uint64 { return rand.Uint64() }
