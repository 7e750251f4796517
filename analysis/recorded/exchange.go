// Package recorded reads the shapes of requests and replies from the recordings of a board's tests.
// It keeps no recorded value, and passes over whatever it cannot read.
package recorded

import (
	"io"
	"regexp"
	"strings"
	"sync"

	"bgltools/runtime/host/har"
	"bgltools/schema/shape"
)

// Exchange is what a recording shows of one node's requests to one address.
type Exchange struct {
	Route
	// Origin names the recording, for a message.
	Origin string
	// Sent is the shape of the requests' JSON, or Never. Reply is that of the replies' text.
	Sent, Reply *shape.Shape
}

// Route is what the entries of an Exchange have in common.
type Route struct {
	// Node is the sender's schema.Graph.FullName, or "" if the recording does not say.
	Node   string
	Method string
	// Address is the URL without its query.
	Address     string
	ContentType string
}

// A recording is a sample anyway, so only this much of it is read.
const (
	// mostAlike counts the entries whose routes differ only in their numbers.
	mostAlike     = 50
	mostExchanges = 2_000
)

func readExchanges(recording io.Reader, origin string) (exchanges []*Exchange) {
	byRoute, alike := map[Route]*Exchange{}, map[Route]int{}
	har.Scan(recording, func(g har.Glimpse) {
		address, _, _ := strings.Cut(g.URL, "?")
		route := Route{g.Node, strings.ToUpper(g.Method), strings.Clone(address), g.ContentType}
		kind := route
		kind.Address = numberedSegment().ReplaceAllString(address, "/")
		x := byRoute[route]
		if alike[kind] == mostAlike || x == nil && len(exchanges) == mostExchanges {
			return
		}
		alike[kind]++
		if x == nil {
			x = &Exchange{Route: route, Origin: origin, Sent: shape.Never, Reply: shape.Never}
			byRoute[route], exchanges = x, append(exchanges, x)
		}
		if sent := shapeOfText(g.Sent).Parsed(); sent != nil {
			x.Sent = shape.Join(x.Sent, sent)
		}
		x.Reply = shape.Join(x.Reply, shapeOfText(g.Reply))
	})
	return exchanges
}

// numberedSegment matches a segment of a path that is likely an id. One such as "v1" is too short.
var numberedSegment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b/(\d+\b|[^/]*\d[^/]*\d[^/]*\d[^/]*)`) })
