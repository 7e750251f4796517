package mask

import "slices"

// sortedTexts is a set of texts that never changes. It is two sorted lists, so that adding a text copies only the short one.
type sortedTexts struct{ settled, recent []string }

// mostRecent is about the square root of the most texts that a masker holds.
const mostRecent = 256

func (t sortedTexts) isEmpty() bool { return len(t.settled)+len(t.recent) == 0 }

func (t sortedTexts) has(text string) bool {
	_, isSettled := slices.BinarySearch(t.settled, text)
	_, isRecent := slices.BinarySearch(t.recent, text)
	return isSettled || isRecent
}

// with returns a set that also has more. It changes more.
func (t sortedTexts) with(more []string) sortedTexts {
	more = slices.DeleteFunc(more, t.has)
	slices.Sort(more)
	t.recent = merged(t.recent, slices.Compact(more))
	if len(t.recent) > mostRecent {
		return sortedTexts{settled: t.all()}
	}
	return t
}

func (t sortedTexts) all() []string { return merged(t.settled, t.recent) }

// merged returns a sorted list of two that have no text in common.
func merged(sorted, more []string) []string {
	all := make([]string, 0, len(sorted)+len(more))
	for _, text := range more {
		before, _ := slices.BinarySearch(sorted, text)
		all = append(append(all, sorted[:before]...), text)
		sorted = sorted[before:]
	}
	return append(all, sorted...)
}
