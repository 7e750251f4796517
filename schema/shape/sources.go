package shape

import (
	"slices"
	"strings"

	"bgltools/schema/jsontree"
)

var kindNames = [...]string{"string", "number", "boolean", "null", "object", "array"}

func kindNamed(name string) Kinds {
	if name == "integer" {
		return Number
	}
	if i := slices.Index(kindNames[:], name); i >= 0 {
		return 1 << i
	}
	return anyKinds
}

// OfLiteral returns the shape of a written value.
func OfLiteral(literal *jsontree.Node) *Shape {
	budget := maxSize
	return ofLiteral(literal, maxDepth, &budget)
}

func ofLiteral(literal *jsontree.Node, levels int, budget *int) *Shape {
	*budget--
	if literal == nil || literal.Broken || levels == 0 || *budget < 0 {
		return nil
	}
	switch literal.Kind {
	case jsontree.Array:
		items := Never
		for i := 0; i < len(literal.Children()) && items != nil; i++ {
			items = Join(items, ofLiteral(&literal.Children()[i], levels-1, budget))
		}
		return ArrayOf(items)
	case jsontree.Object:
		return ofMembers(literal, Closed, func(member *jsontree.Node) Field { return Field{Shape: ofLiteral(member, levels-1, budget)} })
	}
	return Of(kindNamed(literal.ValueKind().String()))
}

// ofMembers makes a field of each member. Of two with one key, the last counts.
func ofMembers(object *jsontree.Node, others Others, fieldOf func(*jsontree.Node) Field) *Shape {
	members := object.Members()
	if len(members) > maxFields {
		return Of(Object)
	}
	fields := make([]Field, 0, len(members))
	for i := range members {
		if member := &members[i]; object.Get(member.Key) == member {
			field := fieldOf(member)
			field.Name = member.Key
			fields = append(fields, field)
		}
	}
	return ObjectOf(others, fields...)
}

// OfSchema returns the shape of the values that obey a JSON Schema. A schema without
// "type" is taken to mean an object if it has "properties", and an array if it has "items".
func OfSchema(jsonSchema *jsontree.Node) *Shape {
	reader := schemaReader{root: jsonSchema, budget: maxSize}
	return reader.read(jsonSchema, maxDepth)
}

type schemaReader struct {
	root   *jsontree.Node
	budget int
}

func (r *schemaReader) read(schema *jsontree.Node, levels int) *Shape {
	r.budget--
	if !schema.Is(jsontree.Object) || schema.Broken || levels == 0 || r.budget < 0 || isFiller(schema) {
		return nil
	}
	if schema.Get("behavior").Lists("board") {
		return nil // Whatever its type says, a board may be a reference or an object.
	}
	if pointer, isLocal := strings.CutPrefix(schema.Get("$ref").Str(), "#/"); isLocal {
		return r.read(r.root.Find("/"+pointer), levels-1)
	}
	kinds := declaredKinds(schema)
	if choices := r.alternatives(schema, levels); choices != nil && schema.Get("properties") == nil && schema.Get("items") == nil {
		return choices.Only(kinds)
	}
	result := Of(kinds & Scalars)
	if schema.Get("nullable").Truthy() {
		result = Of(kinds&Scalars | Null)
	}
	if kinds&Array != 0 {
		var items *Shape
		if schema.Get("prefixItems") == nil {
			items = r.read(schema.Get("items"), levels-1)
		}
		result = Join(result, ArrayOf(items))
	}
	if kinds&Object != 0 {
		result = Join(result, r.object(schema, levels))
	}
	return result
}

// isFiller reports whether a property's schema is the one that Breadboard's builder writes for any port of which it knows nothing.
func isFiller(property *jsontree.Node) bool {
	return len(property.Children()) == 2 && property.Key != "" && property.Get("title").Str() == property.Key && property.Get("type").Str() == "string"
}

// alternatives joins the shapes of "anyOf" or "oneOf". It is nil where there are none.
func (r *schemaReader) alternatives(schema *jsontree.Node, levels int) *Shape {
	choices := schema.Get("anyOf").Items()
	if len(choices) == 0 {
		choices = schema.Get("oneOf").Items()
	}
	if len(choices) == 0 {
		return nil
	}
	joined := Never
	for i := range choices {
		joined = Join(joined, r.read(&choices[i], levels-1))
	}
	return joined
}

func declaredKinds(schema *jsontree.Node) (kinds Kinds) {
	declared := schema.Get("type")
	for _, name := range declared.Items() {
		kinds |= kindNamed(name.Str())
	}
	switch {
	case kinds != 0:
		return kinds
	case declared != nil:
		return kindNamed(declared.Str())
	case schema.Get("properties") != nil:
		return Object
	case schema.Get("items") != nil:
		return Array
	}
	for _, choice := range schema.Get("enum").Items() {
		kinds |= kindNamed(choice.Kind.String())
	}
	if kinds == 0 {
		return anyKinds
	}
	return kinds
}

func (r *schemaReader) object(schema *jsontree.Node, levels int) *Shape {
	properties := schema.Get("properties")
	if len(properties.Members()) == 0 {
		if schema.Get("behavior").Lists("llm-content") {
			return usualContent()
		}
		return Of(Object)
	}
	others := Declared
	switch extra := schema.Get("additionalProperties"); {
	case extra.Truthy() || schema.Get("patternProperties") != nil || schema.Get("allOf") != nil || schema.Get("anyOf") != nil || schema.Get("oneOf") != nil:
		others = Open
	case extra != nil:
		others = Closed
	}
	required := schema.Get("required")
	return ofMembers(properties, others, func(property *jsontree.Node) Field {
		return Field{Shape: r.read(property, levels-1), Optional: !required.Lists(property.Key), Doc: property.Get("description").Str()}
	})
}
