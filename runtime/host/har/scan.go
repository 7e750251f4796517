package har

import (
	"encoding/json"
	"io"
	"net/url"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"bgltools/runtime/charset"
)

// Glimpse is what an entry shows of a request that succeeded.
type Glimpse struct {
	// Node is that of the Exchange, and is "" in an older recording or another tool's.
	Node string
	// Method and URL are those of the first request, if there were redirects.
	Method, URL string
	ContentType string
	// Sent and Reply are the bodies. A reply that is no text is "".
	Sent, Reply string
}

// Scan yields the successful requests of a recording, as far as it can be read. It holds only one entry in memory at a time.
func Scan(recording io.Reader, yield func(Glimpse)) {
	decoder := json.NewDecoder(transform.NewReader(recording, unicode.BOMOverride(transform.Nop)))
	if !enter(decoder, "log") || !enter(decoder, "entries") {
		return
	}
	redirected := map[string]Glimpse{}
	for _, err := decoder.Token(); err == nil && decoder.More(); {
		var e recorded
		err = decoder.Decode(&e)
		e.Response.isWhole = true // A body that was cut will not parse.
		x := Exchange{Method: e.Request.Method}
		if err != nil || e.Response.fill(&x) != nil {
			continue
		}
		g, wasRedirected := redirected[e.Request.URL]
		if !wasRedirected {
			sent, _ := e.Request.PostData.body()
			g = Glimpse{Node: e.Node, Method: e.Request.Method, URL: e.Request.URL, Sent: string(sent)}
		}
		delete(redirected, e.Request.URL)
		if x.Reply.IsRedirect() {
			redirected[resolved(e.Request.URL, x.Reply.Header.Get("Location"))] = g
		} else if x.Reply.Status/100 == 2 {
			g.ContentType = x.Reply.Header.Get("Content-Type")
			if e.Response.Content.Encoding == "" || json.Valid(x.Reply.Body) {
				g.Reply, _ = charset.Decode(x.Reply.Body, g.ContentType)
			}
			yield(g)
		}
	}
}

// enter reads the start of an object, up to the value of that key.
func enter(decoder *json.Decoder, key string) bool {
	if opening, _ := decoder.Token(); opening != json.Delim('{') {
		return false
	}
	for decoder.More() {
		if name, _ := decoder.Token(); name == key {
			return true
		}
		if decoder.Decode(&json.RawMessage{}) != nil {
			break
		}
	}
	return false
}

func resolved(base, reference string) string {
	address, err := url.Parse(base)
	if err == nil {
		address, err = address.Parse(reference)
	}
	if err != nil {
		return reference
	}
	return address.String()
}
