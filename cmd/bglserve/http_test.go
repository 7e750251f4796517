package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const (
	double = "/boards/double.bgl.api"
	slow   = "/boards/slow.bgl.api"
)

func TestInvokeAndDescribe(t *testing.T) {
	t.Parallel()
	folder := boards(t, nil, "double")
	s := start(t, folder)
	for _, test := range []struct {
		path, body string
		status     int
		part       string
	}{
		{double + "/invoke", `{"n": 2}`, 200, `{"result":4}`},
		{double + "/invoke", "\ufeff{\r\n\"n\": 2, \"$next\": null}\r\n", 200, `{"result":4}`},
		{double + "/invoke", `{"$start": "undo", "doubled": 4}`, 200, `{"n":2}`},
		{double + "/invoke", `{"n": -1}`, 500, `at node \"work\" (double.bgl.json:7): `},
		{double + "/invoke", `{"n": 1, "code": "() => 7"}`, 400, `\"code\"`},
		{double + "/invoke", `{"n": 1, "\ud800": 1}`, 400, "no input"},
		{double + "/invoke", `{"n": "1"}`, 400, `\"n\"`},
		{double + "/invoke", `{}`, 400, `\"n\"`},
		{double + "/invoke", `{"n": 1, "n": 2}`, 400, "duplicate"},
		{double + "/invoke", `{"n": 1} {}`, 400, "more text"},
		{double + "/invoke", `{"n": 1`, 400, "JSON object"},
		{double + "/invoke", `[]`, 400, "JSON object"},
		{double + "/invoke", "{\"n\": \"\xff\"}", 400, "UTF-8"},
		{double + "/invoke", `{"n": ` + strings.Repeat("[", 1<<20), 400, "depth"},
		{double + "/invoke", `{"n": 1, "$start": 7}`, 400, "$start"},
		{double + "/invoke", `{"$start": "none"}`, 404, `\"undo\"`},
		{double + "/invoke", "", 405, "POST"},
		{double + "/run", `{"n": 2}`, 200, `data: ["output",{"node":{"id":"say","type":"output"},"outputs":{"result":4},"path":["say"],"timestamp":`},
		{double + "/run", `{"n": 2, "$diagnostics": "top"}`, 200, `data: ["end",{"timestamp":`},
		{double + "/run", `{"n": 1, "code": "() => 7"}`, 400, `\"code\"`},
		{double + "/run", `{"n": -1}`, 500, "negative"},
		{double + "/run", `{"$next": "nonsense"}`, 404, "token"},
		{double + "/describe", `{}`, 200, `{"title":"Double","description":"Doubles a number.","labels":["default","undo"],"inputSchema":{"type":"object","properties":{"n":`},
		{double + "/describe", `{"$start": "undo"}`, 200, `"outputSchema":{"type":"object","properties":{"n":{}}}`},
		{"/boards", "", 200, `["/boards/double.bgl.api"]`},
		{"/boards/double.bgl.json", "", 404, "nothing"},
		{"/boards/none.bgl.api/invoke", `{}`, 404, "no such board"},
		{"/openapi.json", "", 200, `"/boards/double.bgl.api/run"`},
	} {
		s.expect(test.path, test.body, test.status, test.part)
	}
	if _, err := os.Stat(filepath.Join(folder, ".bgl")); err == nil {
		t.Error("the store was made, though no run has waited")
	}
	if said := s.said(); !strings.Contains(said, "path=/boards/double.bgl.api/invoke status=500") || strings.Contains(said, "negative") || strings.Contains(said, testKey) {
		t.Errorf("the log should have each request, and no value:\n%s", said)
	}
}

func TestKeys(t *testing.T) {
	t.Parallel()
	folder := boards(t, nil, "double")
	s := start(t, folder)
	for _, test := range []struct {
		header, body string
		status       int
	}{
		{"bearer other", `{"n": 1}`, 200},
		{"", `{"n": 1, "$key": "` + testKey + `"}`, 200},
		{"", `{"n": 1}`, 401},
		{"", `{"n": 1, "$key": ""}`, 401},
		{"", `not JSON`, 401},
		{"Bearer ", `{"n": 1}`, 401},
		{"Bearer other, " + testKey, `{"n": 1}`, 401},
		{"Basic " + testKey, `{"n": 1}`, 401},
	} {
		if got := s.send(double+"/invoke", test.body, "Authorization", test.header); got.status != test.status {
			t.Errorf("%+v: got %d %s", test, got.status, got.text)
		}
	}
	for path, status := range map[string]int{"/healthz": 200, "/boards": 401, "/openapi.json": 401, "/mcp": 401, "/none": 401} {
		if got := s.send(path, "", "Authorization", ""); got.status != status {
			t.Errorf("%s with no key: got %d", path, got.status)
		}
	}

	keyless := program(folder, "--listen=127.0.0.1:0", ".")
	keyless.Env = append(keyless.Env, keyVariable+"= , ")
	s = startCommand(t, keyless)
	s.expect("/boards", "", 401)
	madeUp := regexp.MustCompile(`stops is (\w{26,})`).FindStringSubmatch(s.said())
	if madeUp == nil || s.send("/boards", "", "Authorization", "Bearer "+madeUp[1]).status != 200 {
		t.Errorf("the key that it printed should work:\n%s", s.said())
	}
}

func TestOnlyAllowedOriginsReadReplies(t *testing.T) {
	t.Parallel()
	const allowed = "https://app.test"
	s := start(t, boards(t, nil, "double"), "--allow-origin", allowed)
	for origin, want := range map[string]string{allowed: allowed, "https://other.test": ""} {
		preflight := s.send(double+"/invoke", "", ":method", "OPTIONS", "Authorization", "", "Origin", origin, "Access-Control-Request-Method", "POST")
		reply := s.send(double+"/invoke", `{"n": 1}`, "Origin", origin)
		if preflight.status != 204 || preflight.header.Get("Access-Control-Allow-Origin") != want || reply.header.Get("Access-Control-Allow-Origin") != want {
			t.Errorf("%s: got %v, then %v", origin, preflight, reply)
		}
	}
	if got := s.send("/mcp", `{}`, "Origin", "https://other.test"); got.status != 403 {
		t.Errorf("MCP from another origin: %v", got)
	}
}

func TestLimits(t *testing.T) {
	t.Parallel()
	service := newStandIn(t)
	s := start(t, boards(t, service, "double", "slow"), service.grant(), "--max-runs=1")

	// The body has no stated length, so it is the reading that must stop.
	reply, err := http.Post(s.url+double+"/invoke", "application/json", io.MultiReader(strings.NewReader(strings.Repeat(" ", 32<<20+1))))
	if err != nil || reply.StatusCode != 413 {
		t.Fatalf("a large body: %v %v", reply, err)
	}
	defer reply.Body.Close()
	s.expect(double+"/invoke", strings.Repeat(" ", 32<<20+1), 413)
	s.expect(double+"/invoke", `{"n": 1}`+strings.Repeat(" ", 1<<20), 200)
	if got := s.send("/boards", "", "X-Long", strings.Repeat("x", 100<<10)); got.status != 431 {
		t.Errorf("long headers: %d", got.status)
	}

	service.hold("/wait")
	ctx, hangUp := context.WithCancel(t.Context())
	defer hangUp()
	go func() { _, _ = send(ctx, s.url+slow+"/invoke", `{"n": 1}`) }()
	service.await(t, "/wait", 1)
	if got := s.expect(double+"/invoke", `{"n": 1}`, 503, "limit of 1 runs"); got.header.Get("Retry-After") == "" {
		t.Error("a 503 should say when to try again")
	}
	hangUp()
	eventually(t, "the run to stop with its caller", func() bool { return s.send(double+"/invoke", `{"n": 1}`).status == 200 })
}

func TestAFullStoreTakesNoNewConversation(t *testing.T) {
	t.Parallel()
	s := start(t, boards(t, nil, "chat", "double"), "--max-store=1")
	turn := s.expect(chat, fmt.Sprintf(`{"text": %q}`, strings.Repeat("a b ", 200<<10)), 200)
	s.expect(chat, `{}`, 503, "full")
	s.expect(chat, turn.next(`"text": "more"`), 200, `"more"]`)
	s.expect(double+"/invoke", `{"n": 1}`, 200)
}

func TestA503NeverInvitesAChangeAgain(t *testing.T) {
	t.Parallel()
	service := newStandIn(t)
	folder := boards(t, service, "chat")
	write(t, folder, "pay.bgl.json", `{"edges": [{"from": "pay", "to": "ask"}], "nodes": [
		{"id": "pay", "type": "fetch", "configuration": {"url": "`+service.URL+`/pay", "method": "POST", "body": "{}"}}, {"id": "ask", "type": "input"}]}`)
	s := start(t, folder, service.grant())
	write(t, folder, ".bgl", "A file, where the store needs a folder.")
	s.expect(chat, `{}`, 503, "store", "try again")
	s.expect("/boards/pay.bgl.api/run", `{}`, 500, "may have changed something", "store")
}

func TestAMessageKeepsAnAddressThatLooksLikeTheServersFolder(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	address := "https://service.test/" + strings.TrimPrefix(filepath.ToSlash(folder), "/") + "/orders"
	write(t, folder, "b.bgl.json", `{"edges": [], "nodes": [{"id": "n", "type": "runJavascript", "configuration": {"code": "() => { throw new Error('`+address+`') }"}}]}`)
	start(t, folder).expect("/boards/b.bgl.api/invoke", `{}`, 500, address)
}

func TestStepsAreCountedForEachRequest(t *testing.T) {
	t.Parallel()
	folder := boards(t, nil, "chat")
	write(t, folder, "loop.bgl.json", `{"nodes": [{"id": "a", "type": "passthrough", "metadata": {"tags": ["start"]}}], "edges": [{"from": "a", "to": "a"}]}`)
	s := start(t, folder, "--max-steps=6")
	s.expect("/boards/loop.bgl.api/invoke", `{}`, 500, "step limit")
	turn := s.expect(chat, `{}`, 200)
	for range 5 {
		turn = s.expect(chat, turn.next(`"text": "a"`), 200, `["input"`)
	}
	s.kill()
	start(t, folder, "--max-steps=6").expect(chat, turn.next(`"text": "b"`), 200, `"a","b"]`, `["input"`)
}

func TestWhatIsServed(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	alone := func(node string) string {
		return `{"nodes": [` + node + `, {"id": "out", "type": "output"}], "edges": [{"from": "n", "to": "out", "out": "*"}]}`
	}
	for _, name := range []string{"called", "named", "in code", "by kit", "shop/a b"} {
		write(t, folder, name+".bgl.json", alone(`{"id": "n", "type": "passthrough", "configuration": {"self": "`+filepath.Base(name)+`.bgl.json"}}`))
	}
	write(t, folder, "computed.bgl.json", alone(`{"id": "n", "type": "passthrough"}`))
	write(t, folder, "main.bgl.json", `{"edges": [], "nodes": [
		{"id": "a", "type": "invoke", "configuration": {"$board": "called.bgl.json"}},
		{"id": "b", "type": "invoke", "configuration": {"$board": "named.bgl.json"}},
		{"id": "c", "type": "passthrough", "configuration": {"tool": "in code.bgl.json"}},
		{"id": "d", "type": "runJavascript", "configuration": {"code": "() => ({board: 'computed.bgl.json'})"}}]}`)
	write(t, folder, "my.kit.json", `{"title": "Kit", "url": "my.kit.json", "nodes": {"part": `+alone(`{"id": "n", "type": "invoke", "configuration": {"$board": "by kit.bgl.json"}}`)+`}}`)
	write(t, folder, "lost.bgl.json", alone(`{"id": "n", "type": "invoke", "configuration": {"$board": "../gone.json"}}`))
	write(t, folder, "module.bgl.json", `{"main": "m", "nodes": [], "edges": [], "modules": {"m": {"code": "export default ({who}) => ({hello: who})"}}}`)
	write(t, folder, "broken.bgl.json", `{"nodes": [`)
	write(t, folder, "latin.bgl.json", alone(`{"id": "n", "type": "passthrough", "configuration": {"drink": "caf`+"\xe9"+`"}}`))
	write(t, folder, "data.json", `[1]`)
	s := start(t, folder, "named.bgl.json")
	s.expect("/boards", "", 200, `["/boards/lost.bgl.api","/boards/main.bgl.api","/boards/module.bgl.api","/boards/shop/a%20b.bgl.api","/boards/named.bgl.api"]`)
	s.expect("/boards/shop/a%20b.bgl.api/invoke", `{}`, 200, `"self"`)
	s.expect("/boards/module.bgl.api/invoke", `{"who": "Ada"}`, 200, `{"hello":"Ada"}`)
	s.expect("/boards/module.bgl.api/invoke", `{"$module": "other"}`, 400, "$module")
	if got := s.expect("/boards/lost.bgl.api/invoke", `{}`, 500, "gone.json"); strings.Contains(got.text, filepath.Base(filepath.Dir(folder))) {
		t.Errorf("the message names a folder of the server's: %s", got.text)
	}
	for _, line := range []string{"Not served: called.bgl.json, since main.bgl.json refers to it", "Not served: broken.bgl.json: ", "bglcheck: "} {
		if !strings.Contains(s.said(), line) {
			t.Errorf("it should have said %q:\n%s", line, s.said())
		}
	}
}

func TestDefaultsAreDescribedAsValues(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	write(t, folder, "b.bgl.json", `{"edges": [], "nodes": [{"id": "in", "type": "input", "configuration": {"schema": {"properties": {
		"on": {"type": "boolean", "default": "false", "examples": ["true"]}, "word": {"type": "string", "default": "false"}, "password": {"default": "hunter2"}}}}}]}`)
	start(t, folder).expect("/boards/b.bgl.api/describe", `{}`, 200,
		`{"on":{"type":"boolean","default":false,"examples":[true]},"word":{"type":"string","default":"false"},"password":{}}`)
}

func TestAFailureMayHoldAnyText(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	write(t, folder, "b.bgl.json", `{"edges": [], "nodes": [{"id": "\ud800", "type": "runJavascript", "configuration": {"code": "() => { throw new Error('half \\ud800') }"}}]}`)
	start(t, folder).expect("/boards/b.bgl.api/invoke", `{}`, 500, "half ")
}

func TestStoredPartsAreSentInline(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	write(t, folder, "b.bgl.json", `{"nodes": [{"id": "in", "type": "input"}, {"id": "n", "type": "deflate"}, {"id": "out", "type": "output"}],
		"edges": [{"from": "in", "to": "n", "out": "data", "in": "data"}, {"from": "n", "to": "out", "out": "data", "in": "data"}]}`)
	const part = `{"data":{"inlineData":{"data":"aGk=","mimeType":"text/plain"}}}`
	start(t, folder).expect("/boards/b.bgl.api/invoke", part, 200, part)
}

func TestAModelsAnswerIsStreamedOnRequest(t *testing.T) {
	t.Parallel()
	firstPieceSeen := make(chan struct{})
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if asked, _ := io.ReadAll(r.Body); !strings.Contains(string(asked), `"stream":true`) {
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprint(w, `{"choices": [{"message": {"content": "Hello"}, "finish_reason": "stop"}]}`)
			return
		}
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprint(w, `data: {"choices": [{"delta": {"content": "Hel! "}}]}`+"\n\n")
		_ = http.NewResponseController(w).Flush()
		select {
		case <-firstPieceSeen:
		case <-t.Context().Done():
		}
		fmt.Fprint(w, `data: {"choices": [{"delta": {"content": "lo"}, "finish_reason": "stop"}]}`+"\n\ndata: [DONE]\n\n")
	}))
	t.Cleanup(model.Close)
	folder := t.TempDir()
	write(t, folder, "b.bgl.json", `{"nodes": [{"id": "in", "type": "input"}, {"id": "model", "type": "text"}, {"id": "out", "type": "output"}],
		"edges": [{"from": "in", "to": "model", "out": "text", "in": "text"}, {"from": "model", "to": "out", "out": "text", "in": "text"}]}`)
	command := program(folder, "--listen=127.0.0.1:0", "--model=openai/any", ".")
	command.Env = append(command.Env, "OPENAI_BASE_URL="+model.URL+"/v1")
	s := startCommand(t, command)
	const run = "/boards/b.bgl.api/run"
	if whole := s.expect(run, `{"text": "Hi"}`, 200, `"text":"Hello"`); strings.Contains(whole.text, "delta") {
		t.Errorf("no pieces were asked for: %s", whole.text)
	}

	body := s.expect(run, `{}`, 200).next(`"text": "Hi", "$stream": true, "$key": "` + testKey + `"`)
	reply, err := http.Post(s.url+run, "application/json", strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	defer reply.Body.Close()
	events := bufio.NewReader(reply.Body)
	first, _ := events.ReadString('\n')
	close(firstPieceSeen)
	rest, _ := io.ReadAll(events)
	if !strings.HasPrefix(first, `data: ["delta",{"node":{"id":"model","type":"text"},"text":"Hel`) || !strings.Contains(string(rest), `"outputs":{"text":"Hel! lo"}`) {
		t.Errorf("got %s%s", first, rest)
	}
}

func TestMistakesAtTheStart(t *testing.T) {
	t.Parallel()
	folder := boards(t, nil, "double")
	write(t, folder, "notes.txt", "This is no database, and it is long enough for SQLite to see that it is not one.")
	write(t, folder, "empty/data.json", "{}")
	for args, want := range map[string]string{
		"":                                    "name a board",
		"none.json":                           "none.json",
		"empty":                               "no board to serve",
		". --secret BGLSERVE_KEY":             "cannot be granted",
		". --store notes.txt":                 "not a journal",
		". --store empty":                     "the store empty cannot be opened: the file is not a journal",
		". --store mysql://db":                "postgres://",
		". --store postgres://u:hunter2@:x/d": "not a valid",
		". --allow-origin https://app.test/":  "no path",
		". --timeout 0s":                      "more than 0",
		". --config none.json":                "cannot read the config",
	} {
		command := program(folder, strings.Fields("--listen=127.0.0.1:0 "+args)...)
		said, _ := command.CombinedOutput()
		if command.ProcessState.ExitCode() != 2 || !strings.Contains(string(said), want) || strings.Contains(string(said), "hunter2") {
			t.Errorf("%s: exit %d, %s", args, command.ProcessState.ExitCode(), said)
		}
	}
}
