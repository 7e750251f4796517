package job

import (
	"context"

	"bgltools/lsp/internal/custom"
	"bgltools/lsp/internal/dap/debuggee"
	"bgltools/runtime"
	"bgltools/runtime/session"
)

func (c *child) attachDebugger(ctx context.Context, options *session.Options) (err error) {
	c.debuggee, err = debuggee.Attach(ctx, c.server, c.request.Debug, debuggee.Editor{Open: c.request.Open, OnStop: c.paused}, options)
	return err
}

// traverse makes the run, under the debugger if there is one.
func (c *child) traverse(ctx context.Context, run *session.Session) session.Result {
	if c.debuggee != nil {
		return c.debuggee.Run(run)
	}
	return run.Run(ctx)
}

// paused tells the editor all that the run has done, and where it stands.
func (c *child) paused(path []runtime.Place) {
	c.mu.Lock()
	event := custom.Event{Kind: custom.EventPause, At: c.at(path[0])}
	for _, caller := range path[1:] {
		at := c.at(caller)
		at.Path = nil // Each is the start of the event's own.
		event.Callers = append(event.Callers, at)
	}
	c.mu.Unlock()
	c.batches.add(event, true)
	c.flush()
}
