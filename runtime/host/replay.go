package host

import (
	"cmp"
	"context"
	"errors"

	"bgltools/runtime/host/har"
)

// replay answers from the recording, and sends what that lacks if a test case is being recorded.
func (h *Host) replay(ctx context.Context, x *har.Exchange) error {
	player := h.options.Player
	answered, err := player.Answer(x)
	if err := cmp.Or(ctx.Err(), err); err != nil {
		return err
	}
	if answered {
		x.TeachReply(&h.masker)
		return nil
	}
	h.secretsMutex.Lock()
	standIn := h.standIn
	h.secretsMutex.Unlock()
	// The service would refuse a placeholder, and its refusal would be recorded.
	if standIn != "" {
		return player.Fail(h.lackOf(standIn))
	}
	if h.answeredHidden.Load() && x.HoldsHidden() {
		return player.Fail(errors.New(`the request holds the *** that the case's "inputs" have for a password, so it is not sent; save the case again from a real run`))
	}
	if err := h.send(ctx, x); err != nil {
		return cmp.Or(ctx.Err(), player.Fail(err))
	}
	player.Sent.Add(x)
	return nil
}
