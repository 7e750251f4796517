// Package fuzzy picks the names that fit what a user has typed.
package fuzzy

import (
	"slices"
	"strings"
)

// fit is how well a name fits. Lower is better.
type fit int

const (
	whole fit = iota
	start
	part
	scattered
	none
)

// Best returns at most limit of the items that have a name that holds the typed letters in order, in any case.
// Better fits come first, and equal ones keep their order.
func Best[T any](items []T, names func(*T) []string, typed string, limit int) []T {
	typed = strings.ToLower(typed)
	var byFit [none][]T
	for i := range items {
		f := none
		for _, name := range names(&items[i]) {
			f = min(f, fitOf(strings.ToLower(name), typed))
		}
		if f != none && len(byFit[f]) < limit {
			byFit[f] = append(byFit[f], items[i])
		}
	}
	best := slices.Concat(byFit[:]...)
	return best[:min(len(best), limit)]
}

func fitOf(name, typed string) fit {
	switch {
	case name == typed && typed != "":
		return whole
	case strings.HasPrefix(name, typed):
		return start
	case strings.Contains(name, typed):
		return part
	}
	for _, letter := range typed {
		var found bool
		if _, name, found = strings.Cut(name, string(letter)); !found {
			return none
		}
	}
	return scattered
}
