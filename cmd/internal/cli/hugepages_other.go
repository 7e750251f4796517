//go:build !linux

package cli

// StartHeapOnHugePages does nothing on this system.
func StartHeapOnHugePages(int) {}
