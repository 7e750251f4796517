package javascript

import (
	"fmt"
	"strings"
	"testing"

	"bgltools/runtime/lang/reading"
	"bgltools/schema/jsontree"
	"bgltools/schema/shape"
)

// argument is the shape of a literal, or unknown for "".
func argument(literal string) *shape.Shape {
	if literal == "" {
		return nil
	}
	root, _ := jsontree.Parse(literal)
	return shape.OfLiteral(root)
}

func programOf(t *testing.T, code string) *Program {
	t.Helper()
	p := Script(code)
	if strings.Contains(code, "export ") {
		p = Module(code)
	}
	if !p.Parsed() {
		t.Fatalf("cannot read %s", code)
	}
	return p
}

func written(t *testing.T, code string, word reading.Word) string {
	t.Helper()
	if at := code[word.Span.Start:word.Span.End]; at != word.Text {
		t.Errorf("in %s, the span of %q holds %q", code, word.Text, at)
	}
	return word.Text
}

// A read is marked ? if guarded, ! if entered and ~ if uncertain; * stands for the whole argument.
func TestReads(t *testing.T) {
	for code, want := range map[string]string{
		"({a, b: c, 'd-e': f = 1}) => a.x + c": "a! b d-e?",
		"x => x.a + x['b']":                    "a b",
		"function (x) { const y = x; const {a} = y; return a ? a.b : x.c?.d }":         "a?! c?",
		"```js\nasync function go({é}) { for (const i of é); }\n```":                   "é!",
		"// note\nconst run = __name((x = {}) => get(x), 'run'), get = (y) => y.a;":    "a",
		"const get = (y) => y.a; function run(x) { get({}); get(x); return 'b' in x }": "a~ b?",
		"({a, ...rest}) => 1":                      "a *",
		"x => x":                                   "*",
		"x => ({wrapped: [x]})":                    "*",
		"x => JSON.stringify({x}) + x.a":           "a *",
		"x => Object.keys(x)":                      "*",
		"x => x[x.key]":                            "key *",
		"x => new Thing(x)":                        "*",
		"function run() { return arguments[0].a }": "*",
		"x => eval('x.a')":                         "*",
		"({a}) => Array.isArray(a) && a.length":    "a?!",
		"() => 1":                                  "",
		"import f from './f'; export default async ({a}) => f(a)":            "a",
		"import f from './f'; function g(x) { f(x) }; export {g as default}": "*",
	} {
		found := programOf(t, code).Read("run", nil)
		var got []string
		for _, read := range found.Reads {
			mark := func(set bool, sign string) string { return map[bool]string{true: sign}[set] }
			got = append(got, written(t, code, read.Word)+mark(read.Guarded, "?")+mark(read.Entered, "!")+mark(!read.Certain, "~"))
		}
		if found.Whole {
			got = append(got, "*")
		}
		if got := strings.Join(got, " "); got != want {
			t.Errorf("%s: got %q, want %q", code, got, want)
		}
	}
}

func TestBranches(t *testing.T) {
	for code, want := range map[string]string{
		"({n}) => n < 3 ? {n: n + 1} : {done: n}":                                    "[n] [done?]",
		"({n}) => { if (n) return {a: 1}; if (!n) return null; throw 1 }":            "[] [a]",
		"({n}) => { const out = {a: 1, b: 1}; out.c = 1; delete out.b; return out }": "[a b? c?]",
		"({n}) => ({...n, a: 1})":                                                    "[a ...]",
		"({n}) => ({[n]: 1})":                                                        "[...]",
		"({n}) => { const out = {}; Object.assign(out, n); return out }":             "[...]",
		"async ({n}) => { const f = async () => ({a: ''}); return f() }":             "[a]",
		"({n}) => JSON.parse(n)":                                                     "[...]",
		"() => ({a: 1, toJSON() { return {b: 1} }})":                                 "[...]",
		"() => ({a: 1, set() { this.b = 1 }, get c() { return 1 }})":                 "[...]",
	} {
		var got []string
		for _, branch := range programOf(t, code).Read("run", nil).Branches {
			var keys []string
			for _, key := range branch.Keys {
				keys = append(keys, written(t, code, key.Word)+map[bool]string{false: "?"}[key.Always])
			}
			if branch.Open {
				keys = append(keys, "...")
			}
			got = append(got, fmt.Sprint(keys))
		}
		if got := strings.Join(got, " "); got != want {
			t.Errorf("%s: got %q, want %q", code, got, want)
		}
	}
}

func TestResults(t *testing.T) {
	const given = `{"text": "", "n": 1, "rows": [{"id": 1, "tags": [""]}]}`
	for code, want := range map[string]string{
		"({text}) => text.trim().split(',').map((word) => ({word, size: word.length}))":       "{ word: string; size: number }[]",
		"({rows}) => rows.flatMap((row) => row.tags)":                                         "string[]",
		"({rows}) => rows.reduce((sum, {id}) => sum + id, 0)":                                 "number",
		"({rows}) => { const out = []; for (const r of rows) out.push(r.id); return out }":    "number[]",
		"({rows, text}) => { rows[0].note = text; return rows }":                              "{ id: number; tags: string[]; note?: string }[]",
		"({rows, ...rest}) => ({...rest, n: `${rest.n}`, first: rows.find(Boolean)?.id})":     "{ text: string; n: string; first?: number }",
		"async ({rows}) => await Promise.all(rows.map(async ({id}) => id > 1))":               "boolean[]",
		"({n}) => { let tree = n; while (n--) tree = [tree]; return tree }":                   "number | any[]",
		"({rows}) => { unknown(rows); return rows }":                                          "any[]",
		"({n}) => { switch (n) { case 1: return [1]; default: throw new Error('no') } }":      "number[]",
		"({n}) => [(() => { switch (n) { case 1: if (n) break; default: return true } })()] ": "(boolean | null)[]",
	} {
		if got := programOf(t, code).Read("run", argument(given)).Result.String(); got != want {
			t.Errorf("%s: got %s, want %s", code, got, want)
		}
	}
}

// A fault is written as the word, then > and the near name, and ! if the code surely fails there.
func TestFaults(t *testing.T) {
	const given = `{"text": "", "rows": [{"score": 1, "p1": 1}]}`
	for code, want := range map[string]string{
		"() => { const score = 1; return scor + scor }":                                  "scor>score!",
		"() => process.env":                                                              "process>!",
		"() => typeof process === 'undefined' ? 1 : process.env":                         "",
		"({text}) => typeof txet":                                                        "txet>text",
		"() => { try { return window.x } catch { return 1 } }":                           "window>",
		"function run() {}; function unused() { return require('x') }":                   "require>",
		"() => { { let inner } total = 1; return [total, hoisted, inner]; var hoisted }": "inner>!",
		"export default () => { total = 1 }":                                             "total>!",
		"() => { globalThis.x = 1; return x }":                                           "",
		"({rows}) => rows[0].store ?? rows[0].scores ?? rows[0].socre ?? rows[0].scare":  "socre>score scare>score",
		"() => Mth.max(1)":                                                      "Mth>Math!",
		"({text}) => text.trim().slpit(',')":                                    "slpit>split!",
		"({rows}) => rows.map((row) => row.scroe + row.p2 + row.other)":         "scroe>score p2> other>",
		"({rows}) => { rows[0].scores = []; return rows[0].scores }":            "",
		"({rows}) => JSON.strignify(rows.legnth) + Math.pi":                     "legnth>length strignify>stringify! pi>PI",
		"({text}) => JSON.parse(text).froEach(1) + JSON.parse(text).scroe":      "froEach>forEach!",
		"({text}) => JSON.parse(text).legnth + JSON.parse(text).lengths":        "legnth>length",
		"({text}) => { class A { sort2() {} }; return new A().sort2() }":        "",
		"({text}) => new Map().set(1).has(/a/.test(text)) + text.map(String)":   "map>!",
		"import {list} from './lib'; export default () => list.pushy(1).slices": "",
	} {
		var got []string
		for _, fault := range programOf(t, code).Read("run", argument(given)).Faults {
			got = append(got, written(t, code, fault.Word)+">"+fault.Near+map[bool]string{true: "!"}[fault.Fails])
		}
		if got := strings.Join(got, " "); got != want {
			t.Errorf("%s: got %q, want %q", code, got, want)
		}
	}
}

func TestImportsAndExports(t *testing.T) {
	const code = `import a, {b, c as d} from "./a"; import * as all from 'b.js'; import "@c";
		export {b as e, d}; export {f as g} from "./f"; export const [h] = [], {i} = {}; export default function j() {}; export * from "k"`
	p := programOf(t, code)
	var got []string
	for _, imported := range p.Imports {
		got = append(got, written(t, code, imported.From)+":")
		for _, name := range imported.Names {
			got = append(got, code[name.Span.Start:name.Span.End])
		}
	}
	got = append(got, "exports:")
	for _, name := range p.Exports {
		got = append(got, written(t, code, name))
	}
	if got, want := strings.Join(got, " "), "./a: a b c b.js: @c: ./f: f k: exports: e d g h i default"; got != want || !p.ExportsAll {
		t.Errorf("got %s", got)
	}
}

func TestNameAtAnOffset(t *testing.T) {
	const code = "({rows}) => { const first = rows[0]; return {top: Math.abs(first.score)} }"
	found := Script(code).Inspect("run", argument(`{"rows": [{"score": 1}]}`))
	for _, c := range []struct {
		at           string
		role         reading.Role
		shape, owner string
		declared     int
	}{
		{"rows}", reading.Argument, "{ score: number }[]", "{ rows: { score: number }[] }", 0},
		{"rows[", reading.Parameter, "{ score: number }[]", "any", 2},
		{"first.", reading.Variable, "{ score: number }", "any", 20},
		{"score", reading.Member, "number", "{ score: number }", 0},
		{"top", reading.Property, "number", "any", 0},
		{"Math", reading.BuiltIn, "any", "any", 0},
		{"abs", reading.Method, "any", "any", 0},
	} {
		name := found.NameAt(strings.Index(code, c.at) + 1)
		if name == nil || name.Role != c.role || name.Shape.String() != c.shape || name.Owner.String() != c.owner || name.Declaration.Start != c.declared {
			t.Errorf("at %s: got %+v", c.at, name)
		}
	}
}

func TestHugeCodeIsUnknownRatherThanSlow(t *testing.T) {
	var chain strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&chain, "var v%d = v%d;", i, i+1)
	}
	for _, code := range []string{
		"x => " + strings.Repeat("[", 5000) + strings.Repeat("]", 5000),
		"x => " + strings.Repeat("(a = ", 100) + "1" + strings.Repeat(") => 1", 100),
		"x => " + strings.Repeat("(a = ')' + /[)]/ + `)` ? 1 : ", 100) + "1" + strings.Repeat(") => 1", 100),
		"x => " + strings.Repeat("(a = /* ) */ ", 100) + "1" + strings.Repeat("/* ( */) // \n => 1", 100),
		"x => " + strings.Repeat("async (a = `${", 40) + "1" + strings.Repeat("}`) => 1", 40),
		"x => " + strings.Repeat("(a = () => { if (a) /[)]/; a.if(1) / (", 40) + "1" + strings.Repeat(") / 1 }) => 1", 40),
		"x => " + strings.Repeat("(a = () => { {} /[)]/; ", 40) + "1" + strings.Repeat("}) => 1", 40),
		"x => " + strings.Repeat("(a) + b ? c : ", 20) + "(a) + 1 =>",
		"x => " + strings.Repeat("(a) + b ? x : ", 100) + "(a) + 1 => 1",
		"x => 1 <!-- " + strings.Repeat("(a) + b ? x : ", 100) + "(a) + 1 => 1",
		"x => x" + strings.Repeat(".a", 50_000),
		"x => {" + chain.String() + "var v5000 = {a: 1}; return v0 }",
		"x => '" + strings.Repeat("a", longestCode) + "'",
	} {
		if found := Script(code).Read("run", nil); found.Result != nil || !found.Whole || !found.Branches[0].Open {
			t.Errorf("%.20s: got %+v", code, found)
		}
	}
}

func TestNestedPatternsAreRead(t *testing.T) {
	for _, code := range []string{
		"x => " + strings.Repeat("(a = ", 8) + "1" + strings.Repeat(") => 1", 8),
		"x => {" + strings.Repeat("x.b.map((a) => { if (a) /[/'(]/.test(`(${(a) / 2}'`); // it's (\n", 30) + strings.Repeat("})", 30) + "}",
		"x => " + strings.Repeat("[a = ", 100) + "1" + strings.Repeat("] = x.b", 100),
		"x => " + strings.Repeat("({a = ", 50) + "1" + strings.Repeat("} = x)", 50),
		"function (" + strings.Repeat("[{a: ", 50) + "b" + strings.Repeat(" = 1} = {}] = []", 50) + ") { return b }",
	} {
		if p := Script(code); !p.Parsed() || len(p.Read("run", nil).Faults) > 0 {
			t.Errorf("%.20s was not read, or has faults", code)
		}
	}
}
