package lsp

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"go.lsp.dev/protocol"
)

// progressInterval is the least time between two reports.
const progressInterval = 200 * time.Millisecond

// progresses are the pieces of work that the client shows.
type progresses struct {
	count   atomic.Int64
	cancels sync.Map // protocol.ProgressToken to context.CancelFunc
}

// progress shows one piece of work. With no token it does nothing.
type progress struct {
	server   *server
	token    protocol.ProgressToken
	reported time.Time
}

func progressCancelling() feature {
	return feature{routes: routes{
		protocol.MethodWindowWorkDoneProgressCancel: onNotice(func(s *server, params *protocol.WorkDoneProgressCancelParams) error {
			if cancel, ok := s.progresses.cancels.Load(params.Token); ok {
				cancel.(context.CancelFunc)()
			}
			return nil
		}),
	}}
}

// beginProgress uses the client's token, or else asks it to take a new one. If cancel is not nil, the user can call it.
func (s *server) beginProgress(ctx context.Context, token protocol.ProgressToken, title string, cancel context.CancelFunc) *progress {
	if token == nil && s.client.showsProgress {
		ctx, stop := context.WithTimeout(ctx, clientPatience)
		defer stop()
		token = protocol.String(fmt.Sprintf("bglls-%d", s.progresses.count.Add(1)))
		if s.peer.Call(ctx, protocol.MethodWindowWorkDoneProgressCreate, &protocol.WorkDoneProgressCreateParams{Token: token}, nil) != nil {
			token = nil
		}
	}
	if token != nil && cancel != nil {
		s.progresses.cancels.Store(token, cancel)
	}
	p := &progress{server: s, token: token}
	p.send(&protocol.WorkDoneProgressBegin{Kind: "begin", Title: title, Cancellable: new(cancel != nil)})
	return p
}

// count reports how far the work is, unless the last report was only just made.
func (p *progress) count(done, total int) {
	if time.Since(p.reported) >= progressInterval {
		p.reported = time.Now()
		p.send(&protocol.WorkDoneProgressReport{Kind: "report", Message: new(fmt.Sprintf("%d of %d", done, total)), Percentage: new(uint32(100 * done / total))})
	}
}

func (p *progress) say(message string) {
	p.send(&protocol.WorkDoneProgressReport{Kind: "report", Message: &message})
}

func (p *progress) end() {
	p.server.progresses.cancels.Delete(p.token)
	p.send(&protocol.WorkDoneProgressEnd{Kind: "end"})
}

func (p *progress) send(value any) {
	if p.token != nil {
		p.server.peer.Notify(protocol.MethodProgress, &protocol.ProgressParams{Token: p.token, Value: encoded(value)})
	}
}
