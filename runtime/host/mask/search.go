package mask

import (
	"regexp"
	"slices"
	"sort"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// search finds secrets in one text. Encoders disagree on which characters they escape, so a
// secret is matched one character at a time. Secrets that begin alike are matched together,
// since a recording may come to know thousands.
type search struct {
	text     string
	shortToo bool
	// mayGoOn says that more text may follow, and ranOut that a secret was still being matched where it ended.
	mayGoOn, ranOut bool
	start           int
	// ends is a stack of where the characters matched so far may end. A mark such
	// as "%" begins its own escape, so several readings may be open at once.
	ends []int
}

// at returns the end of the longest spelling of one of the secrets that begins at start, or 0.
func (s *search) at(start int, secrets sortedTexts) (end int) {
	for _, sorted := range [...][]string{secrets.settled, secrets.recent} {
		if len(sorted) > 0 {
			s.start, s.ends = start, append(s.ends[:0], start)
			end = max(end, s.extend(sorted, 0, 0))
		}
	}
	return end
}

// extend goes on with secrets whose first matched bytes are the same, and end at s.ends[from:].
func (s *search) extend(secrets []string, matched, from int) (end int) {
	top := len(s.ends)
	s.ranOut = s.ranOut || s.mayGoOn && mayBeCutEscape(s.text[s.ends[top-1]:])
	if len(secrets[0]) == matched {
		end, secrets = s.accept(secrets[0], s.ends[from:]), secrets[1:]
	}
	if at := s.ends[from]; top == from+1 && at < len(s.text) && strings.IndexByte(escapeMarks, s.text[at]) < 0 {
		// No escape begins here, so only the secrets that go on with this byte can match.
		secrets = secrets[sort.Search(len(secrets), func(i int) bool { return secrets[i][matched] >= s.text[at] }):]
		secrets = secrets[:sort.Search(len(secrets), func(i int) bool { return secrets[i][matched] > s.text[at] })]
	}
	for len(secrets) > 0 {
		_, size := utf8.DecodeRuneInString(secrets[0][matched:])
		character := secrets[0][matched : matched+size]
		alike := sort.Search(len(secrets), func(i int) bool { return !strings.HasPrefix(secrets[i][matched:], character) })
		for i := from; i < top; i++ {
			s.ends = appendSpellings(s.ends, s.text, s.ends[i], character)
		}
		if next := s.ends[top:]; len(next) > 0 {
			slices.Sort(next)
			s.ends = s.ends[:top+len(slices.Compact(next))]
			end = max(end, s.extend(secrets[:alike], matched+size, top))
		}
		s.ends, secrets = s.ends[:top], secrets[alike:]
	}
	return end
}

// accept returns the last of ends at which a secret that was matched in full counts, or 0.
func (s *search) accept(secret string, ends []int) int {
	if !isShort(secret) {
		return ends[len(ends)-1]
	}
	first, _ := utf8.DecodeRuneInString(secret)
	if !s.shortToo || inWord(first) && endsInWord(s.text[:s.start]) {
		return 0
	}
	last, _ := utf8.DecodeLastRuneInString(secret)
	for _, end := range slices.Backward(ends) {
		if next, _ := utf8.DecodeRuneInString(s.text[end:]); !inWord(last) || !inWord(next) {
			return end
		}
	}
	return 0
}

var lastEscape = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(%(25)*[[:xdigit:]]{2}|\\[bfnrt]|\\u[[:xdigit:]]{4})$`)
})

// endsInWord reports whether text ends in a word's character that is not the end of an escape, as in \n or %20.
func endsInWord(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(text)
	tail := text[max(0, len(text)-len("%252520")):]
	return inWord(last) && (!strings.ContainsAny(tail, `%\`) || !lastEscape().MatchString(tail))
}

// inWord leaves out the scripts that are written without spaces, where any place may be a word's edge.
func inWord(r rune) bool {
	return r == '_' || unicode.IsDigit(r) || unicode.IsLetter(r) && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
}
