// Package apikey finds text in the shape of a well-known API key. Whatever quotes
// a board must hide such text, even where the rule hardcoded-secret is off.
package apikey

import (
	"strings"

	"bgltools/schema/jsontree"
)

// Key is a stretch of text in the shape of a well-known key.
type Key struct {
	jsontree.Span
	// Kind names it with its article, as in "a GitHub token".
	Kind string
}

// keyShape is a prefix, then between least and most letters, digits and characters of extra.
type keyShape struct {
	kind, prefix string
	least, most  int
	extra        string
}

const (
	shortestKey = 20
	unbounded   = 1 << 30
)

// Of two shapes that fit one key, the earlier names it.
var keyShapes = [...]keyShape{
	{"a Google API key", "AIza", 35, 39, "-_"},
	{"a Google API key", "AQ.", 40, unbounded, "-_"},
	{"a Google OAuth client secret", "GOCSPX-", 28, 28, "-_"},
	{"a Google OAuth token", "ya29.", 40, unbounded, "-_."},
	{"an Anthropic API key", "sk-ant-", 32, unbounded, "-_"},
	{"an OpenAI API key", "sk-proj-", 32, unbounded, "-_"},
	{"an OpenAI API key", "sk-svcacct-", 32, unbounded, "-_"},
	{"an OpenAI API key", "sk-", 32, unbounded, ""},
	{"a Stripe key", "sk_live_", 24, unbounded, ""},
	{"a GitHub token", "ghp_", 36, unbounded, ""},
	{"a GitHub token", "gho_", 36, unbounded, ""},
	{"a GitHub token", "ghs_", 36, unbounded, ""},
	{"a GitHub token", "ghu_", 36, unbounded, ""},
	{"a GitHub token", "github_pat_", 60, unbounded, "_"},
	{"a GitLab token", "glpat-", 20, unbounded, "-_"},
	{"an AWS access key", "AKIA", 16, 16, ""},
	{"a Slack token", "xoxb-", 24, unbounded, "-"},
	{"a Slack token", "xoxp-", 24, unbounded, "-"},
	{"a Hugging Face token", "hf_", 34, 40, ""},
	{"a Groq API key", "gsk_", 48, unbounded, ""},
}

// Hide returns text with *** in place of each key.
func Hide(text string) string {
	var shown strings.Builder
	done := 0
	for _, found := range Find(text) {
		shown.WriteString(text[done:found.Start] + "***")
		done = found.End
	}
	return shown.String() + text[done:]
}

// Find returns the keys in any text, in order and without overlaps.
func Find(text string) []Key {
	var found []Key
	for start := 0; start+shortestKey <= len(text); {
		if skip := tooShort(text[start : start+shortestKey]); skip > 0 {
			start += skip
			continue
		}
		if !isAlphanumeric(text[start]) {
			start++
			continue
		}
		end := start
		for end < len(text) && isAlphanumeric(text[end]) {
			end++
		}
		key, ok := keyAt(text, start)
		// A key may follow the letter of an escape such as \n, or the digits of %3D.
		if !ok && start > 0 && text[start-1] == '\\' {
			key, ok = keyAt(text, start+1)
		} else if !ok && start > 0 && text[start-1] == '%' {
			key, ok = keyAt(text, start+2)
		}
		if ok {
			found, end = append(found, key), key.End
		}
		start = end
	}
	return found
}

// SettledLength returns the length of a text without an end that could be, or grow into, a key.
func SettledLength(text string) int {
	const longestKey = 4096
	first := len(text)
	for first > 0 && inKeys[text[first-1]] && len(text)-first < longestKey {
		first--
	}
	for start := first; start < len(text); start++ {
		// A key may follow the letter of an escape such as \n, or the digits of %3D.
		if start > first+2 && isAlphanumeric(text[start-1]) {
			continue
		}
		for _, shape := range &keyShapes {
			if strings.HasPrefix(text[start:], shape.prefix) || strings.HasPrefix(shape.prefix, text[start:]) {
				return start
			}
		}
	}
	return len(text)
}

// inKeys marks the bytes that some key may have.
var inKeys = func() (table [256]bool) {
	for c := range byte(128) {
		table[c] = isAlphanumeric(c) || c == '-' || c == '_' || c == '.'
	}
	return table
}()

// tooShort returns how much of window can start no key, since a character that no key has comes too soon.
func tooShort(window string) int {
	for i := len(window) - 1; i >= 0; i-- {
		if !inKeys[window[i]] {
			return i + 1
		}
	}
	return 0
}

func keyAt(text string, start int) (Key, bool) {
	// Most words are ruled out by their first letters.
	switch text[start : start+2] {
	case "AI", "AK", "AQ", "GO", "ya", "sk", "gh", "gi", "gl", "gs", "xo", "hf":
	default:
		return Key{}, false
	}
	for _, shape := range &keyShapes {
		rest, hasPrefix := strings.CutPrefix(text[start:], shape.prefix)
		if !hasPrefix {
			continue
		}
		if length := shape.bodyLength(rest); length > 0 {
			return Key{jsontree.Span{Start: start, End: start + len(shape.prefix) + length}, shape.kind}, true
		}
	}
	return Key{}, false
}

// bodyLength returns the length of the key's body at the start of text, or 0 if there is none.
func (s keyShape) bodyLength(text string) int {
	const sample = 64
	fits := func(i int) bool {
		return i < len(text) && (isAlphanumeric(text[i]) || strings.IndexByte(s.extra, text[i]) >= 0)
	}
	length := 0
	for length < sample && fits(length) {
		length++
	}
	if length < s.least || length > s.most || isPlaceholder(text[:length]) {
		return 0
	}
	for fits(length) {
		length++
	}
	return length
}

// isPlaceholder knows stand-ins such as "sk-proj-your-key-goes-here-before-you-run".
func isPlaceholder(body string) bool {
	lower := strings.ToLower(body)
	return strings.HasPrefix(lower, "your-") || strings.HasPrefix(lower, "your_")
}

func isAlphanumeric(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' }
