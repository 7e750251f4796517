package dap_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	godap "github.com/google/go-dap"
	"go.lsp.dev/uri"
)

func TestLaunchArguments(t *testing.T) {
	const labelled = `{"nodes": [{"id": "one", "type": "output", "metadata": {"tags": ["start"]}, "configuration": {"a": 1}},
		{"id": "other", "type": "output", "metadata": {"tags": [{"type": "start", "label": "two"}]}, "configuration": {"a": 2}}], "edges": []}`
	two := []object{{"item": 4}, {"item": 5}}
	for name, test := range map[string]struct {
		board     string
		arguments object
		printed   string
		code      int
	}{
		"invoke takes the first":  {doubling(double), object{"mode": "invoke", "inputs": two}, "output give n: 8 Done", 0},
		"no answer is left":       {echo, object{"inputs": []object{}}, "waiting for input", 3},
		"start":                   {labelled, object{"start": "two"}, "output other a: 2 Done", 0},
		"a fragment":              {mapped(double), object{"program": mainFile + "#double", "inputs": two}, "n: 8", 0},
		"a pointer":               {mapped(double), object{"graph": "/graphs/double", "inputs": two}, "n: 8", 0},
		"noDebug":                 {mapped("() => a.b"), withList(oneToThree, "noDebug", true, "stopOnEntry", true), `The run failed at node "twice"`, 1},
		"a stall is explained":    {strings.Replace(doubling(double), `"out": "result"`, `"out": "big"`, 1), object{"mode": "invoke", "inputs": two}, `waited for "n"`, 3},
		"a secret needs granting": {`{"nodes": [{"id": "k", "type": "secrets", "configuration": {"keys": ["PATH"]}}], "edges": []}`, object{"noDebug": true}, `list it under "secrets"`, 1},
	} {
		t.Run(name, func(t *testing.T) {
			c := launchBoard(t, test.board, test.arguments)
			want(t, c.stops(), nil)
			c.wantPrinted(test.printed)
			want(t, c.exitCode(), test.code)
		})
	}
}

func TestABadLaunchSaysWhy(t *testing.T) {
	for message, arguments := range map[string]object{
		`needs a "program"`:              {"program": ""},
		"absent.bgl.json":                {"program": "absent.bgl.json"},
		"not valid JSON":                 {"program": "broken.bgl.json"},
		"nowhere":                        {"program": mainFile + "#nowhere"},
		"must be a file":                 {"program": "https://boards.test/a.bgl.json"},
		`"run" or "invoke"`:              {"mode": "walk"},
		`"inputs" cannot be a JSON`:      {"inputs": object{}},
		`each of "inputs"`:               {"inputs": []int{1}},
		`only names: put the value in t`: {"secrets": []string{"KEY=hunter2"}},
		"absent.har":                     {"replay": "absent.har"},
	} {
		c := connect(t, map[string]string{mainFile: echo})
		c.write("broken.bgl.json", `{"nodes": [`)
		if arguments["cwd"] = c.folder; arguments["program"] == nil {
			arguments["program"] = mainFile
		}
		c.wantRefusal("launch", arguments, message)
		want(t, strings.Contains(c.everything(), "hunter2"), false)
	}
}

func TestOddMessagesAreSurvived(t *testing.T) {
	c := launchBoard(t, echo, object{"stopOnEntry": true})
	c.wantRefusal("launch", object{"program": mainFile}, "only once")
	c.wantRefusal("attach", nil, "cannot be attached")
	c.wantRefusal("stepBack", nil, "not supported")
	c.wantRefusal("setBreakpoints", object{"breakpoints": 1}, "arguments are wrong")
	c.wantRefusal("exceptionInfo", nil, "has not stopped")
	_ = godap.WriteBaseMessage(c.to, []byte("{"))
	want(t, c.where(c.start()), "entry: ask")
	c.wantPrinted("cannot read a message")
	_, _ = io.WriteString(c.to, "Content-Length: 999999999\r\n\r\n")
	if err := <-c.served; err == nil || !strings.Contains(err.Error(), "content length over") {
		t.Errorf("got %v", err)
	}
}

func TestAClientMayNameFilesByURI(t *testing.T) {
	c := connect(t, map[string]string{mainFile: echo})
	address := string(uri.File(c.path(mainFile)))
	c.call("initialize", object{"pathFormat": "uri"}, nil)
	c.launch(object{"program": address})
	c.call("setBreakpoints", object{"source": object{"path": address}, "breakpoints": []any{c.at("ask")}}, nil)
	c.start()
	want(t, c.frames()[0].Source.Path, address)
}

func TestHostsAreGrantedAndRecordingsReplayed(t *testing.T) {
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "live") }))
	defer service.Close()
	files := map[string]string{
		mainFile: fmt.Sprintf(`{"nodes": [{"id": "get", "type": "fetch", "configuration": {"url": "%s/a"}}, {"id": "say", "type": "output"}],
			"edges": [{"from": "get", "out": "response", "to": "say", "in": "got"}]}`, service.URL),
		"a.har": fmt.Sprintf(`{"log": {"version": "1.2", "entries": [{"request": {"method": "GET", "url": "%s/a"},
			"response": {"status": 200, "content": {"mimeType": "text/plain", "text": "recorded"}}}]}}`, service.URL),
	}
	for printed, arguments := range map[string]object{
		`under "allowHosts"`: nil, "got: live": {"allowHosts": []string{service.Listener.Addr().String()}}, "got: recorded": {"replay": "a.har"},
	} {
		c := launch(t, files, arguments)
		c.stops()
		c.wantPrinted(printed)
	}
}

func TestInputsAreAskedForInTheConsole(t *testing.T) {
	c := launchBoard(t, strings.Replace(echo, `"type": "input"`, `"type": "input", "configuration": {"schema": {"properties": {
		"count": {"type": "number", "title": "How many"}, "name": {"type": "string", "default": "Ada"}}}}`, 1), nil)
	c.call("configurationDone", nil, nil)
	for _, turn := range [][2]string{{"How many:", "some"}, {"name [Ada]:", "."}, {"How many [some]:", "3"}} {
		c.take(turn[0], func(m message) bool { return strings.Contains(string(m.Body), turn[0]) })
		c.call("evaluate", object{"expression": turn[1], "context": "repl"}, nil)
	}
	want(t, c.where(c.halt()), "end")
	c.wantPrinted("output say count: 3 name: Ada")
}

func TestOutputsAndLogsHaveTheirPlace(t *testing.T) {
	c := launchBoard(t, mapped("({item}) => { console.log('seen', item); console.error('odd'); return item }"), withList([]any{1}))
	c.stops()
	var got []string
	for _, output := range c.outputs() {
		got = append(got, fmt.Sprint(output.Category, " ", output.Line, " ", strings.Fields(output.Output)))
	}
	twice, say := c.idLine(mainFile, "twice"), c.idLine(mainFile, "say")
	want(t, got, []string{
		fmt.Sprintf("stdout %d [log each > twice: seen 1]", twice), fmt.Sprintf("stderr %d [error each > twice: odd]", twice),
		fmt.Sprintf(`stdout %d [output say list: [ { "n": 1 } ]]`, say), "console 0 [Done, with 1 output.]",
	})
	want(t, c.outputs()[0].Source.Path, c.path(mainFile))
	_, afterExit, _ := strings.Cut(c.everything(), `"event":"exited"`)
	want(t, strings.Contains(afterExit, `"event":"terminated"`), true)
}

func TestATestsCaseRunsWithItsMocks(t *testing.T) {
	files := map[string]string{mainFile: mapped(double), "a.bgltest.json": `{"board": "main.bgl.json", "mode": "invoke", "cases": [
		{"name": "mocked", "inputs": [{"list": [1]}], "mocks": {"each/twice": [{"results": {"result": 9}}]}, "expect": {"outputs": [{"list": [{"n": 9}]}]}},
		{"name": "broken", "inputs": [{"list": [1]}], "mocks": {"each/twice": [{"error": "it is down"}]}, "expect": {"outputs": []}}]}`}
	c := launch(t, files, object{"program": "a.bgltest.json", "case": "mocked"})
	c.setBreakpoints(mainFile, c.at("twice"))
	want(t, c.stops(), []string{"breakpoint: twice [item 0] < Each number"})
	c.wantPrinted(`"n": 9 } ] The case passed.`)
	want(t, c.exitCode(), 0)

	c = launch(t, files, object{"program": "a.bgltest.json", "case": "broken"})
	want(t, c.stops(), []string{"exception: twice [item 0] < Each number"})
	c.wantPrinted("The case failed")
	want(t, c.exitCode(), 1)

	for name, message := range map[string]string{"": `needs a "case"`, "absent": "no case named"} {
		c = connect(t, files)
		c.wantRefusal("launch", object{"program": c.path("a.bgltest.json"), "case": name}, message)
	}
}

func TestTheConsoleShowsWiredValuesAndTakesNoPassword(t *testing.T) {
	asking := func(property string) string {
		return `{"nodes": [{"id": "plan", "type": "passthrough", "configuration": {"action": "Refund 40"}},
			{"id": "ask", "type": "input", "configuration": {"schema": {"properties": {"reply": ` + property + `}}}}],
			"edges": [{"from": "plan", "out": "action", "to": "ask", "in": "action"}]}`
	}
	c := launchBoard(t, asking("{}"), nil)
	c.call("configurationDone", nil, nil)
	c.await("output")
	var question godap.OutputEventBody
	c.decode(c.await("output"), &question)
	want(t, question.Output, "input ask\n  action: Refund 40\n  reply:\n")

	c = launchBoard(t, asking(`{"format": "password"}`), object{"noDebug": true})
	c.start()
	c.wantPrinted("is a password")
}

func TestALaunchsModelHoldsForABoardAndForACase(t *testing.T) {
	files := map[string]string{
		mainFile:         `{"nodes": [{"id": "ask", "type": "text", "configuration": {"text": "Hi"}}], "edges": []}`,
		"a.bgltest.json": `{"board": "main.bgl.json", "cases": [{"name": "asks"}]}`,
		"empty.har":      `{"log": {"entries": []}}`,
	}
	for _, arguments := range []object{{"program": mainFile, "replay": "empty.har"}, {"program": "a.bgltest.json", "case": "asks"}} {
		arguments["model"] = "anthropic/m"
		c := launch(t, files, arguments)
		c.stops()
		c.wantPrinted("/v1/messages")
	}
}
