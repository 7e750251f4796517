package engine

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"
	"unsafe"

	"modernc.org/libc"
	lib "modernc.org/libquickjs"

	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// Limits of a value that leaves the engine.
const (
	maxExportedSize   = 256 << 20
	maxExportedValues = 16_000_000
	maxExportedDepth  = 1_000
)

// errNoJSON is Export's error for a value of which JSON.stringify gives undefined.
var errNoJSON = errors.New("it is a function or a symbol, or its toJSON gives nothing")

// LimitError is Export's error for a value past one of its limits.
type LimitError string

func (l LimitError) Error() string { return string(l) }

// Export returns what JSON.parse(JSON.stringify(v)) would. An object that v
// holds in many places is converted once and shared, so a small value whose
// text would fill any memory is refused at once.
func (e *Engine) Export(v Value) (value.Value, error) {
	x := exporter{Engine: e}
	if v.IsObject() || isBigInt(v) {
		x.toJSON, x.length, x.objects = e.atom("toJSON"), e.atom("length"), map[Value]exported{}
		defer func() {
			for object := range x.objects {
				e.Free(object)
			}
		}()
	}
	return x.member(v, func() string { return "" })
}

func (e *Engine) atom(name string) lib.TJSAtom {
	address := e.cString(name)
	defer libc.Xfree(e.tls, address)
	return lib.XJS_NewAtom(e.tls, e.context, address)
}

func isBigInt(v Value) bool {
	return v.tag() == lib.EJS_TAG_BIG_INT || v.tag() == lib.EJS_TAG_SHORT_BIG_INT
}

type exporter struct {
	*Engine
	toJSON, length lib.TJSAtom
	// objects holds a reference to each of its keys, so that no new object takes its address.
	objects map[Value]exported
	// size, values and deepest measure all that has been exported, and depth is that of the present value.
	size, values, deepest, depth int
}

// exported is an object and its measures. They are zero until it is finished.
type exported struct {
	value                value.Value
	size, values, height int
}

// count adds to the measures, and tests the limits.
func (x *exporter) count(size, values, height int) error {
	x.size, x.values, x.deepest = x.size+size, x.values+values, max(x.deepest, x.depth+height)
	switch {
	case x.size > maxExportedSize:
		return LimitError(fmt.Sprintf("it is larger than the limit of %d MB as JSON", maxExportedSize>>20))
	case x.values > maxExportedValues:
		return LimitError(fmt.Sprintf("it holds more than the limit of %d million values", maxExportedValues/1_000_000))
	case x.deepest > maxExportedDepth:
		return LimitError(fmt.Sprintf("it is nested deeper than the limit of %d levels", maxExportedDepth))
	case x.Stopped():
		return context.Canceled
	}
	return nil
}

// member exports v, or what its toJSON gives.
func (x *exporter) member(v Value, key func() string) (value.Value, error) {
	if !v.IsObject() && !isBigInt(v) {
		return x.convert(v)
	}
	method, err := x.check(lib.XGetProperty(x.tls, x.context, v.raw, x.toJSON))
	if err != nil {
		return nil, err
	}
	defer x.Free(method)
	if lib.XJS_IsFunction(x.tls, x.context, method.raw) == 0 {
		return x.convert(v)
	}
	name, err := x.String(key())
	if err != nil {
		return nil, err
	}
	defer x.Free(name)
	if v, err = x.callMethod(method, v, name); err != nil {
		return nil, err
	}
	defer x.Free(v)
	return x.convert(v)
}

func (x *exporter) convert(v Value) (value.Value, error) {
	switch v.tag() {
	case lib.EJS_TAG_UNDEFINED, lib.EJS_TAG_SYMBOL:
		return nil, errNoJSON
	case lib.EJS_TAG_NULL:
		return nil, nil
	case lib.EJS_TAG_BOOL:
		return lib.XJS_ToBool(x.tls, x.context, v.raw) != 0, nil
	case lib.EJS_TAG_STRING, lib.EJS_TAG_STRING_ROPE:
		text, err := x.Text(v)
		if err != nil {
			return nil, err
		}
		return text, x.count(len(text), 0, 0)
	case lib.EJS_TAG_BIG_INT, lib.EJS_TAG_SHORT_BIG_INT:
		return x.stringify(v)
	case lib.EJS_TAG_OBJECT:
		return x.object(v)
	}
	switch n, err := x.number(v); {
	case err != nil || math.IsNaN(n) || math.IsInf(n, 0):
		return nil, err
	case n == 0:
		return 0.0, nil // JSON drops the sign of zero.
	default:
		return n, nil
	}
}

// stringify leaves the rare kinds of scalar to the engine.
func (x *exporter) stringify(v Value) (value.Value, error) {
	json, err := x.check(lib.XJS_JSONStringify(x.tls, x.context, v.raw, Undefined.raw, Undefined.raw))
	if err != nil {
		return nil, err
	}
	defer x.Free(json)
	text, err := x.Text(json)
	if err == nil {
		err = x.count(len(text), 0, 0)
	}
	if err != nil {
		return nil, err
	}
	return jsontree.Decode(text)
}

func (x *exporter) object(v Value) (value.Value, error) {
	switch lib.XJS_GetClassID(x.tls, v.raw) {
	case lib.EJS_CLASS_NUMBER, lib.EJS_CLASS_STRING, lib.EJS_CLASS_BOOLEAN, lib.EJS_CLASS_BIG_INT, lib.EJS_CLASS_RAWJSON:
		return x.stringify(v)
	}
	if lib.XJS_IsFunction(x.tls, x.context, v.raw) != 0 {
		return nil, errNoJSON
	}
	if known, seen := x.objects[v]; seen && known.height == 0 {
		return nil, errors.New("circular reference")
	} else if seen {
		return known.value, x.count(known.size, known.values, known.height)
	}
	x.objects[Value{lib.XDupValue(x.tls, x.context, v.raw)}] = exported{}

	size, values, deepest := x.size, x.values, x.deepest
	x.depth++
	x.deepest = x.depth
	result, err := x.contents(v)
	x.depth--
	x.objects[v] = exported{result, x.size - size, x.values - values, x.deepest - x.depth}
	x.deepest = max(x.deepest, deepest)
	return result, err
}

func (x *exporter) contents(v Value) (value.Value, error) {
	// Each level takes a frame of the engine's stack, since a toJSON may start another export.
	x.tls.Alloc(wordSize)
	defer x.tls.Free(wordSize)
	switch isArray := lib.XJS_IsArray(x.tls, x.context, v.raw); {
	case isArray < 0:
		return nil, x.thrown()
	case isArray > 0:
		return x.items(v)
	}
	return x.members(v)
}

func (x *exporter) items(array Value) (value.Value, error) {
	length, err := x.check(lib.XGetProperty(x.tls, x.context, array.raw, x.length))
	if err != nil {
		return nil, err
	}
	n, err := x.number(length)
	if err != nil {
		return nil, err
	}
	count := 0
	if n > 0 { // A proxy may give any length.
		count = int(min(n, maxExportedValues+1))
	}
	if err := x.count(count, count, 0); err != nil {
		return nil, err
	}
	items := make([]value.Value, count)
	for i := range items {
		items[i], err = x.property(lib.XJS_GetPropertyUint32(x.tls, x.context, array.raw, uint32(i)), func() string { return strconv.Itoa(i) })
		if err != nil && !errors.Is(err, errNoJSON) {
			return nil, err
		}
	}
	return items, nil
}

func (x *exporter) members(object Value) (value.Value, error) {
	out := x.tls.Alloc(2 * wordSize)
	defer x.tls.Free(2 * wordSize)
	if lib.XJS_GetOwnPropertyNames(x.tls, x.context, out, out+wordSize, object.raw, lib.MJS_GPN_STRING_MASK|lib.MJS_GPN_ENUM_ONLY) < 0 {
		return nil, x.thrown()
	}
	table, count := *at[uintptr](out), *at[uint32](out + wordSize)
	defer lib.XJS_FreePropertyEnum(x.tls, x.context, table, count)
	if err := x.count(0, int(count), 0); err != nil {
		return nil, err
	}
	members := make([]value.Member, 0, count)
	for _, name := range unsafe.Slice(at[lib.TJSPropertyEnum](table), count) {
		key, err := x.key(name.Fatom)
		if err != nil {
			return nil, err
		}
		member, err := x.property(lib.XGetProperty(x.tls, x.context, object.raw, name.Fatom), func() string { return key })
		if err == nil {
			members = append(members, value.Member{Key: key, Value: member})
		} else if !errors.Is(err, errNoJSON) {
			return nil, err
		}
	}
	return value.FromMembers(members), nil
}

func (x *exporter) key(name lib.TJSAtom) (string, error) {
	key, err := x.check(lib.XJS_AtomToString(x.tls, x.context, name))
	if err != nil {
		return "", err
	}
	defer x.Free(key)
	text, err := x.Text(key)
	if err != nil {
		return "", err
	}
	return text, x.count(len(text), 0, 0)
}

// property exports, and then frees, what reading a property returned.
func (x *exporter) property(read lib.TJSValue, key func() string) (value.Value, error) {
	v, err := x.check(read)
	if err != nil {
		return nil, err
	}
	defer x.Free(v)
	return x.member(v, key)
}
