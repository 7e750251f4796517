package session

import (
	"cmp"
	"context"

	"bgltools/runtime"
	"bgltools/runtime/prompt"
	"bgltools/schema"
	"bgltools/schema/value"
)

// Form is a request for input, for a person to answer.
type Form struct {
	// Place is the input that asks. In invoke mode it is the first one.
	runtime.Place
	Title, Description string
	Fields             []prompt.Field

	session *Session
	wanted  *value.Object
}

func (s *Session) answer(ctx context.Context, at runtime.Place, wanted *value.Object) (*value.Object, error) {
	s.emit(Event{Kind: Input, Place: at, Schema: wanted})
	if len(s.options.Inputs) > 0 {
		values := s.options.Inputs[0]
		s.options.Inputs = s.options.Inputs[1:]
		s.answered(at, values, wanted)
		return values, nil
	}
	if s.options.Ask == nil {
		return nil, runtime.ErrNoAnswer
	}
	if wanted.Object("properties").Len() == 0 {
		wanted = wiredPorts(at.Graph, at.Node)
	}
	return s.ask(ctx, at, wanted)
}

func (s *Session) ask(ctx context.Context, at runtime.Place, wanted *value.Object) (*value.Object, error) {
	shown, metadata := s.maskObject(wanted), at.Node.Source.Get("metadata")
	form := Form{Place: s.maskPlace(at), Fields: prompt.Fields(shown), session: s, wanted: wanted}
	for i, field := range form.Fields {
		// Sent back unchanged, a masked pre-fill would become the value. Left empty, the default applies.
		if !value.Equal(shown.Object("properties").Get(field.Name), wanted.Object("properties").Get(field.Name)) {
			form.Fields[i].Prefill = ""
		}
	}
	form.Title = cmp.Or(shown.Text("title"), metadata.Get("title").Str(), form.ID())
	form.Description = cmp.Or(shown.Text("description"), metadata.Get("description").Str())
	values, err := s.options.Ask(ctx, form)
	if err == nil {
		s.answered(at, values, wanted)
	}
	return values, err
}

// wiredPorts stands in for the schema of an input that has none: the ports that its wires carry.
// It is nil where a "*" wire carries any.
func wiredPorts(graph *schema.Graph, input *schema.Node) *value.Object {
	ports, open := graph.InputPorts(input)
	if open {
		return nil
	}
	properties := value.NewObject(len(ports))
	for _, port := range ports {
		properties.Set(port.Name, value.NewObject(0))
	}
	return value.ObjectOf("properties", properties)
}

// collect returns the one set of values for invoke mode, asking for the ports of every input that the run may reach.
func (s *Session) collect(ctx context.Context) (*value.Object, error) {
	inputs := s.reachableInputs()
	if len(s.options.Inputs) > 0 {
		for _, input := range inputs {
			s.hideTyped(s.options.Inputs[0], input.Config.Get("schema").ObjectValue())
		}
		return s.options.Inputs[0], nil
	}
	if s.options.Ask == nil || len(inputs) == 0 {
		return nil, nil
	}
	properties, args := value.NewObject(0), s.board.Source.Get("args").ObjectValue()
	var required []value.Value
	takesAny := false
	for i, input := range inputs {
		declared := input.Config.Get("schema").ObjectValue()
		if declared.Object("properties").Len() == 0 {
			declared = wiredPorts(s.board, input)
			takesAny = takesAny || declared == nil
		}
		for name, property := range declared.Object("properties").All() {
			if !properties.Has(name) && !args.Has(name) {
				properties.Set(name, property)
			}
		}
		if i == 0 { // A later input may never be visited.
			required = declared.List("required")
		}
	}
	if properties.Len() == 0 && !takesAny {
		return nil, nil
	}
	at := runtime.Place{Path: []string{inputs[0].ID}, Graph: s.board, Node: inputs[0]}
	return s.ask(ctx, at, value.ObjectOf("properties", properties, "required", required))
}

func (s *Session) reachableInputs() []*schema.Node {
	var inputs []*schema.Node
	seen := make([]bool, len(s.board.Nodes))
	pending := append([]int(nil), runtime.EntryPoints(s.board).For(s.options.Start)...)
	for ; len(pending) > 0; pending = pending[1:] {
		if index := pending[0]; index >= 0 && !seen[index] {
			seen[index] = true
			node := &s.board.Nodes[index]
			if node.Type == "input" {
				inputs = append(inputs, node)
			}
			for _, edge := range node.Out {
				pending = append(pending, s.board.Edges[edge].ToNode)
			}
		}
	}
	return inputs
}
