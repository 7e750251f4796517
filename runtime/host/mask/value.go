package mask

import (
	"encoding/base64"
	"slices"

	"bgltools/runtime/component"
	"bgltools/schema/value"
)

// Value returns v with every secret hidden, in keys and in the data of inline parts too. A number
// that equals a secret becomes a string. What holds no secret is shared, not copied.
func (s *Set) Value(v value.Value) value.Value {
	if s != nil {
		v, _ = s.value(v)
	}
	return v
}

func (s *Set) value(v value.Value) (masked value.Value, changed bool) {
	switch v := v.(type) {
	case string:
		if hidden := s.hide(v, true); hidden != v {
			return hidden, true
		}
	case float64:
		if !s.given.isEmpty() && s.given.has(value.FormatNumber(v)) {
			return Hidden, true
		}
	case []value.Value:
		if items, changed := mapShared(v, s.value); changed {
			return items, true
		}
	case *value.Object:
		if members, changed := mapShared(v.Members(), s.member); changed {
			return value.FromMembers(members), true
		}
	}
	return v, false
}

func (s *Set) member(member value.Member) (value.Member, bool) {
	if part, isObject := member.Value.(*value.Object); isObject && member.Key == "inlineData" {
		members, changed := mapShared(part.Members(), s.inlineMember)
		return value.Member{Key: member.Key, Value: value.FromMembers(members)}, changed
	}
	key := s.hide(member.Key, true)
	masked, changed := s.value(member.Value)
	return value.Member{Key: key, Value: masked}, changed || key != member.Key
}

// inlineMember masks an inline part's bytes rather than their base64, which so stays valid.
func (s *Set) inlineMember(member value.Member) (value.Member, bool) {
	digits, isText := member.Value.(string)
	if !isText || member.Key != "data" || s.given.has(digits) {
		return s.member(member)
	}
	data, err := component.DecodeInline(digits)
	if err != nil {
		return s.member(member)
	}
	masked := digits
	if hidden := s.Data(string(data)); hidden != string(data) {
		masked = base64.StdEncoding.EncodeToString([]byte(hidden))
	}
	masked = s.hide(masked, false) // The digits themselves may be a secret.
	return value.Member{Key: member.Key, Value: masked}, masked != digits
}

// mapShared maps items, and copies the slice only if one of them changes.
func mapShared[T any](items []T, change func(T) (T, bool)) (mapped []T, changed bool) {
	for i, item := range items {
		if item, differs := change(item); differs {
			if mapped == nil {
				mapped = slices.Clone(items)
			}
			mapped[i] = item
		}
	}
	return mapped, mapped != nil
}
