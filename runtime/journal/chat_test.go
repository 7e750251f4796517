package journal_test

import (
	"fmt"
	"io"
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

func TestLongChatOfAnAgentGoesOnAfterAnyEntry(t *testing.T) {
	w := newWorld(t)
	a := w.modelChat("agent", 6)
	tool := graph([]string{`get fetch {"url": "SERVER/tool"}`, "out output"}, "get.status>out.status", `"title": "tool"`)
	a.board, a.journal.ShowPast = strings.Replace(a.board, `"tools": []`, `"tools": [`+tool+`]`, 1), true
	w.serve(func(out http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		message := fmt.Sprintf(`"content": "%d"`, len(body))
		if strings.LastIndex(string(body), `"role":"user"`) > strings.LastIndex(string(body), `"role":"tool"`) {
			message = `"tool_calls": [{"id": "1", "type": "function", "function": {"name": "tool", "arguments": "{}"}}]`
		}
		fmt.Fprintf(out, `{"choices": [{"message": {%s}, "finish_reason": "stop"}]}`, message)
	})
	want := w.run(t.Context(), a).shown
	whole, requests := w.entries, len(w.sent())
	if len(want) != 6 || requests != 18 {
		t.Fatalf("got %s after %d requests", want, requests)
	}
	a.inputs = nil
	for lost := range 5 { // The last turn has that many entries after its answer.
		w.entries = slices.Clone(whole[:len(whole)-1-lost])
		if got := w.run(t.Context(), a); !slices.Equal(got.shown, want) || got.reused+len(w.sent()) != requests {
			t.Errorf("without %d entries: got %s %s, with %d replies reused", lost, got.Message, got.shown, got.reused)
		}
	}
}

// scriptChat returns a chat whose script is given the list so far as all, the new text, and the secret.
func scriptChat(body string) attempt {
	code := fmt.Sprintf(`{"code": %q}`, "({all, text, KEY}) => { "+body+" }")
	nodes := []string{`go passthrough {"all": []}`, "ask input", "add runJavascript " + code, "say output"}
	a := attempt{board: graph(nodes, "go.all>add.all go>ask ask.text>add.text add.result>add.all add.result>say.all say>ask")}
	for turn := range 20 {
		a.inputs = append(a.inputs, fmt.Sprintf(`{"text": "%d"}`, turn))
	}
	a.journal.ShowPast = true
	return a
}

func TestAScriptThatAddsToALongListIsSkippedUnlessItHasChanged(t *testing.T) {
	for body, wantSkipped := range map[string]int{
		`return [...all, {text, n: [1]}]`:          4,
		`return [...all, [text]]`:                  4,
		`return [text, ...all]`:                    0,
		`console.log(text); return [...all, text]`: 0,
		`return [...all, text.repeat(9000)]`:       0,
		`return [...all.map(({a, b}) => all.length % 2 ? {a, b} : {b, a}), {a: 1, b: 2}]`: 0,
	} {
		w, a := newWorld(t), scriptChat(body)
		want := w.run(t.Context(), a).shown
		if kept := len(w.entries) - len(a.inputs); kept != wantSkipped {
			t.Errorf("%s: %d visits were kept", body, kept)
		}
		a.inputs = nil
		if got := w.run(t.Context(), a); !slices.Equal(got.shown, want) || got.reused != 0 {
			t.Errorf("%s: got %.200s, with %d replies reused", body, got.shown, got.reused)
		}
		a.board = strings.Replace(a.board, "return", "if (all.length == 19) return 'mended'; return", 1)
		if got := w.run(t.Context(), a).shown; got[19] != `{"all":"mended"}` {
			t.Errorf("%s: the mended script gave %.200s", body, got[19])
		}
	}
}

func TestWhatAScriptMakesOfASecretIsNotKept(t *testing.T) {
	w, a := newWorld(t), scriptChat(`return [...all, [...KEY].reverse().join("")]`)
	a.secret = "a-made-up-key-0123456789"
	a.board = strings.Replace(a.board, `{"code"`, `{"KEY": "`+a.secret+`", "code"`, 1)
	if got := w.run(t.Context(), a); len(got.shown) != 20 || len(w.entries) != 20 {
		t.Errorf("%d entries for %d answers", len(w.entries), len(got.shown))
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
