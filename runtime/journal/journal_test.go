package journal_test

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"bgltools/runtime"
	"bgltools/runtime/component"
	"bgltools/runtime/journal"
	"bgltools/runtime/session"
	"bgltools/runtime/standard"
	"bgltools/schema/value"
)

// expect runs an attempt, and checks what it sends and that its end and outputs hold a text.
func (w *world) expect(t *testing.T, a attempt, sent, text string) outcome {
	t.Helper()
	o := w.run(t.Context(), a)
	if got := strings.Join(w.sent(), ", "); got != sent {
		t.Errorf("sent %q, want %q", got, sent)
	}
	if got := fmt.Sprint(o.Reason, " ", o.Message, o.shown); !strings.Contains(got, text) {
		t.Errorf("got %s, want %s", got, text)
	}
	return o
}

func invoking(body string) attempt {
	return attempt{board: moduleBoard(body), session: session.Options{Invoke: true}}
}

func resending(a attempt) attempt {
	a.journal.Resend = true
	return a
}

func (w *world) holds(text string) bool {
	return slices.ContainsFunc(w.entries, func(entry journal.Entry) bool { return bytes.Contains(entry.Data, []byte(text)) })
}

func TestWhichFailedRequestsAreSentAgain(t *testing.T) {
	for name, c := range map[string]struct {
		body, again, end string
		statuses         []int
	}{
		"a GET":                     {`await must(get('a'))`, "GET /a", "done", []int{500}},
		"a POST after a 4xx":        {`await must(post('a'))`, "POST /a", "done", []int{429}},
		"a POST after a 503":        {`await must(post('a'))`, "POST /a", "done", []int{503}},
		"a POST after a 500":        {`await must(post('a'))`, "", "outcome is unknown", []int{500}},
		"a POST that was retried":   {`await post('a'); await post('a'); typo`, "", "typo", []int{503}},
		"one whose retry timed out": {`await post('a'); await must(post('a'))`, "", "may repeat", []int{503, 504}},
		"a GET that was answered":   {`await get('a'); typo`, "", "typo", nil},
	} {
		t.Run(name, func(t *testing.T) {
			w, a := newWorld(t), invoking(c.body)
			w.statuses(map[string][]int{"/a": c.statuses})
			w.run(t.Context(), a)
			w.sent()
			a.journal.KeepFailures = true
			w.expect(t, a, "", "error")
			a.journal.KeepFailures = false
			w.expect(t, a, c.again, c.end)
		})
	}
}

func TestFailureAfterARedirectIsAnUnknownOutcome(t *testing.T) {
	w, a := newWorld(t), invoking(`await must(post('pay'))`)
	w.serve(func(out http.ResponseWriter, r *http.Request) {
		out.Header().Set("Location", "/pay")
		out.WriteHeader(map[string]int{"POST": 303, "GET": 404}[r.Method])
	})
	w.expect(t, a, "POST /pay, GET /pay", "404")
	w.expect(t, a, "", "outcome is unknown")
}

func TestRequestThatNeverLeftIsNoObstacle(t *testing.T) {
	closed := newWorld(t).address // It is not granted.
	for _, body := range []string{`await fetch({url: 'http://` + closed + `/', method: 'POST'})`, `await must(fetch({url: 'SERVER', method: 'POST', headers: {'a b': 1}}))`} {
		w := newWorld(t)
		w.expect(t, invoking(body), "", "error")
		w.expect(t, invoking(`await post('a')`), "POST /a", "done")
	}
}

func TestCaughtFailureStaysInThePast(t *testing.T) {
	w := newWorld(t)
	w.statuses(map[string][]int{"/a": {404}})
	a := attempt{board: graph([]string{`get fetch {"url": "SERVER/a"}`, `bad runJavascript {"code": "() => typo"}`}, "get.$error>bad.e")}
	w.expect(t, a, "GET /a", "typo")
	w.expect(t, a, "", "typo")
}

func TestModelIsAskedAgainForAnAnswerThatFailedItsNode(t *testing.T) {
	w := newWorld(t)
	model := &component.Definition{Name: "model", Run: func(ctx context.Context, call component.Call, _ *value.Object) (*value.Object, error) {
		for _, round := range []string{"/1", "/2"} {
			reply, err := call.Fetch(ctx, &component.Request{Method: "POST", URL: &url.URL{Scheme: "http", Host: w.address, Path: round}, Repeatable: true})
			check(err)
			if round == "/2" {
				reply.MarkFailed()
			}
		}
		return nil, errors.New("the answer is empty")
	}}
	a := attempt{board: graph([]string{"m model"}, "")}
	a.session.Components = standard.Registry().With(model)
	w.expect(t, a, "POST /1, POST /2", "empty")
	w.expect(t, a, "POST /2", "empty")
}

func TestResendSendsOnlyWhatTheLastRefusalNamed(t *testing.T) {
	w := newWorld(t)
	w.expect(t, invoking(`await post('a', 1); await post('b', 1); typo`), "POST /a, POST /b", "typo")
	mended := invoking(`await post('a', 2); await post('b', 2); await post('c')`)
	w.expect(t, resending(mended), "", "/a (of \"work\") is not sent, since it may repeat POST")
	w.expect(t, invoking(`await post('other')`), "", "/other")
	w.expect(t, resending(mended), "", "may repeat")
	w.expect(t, resending(mended), "POST /a", "/b (of \"work\") is not sent")
	w.expect(t, resending(mended), "POST /b, POST /c", "done")
	w.expect(t, mended, "", "done")
}

func TestLeaveForANewRequestDoesNotCoverARenamedOne(t *testing.T) {
	w := newWorld(t)
	pay, log := ` fetch {"url": "SERVER/pay", "method": "POST"}`, `log fetch {"url": "SERVER/log", "method": "POST"}`
	w.expect(t, attempt{board: graph([]string{"pay" + pay}, "")}, "POST /pay", "done")
	edited := attempt{board: graph([]string{log, "renamed" + pay}, "")}
	w.expect(t, edited, "", "/log")
	w.expect(t, resending(edited), "POST /log", `/pay (of "renamed") is not sent`)
}

func TestEveryFailedItemIsTriedAgain(t *testing.T) {
	w := newWorld(t)
	w.statuses(map[string][]int{"/1": {503}, "/3": {503}})
	a := attempt{board: graph([]string{`each map {"list": [1, 2, 3, 4], "board": ` + moduleBoard(`return {r: await must(post(given.item))}`) + "}"}, "")}
	w.expect(t, a, "POST /1, POST /2, POST /3, POST /4", "503")
	w.expect(t, a, "POST /1, POST /3", "done")
}

func TestBatchRetriesFailedLinesAndNoticesMovedOnes(t *testing.T) {
	w, a := newWorld(t), invoking(`return {r: await must(post(given.n))}`)
	w.statuses(map[string][]int{"/1": {503, 503}})
	a.lines = []string{`{"n": 1}`, `{"n": 2}`, `{"n": 3}`}
	w.expect(t, a, "POST /1, POST /2, POST /3", `[error {"r":"/2"} {"r":"/3"}]`)
	w.expect(t, a, "POST /1", "[error ")
	for _, lines := range [][]string{a.lines[1:], {a.lines[2], a.lines[0], a.lines[0], a.lines[1]}} {
		moved := a
		moved.lines = lines
		w.expect(t, moved, "", "[error error")
	}
	a.lines = append(a.lines, `{"n": 4}`)
	w.expect(t, a, "POST /1, POST /4", `[{"r":"/1"} {"r":"/2"} {"r":"/3"} {"r":"/4"}]`)
}

func TestSecretIsStoredByNameAndCanBeRotated(t *testing.T) {
	const old, rotated = `old key/"1"+x`, `the new key/"2"`
	w := newWorld(t)
	w.serve(func(out http.ResponseWriter, r *http.Request) {
		fmt.Fprint(out, r.URL.Query().Get("k"), "\n", r.URL.RawQuery, "\n", r.Header.Get("Authorization"), "\n\xff\xff")
	})
	a := invoking(`const {KEY} = await secrets({keys: ['KEY']});
		const basic = 'Basic ' + btoa('me:' + KEY);
		const [plain, query, header] = (await must(get('a?k=' + encodeURIComponent(KEY), {Authorization: basic}))).split('\n');
		await post('pay', {KEY});
		return {same: [plain === KEY, query === 'k=' + encodeURIComponent(KEY), header === basic]};`)
	a.secret = old
	w.expect(t, a, "GET /a, POST /pay", "[true,true,true]")
	for _, spelling := range []string{"old key", "old%20key", base64.StdEncoding.EncodeToString([]byte("me:" + old))[4:16]} {
		if w.holds(spelling) {
			t.Errorf("the journal holds %q", spelling)
		}
	}
	w.expect(t, a, "", "[true,true,true]")
	a.secret = rotated
	w.expect(t, a, "", "[true,true,")
}

func TestPasswordIsNotStoredAndIsAskedForAgain(t *testing.T) {
	login := `in input {"schema": {"properties": {"user": {}, "pin": {"format": "password"}}}}`
	board := graph([]string{login, `work runModule {"$module": "m"}`, "out output"}, "in.*>work work.*>out",
		modules(`return {user: given.user, echoed: await must(post(given.pin)) === '/' + given.pin}`))
	const whole, want = `{"user": "ada", "pin": "hunter2hunter2"}`, `{"user":"ada","echoed":true}`
	for _, mode := range []string{"run", "invoke", "batch"} {
		t.Run(mode, func(t *testing.T) {
			w, a := newWorld(t), attempt{board: board, inputs: []string{whole}, session: session.Options{Invoke: mode == "invoke"}}
			if mode == "batch" {
				a.lines, a.inputs = a.inputs, nil
			}
			w.expect(t, a, "POST /hunter2hunter2", want)
			if w.holds("hunter2") {
				t.Error("the journal holds the password")
			}
			if mode != "batch" {
				a.inputs = []string{`{"user": "ada"}`}
				w.expect(t, a, "", `"pin" must be given again`)
				a.inputs = []string{`{"pin": "hunter2hunter2"}`}
			}
			w.expect(t, a, "", want)
		})
	}
}

func TestReplayedTokenIsMasked(t *testing.T) {
	w, a := newWorld(t), invoking(`throw new Error((await must(post('login'))).access_token)`)
	w.serve(func(out http.ResponseWriter, _ *http.Request) {
		out.Header().Set("Content-Type", "application/json")
		fmt.Fprint(out, `{"access_token": "tk93JdjqQ81lsmNz0172"}`)
	})
	w.expect(t, a, "POST /login", "***")
	w.expect(t, a, "", "***")
}

func TestReplayGivesTheSameValues(t *testing.T) {
	w := newWorld(t)
	w.serve(func(out http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/remote" {
			fmt.Fprint(out, graph([]string{`j jsonata {"expression": "[$random(), $millis()]"}`, "out output"}, "j.result>out.r"))
			return
		}
		out.Header().Set("Content-Type", "image/png")
		out.Header().Set("X-Name", "caf\xe9")
		fmt.Fprint(out, "\xff\x00\xff\xff\n\n")
	})
	a := invoking(`let reads = 0;
		for (const end = Date.now() + 3; Date.now() < end; ) reads++;
		await sleep(2);
		return {given, reads, time: Date.now(), id: crypto.randomUUID(), image: await get('image'), remote: await invoke({$board: 'SERVER/remote'})};`)
	a.inputs = []string{`{"big": 1e20, "huge": 1.2345678901234567e19, "half": "\ud83d", "z": null}`}
	first := w.expect(t, a, "GET /image, GET /remote", "storedData")
	a.inputs = nil
	w.expect(t, a, "", first.shown[0])
}

func TestPauseIsNotWaitedAgain(t *testing.T) {
	w, a := newWorld(t), invoking(`await sleep(3600e3)`)
	clock := &runtime.SkippingClock{}
	a.session.Clock = clock
	w.expect(t, a, "", "done")
	before := clock.Now()
	w.expect(t, a, "", "done")
	if waited := clock.Now().Sub(before); waited.Minutes() > 30 {
		t.Errorf("it waited %s", waited)
	}
}

func TestWhatAResumedChatShows(t *testing.T) {
	chat := graph([]string{"go passthrough", `ask input {"schema": {"properties": {"text": {}}, "required": ["text"]}}`, "say output"},
		"go>ask ask.text>say.text say>ask")
	w := newWorld(t)
	w.expect(t, attempt{board: chat, inputs: []string{`{"text": 1}`, `{"text": 2}`}}, "", `waiting [{"text":1} {"text":2}]`)
	w.expect(t, attempt{board: chat}, "", "waiting []")
	w.expect(t, attempt{board: chat, inputs: []string{`{"txet": 3}`}}, "", "did you mean")
	w.expect(t, attempt{board: chat, inputs: []string{`{}`}}, "", "was not given[]")
	w.expect(t, attempt{board: chat, inputs: []string{`{"text": 3}`}}, "", `waiting [{"text":3}]`)
	w.expect(t, attempt{board: chat, journal: journal.Options{ShowPast: true}}, "", `[{"text":1} {"text":2} {"text":3}]`)
	w.expect(t, attempt{board: graph([]string{`say output {"text": "no question"}`}, "")}, "", "no question")
}

func TestApprovalIsAskedAnewForOtherValues(t *testing.T) {
	approval := func(amount string) string {
		return graph([]string{`price passthrough {"amount": ` + amount + `}`, "ask input", "say output"}, "price.amount>ask.amount ask.ok>say.ok")
	}
	w := newWorld(t)
	w.expect(t, attempt{board: approval("5"), inputs: []string{`{"ok": true}`}}, "", "done")
	w.expect(t, attempt{board: approval("5")}, "", `done [{"ok":true}]`)
	w.expect(t, attempt{board: approval("5000")}, "", "waiting []")
}

func TestRequestThatCannotBeNotedIsNotSent(t *testing.T) {
	for _, lines := range [][]string{nil, {"{}", "{}"}} {
		w, a := newWorld(t), invoking(`await post('a'); await get('b')`)
		a.lines = lines
		a.journal.Write = func(_ []journal.Entry, durable bool) error {
			if durable {
				return errors.New("the disk is full")
			}
			return nil
		}
		w.expect(t, a, "", "error the journal cannot be written: the disk is full")
	}
}

func TestDamagedEntryIsRefused(t *testing.T) {
	w := newWorld(t)
	w.expect(t, invoking(`await get('a')`), "GET /a", "done")
	last := w.entries[len(w.entries)-1].Data
	last[len(last)-1] ^= 1
	if _, err := journal.New(journal.Options{Past: w.entries}); !errors.Is(err, journal.ErrDamaged) {
		t.Errorf("got %v", err)
	}
}

func TestMemoryDropsAllPastItsBudget(t *testing.T) {
	memory := journal.Memory{Budget: 1000}
	for i, want := range []int{1, 0, 0} {
		memory.Add([]journal.Entry{{Data: make([]byte, 600>>(i/2*8))}})
		if entries, complete := memory.Entries(); len(entries) != want || complete != (want > 0) {
			t.Errorf("after %d: %d entries, complete %t", i+1, len(entries), complete)
		}
	}
}
