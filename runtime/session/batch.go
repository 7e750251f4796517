package session

import (
	"context"

	"bgltools/runtime"
	"bgltools/runtime/takes"
	"bgltools/schema/value"
)

// Batch is a series of invocations of one board. They share the session's grants and recording, and nothing else.
type Batch struct {
	// Next returns the inputs of the next one, or io.EOF. Any other error fails that one alone.
	Next func() (*value.Object, error)
	// OnEnd gets the result of each, in order, after its events.
	OnEnd func(Result)
}

func (s *Session) invokeBatch(ctx context.Context) runtime.End {
	_, wanted := s.invocation()
	ports := takes.PortsOf(wanted)
	next := func() (*value.Object, error) {
		values, err := s.options.Batch.Next()
		if err != nil {
			return nil, err
		}
		s.host.LearnAnswer(values, wanted)
		return values, ports.Check(ctx, values)
	}
	s.runner.InvokeEach(ctx, s.board, next, func(end runtime.End) {
		if ctx.Err() == nil {
			s.options.Batch.OnEnd(Result{End: s.maskEnd(end), Outputs: int(s.outputs.Swap(0))})
		}
	})
	if ctx.Err() != nil {
		return runtime.End{Reason: runtime.Cancelled}
	}
	return runtime.End{Reason: runtime.Done}
}
