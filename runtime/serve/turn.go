package serve

import (
	"context"
	"net/http"
	"slices"
	"time"
)

// takeTurn lets the run go on until it asks a question that the call does not answer, or ends.
func (r *run) takeTurn(ctx context.Context, c *call) *ending {
	defer r.release()
	end := r.conclude(c, r.follow(ctx, c))
	if end != superseded && end.Status != http.StatusServiceUnavailable {
		c.deliver(r.takeUnshown(), true)
	}
	return end
}

// follow passes the answer in and the events out. It starts the job again if its worker is lost.
func (r *run) follow(ctx context.Context, c *call) *ending {
	// Questions count from 1. A first request has no token, but its values answer the first question.
	_, from := parseToken(c.token)
	answered := from
	var renewal <-chan time.Time
	if c.token != "" {
		renewal = time.Tick(lease / 3)
	} else if c.mode == running && c.values != "{}" {
		answered = 1
	}
	interrupt, questions, isLaunched, losses := ctx.Done(), r.questions, r.asked != nil, 0
	for {
		if !isLaunched {
			if err := r.launch(ctx, c, from, losses); err != nil {
				return r.server.storeFailure(err)
			}
			isLaunched = true
		}
		if r.asked != nil {
			r.prepareClaim(c.values)
			r.asked.answer <- answer{c.values, c.wants}
			r.asked = nil
		}
		select {
		case <-interrupt:
			interrupt, questions = nil, nil
			r.stopJob()
		case <-renewal:
			_ = r.saveProgress() // A failure stops the job, and so ends the turn.
		case <-r.news:
			events := r.takeUnshown()
			if r.saveNews() == nil {
				// A caller that does not read holds this loop up, and must not keep the job past its time.
				cancelStop := context.AfterFunc(ctx, r.stopJob)
				c.deliver(events, false)
				cancelStop()
			}
		case r.asked = <-questions:
			if r.asked.Problem != "" {
				return r.asked.refusal()
			}
			if r.asked.Number != answered {
				return &ending{Question: r.asked.Data, Time: time.Now().UnixMilli()}
			}
		case end := <-r.ended:
			if end.Lost && losses < mostLosses && ctx.Err() == nil && r.canRepeat(c) {
				isLaunched = false
				losses++
				continue
			}
			return r.endingOf(ctx, end)
		}
	}
}

func (q *question) refusal() *ending {
	refusal := failure(http.StatusBadRequest, "%s", q.Problem)
	refusal.Question = q.Data
	return refusal
}

func (r *run) canRepeat(c *call) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	needsPassword := r.password && (c.token != "" || c.mode == running) // Only an invoke's or a tool's values can be given again.
	return r.fault == nil && !r.forgot && !needsPassword && r.server.life.Err() == nil
}

func (r *run) endingOf(ctx context.Context, end *outcome) *ending {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case r.fault != nil:
		return r.fault
	case end.Stopped || end.Lost && (ctx.Err() != nil || r.server.life.Err() != nil):
		return r.server.interrupted(ctx, end.At)
	}
	return &ending{Status: end.Status, Message: end.Message, Output: end.Output, Time: time.Now().UnixMilli()}
}

func (r *run) takeUnshown() []event {
	r.mu.Lock()
	defer r.mu.Unlock()
	events := r.unshown
	r.unshown = nil
	return events
}

// deliver passes on the events that the caller has not had.
func (c *call) deliver(events []event, isLast bool) {
	events = slices.DeleteFunc(events, func(e event) bool { return e.Kind == outputEvent && e.number <= c.shown })
	for _, e := range events {
		c.shown = max(c.shown, e.number)
	}
	c.showing.Lock()
	defer c.showing.Unlock()
	if len(events) > 0 && c.show != nil {
		c.show(events, isLast)
	}
}

// mute is for a call whose request has been answered.
func (c *call) mute() {
	c.showing.Lock()
	defer c.showing.Unlock()
	c.show = nil
}
