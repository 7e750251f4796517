package rules

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"bgltools/analysis/edit"
	"bgltools/analysis/sema"
	"bgltools/runtime/component"
	"bgltools/schema/jsontree"
	"bgltools/schema/words"
)

func portSchemaRules() []*Rule {
	withPort := func(port string) Example {
		return example(`{"id": "ask", "type": "input", "configuration": {"schema": {"properties": {"text": `+port+"}}}},\n"+say, askToSay)
	}
	return []*Rule{{
		Name: "port-schema", Severity: Warning, checkParts: checkPortSchemas,
		Summary: "A port's schema is not JSON Schema, or its default does not parse.",
		Explanation: "Each keyword must have the form that JSON Schema gives it, in the schema of a `validateJson` or a `cast` too. Breadboard's habits are accepted: the type `board`, keywords of its own such as `behavior`, " +
			"and defaults that do not match their type. A `default` is JSON text where its port has a `type` other than `string`, and a run fails on one that does not parse.",
		Fix:   "Changes a misspelt type to the near one.",
		Wrong: withPort(`{"type": "strng"}`),
		Right: withPort(`{"type": "string"}`),
	}}
}

func checkPortSchemas(g *graphCheck) {
	for i := range g.Nodes {
		node := g.Node(i)
		members := node.Config.Members()
		for k := range members {
			member := &members[k]
			switch reader := (schemaReader{graphCheck: g, node: node}); {
			case node.Source.Broken || member.Kind == jsontree.Null:
			case node.Holds(member.Key) == component.ValueSchema && member.Kind == jsontree.Object:
				reader.read(member)
				reader.checkKeywords(member)
			case node.Holds(member.Key) == component.ValueSchema && member.Str() != "" && node.Input(member.Key).Type.Overlaps(component.String):
				reader.readText(member)
			case node.Holds(member.Key) == component.PortSchema:
				reader.read(member)
				reader.checkKeywords(member)
				ports := member.Get("properties").Members()
				for p := range ports {
					reader.readDefault(&ports[p])
				}
			}
		}
	}
}

// schemaReader holds the schemas of one node against the forms of JSON Schema's keywords, from draft 4 to 2020-12.
type schemaReader struct {
	*graphCheck
	node *sema.Node
	// text is the string that holds the schema, where that is given as JSON text.
	text *jsontree.Node
}

func (r schemaReader) readText(text *jsontree.Node) {
	root, errs := jsontree.Parse(text.Text())
	if len(errs) > 0 {
		r.reportValue(text, "a schema in a string must be JSON text: %s", errs[0].Message)
		return
	}
	r.text = text
	r.read(root)
	r.checkKeywords(root)
}

// constraints are the keywords that say something of a value, or lead to a schema that does. annotations say nothing of it.
const (
	constraints = "type properties patternProperties additionalProperties required items prefixItems enum const $ref $dynamicRef allOf anyOf oneOf not if " +
		"minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength pattern minItems maxItems uniqueItems contains " +
		"minProperties maxProperties propertyNames dependencies dependentRequired dependentSchemas unevaluatedProperties unevaluatedItems"
	annotations = "$schema $id $comment $defs definitions title description default examples format behavior nullable readOnly writeOnly deprecated icon"
)

// checkKeywords reports a schema that is an example of the value, or that lists its members outside "properties".
func (r schemaReader) checkKeywords(root *jsontree.Node) {
	members := root.Members()
	isAmong := func(keywords string) func(jsontree.Node) bool {
		return func(member jsontree.Node) bool { return slices.Contains(strings.Fields(keywords), member.Key) }
	}
	if root.Get("properties") != nil {
		return
	}
	constrains := slices.ContainsFunc(members, isAmong(constraints))
	for i := range members {
		member := &members[i]
		if isAmong(constraints+" "+annotations)(*member) || strings.HasPrefix(member.Key, "x-") {
			continue
		}
		if !constrains || root.Get("type").Str() == "object" && (member.Get("type") != nil || slices.Contains(schemaTypes(), member.Str())) {
			r.reportValue(member, `%s is no keyword of JSON Schema, so it is ignored: describe each member under "properties", as in {"type": "object", "properties": {%[1]s: {"type": "string"}}}`, quote(member.Key))
			return
		}
	}
}

// span returns where a value of the schema is written in the file.
func (r schemaReader) span(v *jsontree.Node) jsontree.Span {
	if r.text == nil {
		return v.Span()
	}
	return r.spanWithin(r.text, v.Span().Start, v.Span().End)
}

func (r schemaReader) reportValue(v *jsontree.Node, format string, args ...any) *Finding {
	return r.reportAt(r.node.Node, cmp.Or(r.text, v), format, args...).marking(r.span(v))
}

func (r schemaReader) read(v *jsontree.Node) {
	switch v.Kind {
	case jsontree.Bool:
	case jsontree.Object:
		for i := range v.Children() {
			r.readKeyword(&v.Children()[i])
		}
	default:
		f := r.reportValue(v, `a schema must be an object, such as {"type": "string"}`)
		if slices.Contains(schemaTypes(), v.Str()) {
			f.Message = `a schema must be an object; did you mean {"type": ` + quote(v.Text()) + "}?"
		}
	}
}

func (r schemaReader) readAll(schemas *jsontree.Node) {
	for i := range schemas.Children() {
		r.read(&schemas.Children()[i])
	}
}

func (r schemaReader) readKeyword(keyword *jsontree.Node) {
	switch keyword.Key {
	case "type":
		r.readType(keyword)
	case "properties", "patternProperties", "definitions", "$defs":
		if r.expect(keyword, jsontree.Object, "an object of schemas by name") {
			r.readAll(keyword)
		}
	case "allOf", "anyOf", "oneOf", "prefixItems":
		if r.expect(keyword, jsontree.Array, "a list of schemas") {
			r.readAll(keyword)
		}
	case "items":
		if keyword.Kind == jsontree.Array {
			r.readAll(keyword)
		} else {
			r.read(keyword)
		}
	case "additionalProperties", "additionalItems", "contains", "propertyNames", "not", "if", "then", "else":
		r.read(keyword)
	case "required":
		const form = `a list of names, beside "properties"`
		if r.expect(keyword, jsontree.Array, form) && slices.ContainsFunc(keyword.Children(), func(name jsontree.Node) bool { return name.Kind != jsontree.String }) {
			r.reportForm(keyword, form)
		}
	case "enum", "examples", "behavior":
		r.expect(keyword, jsontree.Array, "a list")
	case "title", "description", "format", "pattern", "$ref":
		r.expect(keyword, jsontree.String, "a string")
	case "minimum", "maximum", "multipleOf":
		r.expect(keyword, jsontree.Number, "a number")
	case "minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties":
		if count := keyword.Float(); !keyword.Is(jsontree.Number) || count < 0 || count != math.Trunc(count) {
			r.reportForm(keyword, "a whole number, 0 or more")
		}
	case "uniqueItems", "readOnly", "writeOnly":
		r.expect(keyword, jsontree.Bool, "true or false")
	}
}

func (r schemaReader) expect(keyword *jsontree.Node, kind jsontree.Kind, form string) bool {
	if keyword.Kind != kind {
		r.reportForm(keyword, form)
	}
	return keyword.Kind == kind
}

func (r schemaReader) reportForm(keyword *jsontree.Node, form string) {
	r.reportValue(keyword, "in a schema, %s must be %s", quote(keyword.Key), form)
}

func schemaTypes() []string {
	return []string{"string", "number", "integer", "boolean", "object", "array", "null"}
}

func (r schemaReader) readType(keyword *jsontree.Node) {
	if keyword.Kind != jsontree.Array || len(keyword.Children()) == 0 {
		r.readTypeName(keyword)
	}
	items := keyword.Items()
	for i := range items {
		r.readTypeName(&items[i])
	}
}

func (r schemaReader) readTypeName(name *jsontree.Node) {
	if name.Str() == "board" || slices.Contains(schemaTypes(), name.Str()) {
		return
	}
	const choices = `use "string", "number", "integer", "boolean", "object", "array" or "null"`
	if name.Kind != jsontree.String {
		r.reportValue(name, "a type must be a string: "+choices)
		return
	}
	f := r.reportValue(name, "%s is not a type of JSON Schema", quote(name.Text()))
	if meant, isNear := words.Near(name.Text(), schemaTypes()); isNear && r.text != nil {
		f.suggest(meant, edit.Edit{Span: r.spanWithin(r.text, name.Span().Start+1, name.Span().End-1), Text: meant})
	} else if isNear {
		f.suggest(meant, edit.Replace(name, meant))
	} else {
		f.Message += ": " + choices
	}
}

func (r schemaReader) readDefault(port *jsontree.Node) {
	written, kind := port.Get("default"), port.Get("type")
	if !written.Is(jsontree.String) || kind == nil || kind.Str() == "string" || component.TypesOf(port) == component.Any {
		return
	}
	if _, errs := jsontree.Parse(written.Text()); len(errs) > 0 {
		r.reportValue(written, `the default of port %s must be JSON text, since its type is not "string", and a run that needs it fails: %s`, quote(port.Key), errs[0].Message)
	}
}
