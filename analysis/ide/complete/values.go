package complete

import (
	"maps"
	"slices"
	"strings"

	"bgltools/analysis/ide/draw"
	"bgltools/analysis/ide/hover"
	"bgltools/analysis/ide/internal/cursor"
	"bgltools/analysis/ide/markup"
	"bgltools/runtime/component"
	"bgltools/runtime/standard"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

func (r *request) values() []choice {
	switch {
	case r.InTestFile():
		return r.testValues()
	case r.InConfigFile() && r.NamesRule():
		return ruleNames()
	case r.InConfigFile() && cursor.Leads(r.Path[1:], "kits", cursor.AnyItem):
		return r.unlisted(r.entries(kitFile))
	case r.InConfigFile() && (cursor.Leads(r.Path[1:], "exclude", cursor.AnyItem) || cursor.Leads(r.Path[1:], "ignore", cursor.AnyItem, "files")):
		return r.unlisted(r.entries(checkedFile))
	case r.InConfigFile():
		return r.valuesOfSchema(r.Schema())
	case r.Role == cursor.WireEnd:
		return r.nodeIDs()
	case r.Role == cursor.WirePort:
		return r.wirePorts()
	case r.Role == cursor.NodeID:
		return r.newIDs()
	case r.Role == cursor.Type:
		return r.types()
	case r.Role == cursor.StartLabel:
		return r.labels()
	case r.Role == cursor.DeclaredPort:
		return r.declaredPorts()
	case r.Role == cursor.Reference:
		return r.references()
	case r.Configured != nil && r.Holds == component.Data && strings.HasPrefix(r.typed, "#"):
		return r.fragments("", r.Graph.Graph)
	case len(r.Configured) == 1 && r.Holds != component.PortSchema:
		ports := r.Node.Shown()
		return valuesOfPort(ports.Input(r.Value.Key))
	}
	return r.valuesOfSchema(r.Schema())
}

func (r *request) valuesOfSchema(sub *schema.Subschema) []choice {
	switch {
	case sub == nil:
		return nil
	case sub.Name == "tag" && r.Node != nil:
		return r.startTags()
	}
	choices := snippets(sub)
	for i := range sub.Values {
		choices = append(choices, literal(sub.Values[i].Value()))
	}
	if len(sub.Values) == 0 && slices.Contains(sub.Kinds, jsontree.Bool) {
		choices = append(choices, literal(true), literal(false))
	}
	return r.unlisted(choices)
}

// unlisted drops the strings that the array around the cursor has already.
func (r *request) unlisted(choices []choice) []choice {
	listed := map[string]bool{}
	for _, item := range r.Parent().Items() {
		listed[item.Str()] = true
	}
	return slices.DeleteFunc(choices, func(c choice) bool { return c.json == "" && listed[c.name] })
}

func (r *request) nodeIDs() []choice {
	otherEnd, deadEnd := r.Edge.From, component.Entrance
	if r.AtSource() {
		otherEnd, deadEnd = r.Edge.To, component.Exit
	}
	choices := make([]choice, 0, len(r.Graph.Nodes))
	for i := range r.Graph.Nodes {
		node := &r.Graph.Nodes[i]
		c := choice{name: node.ID, title: node.Title(), detail: node.Type, kind: Node, doc: func() markup.Page { return hover.Node(r.Graph, i) }}
		if node.ID == otherEnd {
			c.rank = last
		} else if r.Graph.Node(i).Ports().Boundary == deadEnd {
			c.rank = unlikely
		}
		if !node.Shadowed {
			choices = append(choices, c)
		}
	}
	return choices
}

// newIDs returns the ids that wires name and no node has, and one that is made from the node's type.
func (r *request) newIDs() (choices []choice) {
	for i := range r.Graph.Edges {
		edge := &r.Graph.Edges[i]
		for _, id := range [...]string{edge.From, edge.To} {
			if r.Graph.NodeIndex(id) < 0 {
				choices = append(choices, choice{name: id, detail: "named by a wire", kind: Node})
			}
		}
	}
	return append(choices, choice{name: draw.NewID(r.Graph.Graph, r.Node.Type), detail: "a new id", kind: Node})
}

func (r *request) types() []choice {
	var choices []choice
	families := map[*component.Definition]string{}
	for _, group := range standard.Groups() {
		for _, definition := range group.Components {
			families[definition] = group.Title
		}
	}
	for _, definition := range r.resolver.Components.All() {
		if provided, _ := r.resolver.Components.Provider(definition.Name, r.resolver.Kits); provided != nil {
			choices = append(choices, choice{
				name: definition.Name, detail: families[definition], kind: Component, deprecated: definition.Deprecated,
				doc: func() markup.Page { return hover.Component(definition, definition.Ports) },
			})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.resolver.Kits)) {
		board := r.resolver.Kits[name]
		c := r.board(name, Component, board)
		c.deprecated = hover.IsDeprecated(board)
		choices = append(choices, c)
	}
	for _, name := range r.resolver.Types {
		choices = append(choices, choice{name: name, detail: "from another host", kind: Component})
	}
	choices = append(choices, r.fragments("", r.Graph.Graph)...)
	for i := range choices {
		if choices[i].deprecated {
			choices[i].rank, choices[i].detail = last, "deprecated"
		}
	}
	return choices
}

// labels returns the labels of this graph and then of the file's others, but not those that the node has.
func (r *request) labels() []choice {
	taken := map[string]bool{}
	for _, tag := range r.Node.Starts {
		taken[tag.Label] = true
	}
	var choices []choice
	add := func(label, detail string) {
		if !taken[label] {
			choices, taken[label] = append(choices, choice{name: label, detail: detail, kind: Value}), true
		}
	}
	for _, label := range r.Graph.Entries.Labels {
		if label != schema.DefaultLabel {
			add(label, "a label of this graph")
		}
	}
	add(schema.DefaultLabel, "for a run that names no label")
	for _, g := range r.Doc.Graphs {
		for i := range g.Nodes {
			for _, tag := range g.Nodes[i].Starts {
				add(tag.Label, "a label of another graph")
			}
		}
	}
	return choices
}

func (r *request) startTags() []choice {
	tag := func(label string) string { return `{ "type": "start", "label": ` + label + ` }` }
	var choices []choice
	for _, label := range r.labels() {
		switch label.name {
		case "":
		case schema.DefaultLabel:
			choices = append(choices, choice{name: "start", detail: "an entry point " + label.detail, kind: Value, rank: likely})
		default:
			choices = append(choices, choice{name: "start: " + label.name, detail: label.detail, kind: Value, json: tag(value.JSON(label.name))})
		}
	}
	return append(choices, choice{name: "start with a new label", kind: Snippet, json: tag(stringTemplate)})
}
