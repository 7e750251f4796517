package javascript

import (
	"slices"
	"strings"

	"bgltools/schema/shape"
)

// This file follows the built-in functions that scripts use most. Any other is opaque.

func (r *reader) global(e *expr) value {
	name := e.word.Text
	switch name {
	case "undefined":
		return undefined
	case "NaN", "Infinity":
		return value{kinds: isNumber}
	}
	o := r.globals[name]
	if o == nil {
		o = newObject(globalClass)
		o.global = name
		r.globals[name] = o
	}
	return o.value()
}

func (r *reader) callGlobal(name string, given arguments) value {
	switch name {
	case "__name", "structuredClone": // A copy may hold whatever its original may.
		return given.get(0)
	case "String", "atob", "btoa", "encodeURI", "encodeURIComponent", "decodeURI", "decodeURIComponent":
		if given.at != nil && len(given.at.list) > 0 {
			r.checkText(given.at.list[0], given.at.word, given.get(0))
		}
		return r.pure(isString, given)
	case "Number", "parseInt", "parseFloat":
		r.checkConverted(given)
		return r.pure(isNumber, given)
	case "Boolean", "isNaN", "isFinite":
		return value{kinds: isBoolean}
	}
	if strings.HasPrefix(name, capabilityMark) {
		return r.callCapability(name, given)
	}
	return r.opaqueCall(given)
}

// pure is a call that only looks at its arguments.
func (r *reader) pure(result kinds, given arguments) value {
	r.consume(r.from(given, 0))
	return value{kinds: result}
}

func (r *reader) globalMethod(owner, name string, given arguments) value {
	first := given.get(0)
	switch owner {
	case "console":
		return r.pure(isUndefined, given)
	case "Math":
		return r.pure(isNumber, given)
	}
	switch owner + "." + name {
	case "Array.isArray", "Number.isInteger", "Number.isFinite", "Number.isNaN":
		r.doubt(first)
		return value{kinds: isBoolean}
	case "JSON.parse":
		r.checkParsed(given.at, first)
		r.consume(first)
		if len(given.list) == 1 {
			return parsed(first)
		}
	case "Object.hasOwn":
		return r.pure(isBoolean, given)
	case "Date.now":
		return value{kinds: isNumber}
	case "JSON.stringify":
		if replacer := given.get(1); len(replacer.objects) > 0 || replacer.kinds&isUnknown != 0 {
			r.opaqueCall(given)
		}
		if first.kinds&(isUndefined|isUnknown) != 0 {
			return r.pure(isString|isUndefined, given)
		}
		text := r.pure(isString, given)
		text.held = &heldJSON{value: first}
		return text
	case "Object.keys":
		return r.holding(given.at, keyList, arrayClass, r.pure(isString, given))
	case "Object.values":
		return r.holding(given.at, valueList, arrayClass, r.anyMember(first))
	case "Object.entries":
		return r.holding(given.at, entryList, arrayClass, r.holding(given.at, entryPair, arrayClass, r.anyMember(first).with(isString)))
	case "Object.freeze":
		return first
	case "Array.from":
		return r.holding(given.at, copiedList, arrayClass, r.opaqueCall(given))
	case "Promise.resolve":
		return r.holding(given.at, resolvedPromise, promiseClass, r.awaited(first))
	case "Promise.all":
		return r.holding(given.at, allPromise, promiseClass, r.holding(given.at, allList, arrayClass, r.awaited(r.element(first))))
	}
	return r.opaqueCall(given)
}

// primitiveMethod is a call on a string, a number or a boolean.
func (r *reader) primitiveMethod(name string, given arguments) value {
	var result value
	switch name {
	case "trim", "trimStart", "trimEnd", "toUpperCase", "toLowerCase", "slice", "substring", "substr", "replace", "replaceAll",
		"padStart", "padEnd", "repeat", "charAt", "concat", "normalize", "toString", "toFixed":
		result.kinds = isString
	case "at":
		result.kinds = isString | isUndefined
	case "indexOf", "lastIndexOf", "search", "charCodeAt", "localeCompare":
		result.kinds = isNumber
	case "includes", "startsWith", "endsWith":
		result.kinds = isBoolean
	case "split":
		parts := value{kinds: isString}
		if given.get(0).kinds&isUnknown != 0 {
			parts.kinds |= isUndefined // A regular expression's group may not match.
		}
		result = r.holding(given.at, splitList, arrayClass, parts)
	default:
		if isArrayOnly(name) {
			return value{} // The call fails, so the arguments go nowhere.
		}
		result = unknown
	}
	if slices.Contains(takeText, name) {
		given.list = slices.DeleteFunc(slices.Clone(given.list), func(argument value) bool {
			r.consume(argument)
			return r.typeOf(argument) != 0 && !slices.ContainsFunc(argument.objects, mayHaveHooks) // It is only looked at.
		})
	}
	r.opaqueCall(given)
	return result
}

func (r *reader) arrayMethod(o *object, name string, given arguments) value {
	switch name {
	case "push", "unshift":
		r.store(&o.rest, r.from(given, 0))
		return value{kinds: isNumber}
	case "pop", "shift", "at":
		return r.load(&o.rest).with(isUndefined)
	case "slice", "reverse", "toReversed":
		return o.value()
	case "splice", "toSpliced":
		r.store(&o.rest, r.from(given, 2))
		return o.value()
	case "concat":
		return r.holding(given.at, ownResult, arrayClass, r.union(r.load(&o.rest), r.flattened(r.from(given, 0))))
	case "flat":
		if len(given.list) == 0 && given.more.kinds == 0 {
			return r.holding(given.at, ownResult, arrayClass, r.flattened(r.load(&o.rest)))
		}
	case "join", "toString":
		r.consume(o.value())
		return value{kinds: isString}
	case "includes":
		return value{kinds: isBoolean}
	case "indexOf", "lastIndexOf":
		return value{kinds: isNumber}
	case "sort", "toSorted":
		item := r.load(&o.rest)
		r.call(given.get(0), arguments{list: []value{item, item}})
		return o.value()
	case "reduce", "reduceRight":
		return r.reduce(o, given)
	case "map", "flatMap", "filter", "find", "findLast", "findIndex", "findLastIndex", "some", "every", "forEach":
		return r.iterate(o, name, given)
	}
	if !inherits(shape.Array, name) || name == "length" {
		return value{} // The call fails, so the arguments go nowhere.
	}
	r.escape(o.value())
	return r.opaqueCall(given)
}

// flattened returns v with its arrays replaced by their items.
func (r *reader) flattened(v value) value {
	result := value{kinds: v.kinds}
	for _, o := range v.objects {
		if o.class == arrayClass {
			result = r.union(result, r.element(o.value()))
		} else {
			result = r.union(result, o.value())
		}
	}
	return result
}

func (r *reader) iterate(o *object, name string, given arguments) value {
	item := r.load(&o.rest)
	r.escape(r.from(given, 1)) // It becomes the callback's "this".
	each := r.call(given.get(0), arguments{list: []value{item, {kinds: isNumber}, o.value()}})
	r.checkCallback(given.at, each)
	switch name {
	case "map":
		return r.holding(given.at, ownResult, arrayClass, each.with(item.kinds&isUndefined))
	case "flatMap":
		return r.holding(given.at, ownResult, arrayClass, r.flattened(each))
	case "filter":
		return o.value()
	case "find", "findLast":
		return item.with(isUndefined)
	case "findIndex", "findLastIndex":
		return value{kinds: isNumber}
	case "some", "every":
		return value{kinds: isBoolean}
	}
	return undefined
}

func (r *reader) reduce(o *object, given arguments) value {
	item, total := r.load(&o.rest), &r.made(given.at, ownResult, arrayClass).rest
	if r.store(total, r.from(given, 1)); len(given.list) < 2 {
		r.store(total, item)
	}
	r.store(total, r.call(given.get(0), arguments{list: []value{r.load(total), item, {kinds: isNumber}, o.value()}}))
	return total.value
}
