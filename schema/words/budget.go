package words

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
