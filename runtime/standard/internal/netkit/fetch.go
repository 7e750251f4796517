package netkit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"bgltools/runtime/component"
	"bgltools/runtime/weburl"
	"bgltools/schema"
	"bgltools/schema/value"
)

func fetchDefinition() *component.Definition {
	return &component.Definition{
		Name: "fetch",
		Doc: "Makes an HTTP request and gives the reply. " +
			"Redirects are followed. A status outside 200 to 299 fails the node, and a JSON body is then the error value. " +
			"A loopback or private host needs `--allow-host`.",
		Ports: component.Ports{
			Inputs: []component.Port{
				{Name: "url", Type: component.String, Accepts: component.String, Required: true, IsURL: true,
					Aliases: []string{"uri", "endpoint"}, Keys: []string{"params", "query", "qs", "searchParams"},
					Doc: "An `http`, `https` or `data` URL, read as a browser reads it."},
				{Name: "method", Type: component.String, Default: "GET", Choices: []string{"GET", "POST", "PUT", "DELETE"},
					Doc: "The request's method."},
				{Name: "headers", Type: component.Object, Accepts: component.Object, Default: value.ObjectOf(),
					Keys: []string{"Authorization", "auth", "Accept", "Content-Type", "User-Agent", "X-Api-Key"},
					Doc:  "The request's headers, by name. With `\"Content-Type\": \"multipart/form-data\"`, an object body is sent as a form."},
				{Name: "body", Aliases: []string{"data", "json", "payload"},
					Doc: "What to send: a string as it is, and anything else as JSON with its stored parts inline. Its type is `text/plain` or `application/json`, unless `headers` names one. A GET must have none."},
				{Name: "raw", Type: component.Boolean, Default: false,
					Doc: "Gives a JSON reply as text, unparsed."},
				{Name: "stream", Type: component.Boolean, Default: false,
					Doc: "Reads the reply as server-sent events, and gives only `stream`."},
			},
			Outputs: []component.Port{
				{Name: "response", Doc: "The reply's body: parsed if its type is JSON, a string if it is text or XML or has no type, and otherwise a stored part. Text is read in its declared charset, else as UTF-8. " +
					"An integer with too many digits for a number, such as a long id, is a string of its digits."},
				{Name: "status", Type: component.Number, Range: &component.Range{Least: 200, Most: 299}, Doc: "The status code, from 200 to 299."},
				{Name: "statusText", Type: component.String, Doc: "The words that go with the status code."},
				{Name: "contentType", Type: component.String, Doc: "The whole `Content-Type` header, if the reply has one."},
				{Name: "responseHeaders", Type: component.Object, Doc: "The reply's headers but for cookies, by lower-case name."},
				{Name: "stream", Type: component.Array, Doc: "With `stream`, the data of each event, parsed where it is JSON, once the reply has ended."},
			},
		},
		Refine:  refineFetch,
		Traffic: fetchTraffic,
		Check:   checkFetch,
		Changes: func(_ *schema.Graph, site component.Site) bool {
			return !component.Absent(site, "method") && !strings.EqualFold(component.Fixed(site, "method").Str(), http.MethodGet)
		},
		Run: fetch,
	}
}

// refineFetch keeps only the outputs of the one way of reading the reply, where that is known.
func refineFetch(site component.Site, ports *component.Ports) {
	if stream := component.Fixed(site, "stream"); stream != nil || component.Absent(site, "stream") {
		ports.Outputs = slices.DeleteFunc(ports.Outputs, func(p component.Port) bool { return (p.Name == "stream") != stream.Truthy() })
	}
}

func fetch(ctx context.Context, call component.Call, inputs *value.Object) (*value.Object, error) {
	address, err := addressIn(inputs, "url")
	if err != nil {
		return nil, err
	}
	request, err := newRequest(ctx, call, inputs)
	if err != nil {
		return nil, err
	}
	reply, err := send(ctx, call, request, address)
	if err != nil {
		return nil, err
	}
	if reply.Status/100 != 2 {
		return nil, reply.failure()
	}
	if !value.Empty(inputs.Get("stream")) {
		text, err := reply.text()
		return value.ObjectOf("stream", Chunks(text)), err
	}
	return reply.results(call.Store(), !value.Empty(inputs.Get("raw")))
}

func addressIn(inputs *value.Object, port string) (string, error) {
	given := inputs.Get(port)
	address, isText := given.(string)
	switch {
	case value.Empty(given):
		return "", fmt.Errorf("the port %q is empty: it needs a URL", port)
	case !isText:
		return "", fmt.Errorf("the port %q needs a URL, and holds %s", port, described(given))
	}
	return address, nil
}

// newRequest returns all of a request but its URL.
func newRequest(ctx context.Context, call component.Call, inputs *value.Object) (*component.Request, error) {
	request := &component.Request{Method: http.MethodGet, Header: http.Header{}}
	if method := inputs.Get("method"); !value.Empty(method) {
		request.Method = strings.ToUpper(value.Text(method))
	}
	if request.Method == http.MethodConnect || request.Method == http.MethodTrace {
		return nil, fmt.Errorf("the method %s is not allowed", request.Method)
	}
	headers := inputs.Object("headers")
	if given := inputs.Get("headers"); headers == nil && !value.Empty(given) {
		return nil, fmt.Errorf(`the port "headers" needs an object, and holds %s`, described(given))
	}
	for name, text := range headers.All() {
		if text != nil {
			request.Header.Add(name, value.Text(text))
		}
	}
	body := inputs.Get("body")
	takesBody := request.Method != http.MethodGet && request.Method != http.MethodHead
	switch {
	case !takesBody && !value.Empty(body):
		return nil, fmt.Errorf(`a %s request cannot have a body: set "method" to POST or PUT`, request.Method)
	case !takesBody || body == nil:
		return request, nil
	case headers.Get("Content-Type") == "multipart/form-data" && inputs.Object("body") != nil:
		return request, setForm(ctx, call, request, inputs.Object("body"))
	}
	inflated, err := call.Store().Inflate(body)
	if err != nil {
		return nil, err
	}
	request.Body = encode(inflated)
	kind := "application/json"
	if _, isText := body.(string); isText {
		kind = "text/plain;charset=UTF-8"
	}
	request.Header.Set("Content-Type", cmp.Or(request.Header.Get("Content-Type"), kind))
	return request, nil
}

// encode returns a value as a body. Half of a surrogate pair, which a script's slice can leave, is replaced as in a browser.
func encode(v value.Value) []byte { return []byte(strings.ToValidUTF8(value.Text(v), "\uFFFD")) }

// send completes a request with its URL, and gets the reply.
func send(ctx context.Context, call component.Call, request *component.Request, address string) (*reply, error) {
	if content, isData := cutDataScheme(address); isData {
		response, err := readDataURL(content)
		return &reply{response, "the data URL"}, err
	}
	target, err := weburl.Target(address, "")
	if err != nil {
		return nil, err
	}
	if target.Scheme != "http" && target.Scheme != "https" {
		return nil, errors.New("only http, https and data URLs can be fetched, not " + address)
	}
	request.URL = target
	response, err := call.Fetch(ctx, request)
	return &reply{response, nameOf(request)}, err
}
