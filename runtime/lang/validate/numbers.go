package validate

import (
	"encoding/json"
	"slices"

	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// Numbers returns a schema in which the long integers, which a value holds as strings, are numbers again.
// They are json.Numbers, so the result is for printing, and not for a wire.
func Numbers(schema value.Value) value.Value {
	if !holdsLongInteger(schema) {
		return schema
	}
	switch schema := schema.(type) {
	case []value.Value:
		items := make([]value.Value, len(schema))
		for i, item := range schema {
			items[i] = Numbers(item)
		}
		return items
	case *value.Object:
		restored := value.NewObject(schema.Len())
		for keyword, v := range schema.All() {
			switch {
			case isLongInteger(v) && isBound(keyword):
				restored.Set(keyword, json.Number(v.(string)))
			case isLongInteger(v) && keyword == "const":
				restored.Set("enum", bothForms([]value.Value{v}, schema))
			case schema.List(keyword) != nil && keyword == "enum":
				restored.Set(keyword, bothForms(schema.List(keyword), schema))
			default:
				restored.Set(keyword, Numbers(v))
			}
		}
		return restored
	}
	return schema
}

// bothForms adds the number of each choice that may have been written as one.
func bothForms(choices []value.Value, schema *value.Object) []value.Value {
	all := slices.Clone(choices)
	for _, choice := range choices {
		if isLongInteger(choice) && schema.Text("type") != "string" {
			all = append(all, json.Number(choice.(string)))
		}
	}
	return all
}

func isBound(keyword string) bool {
	switch keyword {
	case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "maxLength", "maxItems", "maxProperties":
		return true
	}
	return false
}

func isLongInteger(v value.Value) bool {
	text, _ := v.(string)
	return jsontree.IsLongInteger(text)
}

func holdsLongInteger(v value.Value) bool {
	switch v := v.(type) {
	case []value.Value:
		return slices.ContainsFunc(v, holdsLongInteger)
	case *value.Object:
		return slices.ContainsFunc(v.Members(), func(member value.Member) bool { return holdsLongInteger(member.Value) })
	}
	return isLongInteger(v)
}
