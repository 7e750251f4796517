package scriptkit_test

import "testing"

// using runs a main module that imports one capability as `use`, and returns what expression gives.
func using(capability, expression, want string) scenario {
	return scenario{
		board: mainBoard(texts{
			"main":   "import use from '" + capability + "'; export default async ({n}) => ({got: await " + expression + "})",
			"double": double,
			"echo":   "export default (inputs) => inputs",
			"fails":  "export default () => { throw new Error('inner') }",
		}),
		pages: pages{"https://api.test/": `{"ok": true}`},
		want:  want,
	}
}

func TestCapabilities(t *testing.T) {
	check(t, map[string]scenario{
		"fetch":         using("@fetch", "use({url: 'https://api.test'})", `output {"got":{"response":{"ok":true},"status":200…}}`),
		"fetch fails":   using("@fetch", "use({url: 'https://api.test/absent'})", `output {"got":{"$error":"…404…gone","status":404}}`),
		"secrets":       using("@secrets", "use({keys: ['KEY']})", `output {"got":{"KEY":"sesame"}}`),
		"secrets fails": using("@secrets", "use({keys: ['KEY', 'OTHER']})", `output {"got":{"$error":"…OTHER is not granted…"}}`),
		"invoke":        using("@invoke", "Promise.all([n, 4].map((n) => use({$board: '#module:double', n})))", `output {"got":[{"twice":6},{"twice":8}]}`),
		"invoke fails":  using("@invoke", "use({$board: '#module:fails'})", `output {"got":{"$error":"inner (line 1 of the module \"fails\")"}}`),
		"$metadata":     using("@invoke", "use({$board: '#module:echo', $metadata: {title: 'Echo'}, n})", `output {"got":{"n":3}}`),
		"endless":       using("@invoke", "use({$board: '#module:main', n})", "error: …limit of 1,000 levels"),
		"any other":     using("@read", "use({path: '/local/a'})", `output {"got":{"$error":"the capability @read is not available…"}}`),
		"output": using("@output", "use({schema: {title: 'Step'}, $metadata: {}, n})",
			`output-from-run-module {"n":3} as {"title":"Step"}`+"\n"+`output {"got":{"delivered":true}}`),
		"output ends an invocation": {
			board:  nodeBoard("#module:m", `{}`, modules(texts{"m": "import output from '@output'; export default async () => { await output({a: 1}); console.log('late'); for (;;) {} }"})),
			invoke: true,
			want:   `output-from-run-module {"a":1}`,
		},
		"older spelling": {
			board: mainBoard(texts{"double": double, "main": `import {fetch, secrets, invoke} from "breadboard:capabilities";
				export default async ({n}) => {
					const {KEY} = await secrets({keys: ["KEY"]});
					const {response} = await fetch({url: "https://api.test/?key=" + KEY});
					return {response, ...await invoke({$board: "#module:double", n})};
				}`}),
			pages: pages{"https://api.test/?key=sesame": `[1]`},
			want:  `output {"response":[1],"twice":6}`,
		},
	})
}

func TestDescribe(t *testing.T) {
	const describer = "export const describe = ({inputs, outputSchema}) => ({inputSchema: {title: inputs.title}, outputSchema: {title: outputSchema.type}})"
	const described = `output {"got":{"inputSchema":{"title":"T"},"outputSchema":{"title":"object"}}}`
	const open = `output {"got":{"inputSchema":{"type":"object","properties":{}},"outputSchema":{"type":"object","properties":{}}}}`
	describing := func(url, board, want string) scenario {
		s := using("@describe", "use({url: '"+url+"', inputs: {title: 'T'}})", want)
		s.files = texts{"b.json": board}
		return s
	}
	check(t, map[string]scenario{
		"nodes": describing("b.json", `{
			"nodes": [
				{"id": "in", "type": "input", "configuration": {"schema": {"properties": {"a": {"type": "string"}}, "required": ["a"]}}},
				{"id": "note", "type": "output", "configuration": {"schema": {"behavior": ["bubble"], "properties": {"progress": {}}}}},
				{"id": "out", "type": "output", "configuration": {"schema": {"properties": {"b": {"type": "string"}}}}}],
			"edges": [{"from": "in", "to": "out", "out": "a", "in": "b"}, {"from": "in", "to": "out", "out": "c", "in": "d"}]}`,
			`output {"got":{"inputSchema":{"type":"object","properties":{"a":{"type":"string"},"c":{}},"required":["a"]},`+
				`"outputSchema":{"type":"object","properties":{"b":{"type":"string"},"d":{}}}}}`),
		"main":          describing("b.json", mainBoard(texts{"main": describer}), described),
		"a module":      describing("b.json#module:other", mainBoard(texts{"main": double, "other": describer}), described),
		"describer":     describing("b.json", nodeBoard("slot", `{}`, `"metadata": {"describer": "module:d"}`, modules(texts{"d": describer})), described),
		"no export":     describing("b.json", mainBoard(texts{"main": double}), open),
		"it throws":     describing("b.json", mainBoard(texts{"main": "export function describe() { throw new Error('no') }"}), open),
		"absent":        describing("absent.json", "", `output {"got":{"$error":"there is no file \"absent.json\""}}`),
		"no url":        describing("", "", `output {"got":{"$error":"…needs the \"url\"…"}}`),
		"it asks again": describing("b.json", mainBoard(texts{"main": "import ask from '@describe'; export const describe = () => ask({url: '#module:main'})"}), `output …limit of 32 deep"}}`),
	})
}

func TestRemoteCodeCannotNameALocalFile(t *testing.T) {
	const reach = `import invoke from "@invoke";
		export const describe = async () => ({local: await invoke({$board: "file:///local.json"})});`
	const refused = `…"local":{"$error":"a remote board cannot name the local file…`
	remote := pages{"https://lib.test/lib.json": mainBoard(texts{"main": reach})}
	describing := using("@describe", "use({url: 'https://lib.test/lib.json'})", refused)
	describing.pages = remote
	check(t, map[string]scenario{
		"a describer": describing,
		"an import": {
			board: mainBoard(texts{"main": "import {describe} from 'lib/main'; export default async () => ({got: await describe()})"},
				`"imports": {"lib": {"url": "https://lib.test/lib.json"}}`),
			pages: remote,
			want:  refused,
		},
	})
}
