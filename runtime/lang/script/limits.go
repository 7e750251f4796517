package script

import (
	"context"
	"fmt"
)

// Limits of one call. Passing one gives an error, or a last log line, that names it.
const (
	// MaxMemory is in bytes. A module shares it with the scripts that its capabilities run.
	MaxMemory = 512 << 20
	// MaxStack is in frames: one for a plain call, and up to nine for a call through a built-in.
	MaxStack = 10_000
	// MaxLogLines is the number of console messages passed on.
	MaxLogLines = 1_000
)

type memoryLeftKey struct{}

// memoryLeft returns the part of MaxMemory that the calls under way above this one do not hold.
func memoryLeft(ctx context.Context) int {
	if left, ok := ctx.Value(memoryLeftKey{}).(int); ok {
		return left
	}
	return MaxMemory
}

// nestedContext returns the context for what a capability runs while this sandbox waits.
// Its first half megabyte is not counted, so that small modules can call each other as deep as boards can.
func (s *sandbox) nestedContext() context.Context {
	return context.WithValue(s.ctx, memoryLeftKey{}, memoryLeft(s.ctx)-max(s.Memory()-1<<19, 0))
}

func memoryMessage() string {
	return fmt.Sprintf("the script passed the memory limit of %d MB", MaxMemory>>20)
}
