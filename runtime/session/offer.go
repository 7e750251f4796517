package session

import (
	"context"

	"bgltools/runtime"
	"bgltools/schema"
	"bgltools/schema/value"
)

// Offer is that of runtime.Runner, for a run from that label. A module's describe gets no network and no secrets.
func (l *Loaded) Offer(ctx context.Context, label string, inputs []*schema.Node) (*value.Object, error) {
	runner := runtime.Runner{Start: label, Files: l.files, Components: l.components, Kits: l.kits, Replace: l.config.Replace}
	return runner.Offer(ctx, l.Board, inputs)
}

// Offer returns the schema of what a stranger may answer, for takes.CheckOffered.
func (f Form) Offer() *value.Object { return f.session.runner.OfferQuestion(f.asker, f.wanted) }
