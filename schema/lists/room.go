package lists

import "slices"

// Room is memory that is handed out piece by piece, which costs less than allocating each.
type Room[T any] []T

// Take returns count values, which are zero unless the room began as memory that was used before.
// If it must allocate, it leaves room for about that many more.
func (r *Room[T]) Take(count, more int) []T {
	if count > len(*r) {
		*r = slices.Grow(Room[T](nil), count+more)
		*r = (*r)[:cap(*r)]
	}
	taken := (*r)[:count:count]
	*r = (*r)[count:]
	return taken
}

// New returns a copy of v in the room. For more, see Take.
func (r *Room[T]) New(v T, more int) *T {
	made := &r.Take(1, more)[0]
	*made = v
	return made
}
