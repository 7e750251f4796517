package script

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"bgltools/schema/value"
)

func callRun(ctx context.Context, code string) (value.Value, error) {
	return Function{Code: code, Name: "run", Host: &testHost{}}.Call(ctx, value.ObjectOf("n", 3.0))
}

// expectResults runs each code on {n: 3}, and compares the JSON of its value.
func expectResults(t *testing.T, cases map[string]string) {
	t.Helper()
	for code, want := range cases {
		if got, err := callRun(t.Context(), code); err != nil || value.JSON(got) != want {
			t.Errorf("%s\ngot %s, %v\nwant %s", code, value.JSON(got), err, want)
		}
		if fault := CheckFunction(code); fault != nil {
			t.Errorf("%s\nruns, but the check says %+v", code, fault)
		}
	}
}

// expectErrors runs each code, and looks for a phrase in its error.
func expectErrors(t *testing.T, cases map[string]string) {
	t.Helper()
	for code, want := range cases {
		var fault *Error
		if got, err := callRun(t.Context(), code); !errors.As(err, &fault) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngot %.80s, %v\nwant an error with %q", code, value.JSON(got), err, want)
		}
	}
}

func TestEntryForms(t *testing.T) {
	expectResults(t, map[string]string{
		"function run({n}) { return n }":                                     "3",
		"function factorial({n}) { return n ? n * factorial({n: n-1}) : 1 }": "6",
		"function helper() { return 1 }\nfunction run() { return 2 }":        "2",
		"function helper() { return 1 }\nconst run = () => helper() + 1":     "2",
		"function ({n}) { return n + k }\nconst k = 1":                       "4",
		"function/* no name */({n}) { return n };":                           "3",
		"async function ({n}) { return await n }":                            "3",
		"async function other({n}) { return await n }":                       "3",
		"\ufeff \r\n({n}) => n":                                              "3",
		"({n, close = ')'}) => [1, 2].map((m) => m * n + close);":            `["3)","6)"]`,
		"données => données.n":                                               "3",
		"async a => a.n":                                                     "3",
		"async ({n}) => { return n } // done":                                "3",
		"() => 1;\nfunction run() { return 2 }":                              "2",
		"() => later;\nconst later = 5":                                      "5",
		"(() => { globalThis.run = () => 7 })()":                             "7",
		"// note\nconst run = () => 1":                                       "1",
		"```javascript\r\n\r\n({n}) => n\r\n```\r\n":                         "3",
		"const k = 2;\n```\nfunction run() { return k + j }\n```\nvar j = 1": "3",
		"function run() { undeclared = 1; return undeclared }":               "1",
		"function run() { return __name(() => 4, 'f')() }":                   "4",
		"const __name = () => 5, console = 1; let self; class TextEncoder {}; function atob() { return 2 }; var btoa = 3\nconst run = () => __name() + console + atob() + btoa": "11",
	})
}

func TestABuiltInIsNotADeclaration(t *testing.T) {
	got, err := Function{Code: "function f() { return parseInt('8') }", Name: "parseInt"}.Call(t.Context(), nil)
	if got != 8.0 || err != nil {
		t.Errorf("got %v, %v", got, err)
	}
	for _, name := range []string{"parseInt", "not a name", "class", "", "(() => 1)"} {
		if got, err := (Function{Code: "const f = () => 1", Name: name}).Call(t.Context(), nil); err == nil || err.Error() != unboundMessage(name) {
			t.Errorf("%q: got %v, %v", name, got, err)
		}
	}
}

func TestValuesPassThroughJSON(t *testing.T) {
	expectResults(t, map[string]string{
		"() => ({b: undefined, f() {}, a: [undefined, NaN], 1: {toJSON: () => 'x'}})":                                                                  `{"1":"x","a":[null,null]}`,
		"() => [new Number(1), new String('s'), Object(false), -0, Symbol(), new Date(0), new Map(), /a/, Uint8Array.of(7), JSON.rawJSON('1e3'), [,]]": `[1,"s",false,0,null,"1970-01-01T00:00:00.000Z",{},{},{"0":7},1000,[null]]`,
		"() => ({get a() { return 1 }, b: new Proxy([2], {}), c: {toJSON: (key) => key}, d: [{toJSON: (key) => key}], e: Object.create({hidden: 1})})": `{"a":1,"b":[2],"c":"c","d":["0"],"e":{}}`,
		"() => { const shared = {k: [1]}; BigInt.prototype.toJSON = () => 'big'; return [shared, {shared}, 1n] }":                                      `[{"k":[1]},{"shared":{"k":[1]}},"big"]`,
		"() => null":                  "null",
		"() => 'undefined'":           `"undefined"`,
		"() => '\\0😀'.slice(0, 2)":    `"\u0000\ud83d"`,
		"() => ({then: (f) => f(9)})": "9",
	})
	argument := value.ObjectOf("__proto__", value.ObjectOf("a", 1.0), "text", "\x00\xed\xa0\xbd\u2028é")
	if got, err := (Function{Code: "a => a"}).Call(t.Context(), argument); err != nil || !value.Equal(got, argument) {
		t.Errorf("got %s, %v", value.JSON(got), err)
	}
}

// skipUnderRace skips a test of sheer size, which the race detector makes dozens of times slower.
func skipUnderRace(t *testing.T) {
	t.Helper()
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("too slow under the race detector")
	}
}

func TestManyJobs(t *testing.T) {
	skipUnderRace(t)
	expectResults(t, map[string]string{"async () => { let i = 0; while (i < 1.1e6) i += await 1; return i }": "1100000"})
}

func TestErrorsGiveTheMessageAndLine(t *testing.T) {
	expectErrors(t, map[string]string{
		"function () {\n  throw new Error('no')\n}":         "no (line 2 of the script)",
		"```js\nasync () => {\n  await 0\n  null.x\n}\n```": "TypeError: cannot read property 'x' of null (line 4 of the script)",
		"const run = 1\n\nmissing()":                        "ReferenceError: 'missing' is not defined (line 3 of the script)",
		"() => {\n  return JSON.parse('\\n\\n\\n{')\n}":     "(line 2 of the script)",
		"() => {\n\n  return atob('*') }":                   "not valid base64 (line 3 of the script)",
		"() => {\n  1 +* 2 }":                               "SyntaxError: unexpected token in expression: '*' (line 2 of the script)",
		"() => JSON.parse('AIzaSy-rest')":                   "SyntaxError: unexpected token in JSON: 'A' (line 1 of the script)",
		"() => { throw 'text' }":                            `the script threw "text"`,
		"() => { throw {code: 4} }":                         `the script threw {"code":4}`,
		"() => { throw {message: 'like an error'} }":        "like an error",
		"() => Promise.reject()":                            "the script threw undefined",
		"() => { throw new RangeError() }":                  "the script threw RangeError with no message",
		"throw 7; function run() {}":                        "the script threw 7",
		"() => {}":                                          "returned undefined",
		"() => () => 1":                                     "cannot be passed through JSON: it is a function",
		"() => 1n":                                          "cannot be passed through JSON: Do not know how to serialize a BigInt",
		"() => { const a = []; a.push(a); return a }":       "cannot be passed through JSON: circular",
		"() => { let a = []; for (let i = 0; i < 1500; i++) a = [a]; return a }": "limit of 1000 levels",
		"() => new Promise(() => {})":                                            "can never settle",
		"const main = () => 1":                                                   `declares one named "run"`,
		"(() => () => 1)()":                                                      `declares one named "run"`,
		"const run = 1":                                                          `declares one named "run"`,
	})
}

func TestEachCallHasAFreshScopeAndNoWayOut(t *testing.T) {
	for range 2 {
		expectResults(t, map[string]string{
			`let declared = 1; const run = () => {
				const seen = [console.mark, Object.isFrozen(Object.prototype), typeof JSON, setTimeout(() => {}, 9), [2, 1].sort()];
				console.mark = 1; delete self.JSON; Array.prototype.sort = null; Object.freeze(Object.prototype);
				for (let i = 0; i < 5000; i++) self["grows the tables " + i] = {["of shapes " + i]: i};
				return seen }`: `[null,false,"object",1,[1,2]]`,
			"() => { const seen = [typeof mark, [].mark ?? 0]; mark = Array.prototype.mark = 1; return seen }":   `["undefined",0]`,
			"() => ['std', 'os', 'process', 'require', 'fetch', 'print', 'window'].filter((key) => key in self)": "[]",
		})
	}
	expectErrors(t, map[string]string{
		"() => import('os')":              "could not load module",
		"() => import('./script.go')":     "could not load module",
		"() => __capability('fetch', {})": "only a module has capabilities",
	})
}

func TestStackLimit(t *testing.T) {
	skipUnderRace(t)
	expectResults(t, map[string]string{"function f({n}, depth = 9000) { return depth ? f({n}, depth - 1) : n }": "3"})
	const limit = "stack limit of 10000 frames"
	for _, step := range []string{"it.map((n) => n)", "Iterator.concat(it)"} {
		expectErrors(t, map[string]string{"() => { let it = [1].values(); for (let i = 0; i < 2e4; i++) it = " + step + "; return it.next() }": limit})
	}
	expectResults(t, map[string]string{"() => Iterator.concat([1, 2, 3].values().drop(1), [4]).map((n) => n * 2).toArray()": "[4,6,8]"})
	const deep = "let a = []; for (let i = 0; i < 2e4; i++) a = [a];"
	expectErrors(t, map[string]string{
		"function f() { return f() + 1 }":                                                      limit,
		"function f() { return [1].map(f) }":                                                   limit,
		"async function f() { return await f() }":                                              limit,
		"() => { function* g() { yield* g() }; g().next() }":                                   limit,
		"() => JSON.parse('['.repeat(1e6))":                                                    limit,
		"() => eval('('.repeat(1e6))":                                                          limit,
		"() => {" + deep + "return String(a) }":                                                limit,
		"() => {" + deep + "return a.flat(Infinity) }":                                         limit,
		"() => {" + deep + "return structuredClone(a) }":                                       limit,
		"() => { let p = {}; for (let i = 0; i < 2e4; i++) p = new Proxy(p, {}); return p.x }": limit,
	})
}

func TestMemoryLimit(t *testing.T) {
	skipUnderRace(t)
	const limit = "memory limit of 512 MB"
	expectErrors(t, map[string]string{
		"() => /(a|b)*c/.test('a'.repeat(5e7))":                                                         limit,
		"() => new Uint8Array(2e9).length":                                                              limit,
		"() => { let s = 'x'; for (;;) s += s }":                                                        limit,
		"() => { const all = []; for (;;) all.push(new ArrayBuffer(1e7)) }":                             limit,
		"let all; for (;;) all = [all, new ArrayBuffer(4000)]; function run() {}":                       limit,
		"async () => { for (;;) { await 0; all = [self.all, new ArrayBuffer(400), 'x'.repeat(450)] } }": limit,
	})
}

func TestAScriptGetsMostOfItsMemory(t *testing.T) {
	skipUnderRace(t)
	expectResults(t, map[string]string{
		"() => Array.from({length: 440}, () => new ArrayBuffer(1.1e6)).length": "440",
		`() => { const kept = new ArrayBuffer(4e8); for (let i = 0; i < 300; i++) { const ring = [new ArrayBuffer(1e6)]; ring.push(ring) }
			return kept.byteLength }`: "400000000",
	})
}

func TestUnhandledRejections(t *testing.T) {
	expectErrors(t, map[string]string{
		"() => { [{}].forEach(async (row) => row.name.trim()); return 1 }":                       "'trim' of undefined, in a promise that nothing awaits (line 1",
		"() => { Promise.reject(new Error('first')); Promise.reject(new Error('b')); return 1 }": "first",
		"() => { queueMicrotask(() => null.x); return 1 }":                                       "of null",
		"() => new Promise(async (done) => done(null.x))":                                        "of null",
	})
	expectResults(t, map[string]string{
		"async () => { const late = Promise.reject(1); await null; return late.catch(() => 2) }":                "2",
		"async () => { for (let i = 0; i < 9; i++) try { await Promise.reject(i) } catch {} return 1 }":         "1",
		"() => Promise.allSettled([Promise.reject(1), Promise.any([Promise.reject(2), 3])]).then(() => 1)":      "1",
		"async () => { try { for await (const _ of (async function* () { throw 1 })()); } catch { return 1 } }": "1",
	})
}

func TestCancellingStopsTheEngine(t *testing.T) {
	before := runtime.NumGoroutine()
	for _, spin := range []string{
		"for (;;) {}",
		"for (;;) try { for (;;) {} } catch {}",
		"for (;;) await 0",
		"for (;;) await new Promise((done) => setTimeout(done))",
		"for (;;) try { console.log('again') } catch {}",
		"/(a+)+$/.test('a'.repeat(99) + 'b')",
	} {
		ctx, cancel := context.WithCancel(t.Context())
		f := Function{Code: "async () => { console.log('begun');" + spin + "}"}
		f.Host = &testHost{log: func(string, string) { time.AfterFunc(5*time.Millisecond, cancel) }}
		if _, err := f.Call(ctx, nil); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v", spin, err)
		}
		if _, err := callRun(ctx, "async () => {"+spin+"}"); !errors.Is(err, context.Canceled) {
			t.Errorf("%s, cancelled beforehand: got %v", spin, err)
		}
		cancel()
	}
	for deadline := time.Now().Add(time.Minute); runtime.NumGoroutine() > before; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("an engine is still running")
		}
	}
}

func logsOf(t *testing.T, statements string) (logs []string) {
	t.Helper()
	f := Function{Code: "() => {" + statements + "; return 0 }", Host: &testHost{log: func(level, text string) { logs = append(logs, level+" "+text) }}}
	if _, err := f.Call(t.Context(), nil); err != nil {
		t.Fatal(err)
	}
	return logs
}

func TestConsole(t *testing.T) {
	got := logsOf(t, `
		const shared = {}, loop = {pair: [shared, shared], set: new Set([1n])}; loop.set.add(loop);
		console.log("a", 1, undefined, null, {b: ["c", NaN]}, new TypeError("bad"));
		console.warn("%s is %i%%", "x", 9.5, "more");
		console.error(loop);
		console.info({get bad() { throw 1 }});
		console.count(); console.count(); console.time("t"); console.timeEnd("t"); console.timeEnd("t");
		console.assert(true, "unseen"); console.assert(false, "seen")`)
	want := []string{
		`log a 1 undefined null {"b":["c","NaN"]} TypeError: bad`,
		"warn x is 9% more",
		`error {"pair":[{},{}],"set":["1","[circular]"]}`,
		"info [object Object]",
		"log default: 1", "log default: 2", "log t: 0.000ms",
		"error Assertion failed seen",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

func TestLogsAreBounded(t *testing.T) {
	logs := logsOf(t, "console.log(['x'.repeat(1e5), 'unseen']); for (let i = 0; i < 5000; i++) console.log(i)")
	if logs[0] != `log ["`+strings.Repeat("x", 1e5)+`"…` {
		t.Errorf("a long message has %d bytes", len(logs[0]))
	}
	if last := logs[len(logs)-1]; len(logs) != MaxLogLines+1 || !strings.Contains(last, "limit of 1000 log messages") {
		t.Errorf("got %d messages, ending with %q", len(logs), last)
	}
}

func TestWebGlobals(t *testing.T) {
	expectResults(t, map[string]string{
		`() => [btoa("é\0!"), atob(" 6Q\nAh"), atob("QQ"), atob("QQ=="), atob("")]`:                        `["6QAh","é\u0000!","A","A",""]`,
		`() => [...new TextEncoder().encode("aé😀\ud800")]`:                                                 "[97,195,169,240,159,152,128,239,191,189]",
		`() => new TextEncoder().encodeInto("a😀é", new Uint8Array(6))`:                                     `{"read":3,"written":5}`,
		`() => new TextDecoder().decode(new Uint8Array([0, 239, 187, 191, 97, 240, 159, 98]).subarray(1))`: "\"a\ufffdb\"",
		`() => new TextDecoder().decode(new TextEncoder().encode("é".repeat(1e5)).buffer).length`:          "100000",
		`() => { const d = new TextDecoder("UTF8", {fatal: true});
			return [...new TextEncoder().encode("😀é")].map((b) => d.decode(Uint8Array.of(b), {stream: true})) }`: `["","","","😀","","é"]`,
		`() => { const a = {when: new Date(0), map: new Map([[1, {}]]), bytes: Uint8Array.of(1, 2).subarray(1), error: new RangeError("r")};
			a.me = a; const b = structuredClone(a);
			return [b !== a, b.me === b, b.when, b.map.get(1) !== a.map.get(1), [...b.bytes], b.error instanceof RangeError] }`: `[true,true,"1970-01-01T00:00:00.000Z",true,[2],true]`,
		`() => structuredClone(JSON.parse('{"__proto__": [1]}'))`:          `{"__proto__":[1]}`,
		"class Map {}; const run = () => structuredClone({a: [1]})":        `{"a":[1]}`,
		"() => new Promise((resolve) => queueMicrotask(() => resolve(1)))": "1",
	})
	expectErrors(t, map[string]string{
		`() => btoa("€")`:                       "InvalidCharacterError",
		`() => atob("QQ=")`:                     "InvalidCharacterError",
		`() => structuredClone({f() {}})`:       "DataCloneError: structuredClone: a function cannot be cloned",
		`() => structuredClone(Symbol())`:       "a Symbol cannot be cloned",
		`() => new TextDecoder("latin1")`:       "only UTF-8",
		`() => new TextDecoder().decode("abc")`: "not an ArrayBuffer",
		`() => new TextDecoder("utf-8", {fatal: true}).decode(Uint8Array.of(255))`: "not valid UTF-8",
	})
}

// This test is the last, since the engine that it leaves behind keeps a core busy.
func TestCancellingLeavesANativeLoopBehind(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	f := Function{Code: "() => { console.log('begun'); return Array.prototype.copyWithin.call({length: 2 ** 53 - 1}, 1, 0) }"}
	f.Host = &testHost{log: func(string, string) { time.AfterFunc(100*time.Millisecond, cancel) }}
	if _, err := f.Call(ctx, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkCall(b *testing.B) {
	var library strings.Builder
	for i := range 50 {
		fmt.Fprintf(&library, "function step%d(list) { return list.filter((n) => n %% 2).map((n) => ({n, text: `${n}`})) }\n", i)
	}
	for name, code := range map[string]string{
		"small":   "({n}) => ({next: n + 1})",
		"large":   "({n}) => step7([n]);\n" + library.String(),
		"logging": "({n}) => { console.log('n is', n); return n }",
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := callRun(b.Context(), code); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
