package jsonata

import "bgltools/schema/value"

// group is the items that gave one key of an object.
type group struct {
	pair      int
	positions []int
}

// object builds an object. Items that give the same key are together the context of its value.
func (e *evaluator) object(n *objectConstructor, items []any, variables []*binding, s *scope) *value.Object {
	all := stream{items, variables}
	if len(items) == 0 {
		all = stream{items: []any{undefined}}
	}
	members := e.groups(n, all, s)
	filled := members[:0]
	for _, m := range members {
		g := m.Value.(*group)
		focus, inner := all.items[g.positions[0]], all.scopeOf(g.positions[0], s)
		if len(g.positions) > 1 {
			focus, inner = e.merged(all.pick(g.positions), s)
		}
		if m.Value = e.evaluate(n.pairs[g.pair].value, focus, inner); m.Value != undefined {
			filled = append(filled, m)
		}
	}
	return value.FromMembers(filled)
}

// groups returns each key with its *group.
func (e *evaluator) groups(n *objectConstructor, all stream, s *scope) []value.Member {
	members := make([]value.Member, 0, len(n.pairs))
	byKey := map[string]*group{}
	for i, item := range all.items {
		for p, pair := range n.pairs {
			key := e.evaluate(pair.key, item, all.scopeOf(i, s))
			if key == undefined {
				continue
			}
			name, ok := key.(string)
			e.blame(pair.at)
			if !ok {
				e.fail("the key of an object must be a string, not %v", kindOf(key))
			}
			g := byKey[name]
			if g == nil {
				g = &group{pair: p}
				byKey[name] = g
				members = append(members, value.Member{Key: name, Value: g})
			} else if g.pair != p {
				e.fail("the object has the key %q twice", name)
			}
			e.spend(stepCost + len(name))
			g.positions = append(g.positions, i)
		}
	}
	return members
}

// merged joins items into one array, and likewise the values of each of their variables.
func (e *evaluator) merged(t stream, outer *scope) (focus any, s *scope) {
	items := make([]any, 0, len(t.items))
	for _, item := range t.items {
		items = e.extend(items, item)
	}
	if t.variables == nil {
		return items, outer
	}
	s = &scope{outer: outer}
	for b := t.variables[0]; b != nil; b = b.next {
		var values []any
		for _, variables := range t.variables {
			v, _ := variables.find(b.name)
			values = e.extend(values, v)
		}
		s.bind(b.name, values)
	}
	return items, s
}
