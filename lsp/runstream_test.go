package lsp_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"bgltools/lsp/internal/custom"
)

func TestAnAnswerArrivesInPiecesUntilItIsStopped(t *testing.T) {
	pieces, dropped := make(chan string), make(chan struct{})
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer close(dropped)
		w.Header().Set("Content-Type", "text/event-stream")
		for {
			_ = http.NewResponseController(w).Flush()
			select {
			case piece := <-pieces:
				fmt.Fprintf(w, `data: {"choices": [{"index": 0, "delta": {"content": %q}}]}`+"\n\n", piece)
			case <-r.Context().Done():
				return
			}
		}
	}))
	t.Cleanup(model.Close)
	t.Setenv("OPENAI_BASE_URL", model.URL+"/v1")
	c := editing(t, withPlugin, boardOf([]string{nodeOf("model", "text", `"model": "openai/small", "text": "Hi"`), nodeOf("say", "output", "")}, "model.text>say.text"))
	reply := start(t, c, custom.CommandRun, custom.Argument{})
	for _, piece := range []string{"Good, ", "day. "} {
		pieces <- piece
		sent := time.Now()
		if delta := awaitEvent(c, custom.EventDelta); *delta.Text != piece || delta.Node != "model" || delta.Last {
			t.Errorf("for %q came %+v", piece, delta)
		}
		t.Logf("%q took %v", piece, time.Since(sent))
	}
	start(t, c, custom.CommandStop, custom.Argument{})()
	expectReply(t, reply(), "cancelled")
	<-dropped
}
