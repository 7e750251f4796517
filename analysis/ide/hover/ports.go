package hover

import (
	"cmp"
	"slices"

	"bgltools/analysis/ide/internal/cursor"
	"bgltools/analysis/ide/markup"
	"bgltools/analysis/sema"
	"bgltools/runtime/component"
	"bgltools/schema"
	"bgltools/schema/value"
)

// Port describes a port by itself.
func Port(port *component.Port) markup.Page { return portPage(port, markup.Phrase{}) }

func portPage(port *component.Port, owner markup.Phrase) markup.Page {
	page := heading(signature(port), owner)
	page.Paragraph(portDoc(port))
	choices := Choices(port)
	page.List("Choices", len(choices), func(i int) markup.Phrase { return markup.Name(value.JSON(choices[i])) })
	return page
}

// Choices returns the values that a port's component or schema lists.
func Choices(port *component.Port) []value.Value {
	choices, _ := port.Schema.Get("enum").Value().([]value.Value)
	return append(choices, value.Strings(port.Choices)...)
}

// Type gives a port's type in words.
func Type(port *component.Port) string {
	if items := component.TypesOf(port.Schema.Get("items")); port.Type == component.Array && items != component.Any {
		return "array of " + items.String()
	}
	return port.Type.String()
}

func signature(port *component.Port) markup.Phrase {
	parts := []markup.Phrase{markup.Join(": ", markup.Name(port.Name), markup.Own(Type(port)))}
	for _, behavior := range slices.Concat(port.Schema.Get("behavior").Items(), port.Schema.Get("items").Get("behavior").Items()) {
		if len(parts) < mostTraits {
			parts = append(parts, markup.Text(behavior.Str()))
		}
	}
	if port.Required {
		parts = append(parts, markup.Own("required"))
	}
	fallback := port.Default
	if fallback == nil {
		fallback = port.Schema.Get("default").Value()
	}
	if text, isText := fallback.(string); isText && port.Schema != nil && !port.Type.Overlaps(component.String) {
		parts = append(parts, markup.Join(" ", markup.Own("default"), markup.Name(text))) // It is JSON text already.
	} else if fallback != nil {
		parts = append(parts, markup.Join(" ", markup.Own("default"), markup.Name(value.JSON(fallback))))
	}
	return markup.Join(", ", parts...)
}

const mostTraits = 5

// portDoc takes only a built-in port's documentation as Markdown: a declared one's is a board's text.
func portDoc(port *component.Port) markup.Phrase {
	if port.Schema != nil {
		return markup.Text(port.Doc)
	}
	return markup.Own(port.Doc)
}

func addPorts(page *markup.Page, ports component.Ports) {
	list := func(title string, ports []component.Port) {
		page.List(title, len(ports), func(i int) markup.Phrase { return markup.Join(" — ", signature(&ports[i]), portDoc(&ports[i])) })
	}
	list("Inputs", ports.Inputs)
	if ports.OpenInputs != "" {
		page.Paragraph(markup.Own("Inputs of other names " + ports.OpenInputs + "."))
	}
	list("Outputs", ports.Outputs)
	switch ports.OtherOutputs {
	case component.AnyOthers:
		page.Paragraph(markup.Own("It may give ports of any name."))
	case component.ForwardedInputs:
		page.Paragraph(markup.Own("Each input of another name is also an output."))
	case component.NoOthers, component.UndeclaredOthers:
	}
}

func wirePort(at *cursor.Place) markup.Page {
	if at.AtSource() {
		return Output(at.Node, at.Name)
	}
	return Input(at.Graph, at.Node, at.Name)
}

// Input describes a port that a node of g is given.
func Input(g *sema.Graph, node *sema.Node, name string) markup.Page {
	ports, values := node.Shown(), node.Inputs().Member(name)
	page := portPage(typed(*cmp.Or(ports.Input(name), &component.Port{Name: name}), values), markup.Join(" ", markup.Own("input of"), named(node.Node)))
	addShape(&page, values)
	addWires(&page, g, node, name)
	switch {
	case ports.Input(name) != nil:
	case ports.OpenInputs == "":
		page.Paragraph(markup.Name(node.Type), markup.Own(" has no input of this name, and ignores it."))
	case node.Code() != nil && !node.Wired(name) && node.Configured(name) == nil:
		page.Paragraph(markup.Own("No wire or configuration gives it a value."))
	case node.Code() == nil:
		page.Paragraph(markup.Own("It is not declared. Such inputs " + ports.OpenInputs + "."))
	}
	return page
}

// Output describes what a wire from a node carries when its "out" is name.
func Output(node *sema.Node, name string) markup.Page {
	ports, owner := node.Intended(), markup.Join(" ", markup.Own("output of"), named(node.Node))
	switch name {
	case schema.AllPorts:
		page := heading(markup.Name(name), markup.Join(" ", markup.Own("every"), owner))
		page.Paragraph(markup.Own("The wire carries each result under its own name, and needs no `in`."))
		given := OutputsOf(node)
		page.List("Known outputs", len(given), func(i int) markup.Phrase { return signature(&given[i]) })
		return page
	case schema.ErrorPort:
		return portPage(&component.Port{Name: name, Type: component.Object, Doc: errorDoc}, owner)
	}
	values := node.Results().Member(name)
	page := portPage(typed(*cmp.Or(ports.Output(name), &component.Port{Name: name}), values), owner)
	addShape(&page, values)
	switch {
	case ports.Output(name) != nil:
	case !node.Gives(name):
		page.Paragraph(markup.Own("The node never gives this port."))
	case node.Forwards(name):
		page.Paragraph(markup.Own("It is the node's input of the same name."))
	default:
		page.Paragraph(markup.Own("It is not declared, but the node may give ports of any name."))
	}
	return page
}

const errorDoc = "What went wrong, if the node fails. Only `$error` wires then fire, and without one the run ends."

// OutputsOf lists the outputs that a node is known to have, with the inputs that it passes on.
func OutputsOf(node *sema.Node) []component.Port {
	ports := slices.Clone(node.Intended().Outputs)
	listed := map[string]bool{}
	for _, port := range ports {
		listed[port.Name] = true
	}
	for _, name := range node.Supplied() {
		if node.Forwards(name) && !listed[name] {
			ports, listed[name] = append(ports, component.Port{Name: name}), true
		}
	}
	results := node.Results()
	for i := range ports {
		ports[i] = *typed(ports[i], results.Member(ports[i].Name))
	}
	return ports
}

func declaredPort(at *cursor.Place) (page markup.Page) {
	declaring := at.Configured[0]
	ports := component.Ports{Inputs: component.Declared(declaring)}
	port := ports.Input(at.Name)
	if port == nil {
		page.Paragraph(markup.Name(at.Name), markup.Own(" is not among the schema's `properties`."))
		return page
	}
	port.Required = declaring.ObjectValue().Lists("required", at.Name)
	return portPage(port, markup.Join(" ", markup.Own("port of"), named(at.Node.Node)))
}
