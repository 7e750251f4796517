package value

import "fmt"

// MeasuredDepth is the deepest nesting that RoughSize follows.
const MeasuredDepth = 900

// RoughSize returns about how many bytes a value has as JSON. It stops once that passes limit,
// and takes a value that is nested too deep to be past it. see, if set, gets each object on the way.
func RoughSize(v Value, limit int, see func(*Object)) int {
	m := estimate{limit: limit, see: see}
	m.add(v, 0)
	return m.size
}

type estimate struct {
	size, limit int
	see         func(*Object)
}

func (m *estimate) add(v Value, depth int) {
	const punctuation = 4
	m.size += punctuation
	if depth > MeasuredDepth {
		m.size += m.limit
	}
	switch v := v.(type) {
	case string:
		m.size += len(v)
	case []byte:
		m.size += len(v)
	case []Value:
		for i := 0; i < len(v) && m.size <= m.limit; i++ {
			m.add(v[i], depth+1)
		}
	case *Object:
		if m.see != nil {
			m.see(v)
		}
		for i, members := 0, v.Members(); i < len(members) && m.size <= m.limit; i++ {
			m.size += punctuation + len(members[i].Key)
			m.add(members[i].Value, depth+1)
		}
	}
}

// Abridge returns about room bytes of a value, which its members share, so that a long one does not hide
// those after it. It takes no time for what is left out. cut shortens a text to a number of bytes.
func Abridge(v Value, room int, cut func(text string, size int) string) Value {
	const leastRoom = 24
	size := max(room, leastRoom)
	if RoughSize(v, size, nil) <= size {
		return v
	}
	switch v := v.(type) {
	case string:
		return cut(v, size)
	case []Value:
		items := abridgeEach(len(v), room, cut, func(i int) Member { return Member{Value: v[i]} })
		if len(items) < len(v) {
			items = append(items, fmt.Sprintf("… %d more", len(v)-len(items)))
		}
		return items
	case *Object:
		object, members := NewObject(0), v.Members()
		for i, member := range abridgeEach(len(members), room, cut, func(i int) Member { return members[i] }) {
			object.Set(cut(members[i].Key, size), member)
		}
		if object.Len() < len(members) {
			object.Set("…", fmt.Sprintf("%d more", len(members)-object.Len()))
		}
		return object
	}
	return v
}

// abridgeEach returns the first of count members, as many as have room.
func abridgeEach(count, room int, cut func(string, int) string, at func(int) Member) (abridged []Value) {
	// At most eight members share the room, since a few whole ones say more than a word of each.
	const mostSharing, brackets = 8, 8
	room -= brackets
	for i := 0; i < count && room > 0; i++ {
		member := at(i)
		share := room/min(count-i, mostSharing) - len(member.Key)
		v := Abridge(member.Value, share, cut)
		abridged = append(abridged, v)
		room -= len(member.Key) + RoughSize(v, room, nil)
	}
	return abridged
}
