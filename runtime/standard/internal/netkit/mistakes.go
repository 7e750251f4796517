package netkit

import (
	"net/http"
	"regexp"
	"strings"

	"bgltools/runtime/component"
	"bgltools/schema/shape"
	"bgltools/schema/value"
)

// fetchable matches the start of the URLs that can be sent. A browser skips leading spaces and control characters.
var fetchable = regexp.MustCompile(`^[\x00- ]*(?i:https?|data):`)

func checkFetch(values component.Values) (mistakes []component.Mistake) {
	if address := component.Fixed(values, "url").Str(); address != "" && !fetchable.MatchString(address) && !strings.Contains(address, "{") {
		mistakes = append(mistakes, component.Mistake{Port: "url", Message: `fails, since its URL does not begin with "https://" or "http://"`})
	}
	method := strings.ToUpper(component.Fixed(values, "method").Str())
	if component.Absent(values, "method") {
		method = http.MethodGet
	}
	if (method == http.MethodGet || method == http.MethodHead) && hasBody(values) {
		mistakes = append(mistakes, component.Mistake{
			Port: "body", Message: "fails, since a " + method + ` request cannot have a body: set "method" to POST or PUT`, Mend: value.ObjectOf("method", http.MethodPost),
		})
	}
	return mistakes
}

// hasBody reports whether a body is configured, or is waited for.
func hasBody(values component.Values) bool {
	if !values.Wired("body") {
		return values.Configured("body").Truthy()
	}
	body, listed := values.Inputs().Field("body")
	return listed && !body.Optional && body.Shape.May(^shape.Null)
}
