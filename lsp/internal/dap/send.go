package dap

import (
	"encoding/json"

	"github.com/google/go-dap"

	"bgltools/schema/printable"
)

// These methods need the adapter's lock, which keeps the messages in the order of their numbers.

func (a *Adapter) respond(to dap.Request, body any, err error) {
	response := struct {
		dap.Response
		Body any `json:"body,omitempty"`
	}{dap.Response{ProtocolMessage: a.next("response"), RequestSeq: to.Seq, Command: to.Command, Success: err == nil}, body}
	if err != nil {
		response.Message = printable.Text(err.Error())
		// The text is the format itself, since nvim-dap fails on a variable that holds a "%". With no variables, braces stay as they are.
		response.Body = dap.ErrorResponseBody{Error: &dap.ErrorMessage{
			Id: 1, Format: response.Message, ShowUser: to.Command == "launch" || to.Command == "setVariable",
		}}
	}
	a.send(response)
}

func (a *Adapter) event(name string, body any) {
	a.send(struct {
		dap.Event
		Body any `json:"body,omitempty"`
	}{dap.Event{ProtocolMessage: a.next("event"), Event: name}, body})
}

func (a *Adapter) print(category, text string) {
	a.event("output", dap.OutputEventBody{Category: category, Output: printable.Text(text) + "\n"})
}

func (a *Adapter) next(kind string) dap.ProtocolMessage {
	a.lastSeq++
	return dap.ProtocolMessage{Seq: a.lastSeq, Type: kind}
}

func (a *Adapter) send(message any) {
	text, err := json.Marshal(message)
	if err != nil {
		panic(err)
	}
	a.host.Send(text)
}
