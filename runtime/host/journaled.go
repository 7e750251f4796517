package host

import (
	"context"
	"crypto/tls"
	"net"
	"net/http/httptrace"
	"sync"
	"sync/atomic"

	"bgltools/runtime/component"
	"bgltools/runtime/host/har"
)

// followToTheEnd is follow for a Lasting request: once that has a connection, the end of ctx no longer ends it.
func (h *Host) followToTheEnd(ctx context.Context, x *har.Exchange) error {
	if err := ctx.Err(); err != nil {
		return &component.NotSent{Err: err}
	}
	own, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	// Whichever comes first decides: the stop, or the connection.
	var first sync.Once
	var connected atomic.Bool
	defer context.AfterFunc(ctx, func() { first.Do(cancel) })()
	trace := &httptrace.ClientTrace{GotConn: func(got httptrace.GotConnInfo) {
		first.Do(func() { connected.Store(true) })
		if !connected.Load() && !isShared(got.Conn) {
			_ = got.Conn.Close() // Over HTTP/1, net/http would still write the cancelled request.
		}
	}}
	err := h.follow(httptrace.WithClientTrace(own, trace), x)
	if err != nil && !connected.Load() {
		return &component.NotSent{Err: err}
	}
	return err
}

// isShared reports whether a connection speaks HTTP/2, where a request that is cancelled already is never written.
func isShared(conn net.Conn) bool {
	secured, isTLS := conn.(*tls.Conn)
	return isTLS && secured.ConnectionState().NegotiatedProtocol == "h2"
}

// LearnReply notes the credentials in an exchange that did not pass through Fetch.
func (h *Host) LearnReply(request *component.Request, reply *component.Response) {
	x := &har.Exchange{Method: request.Method, URL: request.URL, Header: request.Header, Body: request.Body}
	x.Reply = har.Reply{Status: reply.Status, Header: reply.Header, Body: reply.Body}
	x.TeachRequest(&h.masker)
	x.TeachReply(&h.masker)
}
