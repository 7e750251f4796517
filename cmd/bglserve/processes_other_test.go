//go:build !linux

package main

// reportUsageOnRequest serves the tests that watch processes, which run only on Linux.
func reportUsageOnRequest() {}
