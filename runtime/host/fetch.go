package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"bgltools/runtime/component"
	"bgltools/runtime/host/har"
	"bgltools/runtime/host/mask"
	"bgltools/runtime/weburl"
)

// Limits of a request. Passing one is an error that names it.
const (
	// TimeLimit runs from dialling to the end of the reply, and starts anew after a redirect, and after each piece of a stream.
	TimeLimit = 5 * time.Minute
	// SizeLimit is for the body of a reply, in bytes after decompression.
	SizeLimit = 64 << 20
	// MaxRedirects is the number that browsers follow.
	MaxRedirects = 20
)

// Fetch makes an HTTP request, or replays it, and follows redirects. A reply of any
// status is no error. An error names the request.
func (h *Host) Fetch(ctx context.Context, request *component.Request) (*component.Response, error) {
	target, err := weburl.Target(request.URL.String(), "")
	if err != nil {
		return nil, err
	}
	method := cmp.Or(request.Method, http.MethodGet)
	x := &har.Exchange{Node: request.Node, Method: method, URL: target, Body: request.Body, Trusted: request.Trusted, OnPiece: request.OnPiece}
	if x.Header, err = sendableHeader(request.Header); err != nil {
		err = &component.NotSent{Err: err}
	} else if request.Lasting {
		err = h.followToTheEnd(ctx, x)
	} else {
		err = h.follow(ctx, x)
	}
	if err != nil {
		name := method + " " + weburl.Display(target)
		if x.URL != target {
			name += ", redirected to " + weburl.Display(x.URL)
		}
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	h.noteRejection(x)
	// As in a browser, a board sees no cookies. A recording has none either, so its replay looks the same.
	x.Reply.Header.Del("Set-Cookie")
	return &component.Response{Status: x.Reply.Status, StatusText: x.Reply.StatusText, Header: x.Reply.Header, Body: x.Reply.Body, URL: x.URL, Redirected: x.URL != target}, nil
}

// follow carries x through its redirects, and leaves it as the last exchange.
func (h *Host) follow(ctx context.Context, x *har.Exchange) error {
	for redirects := 0; ; redirects++ {
		if !isHTTP(x.URL) {
			return errors.New("only http and https URLs can be requested")
		}
		x.TeachRequest(&h.masker)
		h.hideInRecording()
		if err := h.exchange(ctx, x); err != nil {
			return err
		}
		if traffic := h.options.Traffic; traffic != nil {
			keepInOrder(ctx, x, traffic.Add)
		}
		switch {
		case x.Reply.Failure != "":
			return errors.New(x.Reply.Failure)
		case !x.Reply.IsRedirect():
			return nil
		case redirects == MaxRedirects:
			return fmt.Errorf("there are more redirects than the limit of %d", MaxRedirects)
		}
		if err := h.redirect(x); err != nil {
			return err
		}
	}
}

func (h *Host) exchange(ctx context.Context, x *har.Exchange) error {
	if h.options.Player != nil {
		return h.replay(ctx, x)
	}
	return h.send(ctx, x)
}

// send makes the request, if its host is public or granted, and records it.
func (h *Host) send(ctx context.Context, x *har.Exchange) error {
	if h.writer != nil && h.writer.Err() != nil {
		return h.writer.Err() // A board that retries must not pay for replies that nothing keeps.
	}
	to, order := endpointOf(x.URL), component.OrderOf(ctx)
	err := h.network.send(ctx, x, x.Trusted || h.hosts.has(to))
	if refused, ok := errors.AsType[*notPublic](err); ok {
		if err := order.AwaitTurn(ctx); err != nil { // The user is asked in order.
			return err
		}
		if err := h.hosts.require(ctx, to, &Refusal{ReachHost, to.String(), refused.Error() + ", and is not granted"}); err != nil {
			return err
		}
		err = h.network.send(ctx, x, true)
	}
	if err != nil {
		return err
	}
	if x.OnPiece != nil {
		x.Reply.Body = h.masker.Rejoin(x.Reply.Body) // Whatever keeps or shows the body must be able to mask it.
	}
	x.TeachReply(&h.masker)
	if h.writer == nil {
		return nil
	}
	keepInOrder(ctx, x, func(x *har.Exchange) { _ = h.writer.Add(x) })
	return h.writer.Err()
}

// keepInOrder hands a copy of x to keep. Of two equal requests, the earlier item's must come first, since it is the first to be replayed.
func keepInOrder(ctx context.Context, x *har.Exchange, keep func(*har.Exchange)) {
	kept := *x
	kept.Header, kept.Reply.Header = x.Header.Clone(), x.Reply.Header.Clone()
	component.OrderOf(ctx).InOrder(func() { keep(&kept) })
}

func isHTTP(u *url.URL) bool { return u.Scheme == "http" || u.Scheme == "https" }

// redirect turns x into the request that its reply asks for, as the Fetch standard
// does, but keeps every secret, not only Authorization, from another host.
func (h *Host) redirect(x *har.Exchange) error {
	from, status := x.URL, x.Reply.Status
	to, err := weburl.Target(x.Reply.Header.Get("Location"), from.String())
	if err != nil {
		return fmt.Errorf("the reply redirects, but %w", err)
	}
	x.URL, x.Reply = to, har.Reply{}
	x.Trusted = x.Trusted && sameServer(from, to)
	if status == http.StatusSeeOther && x.Method != http.MethodHead || status <= http.StatusFound && x.Method == http.MethodPost {
		x.Method, x.Body = http.MethodGet, nil
		for _, name := range []string{"Content-Type", "Content-Encoding", "Content-Language", "Content-Location"} {
			x.Header.Del(name)
		}
	}
	if sameServer(from, to) {
		return nil
	}
	for name, values := range x.Header {
		if mask.IsCredentialHeader(name) || slices.ContainsFunc(values, h.masker.Granted().Holds) {
			delete(x.Header, name)
		}
	}
	if h.masker.Granted().Holds(string(x.Body)) {
		return errors.New("the body holds a secret, so it is not sent on to another host; if that host should have it, request it directly")
	}
	return nil
}

// sameServer reports whether two URLs have one origin, or the second is just the first one's move to https.
func sameServer(from, to *url.URL) bool {
	return from.Host == to.Host && (from.Scheme == to.Scheme || to.Scheme == "https")
}

// sendableHeader returns a copy of a request's header with a browser's defaults,
// and without the fields that belong to the connection.
func sendableHeader(given http.Header) (http.Header, error) {
	header := http.Header{}
	for name, values := range given {
		if !httpguts.ValidHeaderFieldName(name) {
			return nil, fmt.Errorf("%q is not a valid header name", name)
		}
		for _, text := range values {
			if text = strings.Trim(text, " \t\r\n"); !httpguts.ValidHeaderFieldValue(text) {
				return nil, fmt.Errorf("the header %s holds a line break or another control character", name)
			}
			header.Add(name, text)
		}
	}
	for _, name := range []string{"Host", "Connection", "Keep-Alive", "Upgrade", "Te", "Trailer", "Transfer-Encoding", "Content-Length", "Expect", "Proxy-Authorization"} {
		header.Del(name)
	}
	header.Set("Accept-Encoding", acceptedEncodings)
	header.Set("Accept", cmp.Or(header.Get("Accept"), "*/*"))
	header.Set("User-Agent", cmp.Or(header.Get("User-Agent"), "bglrun"))
	return header, nil
}
