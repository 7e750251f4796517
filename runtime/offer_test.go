package runtime_test

import (
	"strings"
	"testing"

	"bgltools/runtime"
	"bgltools/runtime/takes"
	"bgltools/schema"
	"bgltools/schema/value"
)

func offerOf(t *testing.T, text string) *value.Object {
	t.Helper()
	top := schema.Parse("/top.bgl.json", text).Board
	offered, err := new(runtime.Runner).Offer(t.Context(), top, runtime.EntryInputs(top, ""))
	if err != nil {
		t.Fatal(err)
	}
	return offered
}

func TestAStrangerChoosesNoBoardAndNoCode(t *testing.T) {
	const ask = `ask:input {"schema": {"properties": {"a": {}, "code": {}}}}`
	runs := graphs("runs", board(nodes("in:input", "js:runJavascript"), "in.a>js.code"), "echo", board(nodes("in:input", "out:output"), "in.*>out"),
		"each", board(nodes("in:input", "call:invoke"), "in.item>call.$board"))
	module := func(code string) string { return `{"main": "m", "modules": {"m": {"code": ` + value.JSON(code) + `}}}` }
	for text, want := range map[string]string{
		board(nodes(ask, "say:output"), "ask.*>say ask.wired>say.b"):                                                           "a code wired",
		board(nodes(ask, "say:output"), "ask.*>say", `"args": {"a": 1}`):                                                       "code",
		board(nodes(ask, `js:runJavascript {"code": "() => 1"}`), "ask.*>js"):                                                  "a",
		board(nodes(ask, "p", "c:cast", "call:invoke"), "ask.*>p p.*>p p.a>c.value c.value>call.$board"):                       "code",
		board(nodes(ask, "t:promptTemplate", "q:jsonata"), "ask.a>t.x t.prompt>q.expression"):                                  "code",
		board(nodes(ask, "t:promptTemplate", "m:text", "q:jsonata"), "ask.a>t.x t.prompt>m.text m.text>q.json"):                "a code",
		board(nodes(ask, "m:agent"), "ask.a>m.tools"):                                                                          "code",
		board(nodes(ask, `call:invoke {"$board": "#runs"}`), "ask.*>call", runs):                                               "code",
		board(nodes(ask, `m:map {"board": "#each"}`), "ask.a>m.list", runs):                                                    "code",
		board(nodes(ask, "call:#echo", "js:runJavascript"), "ask.*>call call.a>js.code", runs):                                 "code",
		board(nodes(`ask:input {"schema": {"properties": {"a": {"behavior": ["board"]}, "b": {}}}}`), ""):                      "b",
		module("export default async ({ city, units = 'a, b', at: { x, y } }) => 1"):                                           "city units at",
		module("const f = (a) => { const {city} = a; return g(a) }, g = (b) => b['max-days'];\nexport default f"):              "city max-days",
		module("function main(given) { return given.city + given?.day }\nexport default main;"):                                "city day",
		module("export default ({a}) => 1; export const describe = () => ({inputSchema: {properties: {b: {}, $module: {}}}})"): "b",
	} {
		if got := strings.Join(offerOf(t, text).Object("properties").Keys(), " "); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestAStrangerMayPickAListedBoard(t *testing.T) {
	const ask = `ask:input {"schema": {"properties": {"a": {"behavior": ["board"], "enum": ["#x"], "examples": ["#y"]}}, "required": ["a"]}}`
	offered := offerOf(t, board(nodes(ask, "call:invoke"), "ask.a>call.$board"))
	for values, want := range map[string]string{`{"a": "#x"}`: "", `{"a": "#y"}`: "must be one of #x", `{"a": null}`: `"a" was not given`, `{"b": 1}`: `no input "b"`} {
		err := takes.CheckOffered(t.Context(), offered, object(t, values))
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", values, err, want)
		}
	}
}
