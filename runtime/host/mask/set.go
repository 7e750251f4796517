package mask

import (
	"encoding/base64"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"bgltools/runtime/host/apikey"
	"bgltools/runtime/weburl"
)

// shortestUnique is the length from which a secret is not likely to be a part of something else.
const shortestUnique = 8

func isShort(secret string) bool { return utf8.RuneCountInString(secret) < shortestUnique }

// Set is some secrets to hide. It never changes, and a nil one hides nothing.
type Set struct {
	// given are the secrets themselves, and texts are those with their spellings in base64.
	given, texts sortedTexts
	// respelt lists the secrets with a character that a URL drops or changes.
	respelt []string
	// opens has, for each byte with which some spelling of a text can begin, the bytes that can come next.
	opens [256]*[256]bool
	// hidesKeys adds every well-known kind of API key.
	hidesKeys bool
}

// SetOf returns a set of just these secrets.
func SetOf(secrets ...string) *Set { return (*Set)(nil).with(secrets) }

func (s *Set) secrets() []string {
	if s == nil {
		return nil
	}
	return s.given.all()
}

// with returns a set that also has these secrets, or s itself if none is new.
func (s *Set) with(secrets []string) *Set {
	var added []string
	for _, secret := range secrets {
		// Headers and URLs lose the white space at a secret's ends.
		if trimmed := strings.TrimSpace(secret); trimmed != "" && trimmed != Hidden && (s == nil || !s.given.has(secret)) {
			added = append(added, secret, trimmed)
		}
	}
	if len(added) == 0 {
		return s
	}
	var next Set
	if s != nil {
		next = *s
	}
	texts := slices.Clone(added)
	for _, secret := range added {
		texts = append(texts, inBase64(secret)...)
		if strings.ContainsAny(secret, "\t\n\r#\\:") {
			next.respelt = append(slices.Clip(next.respelt), secret)
		}
	}
	next.given = next.given.with(added)
	next.add(texts...)
	return &next
}

// spellingsIn returns what a request's URL has made of the secrets. A URL loses line breaks and
// what follows a "#", and turns backslashes. These spellings
// may be ordinary words, so they are hidden only once a request has used them.
func (s *Set) spellingsIn(target *url.URL) (used []string) {
	if s == nil {
		return nil
	}
	for _, secret := range s.respelt {
		kept, _, isCut := strings.Cut(lineBreaks.Replace(secret), "#")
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
		for _, spelling := range spellings {
			if s.given.has(spelling) {
				continue
			}
			address := target.String()
			if masked := SetOf(spelling).Text(address); masked != address && (!isCut || strings.HasSuffix(masked, Hidden)) {
				used = append(used, spelling)
			}
		}
	}
	return used
}

// inLowerCaseIn returns the secrets that a host's name holds in lower case, as a URL has it.
func inLowerCaseIn(host string, secrets []string) (used []string) {
	for _, secret := range secrets {
		if lower := strings.ToLower(strings.TrimSpace(secret)); !isShort(lower) && strings.Contains(host, lower) {
			used = append(used, lower)
		}
	}
	return used
}

var lineBreaks = strings.NewReplacer("\t", "", "\n", "", "\r", "")

func (s *Set) add(texts ...string) {
	for _, text := range texts {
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
	s.texts = s.texts.with(texts)
}

var anyByte = [256]bool(slices.Repeat([]bool{true}, 256))

func (s *Set) open(first byte, seconds string) {
	var next [256]bool
	if s.opens[first] != nil {
		next = *s.opens[first]
	}
	for _, second := range []byte(seconds) {
		next[second] = true
	}
	s.opens[first] = &next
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
func (s *Set) Text(text string) string { return s.hide(text, true) }

// Data is Text for the content of a file. What is not text has no words, so short secrets are not looked for in it.
func (s *Set) Data(data string) string { return s.hide(data, s != nil && utf8.ValidString(data)) }

// Holds reports whether text holds a secret.
func (s *Set) Holds(text string) bool { return s.Text(text) != text }

func (s *Set) hide(text string, shortToo bool) string {
	if s != nil && !s.texts.isEmpty() {
		text = s.replace(text, shortToo, func(string) string { return Hidden })
	}
	if s != nil && s.hidesKeys {
		text = apikey.Hide(text)
	}
	return text
}

// Replace is Text for the set's own secrets, with what replacement gives for each spelling that is found.
func (s *Set) Replace(text string, replacement func(found string) string) string {
	if s == nil || s.texts.isEmpty() {
		return text
	}
	return s.replace(text, true, replacement)
}

func (s *Set) replace(text string, shortToo bool, replacement func(found string) string) string {
	var out strings.Builder
	finder := search{text: text, shortToo: shortToo}
	from, done := 0, 0 // text[from:done] was found last, and is not written yet.
	writeUpTo := func(next int) {
		if done > 0 {
			out.WriteString(replacement(text[from:done]))
		}
		out.WriteString(text[done:next])
	}
	for i := range len(text) {
		if next := s.opens[text[i]]; next == nil || i+1 < len(text) && !next[text[i+1]] {
			continue
		}
		end := finder.at(i, s.texts)
		if end <= max(i, done) {
			continue
		}
		if i >= done { // Otherwise this one overlaps the last, and one mask covers both.
			writeUpTo(i)
			from = i
		}
		done = end
	}
	if done == 0 {
		return text
	}
	writeUpTo(len(text))
	return out.String()
}
