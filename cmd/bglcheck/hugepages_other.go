//go:build !linux

package main

func startHeapOnHugePages() {}
