// Package mask replaces secrets with *** in text and in values, however they were escaped.
package mask

import (
	"encoding/base64"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"bgltools/schema/value"
)

// Hidden stands for a secret.
const Hidden = "***"

// Masker hides the secrets it was given. Its zero value knows none, and it is safe for concurrent use.
type Masker struct {
	adding sync.Mutex
	known  atomic.Pointer[secrets]
}

// secrets is never changed once it is shared.
type secrets struct {
	texts []string
	// opens marks the bytes with which some spelling of a secret can begin.
	opens [256]bool
}

// Add makes secret one of the texts to hide.
func (m *Masker) Add(secret string) {
	m.adding.Lock()
	defer m.adding.Unlock()
	var next secrets
	if known := m.known.Load(); known != nil {
		next = *known
	}
	for _, text := range variants(secret) {
		if text != "" && !slices.Contains(next.texts, text) {
			next.texts = append(slices.Clip(next.texts), text)
			for _, first := range []byte{text[0], '%', '\\', '+'} {
				next.opens[first] = true
			}
		}
	}
	if len(next.texts) > 0 {
		m.known.Store(&next)
	}
}

// variants returns a secret and what a request makes of it. Headers and URLs lose
// the white space at its ends. A URL also loses line breaks and what follows a "#",
// turns the backslashes of its path, and has its host in lower case.
func variants(secret string) []string {
	const shortest = 8 // A shorter one is too likely to be an ordinary word.
	trimmed := strings.TrimSpace(secret)
	inURL, _, _ := strings.Cut(strings.NewReplacer("\t", "", "\n", "", "\r", "").Replace(trimmed), "#")
	if len(inURL) < shortest {
		return []string{secret, trimmed}
	}
	return append(inBase64(trimmed), secret, trimmed, inURL, strings.ReplaceAll(inURL, `\`, "/"), strings.ToLower(inURL))
}

// inBase64 returns how a secret reads within base64, as in Basic authorization or
// an inline part: at each of three alignments, the digits that it alone decides.
func inBase64(secret string) []string {
	spellings := make([]string, 3)
	for before := range spellings {
		digits := base64.StdEncoding.EncodeToString(append(make([]byte, before), secret...))
		spellings[before] = digits[(before*8+5)/6 : (before+len(secret))*8/6]
	}
	return spellings
}

// Text returns text with every secret hidden. Where text was cut short with "…"
// in the middle of a secret, the part that is left is hidden too.
func (m *Masker) Text(text string) string {
	known := m.known.Load()
	if known == nil {
		return text
	}
	var out strings.Builder
	done := 0
	for i := range len(text) {
		if !known.opens[text[i]] {
			continue
		}
		for _, secret := range known.texts {
			end := match(text, i, secret)
			if end <= max(i, done) {
				continue
			}
			if i >= done { // Otherwise this one overlaps the last, and one mask covers both.
				out.WriteString(text[done:i])
				out.WriteString(Hidden)
			}
			done = end
		}
	}
	if done == 0 {
		return text
	}
	out.WriteString(text[done:])
	return out.String()
}

// Holds reports whether text holds a secret.
func (m *Masker) Holds(text string) bool { return m.Text(text) != text }

// Value returns v with every secret hidden, in keys too. A number that spells a
// secret becomes a string. What holds no secret is shared, not copied.
func (m *Masker) Value(v value.Value) value.Value {
	if m.known.Load() == nil {
		return v
	}
	masked, _ := m.value(v)
	return masked
}

func (m *Masker) value(v value.Value) (masked value.Value, changed bool) {
	switch v := v.(type) {
	case string, float64:
		text := value.Text(v)
		if hidden := m.Text(text); hidden != text {
			return hidden, true
		}
	case []value.Value:
		if items, changed := mapShared(v, m.value); changed {
			return items, true
		}
	case *value.Object:
		if members, changed := mapShared(v.Members(), m.member); changed {
			return value.FromMembers(members), true
		}
	}
	return v, false
}

func (m *Masker) member(member value.Member) (value.Member, bool) {
	key := m.Text(member.Key)
	masked, changed := m.value(member.Value)
	return value.Member{Key: key, Value: masked}, changed || key != member.Key
}

// mapShared maps items, and copies the slice only if one of them changes.
func mapShared[T any](items []T, change func(T) (T, bool)) (mapped []T, changed bool) {
	for i, item := range items {
		if item, differs := change(item); differs {
			if mapped == nil {
				mapped = slices.Clone(items)
			}
			mapped[i] = item
		}
	}
	return mapped, mapped != nil
}
