package script

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"bgltools/schema/value"
)

// testHost has a clock that moves only by Sleep, and seeded random numbers.
type testHost struct {
	log     func(level, text string)
	passed  time.Duration
	seed    uint64
	refusal error
}

func (h *testHost) Log(level, text string) {
	if h.log != nil {
		h.log(level, text)
	}
}

func (h *testHost) Now() time.Time { return time.UnixMilli(1e12).Add(h.passed) }

func (h *testHost) Sleep(_ context.Context, duration time.Duration) error {
	h.passed += duration
	return h.refusal
}

func (h *testHost) Random() *rand.Rand { return rand.New(rand.NewPCG(h.seed, 0)) }

func TestTimers(t *testing.T) {
	const wait = ";\nconst wait = (ms) => new Promise((done) => setTimeout(done, ms))"
	expectResults(t, map[string]string{
		`async () => { const seen = [], note = (what) => seen.push(what + "@" + performance.now());
			setTimeout(note, 30, "c"); setTimeout(note, 10, "a"); setTimeout(note, "10", "b"); clearTimeout(setTimeout(note, 20, "cleared"));
			setTimeout(() => { note("zero"); queueMicrotask(() => note("micro")) }); setTimeout(note, -5, "negative");
			await wait(40); return seen }` + wait: `["zero@0","micro@0","negative@0","a@10","b@10","c@30"]`,
		"async () => { await wait(3.6e6); return [Date.now(), +new Date, Date() === String(new Date), +new Date(5)] }" + wait:              "[1000003600000,1000003600000,true,5]",
		"() => { class Day extends Date {}; return [+new Day, new Day instanceof Date, new Date().constructor === Date, Date.UTC(1970)] }": "[1000000000000,true,true,0]",
		"() => { setTimeout(() => { throw 1 }, 1e9); return 1 }":                                                                           "1",
	})
	expectErrors(t, map[string]string{
		"() => new Promise(() => setTimeout(() => {\n null.x }))":          "of null (line 2 of the script)",
		"() => new Promise(() => queueMicrotask(() => {\n null.x }))":      "of null (line 2 of the script)",
		"() => new Promise((done) => clearTimeout(setTimeout(done, 1e9)))": "can never settle",
		"() => setTimeout('1 + 1')":                                        "not a function",
	})
}

func TestAFailedSleepEndsTheCall(t *testing.T) {
	host := &testHost{refusal: errors.New("stopped")}
	f := Function{Code: "() => new Promise((done) => setTimeout(done, 5, 1)).catch(() => 2)", Host: host}
	if got, err := f.Call(t.Context(), nil); !errors.Is(err, host.refusal) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestRandomNumbersAreTheHosts(t *testing.T) {
	for _, code := range []string{"Math.random()", "crypto.randomUUID()", "[...crypto.getRandomValues(new Uint32Array(2))]"} {
		draw := func(host Host) string {
			got, err := Function{Code: "() => " + code, Host: host}.Call(t.Context(), nil)
			if err != nil {
				t.Fatal(err)
			}
			return value.JSON(got)
		}
		if first, unseeded := draw(&testHost{}), draw(nil); first != draw(&testHost{}) || first == draw(&testHost{seed: 1}) || unseeded == draw(nil) {
			t.Errorf("%s does not follow the seed: %s", code, first)
		}
	}
	expectResults(t, map[string]string{
		`() => /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/.test(crypto.randomUUID())`: "true",
		"() => Math.random() !== Math.random() && crypto.randomUUID() !== crypto.randomUUID()":               "true",
	})
	expectErrors(t, map[string]string{
		"() => crypto.getRandomValues(new Float32Array(1))":   "TypeMismatchError",
		"() => crypto.getRandomValues(new Uint8Array(65537))": "QuotaExceededError",
	})
}

func TestGlobalsAreThoseOfTheSandbox(t *testing.T) {
	got, err := callRun(t.Context(), "function run() { return Object.getOwnPropertyNames(self).filter((name) => name != 'run' && name != '__capability').sort().join(' ') }")
	if text, _ := got.(string); err != nil || !slices.Equal(strings.Fields(text), Globals()) {
		t.Errorf("got %v, %v\nwant %v", got, err, Globals())
	}
}

func TestEvaluate(t *testing.T) {
	variables := value.ObjectOf("inputs", value.ObjectOf("n", 3.0), "not a name", 1.0)
	for expression, want := range map[string]string{
		"inputs.n > 2 // a comment": "true", "{a: inputs.n}": `{"a":3}`, "inputs.absent": "null", "Promise.resolve(0)": "0", "Promise.resolve()": "null",
	} {
		if got, err := Evaluate(t.Context(), expression, variables); err != nil || value.JSON(got) != want {
			t.Errorf("%s: got %v, %v", expression, got, err)
		}
	}
	for expression, want := range map[string]string{"absent": "ReferenceError", "1 +": "SyntaxError", "let a": "SyntaxError"} {
		if _, err := Evaluate(t.Context(), expression, nil); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: got %v", expression, err)
		}
	}
}

func TestCallsFromSeveralGoroutines(t *testing.T) {
	var workers sync.WaitGroup
	for worker := range 2 * maxIdle {
		workers.Go(func() {
			for range 5 {
				f := Function{Code: "(n) => { self.sum = (self.sum ?? 0) + n; return (sum * 1000).toLocaleString() }"}
				if got, err := f.Call(t.Context(), float64(worker+1)); err != nil || got != fmt.Sprintf("%d,000", worker+1) {
					t.Errorf("worker %d got %v, %v", worker, got, err)
				}
			}
		})
	}
	workers.Wait()
}

// doubled makes a small value whose JSON would take terabytes.
const doubled = "let a = [1]; for (let i = 0; i < 40; i++) a = [a, a];"

func TestAValueWithEndlessTextIsRefused(t *testing.T) {
	const values = "limit of 16 million values"
	expectErrors(t, map[string]string{
		"() => {" + doubled + "return a }":                                                             values,
		"() => {" + doubled + "return {toJSON: () => a} }":                                             values,
		"() => {" + doubled + "return structuredClone(a) }":                                            values,
		"() => {" + doubled + "throw a }":                                                              values,
		"() => {" + doubled + "return Promise.reject({a}) }":                                           values,
		doubled + "throw a; function run() {}":                                                         values,
		"() => new Array(4e9)":                                                                         "limit of",
		"() => { let a = {s: 'x'.repeat(1e4)}; for (let i = 0; i < 40; i++) a = {a, b: a}; return a }": "limit of 256 MB",
		"() => { const all = [[]]; for (let i = 0; i < 1500; i++) all.push([all[i]]); return all }":    "limit of 1000 levels",
	})
	logs := logsOf(t, doubled+"console.log(a); console.log('%o', {a}); console.log(new Array(4e9))")
	if len(logs) != 3 || slices.ContainsFunc(logs, func(log string) bool { return !strings.HasSuffix(log, "…") || len(log) > 20_000 }) {
		t.Errorf("got %.100q", logs)
	}
}
