package runtime

import (
	"encoding/json"
	"fmt"
	"slices"

	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// portValues takes values from an embedder. One that is not a value.Value,
// such as an int, a []string or a struct, becomes what encoding/json makes of it.
func portValues(given *value.Object) (*value.Object, error) {
	converted := given
	for name, v := range given.All() {
		if (seenParts{}).isValue(v) {
			continue
		}
		text, err := json.Marshal(v)
		if err == nil {
			v, err = jsontree.Decode(string(text))
		}
		if err != nil {
			return nil, fmt.Errorf("the value of %q is not JSON: %w", name, err)
		}
		converted = converted.Overlay(value.ObjectOf(name, v))
	}
	return converted, nil
}

// seenParts holds the containers that have been looked at. Values share their
// parts, so a small one can have more paths through it than could ever be walked.
type seenParts map[part]bool

type part struct {
	start  any
	length int
}

func (s seenParts) isNew(p part) bool {
	seen := s[p]
	s[p] = true
	return !seen
}

func (s seenParts) isValue(v any) bool {
	switch v := v.(type) {
	case nil, bool, float64, string:
		return true
	case []value.Value:
		return len(v) == 0 || !s.isNew(part{&v[0], len(v)}) || !slices.ContainsFunc(v, func(item any) bool { return !s.isValue(item) })
	case *value.Object:
		return !s.isNew(part{start: v}) || !slices.ContainsFunc(v.Members(), func(member value.Member) bool { return !s.isValue(member.Value) })
	}
	return false
}
