package journal

import (
	"context"
	"slices"

	"bgltools/runtime/component"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// Shortcut implements runtime.Journal. Its records only save work: without one, the visit finds its requests in the journal.
func (p *part) Shortcut(ctx context.Context, call component.Call, inputs, settings *value.Object) (*value.Object, func(*value.Object)) {
	j, vault := p.journal, p.vault()
	asked := []string{"shortcut", vault.masked(value.JSON(settings))}
	for port, v := range inputs.All() {
		if items, isList := v.([]value.Value); isList {
			asked = append(asked, "list "+port, p.listDigest(port, items))
		} else {
			asked = append(asked, "value "+port, vault.masked(value.JSON(v)))
		}
	}
	key := p.nextKey(digest(asked...))
	keep := func(outcome *value.Object) {
		j.keep(&record{line: p.number, key: key, body: vault.seal(value.JSON(outcome))})
	}
	past := p.take(key)
	if past == nil {
		return nil, keep
	}
	text, err := p.unseal(ctx, call, past.body)
	if err != nil {
		return nil, keep
	}
	decoded, _ := jsontree.Decode(string(text))
	known, isObject := decoded.(*value.Object)
	if isObject {
		j.run.OnText(string(text))
		j.countReused()
	}
	return known, keep
}

// hashedList is a list with its digest, which is made item by item.
type hashedList struct {
	items  []value.Value
	digest string
}

// listDigest reads only the new items of a list that has grown since the node's last visit, as a conversation does.
func (p *part) listDigest(port string, items []value.Value) string {
	if p.lists == nil {
		p.lists = map[[2]string]hashedList{}
	}
	list, vault := p.lists[[2]string{p.id, port}], p.vault()
	isSameObject := func(a, b value.Value) bool {
		object, isObject := a.(*value.Object)
		return isObject && b == object
	}
	if len(list.items) > len(items) || !slices.EqualFunc(list.items, items[:len(list.items)], isSameObject) {
		list = hashedList{}
	}
	for _, item := range items[len(list.items):] {
		list.digest = digest(list.digest, vault.masked(value.JSON(item)))
	}
	p.lists[[2]string{p.id, port}] = hashedList{items, list.digest}
	return list.digest
}
