package server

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

// Progress shows one piece of work. With no token it does nothing.
type Progress struct {
	server   *Server
	token    protocol.ProgressToken
	reported time.Time
}

func progressCancelling() Feature {
	return Feature{Routes: Routes{
		protocol.MethodWindowWorkDoneProgressCancel: OnNotice(func(s *Server, params *protocol.WorkDoneProgressCancelParams) error {
			if cancel, ok := s.progresses.cancels.Load(params.Token); ok {
				cancel.(context.CancelFunc)()
			}
			return nil
		}),
	}}
}

// BeginProgress uses the client's token, or else asks it to take a new one. If cancel is not nil, the user can call it.
func (s *Server) BeginProgress(ctx context.Context, token protocol.ProgressToken, title string, cancel context.CancelFunc) *Progress {
	if token == nil && s.Client.ShowsProgress {
		ctx, stop := context.WithTimeout(ctx, replyTimeout)
		defer stop()
		token = protocol.String(fmt.Sprintf("bglls-%d", s.progresses.count.Add(1)))
		if s.Peer.Call(ctx, protocol.MethodWindowWorkDoneProgressCreate, &protocol.WorkDoneProgressCreateParams{Token: token}, nil) != nil {
			token = nil
		}
	}
	if token != nil && cancel != nil {
		s.progresses.cancels.Store(token, cancel)
	}
	p := &Progress{server: s, token: token}
	p.send(&protocol.WorkDoneProgressBegin{Kind: "begin", Title: title, Cancellable: new(cancel != nil)})
	return p
}

// Count reports how far the work is, unless the last report was only just made.
func (p *Progress) Count(done, total int) {
	if time.Since(p.reported) >= progressInterval {
		p.reported = time.Now()
		p.send(&protocol.WorkDoneProgressReport{Kind: "report", Message: new(fmt.Sprintf("%d of %d", done, total)), Percentage: new(uint32(100 * done / total))})
	}
}

// Say reports what the work is at.
func (p *Progress) Say(message string) {
	p.send(&protocol.WorkDoneProgressReport{Kind: "report", Message: &message})
}

// End takes the progress off the screen.
func (p *Progress) End() {
	if p.token != nil {
		p.server.progresses.cancels.Delete(p.token)
	}
	p.send(&protocol.WorkDoneProgressEnd{Kind: "end"})
}

func (p *Progress) send(value any) {
	if p.token != nil {
		p.server.Peer.Notify(protocol.MethodProgress, &protocol.ProgressParams{Token: p.token, Value: Encode(value)})
	}
}
