package main

import (
	"os"
	"runtime"
	"runtime/debug"

	"bgltools/cmd/internal/cli"
)

// Huge pages take a millisecond to set up, which this many files pay back.
const manyFiles = 32

// tuneCollector spends memory to save time while the heap is small, since nearly all of it dies with each file.
func tuneCollector(files int) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	// The first collection waits for 64 MB, which a few hundred boards do not reach.
	debug.SetGCPercent(1600)
	if files >= manyFiles {
		cli.StartHeapOnHugePages(16 << 20)
	}
	runtime.AddCleanup(new([32]byte), func(percent int) { debug.SetGCPercent(percent) }, 400)
	debug.SetMemoryLimit(2 << 30)
}
