package jsonkit

import (
	"context"
	"fmt"
	"strings"

	"bgltools/runtime/component"
	"bgltools/schema/value"
)

func schemish() *component.Definition {
	return &component.Definition{
		Name:       "schemish",
		Deprecated: true,
		Doc:        "Turns a JSON Schema into a sketch of its values for a prompt, with each type and description where the value would be.",
		Ports: component.Ports{
			Inputs:  []component.Port{{Name: "schema", Type: component.Object, Required: true, Doc: "The schema."}},
			Outputs: []component.Port{{Name: "schemish", Type: component.Object | component.Array | component.String, Doc: "The sketch."}},
		},
		Run: func(_ context.Context, _ component.Call, inputs *value.Object) (*value.Object, error) {
			if inputs.Get("schema") == nil {
				return nil, emptyPort("schema")
			}
			sketch, err := sketchOf(inputs.Get("schema"))
			return value.ObjectOf("schemish", sketch), err
		},
	}
}

func sketchOf(v value.Value) (value.Value, error) {
	schema, _ := v.(*value.Object)
	if value.Empty(schema.Get("type")) {
		return "Any JSON object", nil
	}
	switch schema.Text("type") {
	case "string", "number", "integer", "boolean":
		return scalarSketch(schema), nil
	case "array":
		item, err := sketchOf(schema.Get("items"))
		return []value.Value{item}, err
	case "object":
		properties := value.NewObject(0)
		for name, property := range schema.Object("properties").All() {
			sketch, err := sketchOf(property)
			if err != nil {
				return nil, err
			}
			properties.Set(name, sketch)
		}
		return properties, nil
	}
	return nil, fmt.Errorf("the type %s cannot be written as schemish", value.JSON(schema.Get("type")))
}

func scalarSketch(schema *value.Object) string {
	sketch := schema.Text("type")
	if description := schema.Get("description"); description != nil {
		sketch += ", " + value.Text(description)
	}
	var choices []string
	for _, choice := range schema.List("enum") {
		choices = append(choices, `"`+value.Text(choice)+`"`)
	}
	if choices != nil {
		sketch += " (one of: " + strings.Join(choices, ", ") + ")"
	}
	return sketch
}

func objectToSchema() *component.Definition {
	return &component.Definition{
		Name:       "objectToSchema",
		Deprecated: true,
		Doc:        "Infers a JSON Schema from a value.",
		Ports: component.Ports{
			Inputs: []component.Port{{Name: "object", Required: true, Doc: "The value."}},
			Outputs: []component.Port{
				{Name: "objectSchema", Type: component.Object, Doc: "The whole schema."},
				{Name: "type", Type: component.String, Doc: "The type of the value."},
				{Name: "properties", Type: component.Object, Doc: "For an object, the schemas of its properties."},
				{Name: "items", Type: component.Object, Doc: "For an array whose items all have one schema, that schema."},
			},
		},
		Run: func(_ context.Context, _ component.Call, inputs *value.Object) (*value.Object, error) {
			if value.Empty(inputs.Get("object")) {
				return nil, emptyPort("object")
			}
			schema := inferSchema(inputs.Get("object"))
			return schema.Overlay(value.ObjectOf("objectSchema", schema)), nil
		},
	}
}

func inferSchema(v value.Value) *value.Object {
	schema := value.ObjectOf("type", value.TypeName(v))
	switch v := v.(type) {
	case *value.Object:
		properties := value.NewObject(v.Len())
		for name, member := range v.All() {
			properties.Set(name, inferSchema(member))
		}
		schema.Set("properties", properties)
	case []value.Value:
		if items := commonSchema(v); items != nil {
			schema.Set("items", items)
		}
	}
	return schema
}

// commonSchema returns the schema that every item infers, or nil.
func commonSchema(items []value.Value) (common *value.Object) {
	for _, item := range items {
		if schema := inferSchema(item); common == nil {
			common = schema
		} else if !value.Equal(common, schema) {
			return nil
		}
	}
	return common
}
