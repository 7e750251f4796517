package journal

import (
	"context"
	"slices"
	"sync"

	"bgltools/runtime/component"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// Shortcut implements runtime.Journal. Its records only save work: without one, the visit runs again.
// Inputs that hold a secret get none, since what a script makes of a secret is not hidden, and changes with it.
func (p *part) Shortcut(ctx context.Context, call component.Call, inputs, settings *value.Object) (*value.Object, func(*value.Object)) {
	j, requestsBefore := p.journal, p.requests
	keyOf := sync.OnceValues(func() (key string, hasSecret bool) { return p.shortcutKey(inputs, settings) })
	keep := func(outcome *value.Object) {
		key, hasSecret := keyOf()
		if hasSecret {
			return
		}
		isDue := j.keep(&record{line: p.number, key: key, Replied: p.requests > requestsBefore, body: p.vault().seal(value.JSON(outcome))})
		if isDue {
			_ = j.write() // The next request, or Close, reports it.
		}
	}
	if len(p.past) == 0 {
		return nil, keep
	}
	key, hasSecret := keyOf()
	past := p.take(key)
	if past == nil || hasSecret {
		return nil, keep
	}
	text, err := p.unseal(ctx, call, past.body)
	if err != nil {
		return nil, keep
	}
	decoded, _ := jsontree.Decode(string(text))
	known, _ := decoded.(*value.Object)
	if past.Replied {
		j.run.OnText(string(text))
		j.countReused()
	}
	return known, keep
}

func (p *part) shortcutKey(inputs, settings *value.Object) (key string, hasSecret bool) {
	vault := p.vault()
	asked := []string{"shortcut", vault.masked(value.JSON(settings))}
	for port, v := range inputs.All() {
		var hashed hashedList
		if items, isList := v.([]value.Value); isList {
			hashed = p.hashList(port, items)
			port = "list " + port
		} else {
			hashed.add(v, vault)
			port = "value " + port
		}
		asked = append(asked, port, hashed.digest)
		hasSecret = hasSecret || hashed.hasSecret
	}
	return p.nextKey(digest(asked...)), hasSecret
}

// hashedList is a list with its digest, which is made item by item.
type hashedList struct {
	items     []value.Value
	digest    string
	hasSecret bool
}

func (h *hashedList) add(item value.Value, secrets *vault) {
	text := value.JSON(item)
	h.digest = digest(h.digest, text)
	h.hasSecret = h.hasSecret || secrets.set.Holds(text)
}

// hashList reads only the new items of a list that has grown since the node's last visit, as a conversation does.
func (p *part) hashList(port string, items []value.Value) hashedList {
	if p.lists == nil {
		p.lists = map[[2]string]hashedList{}
	}
	list, vault := p.lists[[2]string{p.id, port}], p.vault()
	if len(list.items) > len(items) || !slices.EqualFunc(list.items, items[:len(list.items)], isIdentical) {
		list = hashedList{}
	}
	for _, item := range items[len(list.items):] {
		list.add(item, vault)
	}
	list.items = items
	p.lists[[2]string{p.id, port}] = list
	return list
}

func isIdentical(a, b value.Value) bool { return value.Identity(a) == value.Identity(b) }
