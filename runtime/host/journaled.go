package host

import (
	"context"
	"net/http/httptrace"
	"sync/atomic"

	"bgltools/runtime/component"
	"bgltools/runtime/host/har"
)

// followToTheEnd is follow for a Lasting request: once that has a connection, the end of ctx no longer ends it.
func (h *Host) followToTheEnd(ctx context.Context, x *har.Exchange) error {
	var connected atomic.Bool
	own, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	stopWatching := context.AfterFunc(ctx, func() {
		if !connected.Load() {
			cancel()
		}
	})
	defer stopWatching()
	trace := &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }}
	err := h.follow(httptrace.WithClientTrace(own, trace), x)
	if err != nil && !connected.Load() {
		return &component.NotSent{Err: err}
	}
	return err
}

// LearnReply notes the credentials in an exchange that did not pass through Fetch.
func (h *Host) LearnReply(request *component.Request, reply *component.Response) {
	x := &har.Exchange{Method: request.Method, URL: request.URL, Header: request.Header, Body: request.Body}
	x.Reply = har.Reply{Status: reply.Status, Header: reply.Header, Body: reply.Body}
	x.TeachRequest(&h.masker)
	x.TeachReply(&h.masker)
}
