package journal_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"pgregory.net/rapid"

	"bgltools/runtime"
	"bgltools/runtime/journal"
	"bgltools/runtime/session"
	"bgltools/schema/value"
)

func TestMain(m *testing.M) {
	check(flag.Set("rapid.checks", "25")) // The flag itself asks for more.
	m.Run()
}

// Each step of a random board takes and gives "at", which names its item, and "seen", to which it adds what it was told.
// A request's path holds "at" and the step's id, so no run sends one twice. The body of a POST holds the time and a random number.
var stepBoards = `"get": ` + requestStep("GET", "") + `, "post": ` + requestStep("POST", "stamp.result>send.body") + `,
	"ask": ` + graph([]string{"in input", `q input {"schema": {"properties": {"answer": {"behavior": ["transient"]}}}}`, adding("answer"), "out output"},
	"in.at>q.at in.at>add.at in.seen>add.seen q.answer>add.answer add.*>out")

func adding(expression string) string {
	return fmt.Sprintf(`add jsonata {"raw": true, "expression": "{'at': at, 'seen': seen & ' ' & %s}"}`, expression)
}

func requestStep(method, body string) string {
	return graph([]string{
		"in input", `url urlTemplate {"template": "SERVER/{at}/{step}"}`, `stamp runJavascript {"code": "() => performance.now() + ' ' + Date.now() + ' ' + Math.random()"}`,
		`send fetch {"method": "` + method + `"}`, adding("response"), "out output",
	}, "in.*>url url.url>send.url in.at>add.at in.seen>add.seen send.response>add.response add.*>out "+body)
}

const stepModule = `const {at, step, asks} = given;
	const [first] = await Promise.all([must(post(at + '/' + step + '/1', Date.now())), sleep(1)]);
	const {seen} = asks ? await invoke({$board: '#ask', at, seen: given.seen}) : given;
	const second = await must(get(at + '/' + step + '/2'));
	return {at, seen: [seen, first, second, await must(post(at + '/' + step + '/3', crypto.randomUUID() + Date.now()))].join(' ')};`

// drawChain returns a board of random steps, one after the other.
func drawChain(t *rapid.T, name string, depth int, asks bool) string {
	kinds := []string{"get", "get", "post", "timer", "jsonata", "module"}
	if asks {
		kinds = append(kinds, "ask")
	}
	if depth > 0 {
		kinds = append(kinds, "map", "map")
	}
	nodes, wires, last := []string{"in input"}, "", "in"
	if name != "" { // An item is given an object.
		nodes, wires, last = append(nodes, `open jsonata {"raw": true, "expression": "item"}`), "in.item>open.item", "open"
	}
	for i, kind := range rapid.SliceOfN(rapid.SampledFrom(kinds), 1, 3).Draw(t, "steps of "+name) {
		id := fmt.Sprint(name, "s", i)
		node := fmt.Sprintf(`#%s {"step": %q}`, kind, id)
		switch kind {
		case "timer":
			node = `runJavascript {"raw": true, "code": "({at, seen}) => new Promise((done) => setTimeout(() => done({at, seen: seen + Math.random()}), 1))"}`
		case "jsonata":
			node = strings.TrimPrefix(adding("$random()"), "add ")
		case "module":
			node = fmt.Sprintf(`runModule {"$module": "m", "step": %q, "asks": %t}`, id, asks)
		case "map":
			node = `invoke {"$board": ` + graph([]string{
				"in input", `list jsonata {"expression": "($at := at; [1..2].{'at': $at & '-' & $, 'seen': ''})"}`,
				`each map {"board": ` + drawChain(t, id, depth-1, asks) + "}", adding("$join(list.seen)"), "out output",
			}, "in.at>list.at list.result>each.list in.at>add.at in.seen>add.seen each.list>add.list add.*>out") + "}"
		}
		nodes = append(nodes, id+" "+node)
		wires += fmt.Sprintf(" %s.at>%s.at %[1]s.seen>%[2]s.seen", last, id)
		last = id
	}
	if name != "" {
		return graph(append(nodes, "out output"), wires+" "+last+".seen>out.seen")
	}
	return graph(append(nodes, "out output"), wires+" "+last+".seen>out.seen", `"graphs": {`+stepBoards+"}", modules(stepModule))
}

// answering answers that many questions, each with what was wired into it.
func answering(count int) func(context.Context, session.Form) (*value.Object, error) {
	return func(_ context.Context, form session.Form) (*value.Object, error) {
		if count--; count < 0 {
			return nil, runtime.ErrNoAnswer
		}
		return value.ObjectOf("at", "top", "seen", "", "answer", form.Wired.Text("at")), nil
	}
}

// cut runs an attempt, and ends it early in one of the ways in which runs end. It reports whether a reply may be lost.
func (w *world) cut(t *rapid.T, a attempt) bool {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	var left atomic.Int64
	left.Store(rapid.Int64Range(0, 12).Draw(t, "point"))
	way := rapid.SampledFrom([]string{"crash", "power cut", "stop", "no answer"}).Draw(t, "way")
	switch way {
	case "stop":
		w.serve(func(out http.ResponseWriter, r *http.Request) {
			if left.Add(-1) < 0 {
				stop()
			}
			fmt.Fprint(out, r.URL.Path)
		})
		defer w.serve(nil)
	case "no answer":
		a.session.Ask = answering(int(left.Load() % 3))
	default:
		a.journal.Write = func(entries []journal.Entry, durable bool) error {
			if left.Add(-1) < 0 {
				return errors.New("the process is gone")
			}
			return w.write(entries, durable)
		}
	}
	w.durable = len(w.entries)
	w.run(ctx, a)
	if way == "power cut" {
		w.entries = w.entries[:w.durable]
	}
	return way == "crash" || way == "power cut"
}

func TestRunThatIsCutGivesTheSameAndChangesNothingTwice(t *testing.T) {
	w := newWorld(t)
	rapid.Check(t, func(t *rapid.T) {
		a := attempt{journal: journal.Options{ShowPast: true}}
		a.session.Ask = answering(1 << 30)
		a.session.Concurrency = rapid.SampledFrom([]int{0, 0, 1, 4}).Draw(t, "concurrency")
		if rapid.Bool().Draw(t, "batch") {
			a.lines = []string{`{"at": "a", "seen": ""}`, `{"at": "b", "seen": ""}`, `{"at": "c", "seen": ""}`}
		}
		a.board = drawChain(t, "", rapid.IntRange(0, 2).Draw(t, "depth"), a.lines == nil)

		w.entries = nil
		w.sent()
		want := w.run(context.Background(), a)
		if want.Reason != runtime.Done || len(want.shown) != max(1, len(a.lines)) || slices.Contains(want.shown, "error") {
			t.Fatalf("the whole run: %s %s %s", want.Reason, want.Message, want.shown)
		}
		// Only the seed of the random numbers is carried over.
		w.entries = slices.DeleteFunc(w.entries, func(entry journal.Entry) bool { return entry.Key != "seed" })
		leaves := map[string]int{}
		for _, request := range w.sent() {
			leaves[request] = 1
		}

		mayBeUnknown := false
		for range rapid.IntRange(1, 4).Draw(t, "cuts") {
			mayBeUnknown = w.cut(t, a) || mayBeUnknown
		}
		got := w.run(context.Background(), a)
		for a.journal.Resend = true; len(got.refusals) > 0; got = w.run(context.Background(), a) {
			for _, refusal := range got.refusals {
				if refusal.Unmet != "" || !mayBeUnknown {
					t.Fatalf("refused: %v", refusal)
				}
				leaves["POST "+strings.TrimPrefix(strings.Fields(refusal.Request)[1], "http://"+w.address)]++
			}
		}
		if got.Reason != runtime.Done || !slices.Equal(got.shown, want.shown) {
			t.Fatalf("got %s %s %s, want %s", got.Reason, got.Message, got.shown, want.shown)
		}
		for _, request := range w.sent() {
			if leaves[request]--; leaves[request] < 0 && strings.HasPrefix(request, "POST") {
				t.Fatalf("%s was sent twice", request)
			}
		}

		a.session.Ask, a.journal.Resend = nil, false
		again := w.run(context.Background(), a)
		if !slices.Equal(again.shown, want.shown) || again.reused != len(leaves) {
			t.Fatalf("a replay of the whole run gave %s from %d replies, want %s from %d", again.shown, again.reused, want.shown, len(leaves))
		}
	})
}
