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
	object, isObject := schema.(*value.Object)
	if !isObject {
		return value.MapParts(schema, Numbers)
	}
	restored := value.NewObject(object.Len())
	for keyword, v := range object.All() {
		switch {
		case isLongInteger(v) && slices.Contains(bounds, keyword):
			restored.Set(keyword, json.Number(v.(string)))
		case isLongInteger(v) && keyword == "const":
			restored.Set("enum", bothForms([]value.Value{v}, object))
		case object.List(keyword) != nil && keyword == "enum":
			restored.Set(keyword, bothForms(object.List(keyword), object))
		default:
			restored.Set(keyword, Numbers(v))
		}
	}
	return restored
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

var bounds = []string{"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "maxLength", "maxItems", "maxProperties"}

func isLongInteger(v value.Value) bool {
	text, _ := v.(string)
	return jsontree.IsLongInteger(text)
}

func holdsLongInteger(v value.Value) bool {
	return isLongInteger(v) || value.AnyPart(v, holdsLongInteger)
}
