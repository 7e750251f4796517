package serve

import (
	"context"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// heartbeat is the longest pause between two notes of progress, by which a client knows that a slow call is alive.
const heartbeat = 5 * time.Second

// progress tells an MCP client where its call stands.
type progress struct {
	ctx     context.Context
	request *mcp.CallToolRequest

	mu      sync.Mutex
	message string
	notes   float64
	// timer is nil once the call has its result.
	timer *time.Timer
}

func newProgress(ctx context.Context, request *mcp.CallToolRequest) *progress {
	p := &progress{ctx: ctx, request: request}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.timer = time.AfterFunc(heartbeat, func() { p.show(nil, false) })
	return p
}

// show sends the last of the events, or else repeats the one before.
func (p *progress) show(events []event, _ bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer == nil {
		return
	}
	if len(events) > 0 {
		p.message = events[len(events)-1].Data
	}
	p.timer.Reset(heartbeat)
	p.notes++
	// The number must grow over all the turns of a call: 0.5, 0.67, 0.75, and after the first answer 1.5.
	_, answered := parseToken(p.request.Params.RequestState)
	_ = p.request.Session.NotifyProgress(p.ctx, &mcp.ProgressNotificationParams{
		ProgressToken: p.request.Params.GetProgressToken(), Message: p.message, Progress: float64(answered) + p.notes/(p.notes+1),
	})
}

func (p *progress) stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.timer.Stop()
	p.timer = nil
}
