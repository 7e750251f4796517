package value

import (
	"cmp"
	"iter"
	"maps"
	"math"
	"slices"
	"strconv"

	"bgltools/schema/lists"
)

// Member is one key of an object, with its value.
type Member struct {
	Key   string
	Value Value
}

// Object is a JSON object in JavaScript's order: array-index keys ascending,
// then the others as they were added. A nil *Object reads as an empty one.
type Object struct {
	members  []Member
	numbered int            // how many leading members have array-index keys
	named    map[string]int // positions after those, once scanning would be slow
}

const scanLimit = 12

// NewObject returns an empty object with room for that many members.
func NewObject(capacity int) *Object {
	// Most visits have one port or two, and a run makes an object for each: one allocation serves those.
	switch capacity {
	case 1:
		small := new(struct {
			Object
			room [1]Member
		})
		small.members = small.room[:0]
		return &small.Object
	case 2:
		small := new(struct {
			Object
			room [2]Member
		})
		small.members = small.room[:0]
		return &small.Object
	}
	return &Object{members: make([]Member, 0, capacity)}
}

// ObjectOf returns the object of alternating keys and values.
func ObjectOf(keysAndValues ...Value) *Object {
	o := NewObject(len(keysAndValues) / 2)
	for i := 0; i < len(keysAndValues); i += 2 {
		o.Set(keysAndValues[i].(string), keysAndValues[i+1])
	}
	return o
}

// FromMembers returns the object of these members, and keeps the slice.
// Of two with one key, the first gives the position and the last the value.
func FromMembers(members []Member) *Object {
	if slices.ContainsFunc(members, func(m Member) bool { return isArrayIndex(m.Key) }) {
		slices.SortStableFunc(members, func(a, b Member) int { return compareKeys(a.Key, b.Key) })
	}
	o := &Object{members: members[:0]}
	for _, m := range members {
		o.Set(m.Key, m.Value)
	}
	return o
}

// Len returns the number of members.
func (o *Object) Len() int { return len(o.Members()) }

// Members returns the members in order. The caller must not change them.
func (o *Object) Members() []Member {
	if o == nil {
		return nil
	}
	return o.members
}

// All yields the members in order.
func (o *Object) All() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		for _, m := range o.Members() {
			if !yield(m.Key, m.Value) {
				return
			}
		}
	}
}

// Keys returns the keys in order.
func (o *Object) Keys() []string {
	return lists.Map(o.Members(), func(m Member) string { return m.Key })
}

// Lookup returns the value of key, and whether the key is present.
func (o *Object) Lookup(key string) (Value, bool) {
	if o == nil {
		return nil, false
	}
	if i, ok := o.find(key); ok {
		return o.members[i].Value, true
	}
	return nil, false
}

// Has reports whether key is present, if only as null.
func (o *Object) Has(key string) bool {
	_, ok := o.Lookup(key)
	return ok
}

// Get returns the value of key, or nil if it is absent.
func (o *Object) Get(key string) Value {
	v, _ := o.Lookup(key)
	return v
}

// Text returns the value of key if it is a string, and otherwise "".
func (o *Object) Text(key string) string {
	text, _ := o.Get(key).(string)
	return text
}

// Object returns the value of key if it is an object, and otherwise nil.
func (o *Object) Object(key string) *Object {
	object, _ := o.Get(key).(*Object)
	return object
}

// List returns the value of key if it is an array, and otherwise nil.
func (o *Object) List(key string) []Value {
	list, _ := o.Get(key).([]Value)
	return list
}

// Lists reports whether the value of key is an array that holds the string item.
func (o *Object) Lists(key, item string) bool {
	return slices.Contains(o.List(key), Value(item))
}

// Set adds or replaces a member. Only an object's maker may call it, before sharing it.
func (o *Object) Set(key string, v Value) {
	i, ok := o.find(key)
	switch {
	case ok:
		o.members[i].Value = v
	case isArrayIndex(key):
		o.members = slices.Insert(o.members, i, Member{key, v})
		o.numbered++
	default:
		o.members = append(o.members, Member{key, v})
		o.indexLast()
	}
}

// Clone returns a shallow copy that the caller may Set.
func (o *Object) Clone() *Object {
	if o == nil {
		return &Object{}
	}
	return &Object{members: slices.Clone(o.members), numbered: o.numbered, named: maps.Clone(o.named)}
}

// Overlay returns a copy of o with the members of top laid over it.
func (o *Object) Overlay(top *Object) *Object {
	return FromMembers(slices.Concat(o.Members(), top.Members()))
}

// Without returns a copy that lacks these keys.
func (o *Object) Without(keys ...string) *Object {
	rest := NewObject(o.Len())
	for _, m := range o.Members() {
		if !slices.Contains(keys, m.Key) {
			rest.Set(m.Key, m.Value)
		}
	}
	return rest
}

// MarshalJSON lets an object be a field of a struct that another library encodes.
func (o *Object) MarshalJSON() ([]byte, error) { return AppendJSON(nil, o), nil }

// find returns the position of key or, for an absent array index, where it belongs.
func (o *Object) find(key string) (int, bool) {
	if o.numbered > 0 && isArrayIndex(key) {
		return slices.BinarySearchFunc(o.members[:o.numbered], key, func(m Member, key string) int {
			return compareKeys(m.Key, key)
		})
	}
	if o.named != nil {
		i, ok := o.named[key]
		return o.numbered + i, ok
	}
	for i := o.numbered; i < len(o.members); i++ {
		if o.members[i].Key == key {
			return i, true
		}
	}
	return 0, false
}

func (o *Object) indexLast() {
	named := o.members[o.numbered:]
	if len(named) <= scanLimit {
		return
	}
	if o.named == nil {
		o.named = make(map[string]int, cap(named))
	}
	for i := len(o.named); i < len(named); i++ {
		o.named[named[i].Key] = i
	}
}

func isArrayIndex(key string) bool {
	if key == "" || key[0] > '9' || key[0] < '1' {
		return key == "0"
	}
	n, err := strconv.ParseUint(key, 10, 32)
	return err == nil && n < math.MaxUint32
}

// compareKeys puts array indexes first, ascending, and ranks all other keys alike.
func compareKeys(a, b string) int {
	switch aIndex, bIndex := isArrayIndex(a), isArrayIndex(b); {
	case aIndex && bIndex:
		return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
	case aIndex:
		return -1
	case bIndex:
		return 1
	}
	return 0
}
