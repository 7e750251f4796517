package cli

import (
	"runtime"
	"syscall"
)

// StartHeapOnHugePages spares a short run a page fault for each 4 KB of the next size bytes that it allocates.
// The heap can be advised only once it is mapped, so a block is allocated, advised, and freed untouched for all that follows.
func StartHeapOnHugePages(size int) {
	_ = syscall.Madvise(make([]byte, size), syscall.MADV_HUGEPAGE) // It is only advice.
	runtime.GC()
}
