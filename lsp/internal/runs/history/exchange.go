package history

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"bgltools/runtime"
	"bgltools/runtime/host/mask"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// exchangeValue returns a request with its reply. Their bodies are text, until withJSONBodies.
func exchangeValue(x runtime.Exchange) *value.Object {
	request := value.ObjectOf("method", cmp.Or(x.Request.Method, http.MethodGet), "url", x.Request.URL.String())
	exchange := value.ObjectOf("request", withContent(request, x.Request.Header, x.Request.Body))
	if x.Err != nil {
		exchange.Set("error", x.Err.Error())
	} else {
		exchange.Set("reply", withContent(value.ObjectOf("status", float64(x.Response.Status)), x.Response.Header, x.Response.Body))
	}
	return exchange
}

func withContent(message *value.Object, header http.Header, body []byte) *value.Object {
	headers := value.NewObject(len(header))
	for _, name := range slices.Sorted(maps.Keys(header)) {
		text := strings.Join(header[name], ", ")
		if mask.IsCredentialHeader(name) { // Such as a token that the board got by signing in.
			text = mask.Hidden
		}
		headers.Set(name, text)
	}
	message.Set("headers", headers)
	switch {
	case len(body) == 0:
	case len(body) > maxVisitSize/4 || !utf8.Valid(body):
		message.Set("bodyBytes", float64(len(body)))
	default:
		message.Set("body", string(body))
	}
	return message
}

// withJSONBodies reads the bodies of an exchange that are JSON. That is left until one is shown, to spare the run.
func withJSONBodies(exchange *value.Object) *value.Object {
	for _, side := range [...]string{"request", "reply"} {
		if body, err := jsontree.Decode(exchange.Object(side).Text("body")); err == nil {
			exchange = exchange.Overlay(value.ObjectOf(side, exchange.Object(side).Overlay(value.ObjectOf("body", body))))
		}
	}
	return exchange
}

// exchangeName tells a visit's requests apart.
func exchangeName(index int, x runtime.Exchange) string {
	outcome := "no reply"
	if x.Err == nil {
		outcome = fmt.Sprint(x.Response.Status)
	}
	return fmt.Sprintf("%d. %s %s → %s", index+1, cmp.Or(x.Request.Method, http.MethodGet), x.Request.URL.Host, outcome)
}
