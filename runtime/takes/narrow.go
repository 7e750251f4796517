package takes

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"bgltools/schema/lists"
	"bgltools/schema/value"
)

// TakesLess says how the port refuses a value that it took as it was before, as in "it must now be of the type number". It is "" if no such way is seen.
func (p Port) TakesLess(ctx context.Context, before Port) string {
	return narrowing(before.inForce(ctx), p.inForce(ctx), "it")
}

// inForce returns the constraints, or nil if they forbid nothing, since the port's own default or example breaks them.
func (p Port) inForce(ctx context.Context) *value.Object {
	if slices.ContainsFunc(p.Suggestions(), func(own value.Value) bool { return p.fault(ctx, own) != nil }) {
		return nil
	}
	return p.constraints
}

// narrowing compares two JSON Schemas, either of which may be nil. subject names the value that they describe.
func narrowing(before, now *value.Object, subject string) string {
	if before.Len() > 0 && value.Equal(before, now) || now.Len() == 0 {
		return ""
	}
	for _, was := range alternatives(before) {
		reasons := lists.Map(alternatives(now), func(is *value.Object) string { return narrowingOfOne(was, is, subject) })
		if !slices.Contains(reasons, "") {
			return reasons[0]
		}
	}
	return ""
}

// alternatives splits a schema by its "anyOf", "oneOf", "enum" or list of types.
func alternatives(schema *value.Object) (all []*value.Object) {
	for _, split := range [...]struct{ list, one string }{{"enum", "const"}, {"anyOf", ""}, {"oneOf", ""}, {"type", "type"}} {
		for _, item := range schema.List(split.list) {
			part, _ := item.(*value.Object)
			if split.one != "" {
				part = value.ObjectOf(split.one, item)
			}
			all = append(all, schema.Without(split.list).Overlay(part))
		}
		if all != nil {
			return all
		}
	}
	return []*value.Object{schema}
}

func narrowingOfOne(before, now *value.Object, subject string) string {
	if only, isOne := before.Lookup("const"); isOne {
		if fault := (Port{constraints: now}).fault(context.Background(), only); fault != nil {
			return fmt.Sprintf("%s can no longer be %s", subject, value.JSON(only))
		}
		return ""
	}
	if now.Has("const") {
		return subject + " must now be one of a few values"
	}
	if reason := lostType(before, now); reason != "" {
		return subject + reason
	}
	for _, limit := range limits {
		was, hadOne := before.Lookup(limit.keyword)
		is, hasOne := now.Lookup(limit.keyword)
		if hasOne && (!hadOne || limit.isTighter(was, is)) && !limit.isTrivial(is) {
			return fmt.Sprintf("%s must now meet %q: %s", subject, limit.keyword, value.JSON(is))
		}
	}
	for _, name := range now.List("required") {
		if !before.Lists("required", value.Text(name)) {
			return fmt.Sprintf("%s must now have %q", subject, value.Text(name))
		}
	}
	if now.Get("additionalProperties") == false && before.Get("additionalProperties") != false {
		return subject + " can now have no other keys than those listed"
	}
	for _, section := range [...]string{"properties", "$defs", "definitions"} {
		for name := range before.Object(section).All() {
			if section == "properties" && !now.Object(section).Has(name) && now.Get("additionalProperties") == false {
				return fmt.Sprintf("%s can no longer have %q", subject, name)
			}
			if reason := narrowing(before.Object(section).Object(name), now.Object(section).Object(name), fmt.Sprintf("its %q", name)); reason != "" {
				return reason
			}
		}
	}
	return narrowing(before.Object("items"), now.Object("items"), "each item")
}

func lostType(before, now *value.Object) string {
	types := func(schema *value.Object) []value.Value {
		if one := schema.Text("type"); one != "" {
			return []value.Value{one}
		}
		return schema.List("type")
	}
	was, is := types(before), types(now)
	isLost := func(name value.Value) bool {
		isAmong := func(other value.Value) bool {
			return value.Equal(other, name) || other == "number" && name == "integer"
		}
		return !slices.ContainsFunc(is, isAmong)
	}
	if len(is) > 0 && (len(was) == 0 || slices.ContainsFunc(was, isLost)) {
		return " must now be of the type " + value.Text(now.Get("type"))
	}
	return ""
}

// limit is a keyword that rules out values.
type limit struct {
	keyword string
	// direction is 1 for a lower bound, -1 for an upper one, and 0 where any change may rule out more.
	direction float64
}

var limits = []limit{
	{"minimum", 1}, {"exclusiveMinimum", 1}, {"minLength", 1}, {"minItems", 1}, {"minProperties", 1},
	{"maximum", -1}, {"exclusiveMaximum", -1}, {"maxLength", -1}, {"maxItems", -1}, {"maxProperties", -1},
	{"pattern", 0}, {"multipleOf", 0}, {"uniqueItems", 0},
}

func (l limit) isTighter(was, is value.Value) bool {
	if l.direction == 0 {
		return !value.Equal(was, is)
	}
	before, _ := was.(float64)
	now, _ := is.(float64)
	return (now-before)*l.direction > 0
}

// isTrivial reports whether a setting rules out nothing, as "minLength": 0 does.
func (l limit) isTrivial(setting value.Value) bool {
	boundsACount := l.direction > 0 && !strings.HasSuffix(l.keyword, "inimum")
	return setting == false || boundsACount && setting == 0.0
}
