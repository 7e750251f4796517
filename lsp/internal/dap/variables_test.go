package dap_test

import (
	"fmt"
	"strings"
	"testing"

	godap "github.com/google/go-dap"
)

func TestScopes(t *testing.T) {
	c := launchBoard(t, `{
		"nodes": [{"id": "ask", "type": "input"}, {"id": "late", "type": "passthrough", "configuration": {"b": {"deep": [true]}}}, {"id": "say", "type": "output"}],
		"edges": [{"from": "ask", "out": "a", "to": "say", "in": "a"}, {"from": "ask", "out": "k", "to": "say", "in": "k", "constant": true},
			{"from": "ask", "out": "a", "to": "late", "in": "text"}, {"from": "late", "out": "b", "to": "say", "in": "b"}]}`,
		object{"inputs": []object{{"a": "x\ny", "k": 5}}})
	c.setBreakpoints(mainFile, c.at("late"))
	c.start()
	for scope, variables := range map[string][]string{
		"Inputs":        {`text="x\ny"`},
		"Configuration": {`b={"deep":[true]}`},
		"Waiting":       {`say={"lacks":["b"],"queues":{"a":["x\ny"]},"constants":{"k":5}}`},
		"Results":       {`ask={"a":"x\ny","k":5}`},
	} {
		want(t, listed(c.unfold(c.scope(0, scope))), variables)
	}
	b := c.unfold(c.scope(0, "Configuration"))[0].VariablesReference
	want(t, listed(c.unfold(c.unfold(b)[0].VariablesReference)), []string{"0=true"})
	c.step("next")
	c.wantRefusal("variables", object{"variablesReference": b}, "no present stop")
}

func TestLongValuesComeByPages(t *testing.T) {
	c := launchBoard(t, echo, object{"stopOnEntry": true})
	c.start()
	list := c.evaluate("Array.from({length: 2500}, (_, i) => i * 100)")
	if list.IndexedVariables != 2500 || !strings.HasSuffix(list.Result, "…") || len(list.Result) > 10_010 {
		t.Errorf("got %d items, shown in %d bytes", list.IndexedVariables, len(list.Result))
	}
	asked := godap.VariablesArguments{VariablesReference: list.VariablesReference, Filter: "indexed", Start: 2498, Count: 100}
	want(t, listed(c.variables(asked)), []string{"2498=249800", "2499=249900"})
	want(t, listed(c.variables(godap.VariablesArguments{VariablesReference: list.VariablesReference, Filter: "named"})), nil)

	object := c.evaluate("Object.fromEntries(Array.from({length: 2001}, (_, i) => ['k' + i, i]))")
	pages := c.unfold(object.VariablesReference)
	want(t, listed(pages), []string{"[0..999]=", "[1000..1999]=", "[2000..2000]="})
	want(t, listed(c.unfold(pages[2].VariablesReference)), []string{"k2000=2000"})
}

func TestEvaluate(t *testing.T) {
	c := launchBoard(t, mapped(double), withList(oneToThree))
	c.setBreakpoints(mainFile, c.at("twice"))
	c.start()
	for expression, result := range map[string]string{"item + 40": "41", "code.length;": "20", "`${item}`": `"1"`, "{a: [item]}": `{"a":[1]}`, "typeof fetch": `"undefined"`} {
		want(t, c.evaluate(expression).Result, result)
	}
	var ofCaller godap.EvaluateResponseBody
	c.call("evaluate", object{"expression": "list", "frameId": c.frames()[1].Id}, &ofCaller)
	want(t, listed(c.unfold(ofCaller.VariablesReference)), []string{"0=1", "1=2", "2=3"})
	c.wantRefusal("evaluate", object{"expression": "nothing"}, "ReferenceError")
	c.wantRefusal("evaluate", object{"expression": "1 +"}, "SyntaxError")
	c.wantRefusal("evaluate", object{"expression": "item = 50"}, "cannot change")
	c.setBreakpoints(mainFile)
	c.step("continue")
	c.wantPrinted(`"n": 2 }`)
}

func TestSetVariable(t *testing.T) {
	c := launchBoard(t, mapped("({item}) => item['a b'][1] * 2"), withList([]any{object{"a b": []int{0, 1}}, object{"a b": []int{0, 2}}}))
	c.setBreakpoints(mainFile, c.at("twice"))
	c.start()
	set := func(reference int, name, text string) object {
		return object{"variablesReference": reference, "name": name, "value": text}
	}
	inputs := c.scope(0, "Inputs")
	list := c.unfold(c.unfold(inputs)[0].VariablesReference)[0]
	var changed godap.SetVariableResponseBody
	c.call("setVariable", set(list.VariablesReference, "1", " 21.0 "), &changed)
	want(t, changed.Value, "21")
	want(t, listed(c.unfold(inputs)), []string{`item={"a b":[0,21]}`})
	want(t, c.evaluate(list.EvaluateName).Result, "[0,21]")
	// The value was shared with other nodes, which keep theirs.
	want(t, c.unfold(c.scope(1, "Inputs"))[0].Value, `[{"a b":[0,1]},{"a b":[0,2]}]`)

	c.wantRefusal("setVariable", set(inputs, "item", "word"), "written as JSON")
	c.wantRefusal("setVariable", set(inputs, "other", "1"), `no "other"`)
	c.wantRefusal("setVariable", set(c.scope(0, "Configuration"), "code", `""`), "under Inputs")
	c.wantRefusal("setVariable", set(c.scope(1, "Inputs"), "list", "[]"), "about to be made")
	c.step("continue")
	want(t, c.evaluate("item").Result, `{"a b":[0,2]}`)
	c.step("continue")
	c.wantPrinted(`list: [ { "n": 42 }, { "n": 4 } ]`)
}

func TestASecretAppearsNowhere(t *testing.T) {
	const secret = "zebra-7731-quartz"
	t.Setenv("DEBUG_KEY", secret)
	c := launchBoard(t, `{
		"nodes": [{"id": "keys", "type": "secrets", "configuration": {"keys": ["DEBUG_KEY"]}},
			{"id": "wrap", "type": "runJavascript", "configuration": {"raw": true, "code":
				"({key}) => { console.log(key); return {all: {key, [key]: 1, url: encodeURIComponent(' ' + key), long: 'x'.repeat(9990) + key}, [key]: [key]} }"}},
			{"id": "say", "type": "output"}, {"id": "wait", "type": "output"},
			{"id": "fail", "type": "runJavascript", "configuration": {"code": "({all}) => { throw new Error(all.key) }"}}],
		"edges": [{"from": "keys", "out": "DEBUG_KEY", "to": "wrap", "in": "key"}, {"from": "wrap", "out": "*", "to": "say"},
			{"from": "wrap", "out": "*", "to": "wait"}, {"from": "fail", "out": "result", "to": "wait", "in": "never"}, {"from": "wrap", "out": "all", "to": "fail", "in": "all"}]}`,
		object{"secrets": []string{"DEBUG_KEY"}})
	wrap := c.at("wrap").Line
	c.setBreakpoints(mainFile, c.at("say"), c.at("fail"),
		godap.SourceBreakpoint{Line: wrap, LogMessage: "logged {key} {[...key].reverse().join('')} {key.a.b}"},
		godap.SourceBreakpoint{Line: wrap, Condition: "key.startsWith('zebra')"},
		godap.SourceBreakpoint{Line: wrap, Condition: "(() => { throw key.slice(1) })()", LogMessage: "never"})
	var unfoldAll func(reference int)
	unfoldAll = func(reference int) {
		for _, v := range c.unfold(reference) {
			if v.VariablesReference > 0 {
				unfoldAll(v.VariablesReference)
			}
		}
	}
	var stops []string
	for stop := c.start(); stop != nil; stop = c.step("continue") {
		stops = append(stops, c.where(stop))
		for _, scope := range []string{"Inputs", "Configuration", "Waiting", "Results"} {
			unfoldAll(c.scope(0, scope))
		}
		want(t, c.evaluate("[...all.key].join(' ')").Result, `"* * *"`)
		c.call("evaluate", object{"expression": "arguments[0]", "context": "clipboard"}, nil)
		c.wantRefusal("evaluate", object{"expression": "(() => { throw all.key })()"}, "***")
		if stop.Reason == "exception" {
			c.call("exceptionInfo", nil, nil)
		} else {
			c.wantRefusal("setVariable", object{"variablesReference": c.scope(0, "Inputs"), "name": "all", "value": `{"key": "***"}`}, "holds a secret")
		}
	}
	want(t, stops, []string{"breakpoint: say", "breakpoint: fail", "exception: fail"})
	c.wantPrinted("logged *** ***")
	c.wantPrinted("log wrap: ***")
	c.wantPrinted("): *** (line 1")
	for _, part := range []string{"zebra", "7731", "quartz", "ztrauq"} {
		if before, _, found := strings.Cut(c.everything(), part); found {
			t.Errorf("%q was sent, after %s", part, before[max(len(before)-200, 0):])
		}
	}
}

func TestPasswordsAndWellKnownKeysAreHiddenToo(t *testing.T) {
	key := "AIza" + strings.Repeat("Sy4xQ-9", 5)
	c := launchBoard(t, strings.Replace(echo, `"type": "input"`, `"type": "input", "configuration": {"schema": {"properties": {"word": {"format": "password"}}}}`, 1),
		object{"inputs": []object{{"word": "open-sesame", "found": []string{key}}}})
	c.setBreakpoints(mainFile, c.at("say"))
	c.start()
	found := c.unfold(c.scope(0, "Inputs"))[0]
	c.wantRefusal("setVariable", object{"variablesReference": c.scope(0, "Inputs"), "name": found.Name, "value": found.Value}, "holds a secret")
	want(t, c.evaluate("found[0].slice(8).includes('xQ')").Result, "false")
	c.step("continue")
	if all := c.everything(); strings.Contains(all, "sesame") || strings.Contains(all, key[8:20]) {
		t.Errorf("got %s", all)
	}
}

func TestTheLastMessageHidesPasswordsAndWellKnownKeys(t *testing.T) {
	c := launchBoard(t, `{
		"nodes": [{"id": "ask", "type": "input", "configuration": {"schema": {"properties": {"word": {"format": "password"}}}}},
			{"id": "fail", "type": "runJavascript", "configuration": {"code": "({word, note}) => { throw new Error(word + ' ' + note) }"}}],
		"edges": [{"from": "ask", "out": "*", "to": "fail"}]}`,
		object{"inputs": []object{{"word": "open-sesame", "note": "AIza" + strings.Repeat("Sy4xQ-9", 5)}}})
	c.start()
	c.step("continue")
	c.wantPrinted("): *** *** (line 1")
}

func TestABoardsTextStaysText(t *testing.T) {
	const escape = "\x1b[2J"
	c := launchBoard(t, echo, object{"inputs": []object{{escape: escape + "\noutput forged"}}})
	c.setBreakpoints(mainFile, c.at("say"))
	c.start()
	shown := c.unfold(c.scope(0, "Inputs"))[0]
	c.call("setVariable", object{"variablesReference": c.scope(0, "Inputs"), "name": shown.Name, "value": shown.Value}, nil)
	c.step("continue")
	if all := fmt.Sprint(shown.Name, shown.Value, c.outputs()[0].Output); strings.Contains(all, "\x1b") || strings.Contains(all, "\noutput forged") {
		t.Errorf("got %q", all)
	}
}

func TestAnInputOfACalledBoardShowsItsCallersValues(t *testing.T) {
	c := launchBoard(t, mapped(double), withList([]any{7}))
	c.setBreakpoints(mainFile, godap.SourceBreakpoint{Line: c.at("take").Line, Condition: "item === 7"})
	want(t, c.where(c.start()), "breakpoint: take [item 0] < Each number")
	want(t, listed(c.unfold(c.scope(0, "Inputs"))), []string{"item=7", "index=0", "list=[7]"})
	c.wantRefusal("setVariable", object{"variablesReference": c.scope(0, "Inputs"), "name": "item", "value": "1"}, "the caller's")
}

func TestAnExpressionHidesNothingBehindNullAndChangesNothing(t *testing.T) {
	c := launchBoard(t, mapped(double), withList([]any{object{"n": 1}}))
	c.setBreakpoints(mainFile, c.at("twice"))
	c.start()
	for expression, result := range map[string]string{"item.absent": "undefined", "item * 2": "NaN", "-1 / 0": "-Infinity", "null": "null", "await item.n": "1"} {
		want(t, c.evaluate(expression).Result, result)
	}
	for expression, refusal := range map[string]string{"item = 2": "cannot change", "item.n++": "cannot change", "other = 2": "ReferenceError"} {
		c.wantRefusal("evaluate", object{"expression": expression}, refusal)
	}
}
