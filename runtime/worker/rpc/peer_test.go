package rpc

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"strings"
	"testing"

	"go.lsp.dev/protocol"
)

func frame(body string) string { return fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body) }

func testHandler(method string, _ []byte) (any, error) {
	switch method {
	case "ping":
		return "pong", nil
	case "crash":
		panic("boom")
	}
	return nil, Unknown(method)
}

// serve gives a peer its whole input, and returns what it wrote and why it ended.
func serve(input string) (string, error) {
	var out bytes.Buffer
	peer := NewPeer(context.Background(), strings.NewReader(input), &out, log.New(io.Discard, "", 0))
	peer.Listen(testHandler)
	<-peer.Context().Done()
	return out.String(), context.Cause(peer.Context())
}

func TestOddMessagesDoNotEndTheConnection(t *testing.T) {
	for _, test := range []struct{ body, reply string }{
		{`{"jsonrpc": "2.0", "method": "unheard"}`, ""},
		{`{"jsonrpc": "2.0", "method": "crash"}`, ""},
		{`{"jsonrpc": "2.0", "method": "$/cancelRequest", "params": {"id": []}}`, ""},
		{`{"jsonrpc": "2.0", "id": 99, "result": null}`, ""},
		{`{"jsonrpc": "2.0", "id": 1, "method": "unheard"}`, "-32601"},
		{`{"jsonrpc": "2.0", "id": 1, "method": "crash"}`, "internal error in crash: boom"},
		{`{"jsonrpc": `, "-32700"},
		{``, "-32700"},
		{`[]`, "-32600"},
	} {
		out, cause := serve(frame(test.body) + frame(`{"jsonrpc": "2.0", "id": 2, "method": "ping"}`))
		if !strings.Contains(out, test.reply) || !strings.HasSuffix(out, `"result":"pong"}`) || !errors.Is(cause, io.EOF) {
			t.Errorf("after %s: wrote %q, ended with %v", test.body, out, cause)
		}
	}
}

func TestBrokenFramingNamesItsCause(t *testing.T) {
	for input, want := range map[string]string{
		fmt.Sprintf("Content-Length: %d\r\n\r\n", maxMessage+1): "limit of 256 MB",
		"Content-Length: 99999999999999999999999\r\n\r\n":       "limit of 256 MB",
		"Content-Length: -1\r\n\r\n":                            "gives no size",
		"hello\n":                                               "expected a Content-Length header",
		"Content-Type: text/plain\r\n\r\n":                      "expected a Content-Length header",
		strings.Repeat("a:", 1<<20):                             "expected a Content-Length header",
		"Content-Length: 10\r\n\r\n{":                           "unexpected EOF",
	} {
		if _, cause := serve(input); !strings.Contains(cause.Error(), want) {
			t.Errorf("%.40q ended with %v, want %s", input, cause, want)
		}
	}
}

func TestCancellingACallEndsItsWork(t *testing.T) {
	fromCaller, toWorker := io.Pipe()
	fromWorker, toCaller := io.Pipe()
	defer toWorker.Close()
	defer toCaller.Close()
	quiet := log.New(io.Discard, "", 0)
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan struct{})
	NewPeer(t.Context(), fromCaller, toCaller, quiet).Listen(func(string, []byte) (any, error) {
		return Work(func(ctx context.Context) (any, error) {
			cancel()
			<-ctx.Done()
			close(ended)
			return nil, ctx.Err()
		}), nil
	})
	caller := NewPeer(t.Context(), fromWorker, toWorker, quiet)
	caller.Listen(testHandler)
	if err := caller.Call(ctx, "wait", nil, nil); !errors.Is(err, context.Canceled) && !errors.Is(err, protocol.ErrRequestCancelled) {
		t.Errorf("got %v", err)
	}
	<-ended
}
