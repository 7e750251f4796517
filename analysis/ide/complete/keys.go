package complete

import (
	"slices"

	"bgltools/analysis"
	"bgltools/analysis/ide/hover"
	"bgltools/analysis/ide/internal/cursor"
	"bgltools/analysis/ide/markup"
	"bgltools/schema"
	"bgltools/schema/jsontree"
)

// keys returns the keys that the object around the cursor does not have yet.
func (r *request) keys() []choice {
	var choices []choice
	switch {
	case r.InTestFile():
		choices = r.testKeys()
	case r.InConfigFile() && r.NamesRule():
		choices = ruleNames()
	case r.Role == cursor.ConfigKey:
		choices = r.configKeys()
	case r.Role == cursor.DeclaredPort:
		choices = r.portsToDeclare()
	default:
		choices = r.keysOfSchema(r.ParentSchema())
	}
	present := map[string]bool{}
	for _, member := range r.Parent().Members() {
		present[member.Key] = true
	}
	return slices.DeleteFunc(choices, func(c choice) bool { return c.kind != Snippet && present[c.name] })
}

func (r *request) keysOfSchema(sub *schema.Subschema) []choice {
	if sub == nil {
		return nil
	}
	var choices []choice
	for _, property := range sub.Properties {
		if property.Schema != nil && property.Schema.Name == "fixture" {
			continue
		}
		c := choice{name: property.Key, kind: Key, keyValue: templateOfSchema(property.Schema), doc: func() markup.Page { return hover.Schema(property.Schema) }}
		if property.Required {
			c.rank, c.detail = needed, "required"
		}
		choices = append(choices, c)
	}
	// An editor closes "{" at once, so an empty object is where most boards begin.
	if len(r.Parent().Children()) == 1 && r.Value.Kind == jsontree.Null {
		switch sub.Name {
		case "board":
			choices = append(choices, choice{name: "board", detail: "an input wired to an output", kind: Snippet, rank: likely, json: boardMembers})
		case "capability":
			choices = append(choices, choice{name: "nodes", detail: "a board in place", kind: Key, json: `"nodes": [` + emptyStop + `], "edges": []`})
		}
	}
	return choices
}

func ruleNames() []choice {
	var choices []choice
	for _, rule := range analysis.Rules() {
		choices = append(choices, choice{name: rule.Name, kind: Value, keyValue: preset("off"), doc: func() markup.Page { return hover.Rule(rule) }})
	}
	return choices
}
