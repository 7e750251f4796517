package script

import (
	"fmt"
	"strings"

	"modernc.org/quickjs"
)

// Limits of one call. Passing one gives an error, or a last log line, that names it.
const (
	// MaxMemory is in bytes.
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

// outOfMemory allows for an error that had no room for its own message.
func outOfMemory(thrown *quickjs.Error) bool {
	return thrown.Name == "InternalError" &&
		(strings.HasPrefix(thrown.Message, "out of memory") || thrown.Message == "string too long" || thrown.Message == "")
}

func memoryMessage() string {
	return fmt.Sprintf("the script passed the memory limit of %d MB", MaxMemory>>20)
}
