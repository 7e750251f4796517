package netkit

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"bgltools/runtime/charset"
	"bgltools/runtime/component"
	"bgltools/runtime/weburl"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// reply is a response, with the name of its request for messages.
type reply struct {
	*component.Response
	request string
}

func (r *reply) text() (string, error) {
	text, err := charset.Decode(r.Body, r.Header.Get("Content-Type"))
	if err != nil {
		err = fmt.Errorf("%s, but %w", r.summary(), err)
	}
	return text, err
}

func (r *reply) parsed() (value.Value, error) {
	text, err := r.text()
	if err != nil {
		return nil, err
	}
	parsed, err := jsontree.Decode(text)
	if err != nil {
		return nil, fmt.Errorf("%s, but the body is not JSON (%w)%s", r.summary(), err, quoted(text))
	}
	return parsed, nil
}

func (r *reply) summary() string {
	return strings.TrimSpace(fmt.Sprintf("%s gave HTTP %d %s", r.request, r.Status, r.StatusText))
}

// quoted leaves a body whole, since a secret that is cut in two cannot be masked.
func quoted(body string) string {
	if body = strings.TrimSpace(body); body == "" {
		return ""
	}
	return ": " + body
}

// Failure returns the error that fetch gives for a reply whose status is not a success.
func Failure(request *component.Request, response *component.Response) error {
	return (&reply{response, nameOf(request)}).failure()
}

func nameOf(request *component.Request) string {
	return request.Method + " " + weburl.Display(request.URL)
}

// failure returns the error of a reply whose status is not a success.
func (r *reply) failure() error {
	text, _ := r.text() // Even a garbled body says more than its charset would.
	message := r.summary() + quoted(text)
	var cause value.Value = message
	if parsed, err := jsontree.Decode(text); err == nil && !value.Empty(parsed) {
		message, cause = r.summary()+quoted(value.JSON(parsed)), parsed
	}
	failed := component.ErrorValue(cause)
	failed.Set("status", float64(r.Status))
	return &component.Failure{Message: message, Value: failed}
}

func (r *reply) results(store *component.Store, raw bool) (*value.Object, error) {
	headers := value.NewObject(len(r.Header))
	for _, name := range slices.Sorted(maps.Keys(r.Header)) {
		headers.Set(strings.ToLower(name), strings.ToValidUTF8(strings.Join(r.Header[name], ", "), "\uFFFD"))
	}
	contentType := headers.Text("content-type")
	body, err := r.body(store, contentType, raw)
	if err != nil {
		return nil, err
	}
	results := value.ObjectOf("response", body, "status", float64(r.Status), "statusText", r.StatusText)
	if contentType != "" {
		results.Set("contentType", contentType)
	}
	results.Set("responseHeaders", headers)
	return results, nil
}

// kindOfBody tells from a Content-Type how a reply is read. JSON is text too.
func kindOfBody(contentType string) (isJSON, isText bool) {
	whole := strings.ToLower(contentType)
	kind, _, _ := strings.Cut(whole, ";")
	kind = strings.TrimSpace(kind)
	isJSON = strings.Contains(whole, "application/json") || strings.HasSuffix(kind, "+json")
	isXML := kind == "application/xml" || strings.HasPrefix(kind, "application/") && strings.HasSuffix(kind, "+xml")
	return isJSON, isJSON || isXML || kind == "" || strings.HasPrefix(kind, "text/")
}

func (r *reply) body(store *component.Store, contentType string, raw bool) (value.Value, error) {
	switch isJSON, isText := kindOfBody(contentType); {
	case isJSON && !raw:
		return r.parsed()
	case isText:
		return r.text()
	}
	return store.Keep(r.Body, contentType), nil
}

// Chunks returns the data of each server-sent event in a body.
func Chunks(body string) []value.Value {
	chunks := []value.Value{}
	for line := range strings.FieldsFuncSeq(body, func(r rune) bool { return r == '\n' || r == '\r' }) {
		data, isData := strings.CutPrefix(line, "data: ")
		if !isData || data == "[DONE]" {
			continue
		}
		chunk, err := jsontree.Decode(data)
		if err != nil {
			chunk = data
		}
		chunks = append(chunks, chunk)
	}
	return chunks
}
