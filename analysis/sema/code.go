package sema

import (
	"slices"

	"bgltools/runtime/component"
	"bgltools/runtime/lang/javascript"
	"bgltools/runtime/lang/jsonata"
	"bgltools/runtime/lang/reading"
	"bgltools/runtime/lang/textcache"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/shape"
)

// Code is the script, module or expression that a node runs.
type Code struct {
	// Language is component.JavaScript, component.JSONata, or component.ModuleID for a module.
	Language component.Content
	// Text is the string that holds the code. Spans in a reading count bytes of its content.
	Text *jsontree.Node
	// Module is the member of "modules" that holds Text, if one does.
	Module *jsontree.Node
	// Use says how the node runs it.
	Use *component.Code

	// Program is the parsed script or module, or nil for an expression.
	Program *javascript.Program
	// Expression is the parsed expression, or nil. ExpressionError says why one does not parse.
	Expression      *jsonata.Expression
	ExpressionError error

	node    *Node
	reading *reading.Reading
}

// Code returns the code that the node runs, or nil if it runs none or a wire brings it. Like Intended, it assumes
// that no "*" wire replaces the configuration with a port that it is not known to carry.
func (n *Node) Code() *Code {
	if n.Ports().Code == nil {
		return nil
	}
	if n.code == nil || n.code.Use == nil {
		use := n.Intended().Code
		if n.parsedCode(use, &site{Node: n, trusting: true}) == nil {
			return nil
		}
		n.code.Use = use
	}
	return n.code
}

// expressions spares an editor parsing all of a board's queries at each key.
var expressions textcache.Cache[*jsonata.Expression]

// parsedCode parses the node's code once, unless a wire may replace it.
func (n *Node) parsedCode(use *component.Code, s component.Site) *Code {
	text := component.Fixed(s, use.Port)
	if !text.Is(jsontree.String) {
		return nil
	}
	if n.code == nil {
		n.code = parseCode(n, use.Port, text)
	}
	return n.code
}

func parseCode(n *Node, port string, text *jsontree.Node) *Code {
	code := &Code{Language: n.Definition.Ports.Input(port).Holds, Text: text, node: n}
	switch code.Language {
	case component.JavaScript:
		code.Program = javascript.Script(text.Text())
	case component.JSONata:
		code.Expression, code.ExpressionError = expressions.Get(text.Text(), jsonata.Parse)
	default:
		code.Module, _ = n.graph.FindModule(text.Text())
		if code.Text = code.Module.Get("code"); !code.Text.Is(jsontree.String) || code.Text.Broken {
			return nil
		}
		code.Program = javascript.Module(code.Text.Text())
	}
	return code
}

// read reads the code with what is sure of its argument. Any samples in that only add to the result's shape, and show near names.
func (c *Code) read(function string, argument *shape.Shape) *reading.Reading {
	sure := c.readWith(function, argument.Sure())
	if argument.Origin() == "" {
		return sure
	}
	return sure.WithSamples(c.readWith(function, argument), argument.Origin())
}

func (c *Code) readWith(function string, argument *shape.Shape) *reading.Reading {
	switch {
	case c.Program != nil:
		return c.Program.Read(function, argument)
	case c.Expression != nil:
		return c.Expression.Read(argument)
	}
	return reading.Unknown()
}

// Reading tells what the code does with the values that may reach its node.
func (c *Code) Reading() *reading.Reading {
	if c.reading == nil {
		c.reading = c.readVisit(c.Argument())
	}
	return c.reading
}

// AnyReading tells what the code does with any values. It spares working out those that reach its node.
func (c *Code) AnyReading() *reading.Reading { return c.read(c.Use.Function, nil) }

// Argument returns the shape of what the code is called with.
func (c *Code) Argument() *shape.Shape { return c.argument(c.node.Inputs()) }

func (c *Code) argument(inputs *shape.Shape) *shape.Shape {
	ports := inputs.Without(c.Use.Withheld...)
	if c.Use.Inflates {
		return ports.Forget("storedData")
	}
	if c.Use.Document == "" {
		return ports
	}
	switch document, listed := inputs.Field(c.Use.Document); {
	case !listed && inputs.Others() != shape.Open:
		return ports
	case document.Optional || document.Shape.May(shape.Null):
		return shape.Join(document.Shape, ports)
	default:
		return document.Shape
	}
}

// TakesPorts reports whether the keys of the argument are the node's ports, rather than the members of one of them.
func (c *Code) TakesPorts() bool {
	s := site{Node: c.node, trusting: true}
	return c.Use.Document == "" || !s.Wired(c.Use.Document) && !s.Configured(c.Use.Document).Truthy()
}

// Inspect reads a text in place of the code, such as the code with a half-typed name completed, and lists its names.
func (c *Code) Inspect(text string) *reading.Reading {
	switch c.Language {
	case component.JavaScript:
		return javascript.Script(text).Inspect(c.Use.Function, c.Argument())
	case component.JSONata:
		if expression, err := jsonata.Parse(text); err == nil {
			return expression.Inspect(c.Argument())
		}
		return reading.Unknown()
	}
	return javascript.Module(text).Inspect("", c.Argument())
}

// Branches returns the sets of ports that the node's code may give on one visit, whatever reaches it.
// It is nil for a node whose outputs are not surely the keys of its code's value.
func (n *Node) Branches() []reading.Branch { return n.branches(n.Ports().Code, &site{Node: n}) }

func (n *Node) branches(use *component.Code, s component.Site) []reading.Branch {
	if use == nil || !use.Spread {
		return nil
	}
	code := n.parsedCode(use, s)
	if code == nil {
		return nil
	}
	return code.read(use.Function, nil).Branches
}

// DeclaredOutputs lists the outputs that the node's own schema declares, whatever its code returns.
func (n *Node) DeclaredOutputs() (names []string) {
	for _, port := range n.Definition.PortsAt(&site{Node: n, trusting: true}).Outputs {
		names = append(names, port.Name)
	}
	return names
}

// takeReturnedKeys makes the keys that a node's code returns its outputs.
func (n *Node) takeReturnedKeys(ports *component.Ports, s component.Site) {
	branches := n.branches(ports.Code, s)
	if len(branches) == 0 {
		return // Code that never returns an object is more likely unfinished than meant to give nothing.
	}
	declared := *ports
	if !slices.ContainsFunc(branches, func(branch reading.Branch) bool { return branch.Open }) {
		ports.Outputs, ports.OtherOutputs = nil, component.NoOthers
	}
	always := map[string]int{}
	for _, branch := range branches {
		for _, key := range branch.Keys {
			if key.Text == schema.ErrorPort {
				continue
			}
			port := ports.Output(key.Text)
			if port == nil {
				ports.Outputs = append(ports.Outputs, component.Port{Name: key.Text})
				if port = &ports.Outputs[len(ports.Outputs)-1]; declared.Output(key.Text) != nil {
					*port = *declared.Output(key.Text)
				}
			}
			if mention := (component.Mention{Text: n.code.Text, Span: key.Span, Shorthand: key.Shorthand}); key.Span.End > 0 && !slices.Contains(port.Mentions, mention) {
				port.Mentions = append(port.Mentions, mention)
			}
			if key.Always {
				always[key.Text]++
			}
			port.Always = always[key.Text] == len(branches)
		}
	}
}

// ReadsItsCodePort reports whether the node's configured code reads a port with the name of the one that holds it, and a wire replaces it there.
func (n *Node) ReadsItsCodePort() bool {
	use := n.Ports().Code
	if use == nil || !n.WiredByName(use.Port) || !n.Configured(use.Port).Is(jsontree.String) {
		return false
	}
	code := parseCode(n, use.Port, n.Configured(use.Port))
	return code != nil && code.read(use.Function, nil).ReadOf(use.Port) != nil
}
