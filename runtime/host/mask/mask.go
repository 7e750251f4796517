// Package mask replaces secrets with *** in text and in values, however they were escaped.
// It finds only whole secrets, so a text must be masked before it is cut short.
package mask

import (
	"encoding/base64"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	"bgltools/runtime/weburl"
)

// Hidden stands for a secret.
const Hidden = "***"

// shortestUnique is the length from which a secret is not likely to be a part of something else.
const shortestUnique = 8

func isShort(secret string) bool { return utf8.RuneCountInString(secret) < shortestUnique }

// Masker hides the secrets it was given. Its zero value knows none, and it is safe for concurrent use.
type Masker struct {
	adding sync.Mutex
	known  atomic.Pointer[secrets]
}

// secrets is never changed once it is shared.
type secrets struct {
	// given are the secrets themselves, and texts are all that is hidden. Both are sorted.
	given, texts []string
	// opens has, for each byte with which some spelling of a text can begin, the bytes that can come next.
	opens [256]*[256]bool
}

// Add makes secret one of the texts to hide, and reports whether it is a new one.
func (m *Masker) Add(secret string) bool {
	// Headers and URLs lose the white space at a secret's ends.
	trimmed := strings.TrimSpace(secret)
	if known := m.known.Load(); trimmed == "" || known != nil && has(known.given, trimmed) {
		return false
	}
	m.change(func(s *secrets) {
		s.given = with(s.given, trimmed)
		s.add(append(inBase64(trimmed), secret, trimmed)...)
	})
	return true
}

// AddSpellingsIn also hides what a request's URL has made of a secret. A URL loses line breaks and
// what follows a "#", turns backslashes, and has its host in lower case. These spellings
// may be ordinary words, so they are hidden only once a request has used them.
func (m *Masker) AddSpellingsIn(target *url.URL) {
	known := m.known.Load()
	if known == nil {
		return
	}
	address := target.String()
	for _, secret := range known.given {
		kept, _, isCut := strings.Cut(strings.NewReplacer("\t", "", "\n", "", "\r", "").Replace(secret), "#")
		if isShort(kept) {
			continue
		}
		spellings := []string{kept, strings.ReplaceAll(kept, `\`, "/")}
		if whole, err := weburl.Target(kept, ""); err == nil {
			if whole.Path == "/" && !strings.HasSuffix(kept, "/") {
				whole.Path = "" // That slash starts the path that a board appends.
			}
			spellings = append(spellings, whole.String(), weburl.Display(whole))
		}
		if lower := strings.ToLower(kept); !isCut && strings.Contains(target.Host, lower) {
			spellings = append(spellings, lower)
		}
		for _, spelling := range spellings {
			if has(known.texts, spelling) {
				continue
			}
			var alone secrets
			alone.add(spelling)
			if masked := alone.hide(address, false); masked != address && (!isCut || strings.HasSuffix(masked, Hidden)) {
				m.change(func(s *secrets) { s.add(spelling) })
			}
		}
	}
}

func (m *Masker) change(edit func(*secrets)) {
	m.adding.Lock()
	defer m.adding.Unlock()
	var next secrets
	if known := m.known.Load(); known != nil {
		next = *known
	}
	edit(&next)
	m.known.Store(&next)
}

func (s *secrets) add(texts ...string) {
	for _, text := range texts {
		s.texts = with(s.texts, text)
		if len(text) == 1 || strings.Contains(escapeMarks, text[:1]) {
			s.opens[text[0]] = &anyByte
		} else {
			s.open(text[0], text[1:2]+escapeMarks)
		}
		if i := strings.IndexByte(escapable, text[0]); i >= 0 {
			s.open('\\', escapeLetters[i:i+1])
		}
		if text[0] == ' ' {
			s.opens['+'] = &anyByte
		}
	}
	s.open('\\', "ux"+escapeMarks)
	s.open('%', "0123456789abcdefABCDEFu")
	s.opens['&'] = &anyByte
}

var anyByte = [256]bool(slices.Repeat([]bool{true}, 256))

func (s *secrets) open(first byte, seconds string) {
	var next [256]bool
	if s.opens[first] != nil {
		next = *s.opens[first]
	}
	for _, second := range []byte(seconds) {
		next[second] = true
	}
	s.opens[first] = &next
}

func has(sorted []string, text string) bool {
	_, found := slices.BinarySearch(sorted, text)
	return found
}

// with returns a sorted list that has text, and leaves the given list as it is.
func with(sorted []string, text string) []string {
	i, found := slices.BinarySearch(sorted, text)
	if found {
		return sorted
	}
	return slices.Insert(slices.Clip(sorted), i, text)
}

// inBase64 returns how a secret reads within base64, as in Basic authorization: at each of three
// alignments, the digits that it alone decides. A short secret counts only when it is encoded alone.
func inBase64(secret string) (spellings []string) {
	for _, encoding := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
		if isShort(secret) {
			if len(secret) > 3 { // Fewer digits may spell a word.
				spellings = append(spellings, encoding.EncodeToString([]byte(secret)))
			}
			continue
		}
		for before := range 3 {
			digits := encoding.EncodeToString(append(make([]byte, before), secret...))
			spellings = append(spellings, digits[(before*8+5)/6:(before+len(secret))*8/6])
		}
	}
	return spellings
}

// Text returns text with every secret hidden; a short one only where it is a whole word.
func (m *Masker) Text(text string) string { return m.known.Load().hide(text, true) }

// Data is Text for the content of a file. What is not text has no words, so short secrets are not looked for in it.
func (m *Masker) Data(data string) string { return m.known.Load().hideInData(data) }

// Holds reports whether text holds a secret.
func (m *Masker) Holds(text string) bool { return m.Text(text) != text }

func (s *secrets) hideInData(data string) string {
	return s.hide(data, s != nil && utf8.ValidString(data))
}

func (s *secrets) hide(text string, shortToo bool) string {
	if s == nil {
		return text
	}
	var out strings.Builder
	finder, done := search{text: text, shortToo: shortToo}, 0
	for i := range len(text) {
		if next := s.opens[text[i]]; next == nil || i+1 < len(text) && !next[text[i+1]] {
			continue
		}
		end := finder.at(i, s.texts)
		if end <= max(i, done) {
			continue
		}
		if i >= done { // Otherwise this one overlaps the last, and one mask covers both.
			out.WriteString(text[done:i])
			out.WriteString(Hidden)
		}
		done = end
	}
	if done == 0 {
		return text
	}
	out.WriteString(text[done:])
	return out.String()
}
