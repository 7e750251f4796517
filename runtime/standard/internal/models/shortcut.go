package models

import (
	"context"

	"bgltools/runtime/component"
	"bgltools/schema/value"
)

// longConversation is the number of turns from which building a request costs more than keeping its answer twice.
const longConversation = 16

// shortcut spares a resumed chat the translation of its whole conversation for each turn, only to find that request in the journal.
// It returns the reply that the visit got for these inputs before, or else a function that keeps the one that it gets now.
func shortcut(ctx context.Context, call component.Call, inputs *value.Object) (known reply, keep func(reply)) {
	if len(inputs.List("context")) < longConversation {
		return reply{}, func(reply) {}
	}
	kept, store := call.Shortcut(ctx, inputs)
	return reply{turn: kept.Object("turn"), json: kept.Get("json")}, func(said reply) {
		if store != nil {
			store(value.ObjectOf("turn", said.turn, "json", said.json))
		}
	}
}
