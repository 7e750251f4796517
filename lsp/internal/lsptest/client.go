// Package lsptest is an editor for tests. It talks to a server in the same
// process through the real protocol, about files in a temporary folder.
//
// Texts may be marked up: ‸ marks the cursor, and «...» a range. Files are
// named by slash paths within the folder.
package lsptest

import (
	"context"
	"encoding/json"
	"io"
	"log"
	"slices"
	"sync"
	"testing"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"bgltools/lsp"
	"bgltools/runtime/component"
	"bgltools/runtime/worker/rpc"
	"bgltools/schema/jsontree"
)

// timeout is how long anything is waited for.
const timeout = 60 * time.Second

// Capabilities of common kinds of client, as JSON.
const (
	// Plain declares only that it takes code actions as literals, so it is pushed diagnostics and counts in UTF-16.
	Plain = `{"textDocument": {"codeAction": {"codeActionLiteralSupport": {}}}}`
	// Pulling pulls diagnostics.
	Pulling = `{"textDocument": {"codeAction": {"codeActionLiteralSupport": {}}, "diagnostic": {}}}`
)

// Files holds marked-up texts by name.
type Files map[string]string

// Client is an editor with a running server. A method that returns no error fails the test on one.
type Client struct {
	// Server is what the server said that it can do.
	Server protocol.ServerCapabilities

	t       testing.TB
	folder  string
	peer    *rpc.Peer
	unit    jsontree.Unit
	marked  map[string]markup
	open    map[string]string
	version int32

	mu       sync.Mutex
	unread   []message
	arrived  chan struct{}
	handlers map[string]func(context.Context, []byte) any
}

type message struct {
	method string
	params []byte
}

// Start writes files to disk, and starts a server there for a client with those capabilities. No file is open yet.
func Start(t testing.TB, capabilities string, files Files) *Client {
	t.Helper()
	folder := t.TempDir()
	return StartIn(t, folder, uri.File(folder), capabilities, files)
}

// StartIn is Start in a given folder, for a client that sends root as its rootUri.
func StartIn(t testing.TB, folder string, root any, capabilities string, files Files) *Client {
	t.Helper()
	return start(t, folder, root, capabilities, files, nil)
}

// StartWith is Start for a server that knows those components, and an empty folder.
func StartWith(t testing.TB, capabilities string, components *component.Registry) *Client {
	t.Helper()
	folder := t.TempDir()
	return start(t, folder, uri.File(folder), capabilities, nil, components)
}

func start(t testing.TB, folder string, root any, capabilities string, files Files, components *component.Registry) *Client {
	t.Helper()
	c := &Client{
		t: t, folder: folder, unit: jsontree.UTF16, marked: map[string]markup{}, open: map[string]string{},
		arrived: make(chan struct{}, 1), handlers: map[string]func(context.Context, []byte) any{},
	}
	for name, text := range files {
		c.Write(name, text)
	}
	c.connect(components)

	var result protocol.InitializeResult
	c.Call(protocol.MethodInitialize, map[string]any{"rootUri": root, "capabilities": json.RawMessage(capabilities)}, &result)
	if c.Server = result.Capabilities; c.Server.PositionEncoding == protocol.PositionEncodingKindUTF8 {
		c.unit = jsontree.Bytes
	}
	c.Notify(protocol.MethodInitialized, struct{}{})
	return c
}

func (c *Client) connect(components *component.Registry) {
	fromClient, toServer := io.Pipe()
	fromServer, toClient := io.Pipe()
	served := make(chan struct{})
	go func() {
		defer close(served)
		_ = lsp.Serve(context.Background(), fromClient, toClient, lsp.Options{Version: "test", Log: c.t.Output(), Components: components})
		toClient.Close()
		fromClient.Close()
	}()
	c.peer = rpc.NewPeer(context.Background(), fromServer, toServer, log.New(c.t.Output(), "client: ", 0))
	c.peer.Listen(c.receive)
	c.t.Cleanup(func() {
		toServer.Close()
		<-served
	})
}

func (c *Client) receive(method string, params []byte) (any, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.unread = append(c.unread, message{method, params})
	select {
	case c.arrived <- struct{}{}:
	default:
	}
	if handle := c.handlers[method]; handle != nil {
		return rpc.Work(func(ctx context.Context) (any, error) { return handle(ctx, params), nil }), nil
	}
	// As Work, so that reading goes on while the reply is written.
	return rpc.Work(func(context.Context) (any, error) {
		if method == protocol.MethodWindowShowDocument {
			return &protocol.ShowDocumentResult{Success: true}, nil
		}
		return nil, nil
	}), nil
}

// Notify sends a notification.
func (c *Client) Notify(method string, params any) { c.peer.Notify(method, params) }

// Call sends a request, and decodes the reply into result, which may be nil.
func (c *Client) Call(method string, params, result any) {
	c.t.Helper()
	if err := c.Try(c.t.Context(), method, params, result); err != nil {
		c.t.Fatalf("%s: %v", method, err)
	}
}

// Try is Call for a request that may fail. Ending ctx cancels it.
func (c *Client) Try(ctx context.Context, method string, params, result any) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	return c.peer.Call(ctx, method, params, result)
}

// Answer sets the reply to a request of the server's, which is null otherwise.
// The context of reply ends if the server cancels.
func Answer[P any](c *Client, method string, reply func(context.Context, *P) any) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.handlers[method] = func(ctx context.Context, params []byte) any { return reply(ctx, decode[P](c, params)) }
}

// Wait takes the oldest unread message of a method that is wanted, waiting for one if need be. A nil wanted takes any.
func Wait[P any](c *Client, method string, wanted func(*P) bool) *P {
	c.t.Helper()
	for deadline := time.After(timeout); ; {
		if found := take(c, method, wanted); found != nil {
			return found
		}
		select {
		case <-c.arrived:
		case <-deadline:
			c.t.Fatalf("the wanted %s did not come; unread are %s", method, asJSON(Unread[json.RawMessage](c, method)))
		}
	}
}

// Unread takes the messages of a method that have come so far.
func Unread[P any](c *Client, method string) []*P {
	var all []*P
	for next := take[P](c, method, nil); next != nil; next = take[P](c, method, nil) {
		all = append(all, next)
	}
	return all
}

func take[P any](c *Client, method string, wanted func(*P) bool) *P {
	c.mu.Lock()
	defer c.mu.Unlock()
	for i, m := range c.unread {
		if m.method != method {
			continue
		}
		if params := decode[P](c, m.params); wanted == nil || wanted(params) {
			c.unread = slices.Delete(c.unread, i, i+1)
			return params
		}
	}
	return nil
}

func decode[P any](c *Client, body []byte) *P {
	params, err := rpc.Decode[P](body)
	if err != nil {
		c.t.Errorf("the server sent %s: %v", body, err)
		return new(P)
	}
	return params
}

func asJSON(v any) []byte {
	text, _ := json.Marshal(v)
	return text
}
