package serve

import (
	"context"
	"time"

	"bgltools/runtime/journal"
)

// update changes the next report.
func (c *child) update(change func(next *report)) {
	c.sending.Lock()
	defer c.sending.Unlock()
	change(&c.next)
}

func (c *child) tell(kind, data string) {
	c.update(func(next *report) {
		next.Events = append(next.Events, event{Kind: kind, Data: data})
		c.sendSoon()
	})
}

// write passes the journal's entries to the server.
func (c *child) write(entries []journal.Entry, durable bool) error {
	// The reply to a changing request is made safe too, since a crash would otherwise leave its outcome unknown.
	durable = durable || c.journal.Sending()
	c.update(func(next *report) {
		next.Entries = append(next.Entries, entries...)
		for _, entry := range entries {
			c.quiet -= len(entry.Data)
		}
		if durable {
			c.quiet, next.Changes = 0, true
		}
		if c.quiet <= 0 {
			c.sendSoon()
		}
	})
	if !durable {
		return nil
	}
	return c.request(context.Background(), methodSave, nil, nil)
}

// sendSoon is called with c.sending held.
func (c *child) sendSoon() {
	if c.timer != nil {
		return
	}
	c.timer = time.AfterFunc(newsDelay, func() {
		c.sending.Lock()
		defer c.sending.Unlock()
		if c.timer != nil {
			c.server.Tell(methodReport, c.takeReport())
		}
	})
}

// takeReport is called with c.sending held.
func (c *child) takeReport() *report {
	if c.timer != nil {
		c.timer.Stop()
	}
	taken := c.next
	c.next, c.timer = report{Password: taken.Password}, nil
	return &taken
}

// request sends what there is to report, asks the server, and waits for its answer.
func (c *child) request(ctx context.Context, method string, params, answer any) error {
	c.sending.Lock()
	if told := c.takeReport(); len(told.Entries) > 0 || len(told.Events) > 0 || told.Accepted {
		told.WillAsk = method == methodQuestion
		c.server.Tell(methodReport, told)
	}
	c.sending.Unlock()
	return c.server.Ask(ctx, method, params, answer)
}

func (c *child) lastReport(end *outcome) *report {
	c.sending.Lock()
	defer c.sending.Unlock()
	last := c.takeReport()
	last.End = end
	if isOver := !end.Stopped && !end.Lost; isOver {
		last.Entries = nil
	}
	return last
}
