package history

import "bgltools/schema/value"

// measure adds up about how large a value is as JSON, until that passes a limit.
type measure struct {
	size, limit int
	handles     []string
}

func measured(v value.Value, limit int) measure {
	m := measure{limit: limit}
	m.add(v, 0)
	return m
}

func (m *measure) fits() bool { return m.size <= m.limit }

func (m *measure) add(v value.Value, depth int) {
	const punctuation = 4
	if m.size += punctuation; depth > maxDepth {
		m.size += m.limit
	}
	switch v := v.(type) {
	case string:
		m.size += len(v)
	case []byte:
		m.size += len(v)
	case []value.Value:
		for i := 0; i < len(v) && m.fits(); i++ {
			m.add(v[i], depth+1)
		}
	case *value.Object:
		if handle := v.Object("storedData").Text("handle"); handle != "" {
			m.handles = append(m.handles, handle)
		}
		for i, members := 0, v.Members(); i < len(members) && m.fits(); i++ {
			m.size += punctuation + len(members[i].Key)
			m.add(members[i].Value, depth+1)
		}
	}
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
