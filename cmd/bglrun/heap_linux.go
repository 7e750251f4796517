package main

import (
	"os"
	"runtime"
	"syscall"
)

// prepareHeap puts the heap for a large board on huge pages, since page faults would take a third of the time to load it.
// Only memory that is mapped can be advised, so it allocates a block, advises that, and frees it for what follows.
func prepareHeap(path string) {
	const large, heapPerByte, most = 1 << 20, 12, 256 << 20
	info, err := os.Stat(path)
	if err != nil || info.Size() < large {
		return
	}
	block := make([]byte, min(info.Size()*heapPerByte, most))
	_ = syscall.Madvise(block, syscall.MADV_HUGEPAGE) // It is only advice.
	runtime.GC()
}
