// Package component says what a component is: one value with its
// documentation, ports and behaviour, which the runtime, the checker and the editor all read.
package component

import (
	"context"
	"slices"

	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/shape"
	"bgltools/schema/value"
)

// Definition is a component that is written in Go.
type Definition struct {
	// Name is what a node's "type" says.
	Name string
	// Doc is Markdown whose first sentence can stand alone.
	Doc        string
	Deprecated bool
	// Replaceable lets a loaded kit's component of this name win over the built-in one.
	Replaceable bool
	// Settings are what the user can set for all nodes of this type.
	Settings []Setting

	// Ports are those of a node about which nothing is known.
	Ports Ports
	// Refine, if set, adjusts a copy of Ports to one node. It never runs the board's code.
	Refine func(site Site, ports *Ports)
	// KeepsInputs is set where Refine at most appends to Inputs. Those then need no copy for each node.
	KeepsInputs bool
	// Gives, if set, returns the shape of a node's results, where more is known of them than Ports says.
	Gives func(flow Flow) *shape.Shape
	// Relays is set where any output may hold an input as it is, or a part of one, so that whoever gives the input chooses the output.
	Relays bool
	// DescribeMain, on the component that runs a board's main module, returns the schema of what the board of call takes.
	DescribeMain func(ctx context.Context, call Call) (*value.Object, error)
	// Traffic, if set, lets the recordings of a board's tests show the shapes of its requests and replies.
	Traffic *Traffic
	// Check, if set, finds the mistakes in a node's values that Ports does not show. It never runs the board's code.
	Check func(values Values) []Mistake

	// OutOfOrder lets the component run in an item of a map before the earlier items have ended.
	// Set it if Run reaches all that it shares or changes through its Call.
	OutOfOrder bool
	// Changes reports whether a node of graph may itself send a request that changes something. Nil means never.
	// Without OutOfOrder it is taken to do so.
	Changes func(graph *schema.Graph, site Site) bool

	// Run gives a visit's results. An error, or a result named "$error", fails the node.
	// It must not change inputs, and returns soon after ctx is cancelled.
	Run func(ctx context.Context, call Call, inputs *value.Object) (*value.Object, error)
	// Migrate, if set, lets a recording outlive a change in what Run sends. It returns simpler forms of a POST, such as
	// one without the server's address. A request matches an entry if one of its forms equals one of the entry's. setting reads the config.
	Migrate func(post Post, isRecorded bool, setting func(name string) string) []Post
}

// Post is the part of a POST request that a replay compares.
type Post struct {
	URL  string
	Body []byte
}

// Setting is a text that a component reads with Call.Setting.
type Setting struct {
	// Name is a key of the config, or the name of an environment variable.
	Name string
	// FromEnvironment is for a setting that must not come with the repository, such as where a key is sent.
	FromEnvironment bool
	// IsGrant makes Name that of a secret. The setting is then "" unless the user granted that secret before the run.
	IsGrant bool
}

// PortsAt returns the ports of one node of this type. The caller must not change them.
func (d *Definition) PortsAt(site Site) Ports {
	ports := d.Ports
	if d.Refine != nil {
		ports.Inputs, ports.Outputs = slices.Clip(ports.Inputs), slices.Clone(ports.Outputs)
		if !d.KeepsInputs {
			ports.Inputs = slices.Clone(ports.Inputs)
		}
		d.Refine(site, &ports)
	}
	return ports
}

// Site is what can be known of one node without running its board.
type Site interface {
	// Configured returns the node's configured value for port, or nil.
	Configured(port string) *jsontree.Node
	// Wired reports whether a wire may deliver port, by name or over a "*" wire.
	Wired(port string) bool
	// Incoming returns the JSON Schema that is declared for the one wire into port, or nil.
	Incoming(port string) *jsontree.Node
	// Board returns the ports of the board that is configured in port, if no
	// wire can replace it and it can be read here. The caller must not change them.
	Board(port string) (Ports, bool)
}

// Fixed returns the value that port has on every visit: the configured one, unless a wire may replace it.
// It is nil both for a wired port and for an absent one.
func Fixed(site Site, port string) *jsontree.Node {
	if configured := site.Configured(port); configured != nil && !configured.Broken && !site.Wired(port) {
		return configured
	}
	return nil
}

// Absent reports whether port never has a value.
func Absent(site Site, port string) bool { return site.Configured(port) == nil && !site.Wired(port) }
