package complete

import (
	"strings"

	"bgltools/analysis/ide/hover"
	"bgltools/analysis/ide/markup"
	"bgltools/runtime/component"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

const (
	stringTemplate = `"` + emptyStop + `"`
	portTemplate   = `{ "type": "` + stopStart + "string" + stopEnd + `" }`
	portsTemplate  = `{ "type": "object", "properties": {` + emptyStop + `} }`
	nodeTemplate   = `{ "id": ` + stringTemplate + `, "type": ` + stringTemplate + ` }`
	wireTemplate   = `{ "from": ` + stringTemplate + `, "to": ` + stringTemplate + `, "out": ` + stringTemplate + `, "in": ` + stringTemplate + ` }`
	starTemplate   = `{ "from": ` + stringTemplate + `, "to": ` + stringTemplate + `, "out": "*" }`
	moduleTemplate = `{ "code": "export default (inputs) => ({` + emptyStop + `});" }`

	// boardMembers make a board that runs as it stands, and has no finding.
	boardMembers = `"title": "` + stopStart + "Untitled" + stopEnd + `",
"nodes": [
	{
		"id": "input",
		"type": "input",
		"configuration": {
			"schema": { "type": "object", "properties": { "text": { "type": "string" } } }
		}
	},
	{ "id": "output", "type": "output" }
],
"edges": [
	{ "from": "input", "to": "output", "out": "text", "in": "text" }
]`
)

// block puts members between braces, each on its own line.
func block(members string) string {
	return "{\n\t" + strings.ReplaceAll(members, "\n", "\n\t") + "\n}"
}

// snippets returns the ways to begin a value of a subschema.
func snippets(sub *schema.Subschema) []choice {
	snippet := func(name, detail, template string) choice {
		return choice{name: name, detail: detail, kind: Snippet, json: template, doc: func() markup.Page { return hover.Schema(sub) }}
	}
	switch sub.Name {
	case "board":
		return []choice{snippet("board", "an input wired to an output", block(boardMembers))}
	case "kit":
		members := `"url": "` + stopStart + "my-kit" + stopEnd + `",` + "\n" + `"nodes": ` + block(`"`+stopStart+"echo"+stopEnd+`": `+block(boardMembers))
		return []choice{snippet("kit", "a manifest with one component", block(members))}
	case "node":
		node := snippet("node", "id and type", nodeTemplate)
		node.fillsBackwards = true // The type is chosen from a list, and the id can then be made from it.
		return []choice{node}
	case "edge":
		return []choice{snippet("wire", "one port", wireTemplate), snippet("wire-all", "every port", starTemplate)}
	case "module":
		return []choice{snippet("module", "a default export", moduleTemplate)}
	case "ports":
		return []choice{snippet("schema", "declared ports", portsTemplate)}
	case "port":
		return []choice{snippet("port", "a type", portTemplate)}
	}
	return nil
}

// templateOfSchema returns what follows a key whose value has that subschema.
func templateOfSchema(sub *schema.Subschema) string {
	if sub == nil || len(sub.Kinds) == 0 {
		return "{" + emptyStop + "}"
	}
	if len(sub.Values) == 1 && sub.Kinds[0] == jsontree.String {
		return preset(sub.Values[0].Value())
	}
	return templateOfKind(sub.Kinds[0])
}

// templateOfPort returns what follows a port's key in a configuration.
func templateOfPort(port *component.Port) string {
	switch {
	case port.Holds == component.PortSchema:
		return portsTemplate
	case port.Type.Overlaps(component.String):
		return stringTemplate
	case port.Type.Overlaps(component.Boolean):
		return templateOfKind(jsontree.Bool)
	case port.Type.Overlaps(component.Number):
		return templateOfKind(jsontree.Number)
	case port.Type.Overlaps(component.Array):
		return templateOfKind(jsontree.Array)
	}
	return templateOfKind(jsontree.Object)
}

func templateOfKind(kind jsontree.Kind) string {
	switch kind {
	case jsontree.Bool:
		return preset(true)
	case jsontree.Number:
		return preset(0.0)
	case jsontree.Array:
		return "[" + emptyStop + "]"
	case jsontree.Object:
		return "{" + emptyStop + "}"
	}
	return stringTemplate
}

// preset is a scalar that typing replaces.
func preset(v value.Value) string {
	text := value.JSON(v)
	if strings.HasPrefix(text, `"`) {
		return `"` + stopStart + text[1:len(text)-1] + stopEnd + `"`
	}
	return stopStart + text + stopEnd
}
