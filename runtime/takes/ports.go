// Package takes says what a board takes, and checks an answer against that.
// Forms, --input, batches, tests and launches all ask it, so each accepts what the others do.
package takes

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"bgltools/runtime/lang/validate"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// Port is one value that a board asks for.
type Port struct {
	Name string
	// Schema is the port's own, as it is written. It may be nil.
	Schema *value.Object
	// Required is set when a run fails without a value, so not for a port with a default.
	Required bool

	// constraints are the keywords of Schema that a value must meet.
	constraints *value.Object
}

// Ports are the ports of one question.
type Ports []Port

// PortsOf returns the properties of an input's schema.
func PortsOf(schema *value.Object) Ports {
	properties := schema.Object("properties")
	ports := make(Ports, 0, properties.Len())
	for name, declared := range properties.All() {
		property, _ := declared.(*value.Object)
		required := schema.Lists("required", name) && !property.Has("default")
		ports = append(ports, Port{name, property, required, constraintsOf(property, schema)})
	}
	return ports
}

func constraintsOf(property, schema *value.Object) *value.Object {
	// Real boards often misdescribe a port that takes a board or a model's content.
	if property.Lists("behavior", "board") || TakesContent(property) {
		return nil
	}
	// These forbid nothing, and boards often give them in a form that would make the whole schema unusable.
	constraints := property.Without("title", "description", "behavior", "default", "examples", "format")
	if constraints.List("required") == nil {
		constraints = constraints.Without("required")
	}
	for _, key := range [...]string{"definitions", "$defs"} { // The port's references start from the input's schema.
		if schema.Has(key) && !constraints.Has(key) {
			constraints = constraints.Overlay(value.ObjectOf(key, schema.Get(key)))
		}
	}
	return constraints
}

// TakesContent reports whether a port takes a model's content, or a list of such.
func TakesContent(property *value.Object) bool {
	marked := property.Lists("behavior", "llm-content") || property.Object("items").Lists("behavior", "llm-content")
	return marked && property.Text("type") != "string"
}

// Check returns the fault of the first value that its port forbids, and names that port.
// It passes over a port that the answer lacks, and a name that is no port's.
func (ports Ports) Check(ctx context.Context, answer *value.Object) error {
	for _, port := range ports {
		v, given := answer.Lookup(port.Name)
		if !given || v == nil && !port.Required { // A form takes null for a field that is left empty.
			continue
		}
		if err := port.Check(ctx, v); err != nil {
			return fmt.Errorf("the value for the input %q is refused: %w", port.Name, err)
		}
	}
	return nil
}

// checkTimeLimit bounds a check, since a schema's references can make it take exponential time.
const checkTimeLimit = 10 * time.Second

// Check holds a value to the port's schema, by the rules of validateJson. The fault reads like "it must be <= 10", and never quotes the value.
// A schema forbids nothing if it cannot be used, or if the port's own default or example breaks it.
func (p Port) Check(ctx context.Context, v value.Value) error {
	if p.constraints.Len() == 0 || p.constraints.Len() == 1 && hasType(v, p.constraints.Text("type")) {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, checkTimeLimit)
	defer cancel()
	fault := p.fault(ctx, v)
	breaksSchema := func(own value.Value) bool { return p.fault(ctx, own) != nil }
	if fault != nil && slices.ContainsFunc(p.Suggestions(), breaksSchema) {
		fault = nil
	}
	if digits, _ := v.(string); fault != nil && jsontree.IsLongInteger(digits) {
		fault = fmt.Errorf("%w (an integer with too many digits for a number is a string)", fault)
	}
	if ctx.Err() != nil {
		return fmt.Errorf("its schema could not be checked within %v", checkTimeLimit)
	}
	return fault
}

// hasType spares most ports the validator, since they declare only a type.
func hasType(v value.Value, declared string) bool {
	number, isNumber := v.(float64)
	return declared == value.TypeName(v) || declared == "integer" && isNumber && number == math.Trunc(number)
}

func (p Port) fault(ctx context.Context, v value.Value) error {
	if choices := p.Schema.List("enum"); len(choices) > 0 {
		return faultOfChoice(v, choices)
	}
	fault, isFault := errors.AsType[*validate.Error](validate.Value(ctx, v, p.constraints))
	if !isFault || fault.Kind != validate.Mismatch {
		return nil
	}
	if part, isNested := strings.CutPrefix(fault.Message, "data/"); isNested {
		return errors.New("its part /" + part)
	}
	return errors.New("it" + strings.TrimPrefix(fault.Message, "data"))
}

func faultOfChoice(v value.Value, choices []value.Value) error {
	var names []string
	for _, choice := range choices {
		if value.Equal(choice, v) {
			return nil
		}
		names = append(names, value.Text(choice))
	}
	return fmt.Errorf("it must be one of %s", strings.Join(names, ", "))
}

// Suggestions returns the port's default and then its examples, as values.
func (p Port) Suggestions() (suggestions []value.Value) {
	for _, written := range slices.Concat([]value.Value{p.Schema.Get("default")}, p.Schema.List("examples")) {
		v, err := DefaultValue(p.Schema, written)
		if err != nil && written != "" {
			v = written // Real boards give plain text as the example of a typed port.
		}
		if v != nil {
			suggestions = append(suggestions, v)
		}
	}
	return suggestions
}

// DefaultValue reads a port's default or example. A string is JSON text, unless the port's type is absent or "string".
func DefaultValue(property *value.Object, written value.Value) (value.Value, error) {
	text, isText := written.(string)
	if declared := property.Get("type"); !isText || declared == nil || declared == "string" {
		return written, nil
	}
	return jsontree.Decode(text)
}
