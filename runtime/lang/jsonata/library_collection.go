package jsonata

import (
	"hash/maphash"
	"slices"

	"bgltools/schema/value"
)

func appendArrays(a arguments) any {
	switch {
	case !a.has(0):
		return a.argument(1)
	case !a.has(1):
		return a.argument(0)
	}
	first, second := a.list(0), a.list(1)
	a.allowItems(0, len(first)+len(second))
	return slices.Concat(first, second)
}

// ownList returns a copy of the array in the first argument.
func (a arguments) ownList() []any { return a.push(nil, a.list(0)...) }

func sortArray(a arguments) any {
	items := a.ownList()
	compare := a.compare
	if a.has(1) {
		// The function tells whether its first argument belongs after its second. A stable sort asks no more than that.
		compare = func(x, y any) int {
			if a.truthy(a.callBack(a.invocation, a.argument(1), y, x)) {
				return -1
			}
			return 0
		}
	}
	slices.SortStableFunc(items, compare)
	return items
}

func reverse(a arguments) any {
	items := a.ownList()
	slices.Reverse(items)
	return items
}

func shuffle(a arguments) any {
	items := a.ownList()
	a.host.Random().Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}

func distinct(a arguments) any {
	items, _ := arrayOf(a.argument(0))
	if len(items) < 2 {
		return a.argument(0)
	}
	var unique []any
	seed, seen := maphash.MakeSeed(), map[uint64][]any{}
	for _, item := range items {
		hash := a.hash(seed, item)
		if !slices.ContainsFunc(seen[hash], func(other any) bool { return a.equal(item, other) }) {
			seen[hash], unique = append(seen[hash], item), append(unique, item)
		}
	}
	if is[sequence](a.argument(0)) {
		return sequence(unique)
	}
	return unique
}

// hash is the same for equal values.
func (e *evaluator) hash(seed maphash.Seed, v any) (hash uint64) {
	e.descend()
	defer e.ascend()
	switch kindOf(v) {
	case arrayKind:
		for _, item := range itemsOf(v) {
			hash = maphash.Comparable(seed, [2]uint64{hash, e.hash(seed, item)})
		}
	case objectKind:
		for _, m := range v.(*value.Object).Members() {
			hash += maphash.Comparable(seed, [2]uint64{e.hash(seed, m.Key), e.hash(seed, m.Value)})
		}
	case stringKind:
		e.spend(len(v.(string)))
		fallthrough
	default:
		hash = maphash.Comparable(seed, v)
	}
	return hash
}

func zip(a arguments) any {
	rows := []any{}
	for i := 0; ; i++ {
		var tuple []any
		for column := range a.arguments {
			items := a.list(column)
			if i == len(items) {
				return rows
			}
			tuple = a.push(tuple, items[i])
		}
		rows = append(rows, tuple)
	}
}

// eachMember visits the members of an object, or of the objects in an array.
func (e *evaluator) eachMember(v any, visit func(value.Member)) {
	e.eachLeaf(v, func(item any) {
		object, _ := item.(*value.Object)
		for _, m := range object.Members() {
			e.spend(stepCost + len(m.Key))
			visit(m)
		}
	})
}

func keys(a arguments) any {
	return sequence(value.Strings(merge(a).(*value.Object).Keys()))
}

func lookupKey(a arguments) any {
	if !a.has(1) {
		return undefined
	}
	return a.lookup(a.argument(0), a.str(1))
}

func spread(a arguments) any {
	var parts []any
	a.eachLeaf(a.argument(0), func(item any) {
		if !is[*value.Object](item) {
			parts = a.push(parts, item)
		}
		a.eachMember(item, func(m value.Member) { parts = a.push(parts, value.ObjectOf(m.Key, m.Value)) })
	})
	if kindOf(a.argument(0)) == arrayKind && len(parts) > 0 {
		return parts
	}
	return sequence(parts)
}

func merge(a arguments) any {
	var members []value.Member
	a.eachMember(a.argument(0), func(m value.Member) { members = append(members, m) })
	return value.FromMembers(members)
}

func each(a arguments) any {
	var results []any
	for key, member := range a.object(0).All() {
		results = a.pushDefined(results, a.apply(1, member, key, a.argument(0)))
	}
	return sequence(results)
}

func sift(a arguments) any {
	sifted := value.NewObject(0)
	for key, member := range a.object(0).All() {
		if a.truthy(a.apply(1, member, key, a.argument(0))) {
			sifted.Set(key, member)
		}
	}
	if sifted.Len() == 0 {
		return undefined
	}
	return sifted
}

func mapArray(a arguments) any {
	var results []any
	for i, item := range a.list(0) {
		results = a.pushDefined(results, a.apply(1, item, float64(i), a.argument(0)))
	}
	return sequence(results)
}

func filterArray(a arguments) any {
	var passed sequence
	for i, item := range a.list(0) {
		if !a.has(1) || a.truthy(a.apply(1, item, float64(i), a.argument(0))) {
			passed = append(passed, item)
		}
	}
	return passed
}

func single(a arguments) any {
	passed := filterArray(a).(sequence)
	if len(passed) != 1 {
		a.fail("$single needs exactly one match, but found %d", len(passed))
	}
	return passed[0]
}

func reduce(a arguments) any {
	if a.argument(1).(function).arity() < 2 {
		a.fail("the function given to $reduce must take at least two arguments")
	}
	result := a.argument(2)
	for i, item := range a.list(0) {
		if i == 0 && result == undefined {
			result = item
		} else {
			result = a.apply(1, result, item, float64(i), a.argument(0))
		}
	}
	return result
}
