// Package textcache remembers what was compiled from the texts that were used last.
package textcache

import (
	"math"
	"strings"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// What is compiled takes some tens of times the memory of its text. An entry counts as its text and some overhead.
const budget, overhead = 1 << 20, 128

// Cache is safe for concurrent use. Its zero value is ready.
type Cache[T any] struct {
	mutex   sync.Mutex
	entries *simplelru.LRU[string, T]
	size    int
}

// Get returns what compile gave for text, and calls it if that is not remembered.
func (c *Cache[T]) Get(text string, compile func(text string) (T, error)) (T, error) {
	if compiled, ok := c.find(text); ok {
		return compiled, nil
	}
	text = strings.Clone(text) // It may be a slice of a whole file, which the cache must not keep alive.
	compiled, err := compile(text)
	if err == nil && len(text) < budget {
		c.add(text, compiled)
	}
	return compiled, err
}

func (c *Cache[T]) find(text string) (T, bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.entries == nil {
		c.entries, _ = simplelru.NewLRU[string, T](math.MaxInt, nil) // It fails only for a size below one.
	}
	return c.entries.Get(text)
}

func (c *Cache[T]) add(text string, compiled T) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.entries.Contains(text) {
		return
	}
	c.entries.Add(text, compiled)
	c.size += len(text) + overhead
	for c.size > budget {
		oldest, _, _ := c.entries.RemoveOldest()
		c.size -= len(oldest) + overhead
	}
}
