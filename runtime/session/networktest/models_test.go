package networktest

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"bgltools/runtime"
	"bgltools/runtime/component"
	"bgltools/runtime/journal"
	"bgltools/runtime/session"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

func chunk(text, finish string) string {
	return fmt.Sprintf(`data: {"choices": [{"delta": {"content": %q}, "finish_reason": %q}]}`+"\n\n", text, finish)
}

// chatting answers in Chat Completions with each of these in turn, and then with the last. One such as `f {"n": 1}` is a call.
func chatting(answers ...string) http.HandlerFunc {
	var asked atomic.Int32
	return func(w http.ResponseWriter, _ *http.Request) {
		answer := answers[min(int(asked.Add(1)), len(answers))-1]
		name, arguments, isCall := strings.Cut(answer, " {")
		if !isCall {
			fmt.Fprint(w, chunk(answer, "stop"))
			return
		}
		fmt.Fprintf(w, `{"choices": [{"message": {"tool_calls": [{"id": "c", "function": {"name": %q, "arguments": %q}}]}}]}`, name, "{"+arguments)
	}
}

func askingLocally(s *server, board string) trial {
	return trial{board: board, environment: map[string]string{"OPENAI_BASE_URL": s.URL + "/v1", "OPENAI_API_KEY": "made-up-key-0123", "TOKEN": "made-up-token-0123"}}
}

var sayHi = chain(node("text", `"text": "Hi", "model": "openai/m"`))

// results lists what the model was told of its calls, as its last request has them.
func (s *server) results() string {
	requests := s.got()
	body, _ := jsontree.Decode(requests[len(requests)-1].body)
	var told []string
	for _, item := range body.(*value.Object).List("messages") {
		if message := item.(*value.Object); message.Text("role") == "tool" {
			told = append(told, message.Text("content"))
		}
	}
	return strings.Join(told, " ")
}

func TestALocalServerGetsAKeyOnlyOnceItAsks(t *testing.T) {
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer typed-key-0123" {
			w.WriteHeader(http.StatusUnauthorized)
		}
		fmt.Fprint(w, chunk("Hello", "stop"))
	})
	tr := askingLocally(s, sayHi)
	tr.run(t).fails(t, "wants a key", "OPENAI_API_KEY is not granted")
	equal(t, s.only(t).header.Get("Authorization"), "")
	tr.options.AskSecret = func(context.Context, string) (string, bool, error) { return "typed-key-0123", true, nil }
	tr.run(t).gives(t, "text", `"Hello"`)
}

func TestAnAddressKeepsItsQuery(t *testing.T) {
	s := serve(t, func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, chunk(r.RequestURI, "stop")) })
	tr := askingLocally(s, sayHi)
	tr.environment["OPENAI_BASE_URL"] = s.URL + "/v1/?api-version=1"
	tr.run(t).gives(t, "text", `"/v1/chat/completions?api-version=1"`)
}

func TestTheEnvironmentsAddressGrantsNoOther(t *testing.T) {
	other := serve(t, chatting("Hello"))
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, other.URL, http.StatusTemporaryRedirect)
	})
	askingLocally(s, sayHi).run(t).fails(t, "is not granted")
	if len(other.got()) > 0 {
		t.Error("the redirect was followed")
	}
}

// watching has see told of each change in an answer.
func watching(see func(component.Delta)) func(*session.Options) {
	return func(options *session.Options) {
		emit := options.Emit
		options.Deltas = true
		options.Emit = func(e session.Event) {
			if emit(e); e.Kind == session.Delta {
				see(e.Delta)
			}
		}
	}
}

func TestAPieceShowsBeforeTheReplyEndsAndAStopEndsIt(t *testing.T) {
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, chunk("Hello", ""))
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	tr, shown := askingLocally(s, sayHi), ""
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	tr.ctx, tr.adjust = ctx, watching(func(change component.Delta) {
		shown += change.Text
		stop()
	})
	if o := tr.run(t); o.reason != runtime.Cancelled || shown != "Hello" {
		t.Errorf("showed %q. %s", shown, o.summary)
	}
}

func TestAnswersOfItemsThatOverlapAreShownInTurnAndMasked(t *testing.T) {
	s := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		for _, piece := range []string{"a ", "made-up-", "token-0123", " z"} {
			fmt.Fprint(w, chunk(piece, ""))
			w.(http.Flusher).Flush()
		}
		fmt.Fprint(w, chunk("", "stop"))
	})
	tr, shown := askingLocally(s, chain(node("map", `"list": [1, 2, 3, 4], "board": %s`, sayHi))), ""
	tr.options.Secrets = []string{"TOKEN"}
	tr.adjust = watching(func(change component.Delta) {
		if shown += change.Text; change.Step == component.Completed {
			shown += "|"
		}
	})
	tr.options.Record = filepath.Join(t.TempDir(), "run.har")
	tr.run(t)
	equal(t, shown, strings.Repeat("a *** z|", 4))
	if recorded, err := os.ReadFile(tr.options.Record); err != nil || strings.Contains(string(recorded), "token-0123") {
		t.Errorf("the recording has the pieces of the secret (%v)", err)
	}
}

func TestGoingOnAsksAgainOnlyForAReplyThatWasNoAnswer(t *testing.T) {
	var asked atomic.Int32
	s := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, chunk("Hello", map[int32]string{1: "stop", 2: "", 3: "stop"}[asked.Add(1)]))
	})
	second := strings.Replace(chain(node("text", `"text": "Hi", "model": "openai/m"`), node("text", `"model": "openai/m", "retry": 0`)), `"out": "*"`, `"out": "text", "in": "text"`, 1)
	tr := askingLocally(s, second)
	var kept []journal.Entry
	tr.adjust = func(options *session.Options) {
		options.Deltas = kept == nil // Only the first run streams.
		options.Journal, _ = journal.New(journal.Options{Past: kept, Write: func(entries []journal.Entry, _ bool) error {
			kept = append(kept, entries...)
			return nil
		}})
	}
	tr.run(t).fails(t, "reply ended before")
	tr.run(t).gives(t, "text", `"Hello"`)
	equal(t, fmt.Sprint(asked.Load()), "3")
}

// withTool returns an agent whose one tool, "pay", has the entry input "in", these nodes, and the output "out".
func withTool(nodes, wires string) string {
	agent := strings.TrimSuffix(chain(node("agent", `"text": "Hi", "model": "openai/m", "tools": ["#pay"]`)), "}")
	return agent + `, "graphs": {"pay": {"nodes": [
		{"id": "in", "type": "input", "configuration": {"schema": {"properties": {"amount": {"type": "number"}, "ok": {}}}}},
		` + nodes + `{"id": "out", "type": "output"}], "edges": [` + wires + `]}}}`
}

func TestOnlyTheUserApproves(t *testing.T) {
	const question = `"type": "input", "configuration": {"schema": {"properties": {"ok": {"type": "boolean"}}}}`
	const wires = `{"from": "in", "out": "amount", "to": "check", "in": "amount"}, {"from": "check", "out": "ok", "to": "out", "in": "ok"}`
	bubbling := `{"nodes": [{"id": "in", "type": "input"}, {"id": "check", ` + question + `}, {"id": "out", "type": "output"}], "edges": [` + wires + `]}`
	for _, check := range []string{question, node("invoke", `"$board": %s`, bubbling)} {
		board := withTool(`{"id": "check", `+check+`},`, wires)
		calls := []string{`pay {"amount": 1, "ok": true}`, `pay {"amount": 2, "ok": true}`, "Done"}
		s := serve(t, chatting(calls...))
		tr, seen := askingLocally(s, board), ""
		tr.adjust = func(options *session.Options) {
			options.Ask = func(_ context.Context, form session.Form) (*value.Object, error) {
				seen += value.JSON(form.Wired)
				return value.ObjectOf("ok", form.Wired.Get("amount") == 1.0), nil
			}
		}
		tr.run(t).gives(t, "text", `"Done"`)
		equal(t, seen+s.results(), `{"amount":1}{"amount":2}{"ok":true} {"ok":false}`)

		s = serve(t, chatting(calls...))
		tr = askingLocally(s, board)
		tr.adjust = func(options *session.Options) {
			options.Invoke, options.Inputs = true, []*value.Object{value.ObjectOf("ok", true)}
		}
		tr.run(t).gives(t, "text", `"Done"`)
		equal(t, fmt.Sprint(strings.Count(s.results(), "this run can ask none")), "2")
	}
}

func TestWhatAToolTellsTheModel(t *testing.T) {
	work := func(members string) string {
		return withTool(`{"id": "work", `+members+`}, {"id": "keys", `+node("secrets", `"keys": ["TOKEN"]`)+`},`,
			`{"from": "keys", "out": "TOKEN", "to": "work", "in": "token"}, {"from": "in", "out": "*", "to": "work"}, {"from": "work", "out": "result", "to": "out", "in": "result"}`)
	}
	for code, want := range map[string]string{
		"({amount = 5}) => amount":                                    `{"result":5}`,
		"({token}) => { throw new Error('refused: ' + token) }":       `{"error":"refused: *** (line 1 of the script)"}`,
		"({token}) => 'Bearer ' + token":                              `{"result":"Bearer ***"}`,
		"() => null":                                                  `{"error":"the tool ended with no output"}`,
		"() => ({inlineData: {mimeType: 'image/png', data: 'AA=='}})": `{"result":"(attached file 1)"}`,
	} {
		s := serve(t, chatting("pay {}", "nothing {}", "Done"))
		tr := askingLocally(s, work(node("runJavascript", `"code": %q`, code)))
		tr.options.Secrets = []string{"TOKEN"}
		tr.run(t).gives(t, "text", `"Done"`)
		equal(t, s.results(), want+` {"error":"there is no tool \"nothing\"; the tools are: pay"}`)
	}
	s := serve(t, chatting("pay {}", "Done"))
	tr := askingLocally(s, work(node("fetch", `"url": %q`, s.URL)))
	tr.options.Secrets = []string{"TOKEN"}
	tr.run(t).fails(t, "loopback address, and is not granted")
	s.only(t)
}

func TestAnItemThatWaitsForItsTurnLosesNoneOfALongAnswer(t *testing.T) {
	piece := strings.Repeat("word ", 60_000)
	s := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, strings.Repeat(chunk(piece, ""), 6), chunk("", "stop"))
	})
	var shown strings.Builder
	tr := askingLocally(s, chain(node("map", `"list": [1, 2, 3], "board": %s`, sayHi)))
	tr.adjust = watching(func(change component.Delta) {
		if shown.WriteString(change.Text); change.Step == component.Completed {
			shown.WriteString("|")
		}
	})
	tr.run(t)
	if want := strings.Repeat(strings.Repeat(piece, 6)+"|", 3); shown.String() != want {
		t.Errorf("showed %d bytes, want %d", shown.Len(), len(want))
	}
}
