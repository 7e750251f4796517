package history

import "bgltools/schema/value"

// measure returns about how large a value is, up to a little past limit, and the handles of the stored data in it.
func measure(v value.Value, limit int) (size int, handles []string) {
	size = value.RoughSize(v, limit, func(object *value.Object) {
		if handle := object.Object("storedData").Text("handle"); handle != "" {
			handles = append(handles, handle)
		}
	})
	return size, handles
}

// identity is equal for a value and itself. Values are never changed once shared, so an address is enough.
func identity(v value.Value) any {
	switch v := v.(type) {
	case []value.Value:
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
