package runtime

import (
	"context"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"bgltools/runtime/component"
	"bgltools/schema/value"
)

// Journal keeps what one part of a run is told, and tells it again when the run is repeated. The parts form a tree:
// a run has visits, a visit has calls of boards and items, and those have visits. Package journal implements it.
type Journal interface {
	// Line returns the part of a batch's next line, whose inputs are nil if they could not be read.
	Line(inputs *value.Object) (Journal, error)
	// Visit returns the part of a node's visit. count is the number of that visit in this run of its board.
	Visit(id string, count int) Journal
	// Next returns the part of the visit's next call or item. overlaps is set for an item that earlier ones need not precede.
	Next(overlaps bool) Journal
	// End ends a visit or a run. failed is set if no wire of the node catches its failure.
	End(failed bool)

	// Recall returns what became of a request before, or nil if it must now be given to Send.
	Recall(ctx context.Context, call component.Call, request *component.Request) *Exchange
	Send(ctx context.Context, host component.Host, request *component.Request) (*component.Response, error)
	// Shortcut is that of component.Call.
	Shortcut(ctx context.Context, call component.Call, inputs, settings *value.Object) (known *value.Object, keep func(outcome *value.Object))
	// Answer returns the answer to a question, and calls ask for what it lacks of it.
	Answer(ctx context.Context, call component.Call, at Place, schema *value.Object, ask func(schema *value.Object) (*value.Object, error)) (*value.Object, error)
	// Now returns the time that was read here before, or else now.
	Now(now time.Time) time.Time
	// Pause returns how much is left of a pause.
	Pause(now time.Time, duration time.Duration) time.Duration
	Random() rand.Source
	// Hide has a secret kept by its name.
	Hide(name, secret string)
}

// Shortcut implements component.Call.
func (c *call) Shortcut(ctx context.Context, inputs *value.Object) (*value.Object, func(*value.Object)) {
	if c.journal == nil {
		return nil, nil
	}
	settings := value.NewObject(len(c.run.Settings))
	for _, name := range slices.Sorted(maps.Keys(c.run.Settings)) {
		settings.Set(name, c.run.Settings[name])
	}
	return c.journal.Shortcut(ctx, c, inputs, settings)
}
