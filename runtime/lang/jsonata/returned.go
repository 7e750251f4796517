package jsonata

import "bgltools/runtime/lang/reading"

// ReturnedKeys lists the keys of the object constructors that give the expression's value. It is certain if the value
// is no other object and no part of the expression sees these, so that changing a key changes nothing else.
func (x *Expression) ReturnedKeys() (keys []reading.Word, isCertain bool) {
	isCertain = (&reader{text: x.text}).collectKeys(x.root, &keys)
	return keys, isCertain
}

func (r *reader) collectKeys(n node, keys *[]reading.Word) (isCertain bool) {
	switch n := n.(type) {
	case nil, *literal:
		return true
	case *block:
		return len(n.body) == 0 || r.collectKeys(n.body[len(n.body)-1], keys)
	case *condition:
		then, otherwise := r.collectKeys(n.then, keys), r.collectKeys(n.otherwise, keys)
		return then && otherwise
	case *selection:
		return n.group != nil && r.collectKeys(n.group, keys)
	case *path:
		if n.group != nil {
			return r.collectKeys(n.group, keys)
		}
		return n.last().order == nil && n.last().stages == nil && !n.last().binds && r.collectKeys(n.last().expression, keys)
	case *objectConstructor:
		isCertain = true
		for _, pair := range n.pairs {
			if key, isWritten := constantOf(pair.key).(string); isWritten {
				*keys = append(*keys, r.word(pair.at, key))
			} else {
				isCertain = false
			}
		}
	}
	return isCertain
}
