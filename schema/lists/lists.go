// Package lists holds the operations on slices that the standard library lacks.
package lists

import (
	"iter"
	"slices"
)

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

// Filter returns a new list of the items that pass a test. It is nil if none does.
func Filter[T any](items []T, test func(T) bool) (passed []T) {
	for _, item := range items {
		if test(item) {
			passed = append(passed, item)
		}
	}
	return passed
}

// Find returns the first item that passes a test, or else the zero value.
func Find[T any](items []T, test func(T) bool) (item T) {
	if i := slices.IndexFunc(items, test); i >= 0 {
		return items[i]
	}
	return item
}

// Locate returns the address of the first item that passes a test, or nil.
func Locate[T any](items []T, test func(*T) bool) *T {
	for i := range items {
		if test(&items[i]) {
			return &items[i]
		}
	}
	return nil
}

// Each yields the address of each item.
func Each[T any](items []T) iter.Seq[*T] {
	return func(yield func(*T) bool) {
		for i := range items {
			if !yield(&items[i]) {
				return
			}
		}
	}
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
