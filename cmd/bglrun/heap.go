package main

import (
	"os"

	"bgltools/cmd/internal/cli"
)

// prepareHeap makes room for loading a large board, where page faults would take nearly half of the time.
func prepareHeap(path string) {
	const large, heapPerByte, most = 1 << 20, 12, 256 << 20
	if info, err := os.Stat(path); err == nil && info.Size() >= large {
		cli.StartHeapOnHugePages(int(min(info.Size()*heapPerByte, most)))
	}
}
