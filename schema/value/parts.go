package value

import (
	"slices"
	"strconv"

	"bgltools/schema/lists"
)

// IsContainer reports whether v is a list or an object.
func IsContainer(v Value) bool {
	_, isList := v.([]Value)
	_, isObject := v.(*Object)
	return isList || isObject
}

// MapParts returns a list or an object with what convert gives for each item or member. Any other value stays as it is.
func MapParts(v Value, convert func(Value) Value) Value {
	switch v := v.(type) {
	case []Value:
		return lists.Map(v, convert)
	case *Object:
		converted := NewObject(v.Len())
		for key, member := range v.All() {
			converted.Set(key, convert(member))
		}
		return converted
	}
	return v
}

// AnyPart reports whether an item of a list, or a member of an object, passes a test.
func AnyPart(v Value, test func(Value) bool) bool {
	items, _ := v.([]Value)
	object, _ := v.(*Object)
	return slices.ContainsFunc(items, test) || slices.ContainsFunc(object.Members(), func(m Member) bool { return test(m.Value) })
}

// Parts returns the members of an object, or the items of a list with their indexes as keys. The caller must not change them.
func Parts(v Value) []Member {
	if object, isObject := v.(*Object); isObject {
		return object.Members()
	}
	items, _ := v.([]Value)
	parts := make([]Member, len(items))
	for i, item := range items {
		parts[i] = Member{strconv.Itoa(i), item}
	}
	return parts
}

// Identity returns a key that is equal for a value and itself, without looking at its parts.
// Values are never changed once shared, so the address of a list is enough.
func Identity(v Value) any {
	switch v := v.(type) {
	case []Value:
		return sliceIdentity(v)
	case []byte:
		return sliceIdentity(v)
	}
	return v
}

func sliceIdentity[T any](items []T) any {
	type slice struct {
		first  *T
		length int
	}
	if len(items) == 0 {
		return slice{}
	}
	return slice{&items[0], len(items)}
}
