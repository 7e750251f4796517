// Package rpc is one end of a JSON-RPC connection, as the server has to its
// editor and to each run. Messages are seen in the order in which they were
// sent, and no message, however odd, ends the connection.
package rpc

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"runtime/debug"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// Handler is given each message in turn. The next is not read until it
// returns, so it must not wait for the other end: it returns Work for that.
// Any other result is the reply.
type Handler func(method string, params []byte) (any, error)

// Work makes a reply while later messages are handled. Its context ends when
// the request is cancelled or the connection ends.
type Work func(ctx context.Context) (any, error)

// Peer is one end of a connection.
type Peer struct {
	conn   jsonrpc2.Conn
	codec  jsonrpc2.Codec
	stream *stream
	log    *log.Logger
	life   context.Context
	end    context.CancelCauseFunc

	mu      sync.Mutex
	working map[jsonrpc2.ID]context.CancelFunc
}

// NewPeer returns a peer that lives no longer than ctx. It reads nothing until Listen.
// Faults that no reply can carry go to log.
func NewPeer(ctx context.Context, in io.Reader, out io.Writer, log *log.Logger) *Peer {
	return NewPeerWithCodec(ctx, in, out, log, lspCodec{})
}

// NewPeerWithCodec is NewPeer for messages that are not those of LSP.
func NewPeerWithCodec(ctx context.Context, in io.Reader, out io.Writer, log *log.Logger, codec jsonrpc2.Codec) *Peer {
	p := &Peer{codec: codec, log: log, working: map[jsonrpc2.ID]context.CancelFunc{}}
	p.life, p.end = context.WithCancelCause(ctx)
	p.stream = &stream{in: bufio.NewReader(in), out: out, broken: p.end}
	p.conn = jsonrpc2.NewConn(p.stream, jsonrpc2.WithCodec(codec))
	return p
}

// Context ends with the connection. Its cause is io.EOF if the other end hung up.
func (p *Peer) Context() context.Context { return p.life }

// End cancels all work, with that cause.
func (p *Peer) End(cause error) { p.end(cause) }

// Listen starts reading, and returns at once.
func (p *Peer) Listen(handle Handler) {
	p.conn.Go(context.Background(), func(pooled context.Context, request *jsonrpc2.Request) (any, error) {
		result, err := p.dispatch(pooled, request, handle)
		if request.IsCall() {
			return result, err
		}
		// The library would close the connection on a notification's error.
		if err != nil && !errors.Is(err, jsonrpc2.ErrMethodNotFound) {
			p.log.Printf("%s: %v", request.Method(), err)
		}
		return nil, nil
	})
}

// Call sends a request and decodes the reply into result, which may be nil.
// If ctx ends first, the other end is told.
func (p *Peer) Call(ctx context.Context, method string, params, result any) error {
	return protocol.Call(ctx, p.conn, method, params, result)
}

// Notify sends a notification. A broken connection shows in Context.
func (p *Peer) Notify(method string, params any) {
	body, err := p.codec.Marshal(params)
	if err != nil {
		p.log.Printf("%s: %v", method, err)
		return
	}
	// Not through conn, which refuses once reading has failed: the other end may still be told why.
	_, _ = p.stream.Write(p.life, jsonrpc2.NewNotification(method, body))
}

func (p *Peer) dispatch(pooled context.Context, request *jsonrpc2.Request, handle Handler) (result any, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			p.log.Printf("panic in %s: %v\n%s", request.Method(), fault, debug.Stack())
			result, err = nil, jsonrpc2.Errorf(jsonrpc2.InternalError, "internal error in %s: %v", request.Method(), fault)
		}
	}()
	if request.Method() == protocol.MethodCancelRequest {
		return nil, p.cancel(request.Params())
	}
	result, err = handle(request.Method(), request.Params())
	work, isWork := result.(Work)
	if !isWork || err != nil {
		return result, err
	}

	// The library recycles the request's own context, so nothing may derive from it.
	ctx, done := p.begin(request.ID())
	defer done()
	jsonrpc2.Async(pooled)
	result, err = work(ctx)
	if err != nil && ctx.Err() != nil {
		return nil, protocol.ErrRequestCancelled
	}
	return result, err
}

func (p *Peer) begin(id jsonrpc2.ID) (ctx context.Context, done func()) {
	ctx, cancel := context.WithCancel(p.life)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.working[id] = cancel
	return ctx, func() {
		cancel()
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.working, id)
	}
}

func (p *Peer) cancel(body []byte) error {
	params, err := Decode[protocol.CancelParams](body)
	if err != nil {
		return err
	}
	var id jsonrpc2.ID
	switch token := params.ID.(type) {
	case protocol.Integer:
		id = jsonrpc2.NewNumberID(int64(token))
	case protocol.String:
		id = jsonrpc2.NewStringID(string(token))
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if cancel := p.working[id]; cancel != nil {
		cancel()
	}
	return nil
}

// Decode reads a message's parameters. Absent ones give the zero value.
func Decode[P any](params []byte) (*P, error) {
	decoded := new(P)
	if len(params) == 0 {
		return decoded, nil
	}
	if err := protocol.Unmarshal(params, decoded); err != nil {
		return nil, fmt.Errorf("%w: %w", jsonrpc2.ErrInvalidParams, err)
	}
	return decoded, nil
}

// Unknown is a Handler's answer to a method that it does not have.
func Unknown(method string) error {
	return jsonrpc2.Errorf(jsonrpc2.MethodNotFound, "unknown method %q", method)
}

// lspCodec knows the union types of LSP.
type lspCodec struct{}

func (lspCodec) Marshal(v any) ([]byte, error) {
	if v == nil {
		return nil, nil
	}
	return protocol.Marshal(v)
}

func (lspCodec) Unmarshal(data []byte, v any) error { return protocol.Unmarshal(data, v) }
