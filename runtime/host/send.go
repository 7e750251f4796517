package host

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"compress/zlib"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"time"

	"bgltools/runtime/host/har"
)

// send makes one request, and fills in its reply or the reason why none came. It
// returns an error only if the guard refused the host or the run was stopped.
func (n *network) send(ctx context.Context, x *har.Exchange, granted bool) error {
	limited, cancel := context.WithTimeout(ctx, n.timeLimit)
	defer cancel()
	x.Started = time.Now()
	err := n.roundTrip(limited, x, granted)
	x.Receive = time.Since(x.Started) - x.Wait
	if refused, ok := errors.AsType[*refusal](err); ok {
		return refused
	}
	switch {
	case err == nil:
	case ctx.Err() != nil:
		return ctx.Err()
	case limited.Err() != nil:
		x.Reply.Failure = fmt.Sprintf("the reply did not end within the time limit of %g seconds", n.timeLimit.Seconds())
	default:
		x.Reply.Failure = plainWords(err)
	}
	return nil
}

func (n *network) roundTrip(ctx context.Context, x *har.Exchange, granted bool) error {
	transport, err := n.transportFor(ctx, x.URL, granted)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, x.Method, x.URL.String(), bytes.NewReader(x.Body))
	if err != nil {
		return err
	}
	request.Header = x.Header.Clone()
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
	body, err := n.readBody(response)
	if err != nil {
		return err
	}
	_, statusText, _ := strings.Cut(response.Status, " ")
	x.Reply = har.Reply{Protocol: response.Proto, Status: response.StatusCode, StatusText: statusText, Header: response.Header, Body: body}
	return nil
}

func (n *network) readBody(response *http.Response) ([]byte, error) {
	if response.Body == http.NoBody || response.Request.Method == http.MethodHead {
		return nil, nil
	}
	if response.ContentLength <= int64(n.sizeLimit) {
		decoded, err := decompress(bufio.NewReader(response.Body), response.Header.Get("Content-Encoding"))
		if err != nil {
			return nil, fmt.Errorf("cannot decompress the reply: %w", err)
		}
		body, err := io.ReadAll(io.LimitReader(decoded, int64(n.sizeLimit)+1))
		if len(body) <= n.sizeLimit {
			return body, err
		}
	}
	return nil, fmt.Errorf("the reply is larger than the size limit of %d MB", n.sizeLimit>>20)
}

// acceptedEncodings are those that decompress knows.
const acceptedEncodings = "gzip, deflate"

func decompress(body *bufio.Reader, encoding string) (io.Reader, error) {
	if _, err := body.Peek(1); errors.Is(err, io.EOF) {
		return body, nil
	}
	switch strings.ToLower(encoding) {
	case "gzip", "x-gzip":
		return gzip.NewReader(body)
	case "deflate":
		return zlib.NewReader(body)
	case "br", "zstd":
		return nil, fmt.Errorf("it is encoded as %s, which was not asked for", encoding)
	}
	return body, nil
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
