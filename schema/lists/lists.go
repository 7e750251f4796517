// Package lists holds the operations on slices that the standard library lacks.
package lists

import "slices"

// Map returns what convert gives for each item. It is nil for a nil list.
func Map[T, U any](items []T, convert func(T) U) []U {
	if items == nil {
		return nil
	}
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// Find returns the first item that passes a test, or else the zero value.
func Find[T any](items []T, test func(T) bool) (item T) {
	if i := slices.IndexFunc(items, test); i >= 0 {
		return items[i]
	}
	return item
}

// Distinct keeps, in place, the first item of each key.
func Distinct[T any, K comparable](items []T, keyOf func(T) K) []T {
	seen := make(map[K]bool, len(items))
	return slices.DeleteFunc(items, func(item T) bool {
		key := keyOf(item)
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
}
