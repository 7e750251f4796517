package script

import (
	"context"
	"fmt"
	"strings"

	"modernc.org/quickjs"
)

// Limits of one call. Passing one gives an error, or a last log line, that names it.
const (
	// MaxMemory is in bytes. A module shares it with the scripts that its capabilities run.
	MaxMemory = 512 << 20
	// MaxStack is in frames: one for a plain call, and up to nine for a call through a built-in.
	MaxStack = 10_000
	// MaxLogLine is the number of bytes kept of one console message.
	MaxLogLine = 16 << 10
	// MaxLogLines is the number of console messages passed on.
	MaxLogLines = 1_000
)

const stackOverflow = "stack overflow"

func newVM() (*quickjs.VM, error) {
	vm, err := quickjs.NewVM()
	if err != nil {
		return nil, fmt.Errorf("cannot start the script engine: %w", err)
	}
	vm.SetMemoryLimit(MaxMemory)
	vm.SetMaxStackSize(MaxStack)
	vm.SetWTF8(true)
	return vm, nil
}

type memoryLeftKey struct{}

// memoryLeft returns the part of MaxMemory that the calls under way above this one do not hold.
func memoryLeft(ctx context.Context) uintptr {
	if left, ok := ctx.Value(memoryLeftKey{}).(uintptr); ok {
		return left
	}
	return MaxMemory
}

// nestedContext returns the context for what a capability runs while this sandbox waits.
func (s *sandbox) nestedContext() context.Context {
	// The engine tells its use of memory only by refusing more, so ever higher limits are tried.
	limit, held := memoryLeft(s.ctx), uintptr(0)
	for trial := uintptr(256 << 10); trial < limit && !s.fitsIn(trial); trial += trial / 2 {
		held = trial
	}
	return context.WithValue(s.ctx, memoryLeftKey{}, limit-held)
}

func (s *sandbox) fitsIn(trial uintptr) bool {
	s.vm.SetMemoryLimit(trial)
	probe, err := s.vm.NewString(strings.Repeat(" ", 1024)) // Too long for the engine's pools of small blocks.
	s.vm.SetMemoryLimit(memoryLeft(s.ctx))
	if err != nil {
		return false
	}
	defer probe.Free()
	_, err = probe.Any()
	return err == nil
}

// outOfMemory allows for an error that had no room for its own message.
func outOfMemory(thrown *quickjs.Error) bool {
	return thrown.Name == "InternalError" &&
		(strings.HasPrefix(thrown.Message, "out of memory") || thrown.Message == "string too long" || thrown.Message == "")
}

func memoryMessage() string {
	return fmt.Sprintf("the script passed the memory limit of %d MB", MaxMemory>>20)
}
