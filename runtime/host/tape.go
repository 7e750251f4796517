package host

import (
	"cmp"
	"context"

	"bgltools/runtime/component"
	"bgltools/runtime/host/har"
)

// exchangeOnTape answers from a case's recording, and sends what that lacks if the case is being recorded.
func (h *Host) exchangeOnTape(ctx context.Context, x *har.Exchange) error {
	tape := h.options.Tape
	if answered, err := tape.Answer(x); answered || cmp.Or(ctx.Err(), err) != nil {
		return cmp.Or(ctx.Err(), err)
	}
	h.secretsMutex.Lock()
	standIn := h.standIn
	h.secretsMutex.Unlock()
	if standIn != "" { // The service would refuse the placeholder, and its refusal would be recorded.
		return tape.Fail(h.lackOf(standIn))
	}
	if err := h.send(ctx, x); err != nil {
		return cmp.Or(ctx.Err(), tape.Fail(err))
	}
	tape.Sent.Add(x)
	return nil
}

func (h *Host) log(ctx context.Context, x *har.Exchange) {
	if h.options.Log != nil {
		entry := *x
		entry.Header, entry.Reply.Header = x.Header.Clone(), x.Reply.Header.Clone()
		component.OrderOf(ctx).InOrder(func() { h.options.Log.Add(&entry) })
	}
}
