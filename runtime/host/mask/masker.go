// Package mask knows what a credential is, and replaces each with *** in text and in values, however it was escaped.
// It finds only whole ones, so a text must be masked before it is cut short.
package mask

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"bgltools/schema/value"
)

// Hidden stands for a secret.
const Hidden = "***"

// remembered is how many passwords, and how many tokens, a masker keeps: those that it met last.
// A run that lasts for ever may be issued tokens without end.
const remembered = 10_000

// Masker holds all that one run must hide. Its zero value is ready, and it is safe for concurrent use.
//
// A granted secret is hidden everywhere. Any other credential, such as a typed password, a token in a reply or a
// well-known kind of key, is hidden in all that is about the run, but not in its outputs: a board may exist to give one.
type Masker struct {
	granted, all atomic.Pointer[Set]

	mutex             sync.Mutex
	passwords, tokens recent
	// forgotten counts the credentials that are still in all, though they are no longer recent.
	forgotten int
}

type recent struct {
	*simplelru.LRU[string, struct{}]
}

var onlyKeys = &Set{hidesKeys: true}

// Granted returns the granted secrets alone, with which outputs are masked.
func (m *Masker) Granted() *Set { return m.granted.Load() }

// All returns every credential that is known by now. It is the same Set until another becomes known.
func (m *Masker) All() *Set { return cmp.Or(m.all.Load(), onlyKeys) }

// Text returns text with every credential hidden.
func (m *Masker) Text(text string) string { return m.All().Text(text) }

// Value is Text for every string, key and number of a value.
func (m *Masker) Value(v value.Value) value.Value { return m.All().Value(v) }

// Grant hides secrets everywhere.
func (m *Masker) Grant(secrets ...string) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.grant(secrets)
}

func (m *Masker) grant(secrets []string) {
	m.granted.Store(m.Granted().with(secrets))
	m.all.Store(m.All().with(secrets))
}

// remember hides credentials in all but outputs.
func (m *Masker) remember(list *recent, credentials []string) {
	if len(credentials) == 0 {
		return
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if list.LRU == nil {
		list.LRU, _ = simplelru.NewLRU[string, struct{}](remembered, nil) // It fails only for a size below one.
	}
	for i, credential := range credentials {
		credentials[i] = strings.Clone(credential) // A part of a reply would keep all of it in memory.
		if list.Add(credentials[i], struct{}{}) {
			m.forgotten++
		}
	}
	all := m.All()
	if m.forgotten > remembered {
		all = onlyKeys.with(slices.Concat(m.Granted().secrets(), m.passwords.list(), m.tokens.list()))
		m.forgotten = 0
	}
	m.all.Store(all.with(credentials))
}

func (r recent) list() []string {
	if r.LRU == nil {
		return nil
	}
	return r.Keys()
}

// LearnSpellings also hides what a request's URL has made of a credential.
func (m *Masker) LearnSpellings(target *url.URL) {
	granted := m.Granted()
	m.Grant(append(granted.spellingsIn(target), inLowerCaseIn(target.Host, granted.secrets())...)...)
	m.remember(&m.passwords, m.All().spellingsIn(target))
}

// State is all that a Masker knows, in a form that can pass to another process. It holds the secrets themselves.
type State struct{ Granted, All []string }

// State returns what the masker hides by now. The lists must not be changed.
func (m *Masker) State() State { return State{m.Granted().secrets(), m.All().secrets()} }

// Learn makes the masker also hide what another one does, and reports whether any of that is new.
func (m *Masker) Learn(other State) bool {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	before := m.All()
	m.grant(other.Granted)
	m.all.Store(m.All().with(other.All))
	return m.All() != before
}
