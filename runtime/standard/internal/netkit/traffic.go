package netkit

import (
	"bgltools/runtime/component"
	"bgltools/schema/shape"
)

var fetchTraffic = &component.Traffic{
	URLPort: "url", MethodPort: "method",
	Body: func(inputs *shape.Shape) *shape.Shape { return inputs.Member("body") },
	Gives: func(site component.Site, contentType string, body *shape.Shape) *shape.Shape {
		isJSON, isText := kindOfBody(contentType)
		switch {
		case site.Configured("stream").Truthy():
			return component.Giving("stream", body.Parsed())
		case isJSON && !site.Configured("raw").Truthy():
			return component.Giving("response", body.Parsed())
		case isText:
			return component.Giving("response", body)
		}
		return nil
	},
}

var serviceTraffic = &component.Traffic{
	URLPort: "$service", Path: "/invoke",
	Body:  func(inputs *shape.Shape) *shape.Shape { return inputs.Without("$service") },
	Gives: func(_ component.Site, _ string, body *shape.Shape) *shape.Shape { return body.Parsed() },
}
