package journal_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
)

// modelChat returns a chat that gives a node of that type the whole conversation in each turn. The model says how long its request was.
func (w *world) modelChat(nodeType string, turns int) attempt {
	sentence := strings.Repeat("word ", 20)
	w.serve(func(out http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(out, `{"choices": [{"message": {"content": "%d %s"}, "finish_reason": "stop"}]}`, r.ContentLength, sentence)
	})
	a := attempt{board: graph([]string{`go passthrough {"none": []}`, "ask input", "model " + nodeType + ` {"model": "openai/any", "tools": []}`, "say output"},
		"go.none>model.context go>ask ask.text>model.text model.conversation>model.context model.text>say.text say>ask")}
	for turn := range turns {
		a.inputs = append(a.inputs, fmt.Sprintf(`{"text": "%d %s"}`, turn, sentence))
	}
	return a
}

func TestLongChatGoesOnWithItsConversationUnlessTheModelIsAnother(t *testing.T) {
	const turns = 12
	for _, nodeType := range []string{"text", "agent"} {
		whole := newWorld(t)
		want := whole.run(t.Context(), whole.modelChat(nodeType, turns)).shown

		w := newWorld(t)
		a := w.modelChat(nodeType, turns)
		a.journal.ShowPast = true
		all := a.inputs
		a.inputs = all[:turns-1]
		w.run(t.Context(), a)
		w.sent()
		a.inputs = all[turns-1:]
		if got := w.run(t.Context(), a); len(want) != turns || !slices.Equal(got.shown, want) || len(w.sent()) != 1 {
			t.Errorf("%s: got %s %s, want %s", nodeType, got.Message, got.shown, want)
		}
		a.inputs, a.session.Model = nil, "openai/other"
		if w.run(t.Context(), a); len(w.sent()) != turns {
			t.Errorf("%s: another model was given the first one's answers", nodeType)
		}
	}
}

func BenchmarkResumeAChat(b *testing.B) {
	w := newWorld(b)
	a := w.modelChat("text", 1000)
	a.secret = "a-made-up-key-0123456789"
	w.run(b.Context(), a)
	a.inputs = nil
	for b.Loop() {
		if o := w.run(b.Context(), a); o.reused != 1000 {
			b.Fatal(o.reused, o.Message)
		}
	}
}
