package runtime

import (
	"encoding/json"
	"fmt"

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
type seenParts map[any]bool

func (s seenParts) isValue(v any) bool {
	switch v.(type) {
	case nil, bool, float64, string:
		return true
	case []value.Value, *value.Object:
		seen := s[value.Identity(v)]
		s[value.Identity(v)] = true
		return seen || !value.AnyPart(v, func(part any) bool { return !s.isValue(part) })
	}
	return false
}
