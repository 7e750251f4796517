// Package jsonkit holds the built-in components that query, validate and convert JSON.
package jsonkit

import (
	"fmt"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"bgltools/runtime/component"
	"bgltools/schema/value"
)

// Components returns the kit's definitions.
func Components() []*component.Definition {
	return []*component.Definition{query(), validateJSON(), xmlToJSON(), schemish(), objectToSchema()}
}

func textPort(name, doc string) component.Port {
	return component.Port{Name: name, Doc: doc, Type: component.String, Accepts: component.String, Required: true}
}

func emptyPort(name string) error { return fmt.Errorf("the port %q is empty", name) }

func requiredText(inputs *value.Object, port string) (string, error) {
	v := inputs.Get(port)
	if value.Empty(v) {
		return "", emptyPort(port)
	}
	text, ok := v.(string)
	if !ok {
		return "", fmt.Errorf("the port %q must be a string, but its type is %s", port, value.TypeName(v))
	}
	return text, nil
}

// cache remembers what was compiled from the texts that were used last. Its zero value is ready.
type cache[T any] struct {
	once    sync.Once
	entries *lru.Cache[string, T]
}

const (
	cachedTexts   = 256
	longestCached = 64 << 10
)

func (c *cache[T]) get(text string, compile func() (T, error)) (T, error) {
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
