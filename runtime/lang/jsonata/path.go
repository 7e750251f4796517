package jsonata

import (
	"math"
	"slices"

	"bgltools/schema/value"
)

// stream is the items that a path has reached. From the first step that binds
// a variable on, they are tuples: each item has its own variables.
type stream struct {
	items     []any
	variables []*binding // nil, or one list for each item
}

func (t stream) scopeOf(i int, outer *scope) *scope {
	if t.variables == nil {
		return outer
	}
	return &scope{outer, t.variables[i]}
}

func (t stream) pick(positions []int) stream {
	picked := stream{items: make([]any, len(positions))}
	if t.variables != nil {
		picked.variables = make([]*binding, len(positions))
	}
	for to, from := range positions {
		picked.items[to] = t.items[from]
		if t.variables != nil {
			picked.variables[to] = t.variables[from]
		}
	}
	return picked
}

func (e *evaluator) path(p *path, focus any, s *scope) any {
	first := p.steps[0]
	if len(p.steps) == 1 && !first.binds && first.stages == nil && !p.keepArray && p.group == nil {
		if name, ok := first.expression.(*field); ok && is[*value.Object](focus) {
			return e.lookup(focus, name.name)
		}
	}
	reached, whole := e.walk(p, focus, s)
	var result any = sequence(reached.items)
	switch {
	case p.group != nil:
		return e.object(p.group, reached.items, reached.variables, s)
	case p.exportsBindings:
		return &reached
	case p.keepArray && is[row](whole) && len(p.steps) > 1:
		return kept{whole}
	case whole != nil:
		return whole
	case p.keepArray:
		return keepArray(result)
	}
	return result
}

// walk follows the steps of a path. If the last has one match and that is an array, it is also returned whole.
func (e *evaluator) walk(p *path, focus any, s *scope) (reached stream, whole any) {
	start := operandOf(p.steps[0].expression)
	if items, ok := arrayOf(focus); ok && !is[*arrayConstructor](start) && !is[*variable](start) && !is[*parent](start) {
		reached.items = items
	} else {
		reached.items = []any{focusValue(focus)}
	}
	for i, step := range p.steps {
		if step.binds && reached.variables == nil {
			reached.variables = make([]*binding, len(reached.items))
		}
		whole = nil
		switch {
		case step.order != nil:
			reached = e.applyStages(step.stages, e.sorted(step.order, reached, s), s)
		case reached.variables != nil:
			reached = e.applyStages(step.stages, e.bindingStep(step, reached, s), s)
		default:
			reached.items, whole = e.plainStep(step, i > 0, i == len(p.steps)-1, reached.items, s)
		}
		if len(reached.items) == 0 {
			if i == 0 && !step.binds && is[*arrayConstructor](step.expression) && len(p.steps) > 1 && p.steps[1].order == nil {
				whole = []any{} // [none].name stays an array.
			}
			break
		}
	}
	return reached, whole
}

// plainStep maps a step over items, and flattens its matches by one level.
func (e *evaluator) plainStep(st *step, afterDot, last bool, items []any, s *scope) (flat []any, whole any) {
	makesRows := afterDot && is[*arrayConstructor](operandOf(st.expression))
	matched := 0
	for i, item := range items {
		match := e.evaluate(st.expression, item, s)
		if array, ok := match.([]any); ok && makesRows {
			match = row(array)
		}
		for _, filter := range st.stages {
			match = e.filter(filter, match, s)
		}
		if match == undefined {
			continue
		}
		matched++
		whole = match
		if array, isArray := arrayOf(match); !isArray || is[row](match) {
			if flat == nil {
				flat = make([]any, 0, len(items)-i)
			}
			flat = e.push(flat, match)
		} else if flat == nil {
			flat = slices.Clip(array)
		} else {
			flat = e.push(flat, array...)
		}
	}
	if last && matched == 1 && (is[[]any](whole) || is[row](whole)) {
		return itemsOf(whole), whole
	}
	return flat, nil
}

func (e *evaluator) bindingStep(st *step, from stream, s *scope) stream {
	to := stream{variables: []*binding{}}
	for i, item := range from.items {
		inherited := from.variables[i]
		if st.context != "" {
			inherited = &binding{st.context, item, inherited}
		}
		match := e.evaluate(st.expression, item, from.scopeOf(i, s))
		inner, nested := match.(*stream)
		if !nested {
			inner = &stream{items: itemsOf(match)}
		}
		for position, next := range inner.items {
			variables := inherited
			if nested && inner.variables != nil {
				for b := inner.variables[position]; b != nil; b = b.next {
					variables = &binding{b.name, b.value, variables}
				}
			}
			if st.focus != "" {
				variables, next = &binding{st.focus, next, variables}, item
			}
			if st.position != "" {
				variables = &binding{st.position, float64(position), variables}
			}
			e.spend(stepCost)
			to.items, to.variables = e.push(to.items, next), append(to.variables, variables)
		}
	}
	return to
}

// applyStages filters and numbers a stream as a whole.
func (e *evaluator) applyStages(stages []stage, t stream, s *scope) stream {
	for _, stage := range stages {
		if stage.predicate != nil {
			t = t.pick(e.selected(stage, t, s))
			continue
		}
		e.spend(len(t.variables) * stepCost)
		for i, variables := range t.variables {
			t.variables[i] = &binding{stage.position, float64(i), variables}
		}
	}
	return t
}

func (e *evaluator) selection(n *selection, focus any, s *scope) any {
	result := e.matches(n.operand, focus, s)
	if !is[*call](n.operand) && !is[*wildcard](n.operand) && !is[*descendants](n.operand) {
		result = collapse(result)
	}
	for _, predicate := range n.predicates {
		result = e.filter(predicate, result, s)
	}
	if n.group != nil {
		return e.object(n.group, itemsOf(result), nil, s)
	}
	if n.keepArray {
		return keepArray(result)
	}
	return result
}

func (e *evaluator) filter(filter stage, v any, s *scope) any {
	all := stream{items: itemsOf(v)}
	picked := all.pick(e.selected(filter, all, s)).items
	if len(picked) == 1 && is[*literal](filter.predicate) && kindOf(picked[0]) == arrayKind {
		return picked[0] // A further predicate looks inside it, as in grid[0][1].
	}
	return sequence(picked)
}

// selected returns the positions of the items that a predicate keeps, in order.
func (e *evaluator) selected(filter stage, t stream, s *scope) []int {
	var positions []int
	count := len(t.items)
	if filter.invariant && t.variables == nil && count > 0 {
		if indexes, ok := e.indexes(e.evaluate(filter.predicate, undefined, s), count); ok {
			slices.Sort(indexes)
			return indexes
		}
	}
	for i, item := range t.items {
		verdict := e.evaluate(filter.predicate, item, t.scopeOf(i, s))
		indexes, numeric := e.indexes(verdict, count)
		if !numeric && e.truthy(verdict) {
			positions = append(positions, i)
		}
		for _, index := range indexes {
			if index == i {
				e.allowItems(len(positions), 1)
				positions = append(positions, i)
			}
		}
	}
	return positions
}

// indexes reads a number or an array of numbers as positions among count items.
func (e *evaluator) indexes(v any, count int) (positions []int, ok bool) {
	if kindOf(v)&(numberKind|arrayKind) == 0 {
		return nil, false
	}
	for _, item := range itemsOf(v) {
		n, ok := item.(float64)
		e.spend(itemCost)
		if !ok || math.IsNaN(n) {
			return nil, false
		}
		index := toInt(math.Floor(n))
		if index < 0 {
			index += count
		}
		if 0 <= index && index < count {
			positions = append(positions, index)
		}
	}
	return positions, true
}

// sorted is stable, and puts items without a key last.
func (e *evaluator) sorted(terms []sortTerm, t stream, s *scope) stream {
	positions := make([]int, len(t.items))
	for i := range positions {
		positions[i] = i
	}
	// A later term is evaluated only for the items that tie on the earlier ones.
	keys := make([][]any, len(t.items))
	key := func(i, term int) any {
		if term == len(keys[i]) {
			keys[i] = append(keys[i], e.evaluate(terms[term].key, t.items[i], t.scopeOf(i, s)))
		}
		return keys[i][term]
	}
	slices.SortStableFunc(positions, func(i, j int) int {
		for n, term := range terms {
			a, b := key(i, n), key(j, n)
			e.blame(term.at)
			if order := e.compareKeys(a, b, term.descending); order != 0 {
				return order
			}
		}
		return 0
	})
	return t.pick(positions)
}

func (e *evaluator) compareKeys(a, b any, descending bool) int {
	switch {
	case a == undefined && b == undefined:
		return 0
	case a == undefined:
		return 1
	case b == undefined:
		return -1
	case descending:
		return e.compare(b, a)
	}
	return e.compare(a, b)
}

// lookup returns the field of an object, or the fields of the objects in an array.
func (e *evaluator) lookup(v any, name string) any {
	if object, ok := v.(*value.Object); ok {
		if member, ok := object.Lookup(name); ok {
			return member
		}
	}
	if kindOf(v) != arrayKind {
		return undefined
	}
	var found []any
	e.eachLeaf(v, func(item any) { found = e.extend(found, e.lookup(item, name)) })
	return sequence(found)
}

// children returns what * matches. It stays an array, however short, if it came from one.
func (e *evaluator) children(v any) any {
	var found []any
	hasArray := false
	collect := func(child any) {
		hasArray = hasArray || kindOf(child) == arrayKind
		e.eachLeaf(child, func(leaf any) { found = e.push(found, leaf) })
	}
	items, _ := arrayOf(v)
	for _, item := range items {
		collect(item)
	}
	object, _ := v.(*value.Object)
	for _, m := range object.Members() {
		collect(m.Value)
	}
	if hasArray {
		return found
	}
	return sequence(found)
}

func (e *evaluator) appendDescendants(found []any, v any) []any {
	e.eachLeaf(v, func(item any) {
		found = e.push(found, item)
		object, _ := item.(*value.Object)
		for _, m := range object.Members() {
			found = e.appendDescendants(found, m.Value)
		}
	})
	return found
}
