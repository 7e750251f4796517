package component

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
)

// Host is all that a run can reach outside itself. It decides what is allowed.
type Host interface {
	// Fetch sends a request, follows redirects, and returns the whole reply, whatever its status.
	// A concurrent run calls it from several goroutines: see OrderOf.
	Fetch(ctx context.Context, request *Request) (*Response, error)
	// Secret returns the value of a secret.
	Secret(ctx context.Context, name string) (string, error)
	// AdmitBoard is asked before the run uses a board or a module from that address.
	// Such code may come to see any value of the run, its secrets included.
	AdmitBoard(ctx context.Context, address *url.URL) error
	// RejectSecret notes that a service has refused the secret of that name.
	RejectSecret(name string)
}

// Request is an HTTP request.
type Request struct {
	Method string
	URL    *url.URL
	Header http.Header
	Body   []byte
	// Node is the sender's schema.Graph.FullName, for a recording. The run sets it.
	Node string
	// Repeatable says that it changes nothing, though it is no GET, so it may be sent before the earlier items of a map have ended.
	Repeatable bool
	// Lasting asks the Host to let it end though the run is stopped, unless it has not left yet, and to mark the error NotSent then.
	Lasting bool
	// Trusted says that the address came from the user's environment, and not from a board, so its host needs no grant.
	Trusted bool
	// OnPiece, if set, gets the body of a successful reply as it arrives, and must not keep the bytes. The time limit is then for each silence.
	// A Host gives it all of the body or none. The Response is whole either way.
	OnPiece func(piece []byte)
	// Identity, if set, returns what the request asks, apart from its address and from whether it streams.
	// The reply to any request with the same identity will do.
	Identity func() Post
}

// Changes reports whether the request may change something.
func (r *Request) Changes() bool { return r.Method != http.MethodGet && !r.Repeatable }

// NotSent is the error of a request that is sure not to have reached a server.
type NotSent struct{ Err error }

func (e *NotSent) Error() string { return e.Err.Error() }
func (e *NotSent) Unwrap() error { return e.Err }

// Response is an HTTP reply, with its body decompressed.
type Response struct {
	// MarkFailed, if set, tells the run's journal that this reply was of no use though its status is a success,
	// so that going on after the visit's failure sends the request again.
	MarkFailed func()

	Status     int
	StatusText string
	Header     http.Header
	Body       []byte
	// URL is where the reply came from, after redirects.
	URL        *url.URL
	Redirected bool
}

// Fatal is an error that is no failure of the board's, such as a refused host.
// It ends the whole run, and no "$error" wire catches it.
type Fatal struct{ Err error }

func (f *Fatal) Error() string { return f.Err.Error() }
func (f *Fatal) Unwrap() error { return f.Err }

// Download gets a file through fetch, which is a Host's or a Call's. The reply's URL is where redirects led.
func Download(ctx context.Context, fetch func(context.Context, *Request) (*Response, error), address *url.URL) (*Response, error) {
	reply, err := fetch(ctx, &Request{Method: http.MethodGet, URL: address, Header: http.Header{}})
	if err == nil && reply.Status/100 != 2 {
		return nil, fmt.Errorf("the server answered %d %s", reply.Status, reply.StatusText)
	}
	return reply, err
}

// ReplyTooLarge stands in the error for a reply that is past the Host's limit. It is a text, since that is all that a recording keeps.
const ReplyTooLarge = "the reply is larger than the size limit"
