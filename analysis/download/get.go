package download

import (
	"context"
	"fmt"
	"net/url"

	"bgltools/runtime/component"
)

// Getter downloads a file, and returns the URL that it came from after redirects.
type Getter func(ctx context.Context, address string) (content []byte, from string, err error)

// Through returns a Getter that downloads as a run does, under a host's grants and limits.
func Through(host component.Host) Getter {
	return func(ctx context.Context, address string) ([]byte, string, error) {
		target, err := url.Parse(address)
		if err != nil {
			return nil, "", err
		}
		reply, err := host.Fetch(ctx, &component.Request{Method: "GET", URL: target})
		if err != nil {
			return nil, "", err
		}
		if reply.Status/100 != 2 {
			return nil, "", fmt.Errorf("the server answered %d %s", reply.Status, reply.StatusText)
		}
		return reply.Body, reply.URL.String(), nil
	}
}
