package words

// Unfumbled lists what a word would be without a doubled letter, or with two neighbours swapped back.
// Such a fumble hardly ever makes another word, unless the word is as short as "form" and "from".
func Unfumbled(word string) (meant []string) {
	const shortest = 5
	for i := 1; i < len(word) && len(word) >= shortest && len(word) <= longestName; i++ {
		switch a, b := word[i-1], word[i]; {
		case a < 'a' || a > 'z' || b < 'a' || b > 'z':
		case a == b:
			meant = append(meant, word[:i]+word[i+1:])
		default:
			meant = append(meant, word[:i-1]+string([]byte{b, a})+word[i+1:])
		}
	}
	return meant
}
