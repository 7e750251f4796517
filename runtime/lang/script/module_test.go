package script

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"bgltools/schema/value"
)

// moduleOf returns the module "main" of these, whose capabilities echo their calls.
func moduleOf(modules map[string]string) Module {
	return Module{
		Source: Source{Name: "main", Code: modules["main"]},
		Import: func(_ context.Context, _, specifier string) (Source, error) {
			if code, ok := modules[specifier]; ok {
				return Source{Name: specifier, Code: code}, nil
			}
			return Source{}, errors.New("absent " + strings.Repeat("x", 300) + "!")
		},
		Capability: func(_ context.Context, name string, argument *value.Object) *value.Object {
			return value.ObjectOf(name, argument)
		},
	}
}

func TestModules(t *testing.T) {
	for _, c := range []struct{ main, want string }{
		{"export default ({n}) => ({n})", `{"n":3}`},
		{"const k = await 2; export default async ({n}) => n * k", "6"},
		{"import {even} from 'even'; export default ({n}) => even(n)", "false"},
		{"export default async () => (await import('even')).even(2)", "true"},
		{"import fetch from '@fetch'; export default () => fetch({a: [1]}).then((got) => got)", `{"fetch":{"a":[1]}}`},
		{"import {secrets} from 'breadboard:capabilities'; import same from '@secrets'; export default async () => [await secrets(), secrets === same]", `[{"secrets":{}},true]`},
		{"import fetch from '@fetch'; export default () => fetch('text')", `{"$error":"the capability @fetch takes one JSON object"}`},
		{"import fetch from '@fetch'; export default () => fetch({big: 1n})", `{"$error":"the capability @fetch takes one JSON object"}`},
		{"export default () => [atob(btoa('a')), typeof fetch, typeof setTimeout]", `["a","undefined","function"]`},
		{`import f from '@f'; let a = {toJSON: () => void f({a})}; for (let i = 0; i < 900; i++) a = [a];
			export default () => f({a}).then(() => 'the stack held')`, `"the stack held"`},
		{"import f from '@f'; export default () => {" + doubled + "return f({a}) }", `{"$error":"the capability @f refuses its argument: it holds more than the limit of 16 million values"}`},
	} {
		module := moduleOf(map[string]string{
			"main": c.main,
			"even": "import {odd} from 'odd'; export const even = (n) => n === 0 || odd(n - 1)",
			"odd":  "import {even} from 'even'; export const odd = (n) => n !== 0 && even(n - 1)",
		})
		if got, err := module.Call(t.Context(), "default", value.ObjectOf("n", 3.0)); err != nil || value.JSON(got) != c.want {
			t.Errorf("%s\ngot %s, %v\nwant %s", c.main, value.JSON(got), err, c.want)
		}
	}
}

func TestModuleErrors(t *testing.T) {
	for _, c := range []struct{ main, other, want string }{
		{"\nthrow new Error('early'); export default () => 1", "", `early (line 2 of the module "main")`},
		{"import f from 'other'; export default f", "export default () => {\n\n  throw new Error('late') }", `late (line 3 of the module "other")`},
		{"import 'other'", "\nlet = ;", `(line 2 of the module "other")`},
		{"\n\nexport default (", "", `(line 3 of the module "main")`},
		{"import {absent} from 'other'", "", "'absent' in module 'other'"},
		{"import 'other'", "import 'os'", `the module "other" cannot import "os": absent ` + strings.Repeat("x", 300) + "!"},
		{"import 'other'", "import 'main'", "which is the module being run"},
		{"export const run = () => 1", "", `no function as its "default" export`},
		{"export default 1", "", `no function as its "default" export`},
		{"export default () => {}", "", "returned undefined"},
		{"await new Promise(() => {}); export default () => 1", "", "can never settle"},
		{"export default () => undeclared = 1", "", "ReferenceError"},
	} {
		_, err := moduleOf(map[string]string{"main": c.main, "other": c.other}).Call(t.Context(), "default", nil)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s\ngot %v\nwant an error with %q", c.main, err, c.want)
		}
	}
}

func TestNestedCallsShareTheMemoryLimit(t *testing.T) {
	skipUnderRace(t)
	module := moduleOf(map[string]string{"main": `import again from '@again';
		export default async () => { const held = new ArrayBuffer(6e7); return {...await again(), held} }`})
	depth := 0
	var innermost error
	module.Capability = func(ctx context.Context, _ string, _ *value.Object) *value.Object {
		if depth++; depth < 16 {
			if _, err := module.Call(ctx, "default", nil); innermost == nil {
				innermost = err
			}
		}
		return nil
	}
	if _, err := module.Call(t.Context(), "default", nil); err != nil {
		t.Fatal(err)
	}
	if depth < 4 || innermost == nil || !strings.Contains(innermost.Error(), "memory limit of 512 MB") {
		t.Errorf("got %v at depth %d", innermost, depth)
	}
}

func TestACapabilityThatCancelsIsTheLast(t *testing.T) {
	ctx, cancel := context.WithCancelCause(t.Context())
	defer cancel(nil)
	module := moduleOf(map[string]string{"main": "import f from '@f'; export default async () => { for (;;) try { await f() } catch {} }"})
	calls, ended := 0, errors.New("the run has ended")
	module.Capability = func(context.Context, string, *value.Object) *value.Object {
		calls++
		cancel(ended)
		return nil
	}
	if _, err := module.Call(ctx, "default", nil); !errors.Is(err, ended) || calls != 1 {
		t.Errorf("got %v after %d calls", err, calls)
	}
}

func TestATimerCanBeatACapability(t *testing.T) {
	for timeout, want := range map[string]string{"100": `"late"`, "900": `"answer"`} {
		module := moduleOf(map[string]string{"main": `import slow from '@slow';
			export default () => Promise.race([slow().then(() => 'answer'), new Promise((done) => setTimeout(done, ` + timeout + `, 'late'))])`})
		host := &testHost{}
		module.Host = host
		module.Capability = func(context.Context, string, *value.Object) *value.Object {
			host.passed += 500 * time.Millisecond
			return nil
		}
		if got, err := module.Call(t.Context(), "default", nil); err != nil || value.JSON(got) != want {
			t.Errorf("%s: got %v, %v", timeout, got, err)
		}
	}
}

func TestCallsThatAreNotAwaitedAreMade(t *testing.T) {
	module := moduleOf(map[string]string{"main": "import f from '@f'; export default () => { f().then(() => f()); return 0 }"})
	calls := 0
	module.Capability = func(context.Context, string, *value.Object) *value.Object {
		calls++
		return nil
	}
	if _, err := module.Call(t.Context(), "default", nil); err != nil || calls != 2 {
		t.Errorf("got %v after %d calls", err, calls)
	}
}

func TestALongListIsCopiedOnlyIfItIsRead(t *testing.T) {
	list := make([]value.Value, 100)
	for code, want := range map[string]struct {
		json   string
		copies int
	}{
		"({item}) => item":                                         {"1", 0},
		"(a) => Object.keys(a)":                                    {`["list","item"]`, 0},
		"(a) => { a.list = 5; return a }":                          {`{"list":5,"item":1}`, 0},
		"(a) => { a.list.push(1); return a.list.length }":          {"101", 1},
		"(a) => Object.freeze(a).list === a.list && a.list.length": {"100", 1},
		"({item, ...rest}) => structuredClone(rest).list.length":   {"100", 1},
	} {
		module, copies := moduleOf(map[string]string{"main": "export default " + code}), 0
		module.Inflate = func(v value.Value) (value.Value, error) {
			copies += strings.Count(value.JSON(v), "[")
			return v, nil
		}
		got, err := module.Call(t.Context(), "default", value.ObjectOf("list", list, "item", 1.0))
		if err != nil || value.JSON(got) != want.json || copies != want.copies {
			t.Errorf("%s: got %s, %v, after %d copies", code, value.JSON(got), err, copies)
		}
	}
}

func TestAModuleDropsNoErrorAndNoWork(t *testing.T) {
	const imports = "import f from '@f'; const sleep = (ms) => new Promise((done) => setTimeout(done, ms)); export default "
	for code, want := range map[string]string{
		"() => { setTimeout(f, 1e6); return 1 }":                                                  "a timer had yet to call @f",
		"() => { (async () => { await sleep(5); await sleep(5); f() })(); return 1 }":             "a timer had yet to call @f",
		"() => { setTimeout(() => { throw 1 }); setTimeout(f, 5); return 1 }":                     "a timer had yet to call @f",
		"() => { clearTimeout(setTimeout(f)); return 1 }":                                         "1",
		"() => { const o = {n: 1}; (function beat() { o.n++; setTimeout(beat) })(); return o.n }": "2",
		"() => Promise.race([1, sleep(9).then(() => { throw new Error('late') })])":               "1",
		"() => import('broken').catch(() => 'caught')":                                            `"caught"`,
		"() => import('absent').catch(() => 'caught')":                                            `"caught"`,
		"async () => (await f()).a.b":                                                             `(line 1 of the module "main"); before that, @f had failed: no luck`,
		"async () => { throw new Error((await f()).$error) }":                                     `no luck (line 1 of the module "main").`,
	} {
		module := moduleOf(map[string]string{"main": imports + code, "broken": "throw new Error('x')"})
		module.Capability = func(context.Context, string, *value.Object) *value.Object { return value.ObjectOf("$error", "no luck") }
		result, err := module.Call(t.Context(), "default", nil)
		if err == nil && value.JSON(result) != want || err != nil && (len(want) < 10 || !strings.Contains(err.Error()+".", want)) {
			t.Errorf("%s\ngot %v, %v\nwant %s", code, result, err, want)
		}
	}
}
