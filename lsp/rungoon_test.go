package lsp_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"go.lsp.dev/protocol"

	"bgltools/lsp/internal/custom"
	"bgltools/lsp/internal/lsptest"
)

// till takes payments. Each is announced on arrived, and answered once held is closed.
type till struct {
	payments      atomic.Int32
	arrived, held chan struct{}
}

// paying opens a board that asks for a sum, pays it, and gives what a script makes of the receipt.
func paying(t *testing.T, capabilities, script string) (*lsptest.Client, *till) {
	shop := &till{arrived: make(chan struct{}, 9), held: make(chan struct{})}
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		count := shop.payments.Add(1)
		shop.arrived <- struct{}{}
		select {
		case <-shop.held:
		case <-t.Context().Done():
		}
		w.Header().Set("Content-Type", "text/plain")
		fmt.Fprint(w, "receipt ", count)
	}))
	t.Cleanup(site.Close)
	c := editing(t, capabilities, boardOf([]string{
		nodeOf("ask", "input", `"schema": {"properties": {"sum": {"type": "string"}}}`),
		nodeOf("pay", "fetch", fmt.Sprintf(`"url": %q, "method": "POST"`, site.URL)),
		scriptNode("print", script), nodeOf("say", "output", ""),
	}, "ask.sum>pay.body", "pay.response>print.receipt", "print.result>say.text"))
	lsptest.Answer(c, custom.MethodHost, func(context.Context, *struct{}) any { return custom.HostAnswer{Allow: true} })
	lsptest.Answer(c, protocol.MethodWindowShowMessageRequest, func(context.Context, *struct{}) any { return protocol.MessageActionItem{Title: "Allow"} })
	typing(c, map[string]string{"sum": "40"})
	return c, shop
}

func (shop *till) expectPayments(t *testing.T, want int32) {
	t.Helper()
	if got := shop.payments.Load(); got != want {
		t.Errorf("there were %d payments, want %d", got, want)
	}
}

func TestARunGoesOnWithTheMendedTextAndPaysOnce(t *testing.T) {
	c, shop := paying(t, withPlugin, "return typo")
	close(shop.held)
	start(t, c, custom.CommandRun, custom.Argument{})()
	goOn := awaitEvent(c, custom.EventEnd).GoOn
	c.Replace(board, "typo", "values.receipt")
	expectReply(t, perform(c, goOn), `done {"text":"receipt 1"}`)
	end := awaitEvent(c, custom.EventEnd)
	if expectText(t, end.Summary, "Reused 1 reply"); end.GoOn != nil || end.Saveable {
		t.Errorf("got %+v", end)
	}
	err := c.Try(t.Context(), protocol.MethodWorkspaceExecuteCommand, &protocol.ExecuteCommandParams{Command: goOn.Command, Arguments: goOn.Arguments}, nil)
	expectText(t, fmt.Sprint(err), "cannot go on")
	shop.expectPayments(t, 1)
}

func TestAnyClientGoesOnByACodeAction(t *testing.T) {
	c, shop := paying(t, lsptest.Plain, "return typo")
	close(shop.held)
	execute(t, c, custom.CommandRun, `{"sum": "40"}`)
	awaitMessage(c, `"Go on"`)
	c.Replace(board, "typo", "values.receipt")
	if reply := perform(c, actionOn(t, c, `"say"`, "Go on")); reply.Reused != 1 {
		t.Errorf("got %+v", reply)
	}
	awaitMessage(c, "say → text: receipt 1")
	awaitMessage(c, "Reused 1 reply")
	shop.expectPayments(t, 1)
}

// stopWhilePaying returns once the run has been stopped, and has said that it waits for the reply.
func stopWhilePaying(t *testing.T) (*lsptest.Client, *till) {
	c, shop := paying(t, withPlugin, "return values.receipt")
	start(t, c, custom.CommandRun, custom.Argument{Detach: true})()
	<-shop.arrived
	start(t, c, custom.CommandStop, custom.Argument{})()
	expectText(t, *awaitEvent(c, custom.EventLog).Text, "Stopping again")
	return c, shop
}

func TestAStopLetsAPaymentEnd(t *testing.T) {
	c, shop := stopWhilePaying(t)
	close(shop.held)
	expectReply(t, perform(c, awaitEvent(c, custom.EventEnd).GoOn), `done {"text":"receipt 1"}`)
	shop.expectPayments(t, 1)
}

func TestAnUnknownOutcomeIsPutToTheUser(t *testing.T) {
	c, shop := stopWhilePaying(t)
	start(t, c, custom.CommandStop, custom.Argument{})()
	end := awaitEvent(c, custom.EventEnd)
	close(shop.held)
	for range 2 { // Going on by itself never sends it.
		expectText(t, perform(c, end.GoOn).Message, "outcome is unknown", "Send it and go on")
		end = awaitEvent(c, custom.EventEnd)
	}
	shop.expectPayments(t, 1)
	expectReply(t, perform(c, end.Resend), `done {"text":"receipt 2"}`)
}
