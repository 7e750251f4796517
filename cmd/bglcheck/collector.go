package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// tuneCollector spends memory to save time while the heap is small, since nearly all of it dies with each file.
func tuneCollector() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	// The first collection waits for 64 MB, which a few hundred boards do not reach.
	debug.SetGCPercent(1600)
	startHeapOnHugePages()
	runtime.AddCleanup(new([32]byte), func(percent int) { debug.SetGCPercent(percent) }, 400)
	debug.SetMemoryLimit(2 << 30)
}
