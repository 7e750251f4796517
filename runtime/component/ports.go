package component

import (
	"cmp"

	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/lists"
	"bgltools/schema/value"
)

// Ports are what a node takes and gives. Every node also gives "$error", which is not listed.
type Ports struct {
	// Boundary is set where these are also the ports of the node's board.
	Boundary Boundary
	// Code is set where the node runs a script, a module or an expression.
	Code *Code

	Inputs []Port
	// OpenInputs says, as a phrase for the docs, what inputs of other names are
	// used for. It is "" where they are ignored.
	OpenInputs string
	// OneOf lists inputs of which the node fails without at least one.
	OneOf []string

	Outputs []Port
	// OtherOutputs tells whether results of other names can occur.
	OtherOutputs OtherOutputs
}

// Boundary tells whether a node joins its board to the caller.
type Boundary uint8

const (
	// Inside is for any other node.
	Inside Boundary = iota
	// Entrance means that the node's outputs are the values that its board is given.
	Entrance
	// Exit means that the node's inputs are the values that its board reports.
	Exit
)

// OtherOutputs tells what a node may give besides its listed outputs.
type OtherOutputs uint8

const (
	// NoOthers means that no other result is possible.
	NoOthers OtherOutputs = iota
	// AnyOthers means that nothing is known.
	AnyOthers
	// UndeclaredOthers means that the list is the author's schema, which proves nothing about a run.
	UndeclaredOthers
	// ForwardedInputs means that each input that is not listed is also a result of the same name.
	ForwardedInputs
)

// Port is one input or output.
type Port struct {
	Name string
	Doc  string
	// Type is what is declared.
	Type Types
	// Accepts, on an input, holds the only types on which the node may not fail. Any means that it never fails by type.
	Accepts Types
	// Required is set on an input that the node fails without.
	Required bool
	// Idle is set on an input without which the node does not fail, but does none of its work.
	Idle bool
	// Expected is set on an input without which the node does not fail, but leaves a gap in its result.
	Expected bool
	// Fallback is set on an input that is the component's own only while the first of OneOf has no value.
	Fallback bool
	// Always is set on an output that has a value on every visit that does not fail.
	Always bool
	// CallsWith, on an input that takes a board, lists the only ports that the board is given, where those are fixed.
	CallsWith []string
	// Feedback, on such an input, names the output of the board that its next call is given.
	Feedback string
	// Default is what an absent input stands for, or nil.
	Default value.Value
	// Choices are the usual values of a string input.
	Choices []string
	// Allowed, if set, are the only strings on which the node does not fail.
	Allowed []string
	// Aliases are the names that other tools have for an input, and Keys are the settings that belong within its value.
	Aliases, Keys []string
	// IsURL is set on an input that takes a whole URL.
	IsURL bool
	// Range, if set, holds every value of a number output. The node fails on any other.
	Range *Range
	// Holds tells what the tools can read in a configured value. An output that holds a BoardReference gives
	// the board that the node takes, or the node's own board if it takes none.
	Holds Content

	// Schema is the member of a schema's "properties" that declares the port, if one does.
	Schema *jsontree.Node
	// SchemaIn is the file that holds Schema, where that is not the node's own.
	SchemaIn *schema.Document
	// Mentions are the places within the node's configured text, such as a template, that name the port.
	Mentions []Mention
}

// Mention is a name within a configured string.
type Mention struct {
	Text *jsontree.Node
	// Span counts bytes in the string's content.
	Span jsontree.Span
	// Shorthand is set on a key that is also a variable, as in {text}. A new key must be written "key: text".
	Shorthand bool
}

// Content is a kind of configured value that means more than its JSON.
type Content uint8

// The kinds of content.
const (
	Data Content = iota
	BoardReference
	ModuleID
	JavaScript
	JSONata
	// Template is text with "{{name}}" placeholders.
	Template
	// URITemplate is a template of RFC 6570.
	URITemplate
	// PortSchema is a JSON Schema whose properties declare ports.
	PortSchema
	// ValueSchema is a JSON Schema that describes one value.
	ValueSchema
	// BoardList is a list of what a BoardReference holds. The node calls them with values that no wire shows.
	BoardList
)

// Calls reports whether such a value gives boards or a module to call.
func (c Content) Calls() bool { return c == BoardReference || c == BoardList || c == ModuleID }

// Runs reports whether such a value gives what is to be called, or is code.
func (c Content) Runs() bool { return c.Calls() || c == JavaScript || c == JSONata }

// Input returns the input of that name, or nil.
func (p *Ports) Input(name string) *Port { return find(p.Inputs, name) }

// Output returns the output of that name, or nil.
func (p *Ports) Output(name string) *Port { return find(p.Outputs, name) }

func find(ports []Port, name string) *Port {
	return lists.Locate(ports, func(p *Port) bool { return p.Name == name })
}

// Declared returns a port for each property of a JSON Schema, which may be nil. None is Required.
func Declared(portSchema *jsontree.Node) []Port {
	properties := portSchema.Get("properties").Members()
	ports := make([]Port, len(properties))
	for i := range properties {
		property := &properties[i]
		doc := cmp.Or(property.Get("description").Str(), property.Get("title").Str())
		ports[i] = Port{Name: property.Key, Doc: doc, Type: TypesOf(property), Schema: property}
	}
	return ports
}
