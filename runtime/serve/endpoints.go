package serve

import (
	"context"
	"fmt"
	"net/http"
	"path"
	"strings"

	"bgltools/schema/value"
)

// callBoard answers at a board's invoke, run and describe. It returns a failure that it has not sent.
func (g *gate) callBoard(w *reply, r *http.Request, body *envelope, malformed error) *ending {
	address, endpoint := path.Split(r.URL.Path)
	address = strings.TrimSuffix(address, "/")
	c := &call{mode: mode(endpoint), scope: address, values: body.values}
	if c.mode == running {
		c.token, c.wants.Deltas = body.next, body.stream
	}
	// A conversation outlives the removal of its board.
	board := g.byAddress[address]
	switch {
	case c.mode != invoking && c.mode != running && c.mode != describing:
		return failure(http.StatusNotFound, "there is nothing at this address; take one that /boards lists, and add /invoke, /run or /describe")
	case board == nil && c.token == "":
		return failure(http.StatusNotFound, "there is no such board; /boards lists them")
	case r.Method != http.MethodPost:
		return w.onlyTakes(http.MethodPost)
	case malformed != nil:
		return failure(http.StatusBadRequest, "%v", malformed)
	case c.mode != running && body.next != "":
		return failure(http.StatusBadRequest, "only /run takes $next")
	}
	if c.token == "" {
		if c.entrance = board.entrance(body.start); c.entrance == nil {
			return failure(http.StatusNotFound, "the board has no such label; $start can be %s", value.JSON(board.labels()))
		}
	}
	switch c.mode {
	case describing:
		w.send(http.StatusOK, c.entrance.description())
	case invoking:
		end := g.do(r.Context(), c)
		if end.failed() {
			return end
		}
		w.send(http.StatusOK, end.Output)
	default:
		return g.stream(r.Context(), &eventStream{reply: w}, c, body.diagnostics)
	}
	return nil
}

// stream takes a turn, and sends its events.
func (g *gate) stream(ctx context.Context, out *eventStream, c *call, saysEnd bool) *ending {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	c.show = func(events []event, isLast bool) {
		for _, e := range events {
			out.add(e.Kind, e.Data)
		}
		if !isLast && out.begun && http.NewResponseController(out).Flush() != nil {
			hangUp()
		}
	}
	switch end := g.do(ctx, c); {
	case end.failed() && !out.begun:
		return end
	case end.failed():
		out.add("error", value.JSON(value.ObjectOf("error", end.Message, "timestamp", float64(end.Time))))
	case end.Token != "":
		out.add("input", end.Question+","+value.JSON(end.Token))
	case saysEnd:
		out.add("end", value.JSON(value.ObjectOf("timestamp", float64(end.Time))))
	default:
		out.begin()
	}
	return nil
}

// eventStream writes server-sent events.
type eventStream struct {
	*reply
	begun bool
}

func (s *eventStream) begin() {
	if !s.begun {
		s.begun = true
		s.Header().Set("Content-Type", "text/event-stream")
		s.Header().Set("Cache-Control", "no-store")
		s.Header().Set("X-Accel-Buffering", "no") // nginx would hold the events back.
	}
}

// add takes JSON, which has no line break.
func (s *eventStream) add(kind, json string) {
	s.begin()
	fmt.Fprintf(s, "data: [%q,%s]\n\n", kind, json)
}
