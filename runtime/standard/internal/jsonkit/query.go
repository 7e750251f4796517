package jsonkit

import (
	"context"
	"errors"
	"fmt"

	"bgltools/runtime/component"
	"bgltools/runtime/lang/jsonata"
	"bgltools/runtime/lang/textcache"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

func query() *component.Definition {
	expression := textPort("expression", "The JSONata expression.")
	expression.Holds = component.JSONata
	return &component.Definition{
		Name: "jsonata",
		Doc: "Queries and reshapes JSON with a [JSONata 2.0](https://docs.jsonata.org) expression. " +
			"The document is `json` or, without that, the object of the other ports. Objects keep their key order.",
		Ports: component.Ports{
			Inputs: []component.Port{
				expression,
				{Name: "json", Doc: "The document. A string is not parsed."},
				{Name: "raw", Type: component.Boolean, Default: false, Doc: "Makes the properties of the result, which must be an object, the outputs."},
			},
			OpenInputs: "form the document, when `json` has no value",
			Outputs:    []component.Port{{Name: "result", Doc: "The value of the expression. There is none when nothing matches."}},
		},
		Refine: refineQuery,
		Run:    runQuery,
	}
}

func refineQuery(site component.Site, ports *component.Ports) {
	// Only a "*" wire can deliver a port with no name, and it need not bring "json".
	namedWire := site.Wired("json") && !site.Wired("")
	if document := site.Configured("json"); namedWire || document != nil && !document.Is(jsontree.Null) {
		ports.OpenInputs = ""
	}
	ports.Code = &component.Code{Port: "expression", SpreadPort: "raw", Withheld: queryPorts, Document: "json"}
	switch {
	case site.Wired("raw"):
		ports.OtherOutputs = component.AnyOthers
	case site.Configured("raw").Truthy():
		ports.Outputs, ports.OtherOutputs, ports.Code.Spread = nil, component.AnyOthers, true
	default:
		ports.Code.Result = "result"
	}
}

// queryPorts steer the component, and are not part of the document.
var queryPorts = []string{"expression", "raw", "json"}

var expressions textcache.Cache[*jsonata.Expression]

func runQuery(ctx context.Context, call component.Call, inputs *value.Object) (*value.Object, error) {
	text, err := requiredText(inputs, "expression")
	if err != nil {
		return nil, err
	}
	expression, err := expressions.Get(text, jsonata.Parse)
	if err != nil {
		return nil, placed(text, err)
	}
	document := inputs.Get("json")
	if document == nil {
		document = inputs.Without(queryPorts...)
	}
	result, found, err := expression.Evaluate(ctx, call, document)
	raw := !value.Empty(inputs.Get("raw"))
	switch object, isObject := result.(*value.Object); {
	case err != nil:
		return nil, placed(text, err)
	case !found && raw:
		return nil, errors.New(`with "raw" the result must be an object, but nothing matches`)
	case !found:
		return nil, nil
	case !raw:
		return value.ObjectOf("result", result), nil
	case !isObject:
		return nil, fmt.Errorf(`with "raw" the result must be an object, but its type is %s`, value.TypeName(result))
	default:
		return object, nil
	}
}

// placed adds the place of a fault to its message. What the expression itself raised keeps its own words.
func placed(text string, err error) error {
	if raised, ok := errors.AsType[jsonata.RaisedError](err); ok {
		return raised
	}
	offset := 0
	if syntax, ok := errors.AsType[*jsonata.SyntaxError](err); ok {
		offset = syntax.Offset
	} else if failure, ok := errors.AsType[*jsonata.EvaluationError](err); ok {
		offset = failure.Offset
	}
	at := jsontree.NewLines(text).Position(offset, jsontree.CodePoints)
	return fmt.Errorf("line %d, column %d of the expression: %w", at.Line+1, at.Column+1, err)
}
