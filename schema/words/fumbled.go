package words

import "strings"

// Unfumbled lists the used words that a word would be without a doubled letter, or with two neighbours swapped back.
// Such a fumble hardly ever makes another word, unless the word is as short as "form" and "from".
func Unfumbled(word string, uses map[string]int) (meant []string) {
	const shortest = 5
	for i := 1; i < len(word) && len(word) >= shortest && len(word) <= longestName; i++ {
		a, b := word[i-1:i], word[i:i+1]
		if a < "a" || a > "z" || b < "a" || b > "z" {
			continue
		}
		if a == b {
			b = ""
		}
		if other := word[:i-1] + b + a + word[i+1:]; uses[other] > 0 {
			meant = append(meant, strings.Clone(other)) // Only a word that is kept then needs the heap.
		}
	}
	return meant
}
