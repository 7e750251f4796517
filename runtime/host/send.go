package host

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"time"

	"bgltools/runtime/component"
	"bgltools/runtime/host/har"
)

// send makes one request, and fills in its reply or the reason why none came. It
// returns an error only if the guard refused the host or the run was stopped.
func (n *Network) send(ctx context.Context, x *har.Exchange, granted bool) error {
	limited, cancel := context.WithCancel(ctx)
	defer cancel()
	limit := time.AfterFunc(n.timeLimit, cancel)
	defer limit.Stop()
	x.Started = time.Now()
	err := n.roundTrip(limited, x, granted, pieces{x.OnPiece, limit, n.timeLimit})
	x.Receive = time.Since(x.Started) - x.Wait
	if refused, ok := errors.AsType[*notPublic](err); ok {
		return refused
	}
	switch {
	case err == nil:
	case ctx.Err() != nil:
		return ctx.Err()
	case limited.Err() != nil && x.OnPiece != nil:
		x.Reply.Failure = fmt.Sprintf("the server was silent for the time limit of %g seconds", n.timeLimit.Seconds())
	case limited.Err() != nil:
		x.Reply.Failure = fmt.Sprintf("the reply did not end within the time limit of %g seconds", n.timeLimit.Seconds())
	default:
		x.Reply.Failure = plainWords(err)
	}
	return nil
}

// pieces hands on a body as it arrives.
type pieces struct {
	take func([]byte)
	// limit starts anew after each piece, and does not count the time that a slow taker needs.
	limit   *time.Timer
	silence time.Duration
}

func (p pieces) Write(piece []byte) (int, error) {
	p.limit.Stop()
	p.take(piece)
	p.limit.Reset(p.silence)
	return len(piece), nil
}

func (n *Network) roundTrip(ctx context.Context, x *har.Exchange, granted bool, stream pieces) error {
	transport, err := n.transportFor(ctx, x.URL, granted)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, x.Method, x.URL.String(), bytes.NewReader(x.Body))
	if err != nil {
		return err
	}
	request.Header = x.Header.Clone()
	if stream.take != nil {
		request.Header.Set("Accept-Encoding", "identity") // A compressed body is read only when it is whole.
	}
	if user := x.URL.User; user != nil && request.Header.Get("Authorization") == "" {
		password, _ := user.Password()
		request.SetBasicAuth(user.Username(), password)
	}
	response, err := transport.RoundTrip(request)
	x.Wait = time.Since(x.Started)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	body, err := n.readBody(response, stream)
	if err != nil {
		return err
	}
	_, statusText, _ := strings.Cut(response.Status, " ")
	x.Reply = har.Reply{Protocol: response.Proto, Status: response.StatusCode, StatusText: statusText, Header: response.Header, Body: body}
	return nil
}

func (n *Network) readBody(response *http.Response, stream pieces) ([]byte, error) {
	if response.Body == http.NoBody || response.Request.Method == http.MethodHead {
		return nil, nil
	}
	if response.ContentLength > int64(n.sizeLimit) {
		return nil, tooLarge(n.sizeLimit)
	}
	var source io.Reader = response.Body
	if encoding := response.Header.Get("Content-Encoding"); stream.take != nil && response.StatusCode/100 == 2 && (encoding == "" || encoding == "identity") {
		source = io.TeeReader(source, stream)
	}
	body, err := readAtMost(source, n.sizeLimit)
	if err != nil {
		return nil, err
	}
	return decompress(body, response.Header.Values("Content-Encoding"), n.sizeLimit)
}

// tooLarge is the error of a reply that is past that limit.
type tooLarge int

func (limit tooLarge) Error() string {
	return fmt.Sprintf("%s of %d MB", component.ReplyTooLarge, int(limit)>>20)
}

// readAtMost joins its chunks only if they are within the limit. io.ReadAll would hold an endless reply twice.
func readAtMost(reader io.Reader, limit int) ([]byte, error) {
	var full [][]byte
	chunk := make([]byte, 0, 512)
	for size := 0; ; {
		n, err := reader.Read(chunk[len(chunk):cap(chunk)])
		chunk, size = chunk[:len(chunk)+n], size+n
		switch {
		case size > limit:
			return nil, tooLarge(limit)
		case err == io.EOF:
			return bytes.Join(append(full, chunk), nil), nil
		case err != nil:
			return nil, err
		case len(chunk) == cap(chunk):
			full, chunk = append(full, chunk), make([]byte, 0, min(size, 64<<10))
		}
	}
}

func plainWords(err error) string {
	operation, _ := errors.AsType[*net.OpError](err)
	if operation != nil && operation.Op == "proxyconnect" {
		return "the proxy cannot be reached: " + plainWords(operation.Err)
	}
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		return fmt.Sprintf("cannot find the host %s (%s)", lookup.Name, lookup.Err)
	}
	switch {
	case operation != nil && operation.Op == "dial":
		return fmt.Sprintf("cannot connect to %s (%s)", operation.Addr, cmp.Or(errors.Unwrap(operation.Err), operation.Err))
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return "the connection closed before the reply had ended"
	}
	return err.Error()
}
