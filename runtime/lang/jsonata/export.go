package jsonata

import (
	"slices"

	"bgltools/schema/value"
)

// exporter turns the values of an evaluation into JSON values, and refuses those too large to print.
// Shared parts can make a value that is small in memory enormous as JSON.
type exporter struct {
	*evaluator
	asText   bool // for $string: numbers are rounded, and functions are ""
	indented bool
	size     int
	// large has the containers that were costly to export, in case they recur.
	large map[container]converted
}

// container identifies an object, or an array of some kind, at a depth.
type container struct {
	object        *value.Object
	first         *any
	length, depth int
	plain         bool
}

type converted struct {
	value   any
	changed bool
	size    int
}

// leastRemembered is the size of the smallest container that is worth a place in exporter.large.
const leastRemembered = 4 << 10

// once exports a container, unless that is done already.
func (x *exporter) once(key container, export func() (any, bool)) (any, bool) {
	if known, ok := x.large[key]; ok {
		x.grow(known.size)
		return known.value, known.changed
	}
	before := x.size
	result, changed := export()
	if size := x.size - before; size >= leastRemembered {
		if x.large == nil {
			x.large = map[container]converted{}
		}
		x.large[key] = converted{result, changed, size}
	}
	return result, changed
}

// export copies only what it has to change.
func (x *exporter) export(v any, depth int) (exported any, changed bool) {
	if depth > maxNesting {
		x.fail("a value is nested deeper than the limit of %d levels", maxNesting)
	}
	x.grow(8)
	if x.indented {
		x.grow(2 * depth)
	}
	switch v := v.(type) {
	case string:
		x.grow(len(v))
	case *value.Object:
		return x.once(container{object: v, depth: depth}, func() (any, bool) { return x.object(v, depth) })
	case float64:
		if x.asText {
			return significant(x.finite(v)), true
		}
		if !isFinite(v) {
			return nil, true
		}
	}
	switch kindOf(v) {
	case arrayKind:
		items := itemsOf(v)
		if len(items) == 0 {
			return x.array(v, depth)
		}
		key := container{first: &items[0], length: len(items), depth: depth, plain: is[[]any](v)}
		return x.once(key, func() (any, bool) { return x.array(v, depth) })
	case undefinedKind:
		return nil, true
	case functionKind:
		if !x.asText {
			x.fail("the result holds a function, which is not a JSON value: call it, with its arguments in parentheses")
		}
		return "", true
	}
	return v, false
}

func (x *exporter) grow(bytes int) {
	if x.asText {
		x.allowText(x.size, bytes)
	} else {
		x.spend(stepCost)
		if x.size+bytes > maxResultBytes {
			x.fail("the result is larger than the limit of %d MB", maxResultBytes>>20)
		}
	}
	x.size += bytes
}

func (x *exporter) array(v any, depth int) (any, bool) {
	items, copied := itemsOf(v), false
	for i, item := range items {
		if exported, changed := x.export(item, depth+1); changed {
			if !copied {
				items, copied = slices.Clone(items), true
			}
			items[i] = exported
		}
	}
	if !copied && items != nil && is[[]any](v) {
		return v, false
	}
	if items == nil {
		items = []any{}
	}
	return slices.Clip(items), true
}

func (x *exporter) object(object *value.Object, depth int) (any, bool) {
	result := object
	for _, m := range object.Members() {
		x.grow(len(m.Key))
		if exported, changed := x.export(m.Value, depth+1); changed {
			if result == object {
				result = object.Clone()
			}
			result.Set(m.Key, exported)
		}
	}
	return result, result != object
}
