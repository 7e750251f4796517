package recorded

import (
	"context"
	"strings"
	"unicode"

	"bgltools/runtime/standard"
	"bgltools/schema/jsontree"
	"bgltools/schema/shape"
	"bgltools/schema/value"
)

// Bounds on the work for one body.
const (
	longestText = 16 << 20
	mostItems   = 500
	deepest     = 12
)

// shapeOfText returns the shape of a text, with that of the JSON, XML or server-sent events that it holds.
func shapeOfText(text string) *shape.Shape { return textShape(text, deepest) }

func textShape(text string, levels int) *shape.Shape {
	if parsed := parse(text); parsed != nil {
		return shape.TextOf(shapeOf(parsed, levels))
	}
	return shape.Of(shape.String)
}

// parse returns nil for a text that holds no object or list.
func parse(text string) value.Value {
	text = strings.TrimSpace(text)
	if fenced, isFenced := strings.CutPrefix(text, "```"); isFenced { // as a model writes JSON
		text = strings.TrimSpace(strings.TrimSuffix(strings.TrimPrefix(fenced, "json"), "```"))
	}
	switch {
	case text == "" || len(text) > longestText:
	case text[0] == '{' || text[0] == '[':
		if parsed, err := jsontree.Decode(text); err == nil {
			return parsed
		}
	case text[0] == '<':
		if results, err := standard.Registry().Lookup("xmlToJson").Run(context.Background(), nil, value.ObjectOf("xml", text)); err == nil {
			return results.Get("json")
		}
	case strings.HasPrefix(text, "data: ") || strings.HasPrefix(text, "event: "):
		return standard.Chunks(text)
	}
	return nil
}

func shapeOf(v value.Value, levels int) *shape.Shape {
	if levels == 0 {
		return nil
	}
	switch v := v.(type) {
	case string:
		return textShape(v, levels-1)
	case float64:
		return shape.Of(shape.Number)
	case bool:
		return shape.Of(shape.Boolean)
	case []value.Value:
		items := shape.Never
		for i := 0; i < len(v); i += 1 + len(v)/mostItems {
			items = shape.Join(items, shapeOf(v[i], levels-1))
		}
		return shape.ArrayOf(items)
	case *value.Object:
		return objectShape(v, levels)
	}
	return shape.Of(shape.Null)
}

func objectShape(object *value.Object, levels int) *shape.Shape {
	if object.Len() > mostItems {
		return shape.Of(shape.Object)
	}
	fields := make([]shape.Field, 0, object.Len())
	for key, member := range object.All() {
		if isData(key) {
			return shape.Of(shape.Object)
		}
		// A key that is a part of the body would keep all of it in memory.
		fields = append(fields, shape.Field{Name: strings.Clone(key), Shape: shapeOf(member, levels-1)})
	}
	return shape.ObjectOf(shape.Closed, fields...)
}

// isData reports whether a key is a value, such as an id, a date or an address, and no member's name. A hover must not show it.
func isData(key string) bool {
	const longestName, mostDigits = 64, 3
	digits := 0
	for i, r := range key {
		if unicode.IsDigit(r) {
			digits++
		}
		if i > 0 && (r == '@' || r == '/') || r == '*' {
			return true
		}
	}
	return len(key) > longestName || digits > mostDigits || digits == len(key)
}
