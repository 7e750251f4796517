package scriptkit_test

import "testing"

const double = "export default ({n}) => ({twice: 2 * n})"

func TestRunModule(t *testing.T) {
	module := func(code, want string) scenario {
		return scenario{board: nodeBoard("runModule", `{"$module": "first", "$outputSchema": {}}`, modules(texts{"first": code})), want: want}
	}
	check(t, map[string]scenario{
		"argument":     module("export default async (inputs) => ({inputs})", `out {"inputs":{"$outputSchema":{},"n":3}}`),
		"through JSON": module("export default () => ({when: new Date(0), gone: undefined})", `out {"when":"1970-01-01T00:00:00.000Z"}`),
		"$error":       module("export default () => ({$error: 'no', other: 1})", `failed {"message":"no"}`),
		"throw":        module("export default () => {\n throw new Error('no') }", `failed {"message":"no","line":2,"module":"first"}`),
		"empty":        module("", `failed {"message":"the module \"first\" has no code"}`),
		"load error":   module("export default (", `failed {"message":"unexpected end of the code","line":1,"module":"first"}`),
		"no default":   module("export const run = () => ({})", `failed {"message":"…no function as its \"default\" export"}`),
		"undefined":    module("export default () => {}", `failed {"message":"…returned undefined…"}`),
		"log":          module("export default () => ({text: btoa(console.error('oh') ?? 'a')})", "n error: oh\n"+`out {"text":"YQ=="}`),
		"unknown": {
			board: nodeBoard("runModule", `{"$module": "frist"}`, modules(texts{"first": double})),
			want:  `failed {"message":"the board has no module \"frist\"; did you mean \"first\"?"}`,
		},
		"only code runs": {
			board: nodeBoard("runModule", `{"$module": "m"}`, `"modules": {"m": {"code": "`+double+`", "metadata": {"source": {"language": "typescript", "code": "let n: 1"}}}}`),
			want:  `out {"twice":6}`,
		},
		"a subgraph uses its file's modules": {
			board: nodeBoard("#sub", `{}`, modules(texts{"m": double}), `"graphs": {"sub": `+nodeBoard("runModule", `{"$module": "m"}`)+`}`),
			want:  `out {"twice":6}`,
		},
		"stored parts are inflated": {
			board: `{"nodes": [
					{"id": "store", "type": "deflate", "configuration": {"data": [{"inlineData": {"data": "aGk=", "mimeType": "text/plain"}}]}},
					{"id": "n", "type": "runModule", "configuration": {"$module": "m"}}, {"id": "out", "type": "output"}],
				"edges": [{"from": "store", "to": "n", "out": "*"}, {"from": "n", "to": "out", "out": "*"}],` +
				modules(texts{"m": "export default ({data}) => ({text: atob(data[0].inlineData.data)})"}) + "}",
			want: `out {"text":"hi"}`,
		},
		"each call is fresh": {
			board: nodeBoard("map", `{"list": [1, 2], "board": "#module:m"}`, modules(texts{"m": "let calls = 0; export default () => ({calls: ++calls})"})),
			want:  `out {"list":[{"calls":1},{"calls":1}]}`,
		},
	})
}

func TestMainAndExports(t *testing.T) {
	library := `{"nodes": [], "edges": [], "exports": ["#square", "#module:double"], ` + modules(texts{"double": double}) +
		`, "graphs": {"square": ` + nodeBoard("runJavascript", `{"code": "({n}) => n * n"}`) + `, "hidden": {"nodes": [], "edges": []}}}`
	check(t, map[string]scenario{
		"main replaces the nodes": {
			board: nodeBoard("slot", `{}`, `"main": "m"`, modules(texts{"m": "export default ({n}) => (console.log('here'), {n})"})),
			want:  "run-module log: here\n" + `output {"n":3}`,
		},
		"main is invoked":   {board: mainBoard(texts{"main": double}), invoke: true, want: `output {"twice":6}`},
		"main fails":        {board: mainBoard(texts{"main": "\nnull.a"}), want: `error: TypeError: … (line 2 of the module "main")`},
		"main is called":    {board: nodeBoard("invoke", `{"$board": "m.json"}`), files: texts{"m.json": mainBoard(texts{"main": double})}, want: `out {"twice":6}`},
		"exported module":   {board: nodeBoard("invoke", `{"$board": "kit.json#module:double"}`), files: texts{"kit.json": library}, want: `out {"twice":6}`},
		"exported subgraph": {board: nodeBoard("square", `{}`), files: texts{"kit.json": library}, want: `out {"result":9}`},
		"other subgraph":    {board: nodeBoard("hidden", `{}`), files: texts{"kit.json": library}, want: `error: …"hidden"…`},
	})
}

func TestImports(t *testing.T) {
	const alias = `"imports": {"lib": {"url": "libs/a.json"}, "again": {"url": "./libs/a.json"}, "broken": {"url": "absent.json"}}`
	libraries := texts{
		"libs/a.json": mainBoard(texts{"main": "import word from './word.js'; import deep from 'b/main'; export default [word, deep]", "word": "export default 'theirs'"},
			`"imports": {"b": {"url": "b.json"}}`),
		"libs/b.json": mainBoard(texts{"main": "import 'a/main'; export default 'deep'"}, `"imports": {"a": {"url": "a.json"}}`),
	}
	importing := func(code, want string) scenario {
		return scenario{board: mainBoard(texts{"main": code, "word": "export default ['ours']", "loop": "import './main'"}, alias), files: libraries, want: want}
	}
	check(t, map[string]scenario{
		"three spellings, one module": importing("import a from './word'; import b from './word.js'; import c from 'word'; export default () => ({a, same: a === b && b === c})",
			`output {"a":["ours"],"same":true}`),
		"alias": importing("import a from 'lib/main'; import b from 'again/main.js'; import word from 'word'; export default () => ({a, same: a === b, word})",
			`output {"a":["theirs","deep"],"same":true,"word":["ours"]}`),
		"the entry":     importing("import 'loop'", `error: the module "loop" cannot import "./main", which is the module being run…`),
		"unknown":       importing("import './wrod.js'", `error: the module "main" cannot import "./wrod.js": the board has no module "wrod"; did you mean "word"?`),
		"unknown alias": importing("import 'libs/main'", `error: …no alias "libs"; did you mean "lib"?`),
		"absent board":  importing("import 'broken/main'", `error: …there is no file "absent.json"`),
		"not a file":    importing("import '../libs/a.json'", `error: …no alias "../libs"…`),
	})
}
