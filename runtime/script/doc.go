// Package script runs JavaScript in a sandbox, on JSON values. Each call has
// an engine of its own, whose code reaches nothing but what its caller passes in.
package script
