package netkit

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"bgltools/runtime/component"
	"bgltools/schema"
	"bgltools/schema/value"
)

func serviceDefinition() *component.Definition {
	return &component.Definition{
		Name: "service",
		Doc: "Calls a web service that acts as a component. " +
			"It posts its other inputs as JSON to the service's `/invoke`. The reply, whatever its status, must be a JSON object, and its properties are the outputs.",
		Ports: component.Ports{
			Inputs: []component.Port{
				{Name: "$service", Type: component.String, Accepts: component.String, Required: true, IsURL: true, Doc: "The service's URL, without `/invoke`."},
			},
			OpenInputs:   "are sent to the service",
			OtherOutputs: component.AnyOthers,
		},
		Traffic: serviceTraffic,
		Changes: func(*schema.Graph, component.Site) bool { return true },
		Run:     callService,
	}
}

func callService(ctx context.Context, call component.Call, inputs *value.Object) (*value.Object, error) {
	address, err := addressIn(inputs, "$service")
	if err != nil {
		return nil, err
	}
	request := &component.Request{
		Method: http.MethodPost,
		Header: http.Header{"Content-Type": {"application/json"}},
		Body:   value.AppendJSON(nil, inputs.Without("$service")),
	}
	reply, err := send(ctx, call, request, strings.TrimSuffix(address, "/")+"/invoke")
	if err != nil {
		return nil, err
	}
	parsed, err := reply.parsed()
	if err != nil {
		return nil, err
	}
	results, isObject := parsed.(*value.Object)
	if !isObject {
		return nil, fmt.Errorf("%s, but the body is %s, not an object of outputs%s", reply.summary(), described(parsed), quoted(value.JSON(parsed)))
	}
	return results, nil
}
