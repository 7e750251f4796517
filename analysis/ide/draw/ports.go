package draw

import (
	"slices"

	"bgltools/analysis/ide/embedded"
	"bgltools/analysis/ide/hover"
	"bgltools/analysis/ide/markup"
	"bgltools/analysis/sema"
	"bgltools/runtime/component"
	"bgltools/schema/jsontree"
	"bgltools/schema/printable"
	"bgltools/schema/shape"
	"bgltools/schema/value"
)

// These bound what a form gets of one configured value.
const mostValueBytes, mostTexts = 20_000, 5

// NodePorts is what a node takes and gives. A wire may name further ports.
type NodePorts struct {
	Doc      string     `json:"doc,omitzero"` // of a built-in component, in Markdown
	Inputs   []NodePort `json:"inputs"`       // with whatever else is configured
	Outputs  []NodePort `json:"outputs"`
	TakesAny bool       `json:"takesAny,omitzero"` // it has a use for inputs of any name
	GivesAny bool       `json:"givesAny,omitzero"`
}

// NodePort is an input or an output of a node.
type NodePort struct {
	Name     string      `json:"name"`
	Shape    string      `json:"shape"`          // as a TypeScript type
	Kinds    []string    `json:"kinds,omitzero"` // the JSON types that it takes or gives; absent for all
	Doc      string      `json:"doc,omitzero"`
	Required bool        `json:"required,omitzero"`
	Wanted   bool        `json:"wanted,omitzero"` // the node is meant to get it by wire
	Holds    string      `json:"holds,omitzero" enum:"script text ports"`
	Choices  []string    `json:"choices,omitzero"` // the usual strings
	Default  string      `json:"default,omitzero"`
	Value    *Configured `json:"value,omitzero"`
}

// Configured is a value in a node's configuration.
type Configured struct {
	Kind string `json:"kind"`         // its JSON type
	Text string `json:"text"`         // a string's content, or else JSON as it is written
	Cut  bool   `json:"cut,omitzero"` // `text` is only the start
	// Texts are the JSON pointers of the first long strings that it is or holds, for `bgl.openString`.
	Texts []string `json:"texts,omitzero"`
}

var contentNames = map[component.Content]string{
	component.JavaScript: "script", component.JSONata: "text", component.Template: "text", component.PortSchema: "ports",
}

// PortsOf describes a node for its card and its form.
func PortsOf(g *sema.Graph, index int) *NodePorts {
	node := g.Node(index)
	ports := node.Shown()
	described := &NodePorts{TakesAny: ports.OpenInputs != "", GivesAny: ports.OtherOutputs != component.NoOthers}
	if node.Definition != nil {
		described.Doc = node.Definition.Doc
	}
	inputs, listed := slices.Clone(ports.Inputs), names{}
	for _, port := range inputs {
		listed[port.Name] = true
	}
	for _, member := range node.Config.Members() {
		if !listed[member.Key] {
			inputs, listed[member.Key] = append(inputs, component.Port{Name: member.Key}), true
		}
	}
	for i := range inputs {
		port := &inputs[i]
		input := describePort(port, taken(port), nil)
		input.Required, input.Holds, input.Value = port.Required, contentNames[port.Holds], configured(g, node.Configured(port.Name))
		isAsked := port.Required || port.Expected || port.Idle || port.Schema != nil || len(port.Mentions) > 0 || slices.Index(ports.OneOf, port.Name) == 0
		input.Wanted = isAsked && input.Value == nil && port.Holds == component.Data
		for _, choice := range hover.Choices(port) {
			if text, isText := choice.(string); isText {
				input.Choices = append(input.Choices, text)
			}
		}
		if port.Default != nil {
			input.Default = markup.Label(value.Text(port.Default))
		}
		described.Inputs = append(described.Inputs, input)
	}
	for _, port := range hover.OutputsOf(node) {
		described.Outputs = append(described.Outputs, describePort(&port, port.Type, node.Results().Member(port.Name)))
	}
	return described
}

func describePort(port *component.Port, types component.Types, known *shape.Shape) NodePort {
	if known == nil && port.Schema != nil {
		known = shape.OfSchema(port.Schema)
	}
	described := NodePort{Name: port.Name, Shape: types.String(), Kinds: kindsOf(types), Doc: markup.Label(port.Doc)}
	if known != nil && known != shape.Never {
		described.Shape = markup.Label(known.String())
	}
	return described
}

func configured(g *sema.Graph, v *jsontree.Node) *Configured {
	if v == nil {
		return nil
	}
	text := v.Text()
	if v.Kind != jsontree.String {
		text = g.Doc.Text[v.Span().Start:v.Span().End]
	}
	return &Configured{Kind: v.Kind.String(), Text: printable.CutBytes(text, mostValueBytes), Cut: len(text) > mostValueBytes, Texts: longTexts(g.Doc.Root, v, nil)}
}

func longTexts(root, v *jsontree.Node, pointers []string) []string {
	if v.Kind == jsontree.String && embedded.IsLong(v.Text()) {
		return append(pointers, root.Pointer(v))
	}
	for i := 0; i < len(v.Children()) && len(pointers) < mostTexts; i++ {
		pointers = longTexts(root, &v.Children()[i], pointers)
	}
	return pointers
}
