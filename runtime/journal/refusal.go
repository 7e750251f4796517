package journal

import (
	"cmp"
	"context"
	"fmt"

	"bgltools/runtime/component"
)

// change describes a request that may have changed something. Secrets are masked in it.
type change struct {
	// Request is the method and the address, and Node the path of the node that sent it.
	Request string `json:"request"`
	Node    string `json:"node"`
	Digest  string `json:"digest"`
	// Visit and Items are those of the part that sent it.
	Visit string         `json:"visit"`
	Items map[string]int `json:"items,omitempty"`
	// Replaced is set once the user has had another request sent in its place.
	Replaced bool `json:"replaced,omitempty"`
}

// Refusal is the error for a request that is not sent unasked, since it may do something twice.
type Refusal struct {
	// Request names it. Unmet names an earlier one that the replay has not come to, or is "" if
	// the request itself was sent before, and its outcome is unknown.
	Request, Unmet string
}

func (r *Refusal) Error() string {
	if r.Unmet == "" {
		return r.Request + " was sent before, and its outcome is unknown, so it is not sent again"
	}
	return fmt.Sprintf("%s is not sent, since it may repeat %s, which was sent before and has not come up again", r.Request, r.Unmet)
}

func (r *record) describe() string {
	if r.line > 0 {
		return fmt.Sprintf("%s (of %q, in run %d of the batch)", r.Change.Request, r.Change.Node, r.line)
	}
	return fmt.Sprintf("%s (of %q)", r.Change.Request, r.Change.Node)
}

// isBefore gives changing requests an order, so that a refusal always names the same one.
func (r *record) isBefore(other *record) bool {
	return cmp.Or(cmp.Compare(r.line, other.line), cmp.Compare(r.key, other.key)) < 0
}

// permit returns nil if a changing request may be sent. past is its own earlier record, or nil.
func (p *part) permit(ctx context.Context, call component.Call, request, past *record) error {
	j := p.journal
	unknown := past != nil && past.Change != nil
	if unknown || j.batch.unmet > 0 || j.batch.stray != nil || p.displaced != nil {
		// Earlier items may yet meet what is unmet, or end the run before this one is named.
		if err := call.AwaitTurn(ctx); err != nil {
			return err
		}
	}
	refusal := &Refusal{Request: request.describe()}
	var unmet *record
	if !unknown {
		if unmet = p.obstacle(request, past != nil); unmet == nil {
			return nil
		}
		refusal.Unmet = unmet.describe()
	}

	note := &record{line: p.number, key: digest("refusal", request.key)}
	before := p.take(note.key)
	allowed := j.options.Resend && before != nil && before.Attempt == j.lastRefusal
	if !allowed {
		note.Attempt, p.cutShort = j.attempt, unknown
		return cmp.Or[error](j.write(note, &record{key: lastRefusalKey, Attempt: j.attempt}), &component.Fatal{Err: refusal})
	}
	j.keep(note) // It replaces the refusal's note, so that the next --resend does not send the request once more.
	if unmet != nil && unmet.line == p.number && standsFor(request.Change, unmet.Change) {
		unmet.Change.Replaced = true
		p.meet(unmet.key)
		j.keep(unmet)
	}
	return nil
}

// obstacle returns a changing request of the past that the replay should have met before this new one, or nil.
// Those of later items are not due yet, unless one is this very request, which has then moved. isRetry rules that out.
func (p *part) obstacle(request *record, isRetry bool) (unmet *record) {
	isLikelier := func(r *record) bool {
		if mine, other := standsFor(request.Change, r.Change), standsFor(request.Change, unmet.Change); mine != other {
			return mine
		}
		return r.isBefore(unmet)
	}
	for _, r := range p.unmet {
		moved := !isRetry && r.Change.Digest == request.Change.Digest
		if (moved || !r.Change.isInLaterItem(request.Change)) && (unmet == nil || isLikelier(r)) {
			unmet = r
		}
	}
	if stray := p.journal.batch.stray; unmet == nil && stray != nil && stray.line < p.number {
		return stray
	}
	return cmp.Or(unmet, p.displaced)
}

// standsFor reports whether a new request is plainly the mended form of an old one: its node was renamed, or it was edited.
func standsFor(mended, old *change) bool {
	return mended.Request == old.Request || mended.Visit == old.Visit
}

func (c *change) isInLaterItem(other *change) bool {
	for list, index := range other.Items {
		if c.Items[list] > index {
			return true
		}
	}
	return false
}
