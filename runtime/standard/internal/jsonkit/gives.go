package jsonkit

import (
	"bgltools/runtime/component"
	"bgltools/schema/jsontree"
	"bgltools/schema/shape"
)

func validatorGives(flow component.Flow) *shape.Shape {
	schema := component.Fixed(flow, "schema")
	if schema.Is(jsontree.String) {
		schema, _ = jsontree.Parse(schema.Text())
	}
	declared := describedBy(flow.Inputs().Member("schema"))
	if schema != nil {
		declared = shape.OfSchema(schema)
	}
	seen := flow.Inputs().Member("json").Parsed()
	return component.Giving("json", shape.WithSamples(declared, seen, seen.Origin()))
}

func xmlGives(flow component.Flow) *shape.Shape {
	seen := flow.Inputs().Member("xml").Parsed()
	return component.Giving("json", shape.WithSamples(shape.Of(shape.Array), seen, seen.Origin()))
}

// describedBy returns what a schema declares, as far as the schema's own shape tells: the names of its properties, but not their types.
func describedBy(schema *shape.Shape) *shape.Shape {
	if schema.Kinds() != shape.Object || schema.Others() != shape.Closed || schema.Member("type").May(shape.Array) || schema.Member("nullable") != shape.Never {
		return nil
	}
	if items, _ := schema.Field("items"); !items.Optional {
		return shape.ArrayOf(describedBy(items.Shape))
	}
	properties, _ := schema.Field("properties")
	if properties.Optional || properties.Shape.Others() != shape.Closed {
		return nil
	}
	var fields []shape.Field
	for _, property := range properties.Shape.Fields() {
		field := shape.Field{Name: property.Name, Optional: true}
		if !property.Optional {
			field.Shape = describedBy(property.Shape)
		}
		fields = append(fields, field)
	}
	return shape.ObjectOf(shape.Declared, fields...)
}
