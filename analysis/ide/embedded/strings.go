// Package embedded treats a string of a board, such as a script or a prompt, as a document of its own:
// it finds such strings, maps text and positions both ways, and follows a string while its board changes.
package embedded

import (
	"slices"
	"strings"

	"bgltools/analysis/sema"
	"bgltools/runtime/component"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/shape"
)

// Kind is what a string holds.
type Kind uint8

// The kinds. Prose is any other text, such as a description.
const (
	Prose Kind = iota
	Prompt
	Script
	Module
	Expression
	Template
	JSON
)

// A text of more bytes than this is hard to edit on one line.
const longText = 80

// promptKeys are the keys under which a model's text is given, by the standard components and the agent kit.
var promptKeys = []string{"text", "prompt", "instruction", "systemInstruction"}

// String is a string that can be opened as a document.
type String struct {
	Kind   Kind
	Source *jsontree.Node
	// Owner is the id of the node or the module that has it, or "".
	Owner string
	// Node is nil for a string outside the nodes' configurations.
	Node *sema.Node
}

// In lists the code, prompts and JSON texts of a file's nodes and modules.
func In(resolver *sema.Resolver, doc *schema.Document) (found []String) {
	for _, g := range doc.Graphs {
		found = append(found, inGraph(resolver.Graph(g))...)
	}
	return slices.DeleteFunc(found, func(s String) bool { return s.Kind == Prose })
}

// At returns the string whose key or value is at an offset. Besides what In lists, that may be any other string in a
// node's configuration, or a long one anywhere. Off such a string, it returns the first that In lists on that line.
func At(resolver *sema.Resolver, doc *schema.Document, offset int) (String, bool) {
	path := doc.Root.PathAt(offset)
	source := path[len(path)-1]
	var around []String
	if g := doc.GraphAt(offset); g != nil {
		around = inGraph(resolver.Graph(g))
	}
	if i := slices.IndexFunc(around, func(s String) bool { return s.Source == source }); i >= 0 {
		return around[i], true
	}
	if source.Kind == jsontree.String && !source.Broken && IsLong(source.Text()) {
		return String{Source: source}, true
	}
	line := doc.Lines().Span(doc.Lines().Line(offset))
	if i := slices.IndexFunc(around, func(s String) bool { return s.Kind != Prose && line.Touches(s.Source.Span().Start) }); i >= 0 {
		return around[i], true
	}
	return String{}, false
}

// Argument returns the shape of what the file's nodes call a script or a module with, or nil if that is not known.
func Argument(resolver *sema.Resolver, doc *schema.Document, source *jsontree.Node) (joined *shape.Shape) {
	isFirst := true
	for _, g := range resolver.File(doc).Graphs() {
		for node := range g.AllNodes {
			// Code parses, so only the nodes that may run this string are asked for it.
			if node.Ports().Code == nil || node.Holds(node.Ports().Code.Port) != component.ModuleID && node.Configured(node.Ports().Code.Port) != source {
				continue
			}
			switch code := node.Code(); {
			case code == nil || code.Text != source:
			case isFirst:
				joined, isFirst = code.Argument(), false
			default:
				joined = shape.Join(joined, code.Argument())
			}
		}
	}
	return joined
}

func inGraph(g *sema.Graph) (found []String) {
	for _, module := range g.Source.Get("modules").Members() {
		if code := module.Get("code"); code.Is(jsontree.String) && !code.Broken {
			found = append(found, String{Kind: Module, Source: code, Owner: module.Key})
		}
	}
	if g.Main != nil {
		return found // Its nodes are made up, and are not in the text.
	}
	for i := range g.Nodes {
		c := collector{node: g.Node(i)}
		for member := range c.node.Config.EachMember() {
			c.port = member
			c.walk(c.port)
		}
		found = append(found, c.found...)
	}
	return found
}

// collector gathers the strings of one node's configuration.
type collector struct {
	node *sema.Node
	// port is the member of the configuration that is being walked.
	port  *jsontree.Node
	found []String
}

func (c *collector) walk(v *jsontree.Node) {
	if slices.ContainsFunc(c.node.Inline, func(board *schema.Graph) bool { return board.Source == v }) {
		return
	}
	for i := range v.Children() {
		c.walk(&v.Children()[i])
	}
	holds := c.node.Holds(c.port.Key)
	if v.Kind == jsontree.String && !v.Broken && !holds.Calls() {
		c.found = append(c.found, String{Kind: c.kindOf(v, holds), Source: v, Owner: c.node.ID, Node: c.node})
	}
}

func (c *collector) kindOf(text *jsontree.Node, holds component.Content) Kind {
	isPort := text == c.port
	switch {
	case isPort && holds == component.JavaScript:
		return Script
	case isPort && holds == component.JSONata:
		return Expression
	case isPort && holds == component.Template:
		return Template
	case isPort && text.Key == "schema", isJSON(text.Text()) && (isPort || IsLong(text.Text())):
		return JSON
	case holds == component.PortSchema:
		return Prose
	case IsLong(text.Text()) && isPort, slices.Contains(promptKeys, text.Key) && (!isPort || c.takesByName(text.Key)):
		return Prompt
	}
	return Prose
}

// takesByName is false for a node that only hands a port on, as an output does.
func (c *collector) takesByName(port string) bool {
	return c.node.Definition == nil || c.node.Definition.Ports.Input(port) != nil
}

// IsLong reports whether a text is hard to edit on one line.
func IsLong(text string) bool {
	return len(text) > longText || strings.Contains(strings.TrimSpace(text), "\n")
}

// isJSON holds only for an object or a list that is not empty.
func isJSON(text string) bool {
	if start := strings.TrimSpace(text); !strings.HasPrefix(start, "{") && !strings.HasPrefix(start, "[") {
		return false
	}
	root, errs := jsontree.Parse(text)
	return len(errs) == 0 && len(root.Children()) > 0
}
