// Package textcache remembers what was compiled from the texts that were used last.
package textcache

import (
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"
)

const (
	cachedTexts   = 256
	longestCached = 64 << 10
)

// Cache is safe for concurrent use. Its zero value is ready.
type Cache[T any] struct {
	once    sync.Once
	entries *lru.Cache[string, T]
}

// Get returns what compile gave for text, and calls it if that is not remembered.
func (c *Cache[T]) Get(text string, compile func() (T, error)) (T, error) {
	c.once.Do(func() { c.entries, _ = lru.New[string, T](cachedTexts) }) // Fails only for a size below one.
	if compiled, ok := c.entries.Get(text); ok {
		return compiled, nil
	}
	compiled, err := compile()
	if err == nil && len(text) <= longestCached {
		c.entries.Add(text, compiled)
	}
	return compiled, err
}
