package words

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Longer names are compared only for case, which keeps the search cheap.
const longestName = 64

// Near returns the candidate that is closest to word, if one is close enough
// to be what was meant. Case costs nothing, and word itself is never returned.
func Near(word string, candidates []string) (string, bool) {
	best, least := "", allowance(word)+1
	for _, candidate := range candidates {
		if candidate == word || candidate == "" {
			continue
		}
		if d := distance(word, candidate, least); d < least {
			best, least = candidate, d
		}
	}
	return best, best != ""
}

// Resembles reports whether word is near enough to name to be meant as it, without being it.
func Resembles(word, name string) bool {
	_, isNear := Near(word, []string{name})
	return isNear
}

// Hint returns `; did you mean "name"?` for the nearest candidate, or "".
func Hint(word string, candidates []string) string {
	if name, ok := Near(word, candidates); ok {
		return fmt.Sprintf("; did you mean %q?", name)
	}
	return ""
}

// IsSlip reports whether word is name but for case and at most one slip of the hand.
func IsSlip(word, name string) bool { return distance(word, name, 2) < 2 }

// IsMistyped reports whether word is name in another case, or with a letter added, dropped or swapped with the next.
// Unlike a slip, it leaves out the changes that often make another word: a different letter, a plural and a number.
func IsMistyped(word, name string) bool {
	short, long := strings.ToLower(word), strings.ToLower(name)
	if len(short) > len(long) {
		short, long = long, short
	}
	switch {
	case !IsSlip(word, name) || strings.TrimRight(short, digits) == strings.TrimRight(long, digits) && short != long:
		return false
	case len(short) < len(long):
		return long != short+"s" || strings.HasSuffix(short, "s")
	}
	differences := 0
	for i := range len(short) {
		if short[i] != long[i] {
			differences++
		}
	}
	return differences != 1
}

const digits = "0123456789"

func allowance(word string) int {
	switch length := utf8.RuneCountInString(word); {
	case length < 2:
		return 0
	case length < 6:
		return 1
	default:
		return 2
	}
}

// distance counts insertions, deletions, replacements and swaps of neighbours, giving up at limit.
func distance(a, b string, limit int) int {
	if strings.EqualFold(a, b) {
		return 0
	}
	gap := utf8.RuneCountInString(a) - utf8.RuneCountInString(b)
	if max(gap, -gap) >= limit || max(len(a), len(b)) > longestName {
		return limit
	}
	return edits([]rune(strings.ToLower(a)), []rune(strings.ToLower(b)), limit)
}

func edits(a, b []rune, limit int) int {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if len(a) == 0 || len(b) == 0 {
		return min(len(a)+len(b), limit)
	}
	if limit <= 1 {
		return limit
	}
	rest := min(edits(a[1:], b[1:], limit-1), edits(a[1:], b, limit-1), edits(a, b[1:], limit-1))
	if len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0] {
		rest = min(rest, edits(a[2:], b[2:], limit-1))
	}
	return rest + 1
}

// A Budget bounds the work of many searches, which would otherwise grow with
// the number of mistakes times the number of names. The zero Budget is unspent.
type Budget struct{ compared int }

const (
	mostComparisons = 500_000
	// A search among this few names is always made.
	fewNames = 48
)

// Allows reports whether a search among that many names may still be made, and counts it.
func (b *Budget) Allows(names int) bool {
	if names <= fewNames {
		return true
	}
	allowed := !b.Spent()
	b.compared += names
	return allowed
}

// Spent reports whether no further large search is allowed.
func (b *Budget) Spent() bool { return b.compared >= mostComparisons }

// Near is the package's Near, but finds nothing once the budget is spent.
func (b *Budget) Near(word string, candidates []string) (string, bool) {
	if !b.Allows(len(candidates)) {
		return "", false
	}
	return Near(word, candidates)
}
