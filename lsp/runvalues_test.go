package lsp_test

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"bgltools/lsp/internal/custom"
	"bgltools/lsp/internal/lsptest"
)

// invoice passes an order along three scripts, of which "tax" adds where it should multiply.
func invoice() string {
	return boardOf([]string{
		scriptNode("order", `return {customer: 'Alexandra Hamilton-Smith', address: 'Long Lane '.repeat(200), net: 200}`),
		scriptNode("tax", `return {...values.order, net: values.order.net + 1.2}`),
		scriptNode("bill", `return 'Due: ' + values.taxed.net`),
		nodeOf("say", "output", ""),
	}, "order.result>tax.order", "tax.result>bill.taxed", "bill.result>say.text")
}

// hoverOn returns the hover at the start of a part of the board's text.
func hoverOn(c *lsptest.Client, part string) string {
	var hover *protocol.Hover
	c.Call(protocol.MethodTextDocumentHover, protocol.TextDocumentPositionParams{TextDocument: c.Document(board), Position: c.Find(board, part).Start}, &hover)
	if hover == nil {
		return ""
	}
	return hover.Contents.(*protocol.MarkupContent).Value
}

func linkedFile(t *testing.T, hover string) string {
	t.Helper()
	link := regexp.MustCompile(`file://[^\s)]+`).FindString(hover)
	if link == "" {
		t.Fatalf("there is no link in:\n%s", hover)
	}
	return uri.URI(link).FsPath()
}

func linkedText(t *testing.T, hover string) string {
	t.Helper()
	text, err := os.ReadFile(linkedFile(t, hover))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func lastVisitOf(c *lsptest.Client, run int, graph, id string) (details custom.VisitDetails) {
	c.Call(custom.MethodVisit, custom.VisitParams{Run: run, Node: &custom.NodeParams{URI: c.URI(board), Graph: graph, ID: id}}, &details)
	return details
}

// perform executes a command, but not detached, so that the reply says how its run ended.
func perform(c *lsptest.Client, command *protocol.Command) (reply custom.Reply) {
	argument := strings.Replace(string(command.Arguments[0]), `"detach":true`, `"detach":false`, 1)
	c.Call(protocol.MethodWorkspaceExecuteCommand, &protocol.ExecuteCommandParams{Command: command.Command, Arguments: []protocol.LSPAny{[]byte(argument)}}, &reply)
	return reply
}

func actionOn(t *testing.T, c *lsptest.Client, part, title string) *protocol.Command {
	t.Helper()
	for _, action := range c.Actions(board, c.Find(board, part), "bgl") {
		if action.Title == title {
			return &action.Command
		}
	}
	t.Fatalf("%s has no action %s", part, title)
	return nil
}

func TestHoversFindTheWrongValue(t *testing.T) {
	c := editing(t, lsptest.Pulling, invoice())
	if hover := hoverOn(c, `"tax"`); strings.Contains(hover, "Last run") {
		t.Errorf("before any run got %s", hover)
	}
	expectReply(t, execute(t, c, custom.CommandRun), `done {"text":"Due: 201.2"}`)

	node := hoverOn(c, `"tax"`)
	expectText(t, node, "Last run", `"inputs"`, `"net": 200`, `"results"`, `"net": 201.2`, "…", "runJavascript")
	expectText(t, linkedText(t, node), strings.Repeat("Long Lane ", 200), `"milliseconds"`)
	for _, part := range []string{`{"from": "tax"`, `"taxed"`} {
		wire := hoverOn(c, part)
		expectText(t, wire, "on this wire", `"net": 201.2`)
		expectText(t, linkedText(t, wire), strings.Repeat("Long Lane ", 200))
	}
	if text := linkedText(t, hoverOn(c, `{"from": "bill"`)); text != "Due: 201.2" {
		t.Errorf("a text's document holds %q", text)
	}

	perform(c, actionOn(t, c, `"tax"`, `Show the last values of "tax"`))
	lsptest.Wait(c, protocol.MethodWindowShowDocument, func(shown *protocol.ShowDocumentParams) bool { return shown.URI.FsPath() == linkedFile(t, node) })
	c.Call(protocol.MethodShutdown, nil, nil)
	if _, err := os.Stat(linkedFile(t, node)); err == nil {
		t.Error("a document outlives its server")
	}
}

func TestWireShowsTheLastValueThatTookIt(t *testing.T) {
	c := editing(t, lsptest.Pulling, boardOf([]string{
		nodeOf("count", "runJavascript", `"raw": true, "code": "function run({n}) { return n < 3 ? {again: n + 1} : {done: n, never: NaN} }"`),
		nodeOf("first", "passthrough", `"n": 0`), nodeOf("say", "output", ""),
	}, "first.n>count.n", "count.again>count.n", "count.never>say.x", "count.$error>say.y"))
	execute(t, c, custom.CommandRun)
	expectText(t, hoverOn(c, `"again"`), "on this wire", "\n3")
	expectText(t, hoverOn(c, `"never"`), "nothing went through this wire", "a wire does not carry that", "`done`")
	expectText(t, hoverOn(c, `"$error"`), "nothing went through this wire")
	expectText(t, hoverOn(c, `"count"`), "the last of 4 visits", `"done": 3`)
}

func TestNodeRunsAgainOnTheCurrentText(t *testing.T) {
	c := editing(t, lsptest.Pulling, invoice())
	execute(t, c, custom.CommandRun)
	c.Replace(board, "{...values.order, net: values.order.net + 1.2}", "values.order.net * 1.2")
	c.Replace(board, `{"nodes": [`, `{"nodes": [`+scriptNode("added", "throw 1")+",")
	expectText(t, hoverOn(c, `"tax"`), "before the board was edited", "201.2")

	again := actionOn(t, c, `"tax"`, `Run node "tax" again`)
	for range 14 { // More than the runs that are kept.
		expectReply(t, perform(c, again), `done {"result":240}`)
	}
	expectText(t, hoverOn(c, `"tax"`), "Run again by itself", `"result": 240`)
	expectText(t, hoverOn(c, `"bill"`), "Due: 201.2")

	c.Replace(board, "return values.order.net *", "throw values.order.net *")
	expectText(t, perform(c, again).Message, "240")
	c.Replace(board, `"tax"`, `"vat"`)
	err := c.Try(t.Context(), protocol.MethodWorkspaceExecuteCommand, &protocol.ExecuteCommandParams{Command: again.Command, Arguments: again.Arguments}, nil)
	expectText(t, fmt.Sprint(err), `no longer has the node "tax"`)
}

func TestEachItemOfAMapHasItsVisit(t *testing.T) {
	each := boardOf([]string{nodeOf("in", "input", ""), scriptNode("twice", "return values.item * 2"), nodeOf("out", "output", "")}, "in.item>twice.item", "twice.result>out.n")
	c := editing(t, withPlugin, boardOf([]string{nodeOf("each", "map", `"list": [5, 6, 7], "board": `+each)}))
	execute(t, c, custom.CommandRun)
	details := lastVisitOf(c, 1, "/nodes/0/configuration/board", "twice")
	var items []string
	for _, other := range details.Others {
		items = append(items, fmt.Sprint(other.Number, " ", *other.Item, " ", other.Preview))
	}
	if got, want := strings.Join(items, ", "), "3 0 result: 10, 6 1 result: 12, 9 2 result: 14"; got != want || details.Caller.Node != "each" {
		t.Errorf("got %s in %+v, want %s", got, details.Caller, want)
	}
	if within := lastVisitOf(c, 1, "", "each").Within; len(within) != 9 {
		t.Errorf("got %d visits within the map", len(within))
	}
	if input := lastVisitOf(c, 1, "/nodes/0/configuration/board", "in"); input.Visit.Again != nil {
		t.Error("an input is offered to run by itself")
	}

	c.Call(custom.MethodVisit, custom.VisitParams{Run: 1, Visit: 6}, &details)
	c.Replace(board, "* 2", "* 3")
	c.Replace(board, `{"nodes": [`, `{"nodes": [`+nodeOf("added", "output", "")+",")
	expectReply(t, perform(c, details.Visit.Again), `done {"result":18}`)
}

func TestValuesCanBeSeenWhileARunIsStuck(t *testing.T) {
	c := editing(t, withPlugin, boardOf([]string{scriptNode("make", "return 7"), scriptNode("spin", "for (;;) {}")}, "make.result>spin.n"))
	reply := start(t, c, custom.CommandRun, custom.Argument{})
	lsptest.Wait[custom.RunStarted](c, custom.MethodRunStarted, nil)
	for hover := ""; !strings.Contains(hover, "has not ended"); hover = hoverOn(c, `"spin"`) {
		time.Sleep(10 * time.Millisecond)
	}
	start(t, c, custom.CommandStop, custom.Argument{})()
	reply()
	expectText(t, hoverOn(c, `"spin"`), "has not ended", `"n": 7`)
}

func TestLongRunKeepsItsLastVisitsAndThoseOfEachNode(t *testing.T) {
	c := editing(t, withPlugin, counter(6000))
	execute(t, c, custom.CommandRun)
	expectText(t, hoverOn(c, `"list"`), `"result": [`, "2002 earlier visits were dropped", "10000 visits, within 32 MB")
	var trace custom.Trace
	c.Call(custom.MethodTrace, custom.TraceParams{Run: 1}, &trace)
	if last := trace.Visits[len(trace.Visits)-1]; len(trace.Visits) != 2000 || last.Number != 12002 || !strings.HasPrefix(last.Preview, "n: 6000") {
		t.Errorf("got %d visits, the last %+v", len(trace.Visits), last)
	}
	var details custom.VisitDetails
	if c.Call(custom.MethodVisit, custom.VisitParams{Run: 1, Visit: 5}, &details); details.Visit != nil || !strings.Contains(details.Note, "dropped") {
		t.Errorf("got %+v for a visit that was dropped", details)
	}
}

// modelSite answers as the model does, and echoes the key that it was sent. It also serves a picture, and takes one.
func modelSite(t *testing.T, calls *atomic.Int32) string {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		calls.Add(1)
		body, _ := io.ReadAll(r.Body)
		w.Header().Set("Content-Type", "application/json")
		switch r.URL.Path {
		case "/picture":
			w.Header().Set("Content-Type", "image/png")
			fmt.Fprint(w, "\x89PNG\xff")
		case "/echo":
			fmt.Fprintf(w, `{"got": %s, "keyLength": %d}`, body, len(r.URL.Query().Get("key")))
		default:
			fmt.Fprintf(w, `{"candidates": [{"content": {"role": "model", "parts": [{"text": %q}]}}], "usageMetadata": {"totalTokenCount": 42}}`, r.Header.Get("x-goog-api-key"))
		}
	}))
	t.Cleanup(site.Close)
	return site.URL
}

// grantingOnce grants every secret and host, to the run that asks and no other.
func grantingOnce(c *lsptest.Client) {
	lsptest.Answer(c, custom.MethodSecret, func(context.Context, *struct{}) any { return custom.SecretAnswer{Value: secretValue} })
	lsptest.Answer(c, custom.MethodHost, func(context.Context, *struct{}) any { return custom.HostAnswer{Allow: true} })
}

func TestModelsVisitShowsItsTrafficAndRunsAgainUnderTheRunsGrants(t *testing.T) {
	var calls atomic.Int32
	t.Setenv("GOOGLE_GEMINI_BASE_URL", modelSite(t, &calls))
	c := editing(t, withPlugin, boardOf([]string{nodeOf("model", "text", `"text": "Say hello"`)}))
	grantingOnce(c)
	execute(t, c, custom.CommandRun)
	visit := lastVisitOf(c, 1, "", "model").Visit
	expectText(t, fmt.Sprint(visit.Sections), `"totalTokenCount": 42`, "1. POST 127.0.0.1", `{"text": "Say hello"}`, `"status": 200`, `"X-Goog-Api-Key": "***"`)

	c.Replace(board, "Say hello", "Say more")
	expectText(t, fmt.Sprintf("%s", perform(c, visit.Again).Outputs), `"text":"***"`)
	expectText(t, fmt.Sprint(lastVisitOf(c, 2, "", "model").Visit.Sections), "Say more")
	if secrets, hosts := len(lsptest.Unread[struct{}](c, custom.MethodSecret)), len(lsptest.Unread[struct{}](c, custom.MethodHost)); secrets != 1 || hosts != 0 || calls.Load() != 2 {
		t.Errorf("got %d and %d questions, and %d calls", secrets, hosts, calls.Load())
	}
	execute(t, c, custom.CommandRun)
	if asked := len(lsptest.Unread[struct{}](c, custom.MethodSecret)); asked != 1 {
		t.Error("a new run has the grants of an earlier one")
	}
}

func TestNodeRunsAgainOnRealSecretsAndStoredData(t *testing.T) {
	site := modelSite(t, new(atomic.Int32))
	c := editing(t, withPlugin, boardOf([]string{
		nodeOf("keys", "secrets", `"keys": ["KEY"]`),
		nodeOf("address", "urlTemplate", `"template": "`+site+`/echo?key={key}"`),
		nodeOf("get", "fetch", `"url": "`+site+`/picture"`),
		scriptNode("wrap", "return {picture: values.part}"),
		nodeOf("send", "fetch", `"method": "POST"`),
		nodeOf("keep", "storeData", `"$schema": {"properties": {"note": {}}}, "note": "kept"`),
		nodeOf("recall", "retrieveData", `"schema": {"properties": {"note": {}}}`),
	}, "keys.KEY>address.key", "address.url>send.url", "get.response>wrap.part", "wrap.result>send.body", "keep>recall"))
	grantingOnce(c)
	expectReply(t, execute(t, c, custom.CommandRun), "done")
	sent := perform(c, lastVisitOf(c, 1, "", "send").Visit.Again)
	expectText(t, fmt.Sprintf("%s", sent.Outputs), `"data":"iVBOR/8="`, fmt.Sprintf(`"keyLength":%d`, len(secretValue)))
	expectReply(t, perform(c, lastVisitOf(c, 1, "", "recall").Visit.Again), `done {"note":"kept"}`)
}

func TestNodeThatRunsAgainIsHeldToTheRulesOfRemoteBoards(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, boardOf([]string{nodeOf("part", "part", "")}))
	}))
	defer site.Close()
	remote := `"$board": "` + site.URL + `/b.json"`
	c := lsptest.Start(t, withPlugin, lsptest.Files{
		"bgl.config.json": `{"kits": ["k.kit.json"]}`,
		"k.kit.json":      `{"url": "k", "nodes": {"part": ` + boardOf([]string{scriptNode("local", "return 1")}) + `}}`,
	})
	c.OpenText(board, boardOf([]string{nodeOf("keys", "secrets", `"keys": ["KEY"]`), nodeOf("call", "invoke", `"$board": {"nodes": [], "edges": []}`)}, "keys.KEY>call.key"))
	grantingOnce(c)
	lsptest.Answer(c, custom.MethodHost, func(_ context.Context, question *custom.HostRequest) any {
		return custom.HostAnswer{Allow: !question.Trust}
	})
	execute(t, c, custom.CommandRun)
	c.Replace(board, `"$board": {"nodes": [], "edges": []}`, remote)
	expectText(t, perform(c, lastVisitOf(c, 1, "", "call").Visit.Again).Message, "has read the secret KEY", "not trusted")

	c.Replace(board, `["KEY"]`, "[]")
	c.Replace(board, `"out": "KEY", "to": "call", "in": "key"`, `"to": "call"`)
	expectReply(t, execute(t, c, custom.CommandRun), "done")
	var trace custom.Trace
	c.Call(custom.MethodTrace, custom.TraceParams{Run: 3}, &trace)
	if last := trace.Visits[len(trace.Visits)-1]; last.Node != "local" || last.Again != nil {
		t.Errorf("got %+v, which a remote board led to", last)
	}
}

func TestSecretIsInNoTraceHoverDocumentOrError(t *testing.T) {
	const password = "hunter2"
	t.Setenv("GOOGLE_GEMINI_BASE_URL", modelSite(t, new(atomic.Int32)))
	c := editing(t, withPlugin, boardOf([]string{
		nodeOf("ask", "input", `"schema": {"properties": {"word": {"type": "string", "format": "password"}}}`),
		scriptNode("early", fmt.Sprintf("return 'x'.repeat(680) + ' ' + atob(%q)", base64.StdEncoding.EncodeToString([]byte(secretValue)))),
		nodeOf("model", "text", ""),
		nodeOf("keys", "secrets", `"keys": ["GEMINI_KEY"]`),
		scriptNode("tell", `return {[values.key]: [encodeURIComponent(values.key), btoa(values.key)]}`),
		scriptNode("fail", `throw new Error(JSON.stringify(values.told))`),
	}, "ask.word>early.word", "early.result>model.text", "model>keys", "keys.GEMINI_KEY>tell.key", "tell.result>fail.told"))
	grantingOnce(c)
	var before string // A document that was written before the run had the secret.
	lsptest.Answer(c, custom.MethodSecret, func(context.Context, *struct{}) any {
		before = hoverOn(c, `"early"`)
		return custom.SecretAnswer{Value: secretValue}
	})
	seen := []any{execute(t, c, custom.CommandRun, `{"word": "`+password+`"}`), c.Hints(board), pull(c, board)}
	if _, err := os.Stat(linkedFile(t, before)); err == nil {
		t.Error("the earlier document is still there")
	}
	for _, id := range []string{"ask", "early", "model", "keys", "tell", "fail"} {
		details := lastVisitOf(c, 1, "", id)
		if seen = append(seen, details); id == "tell" || id == "fail" {
			seen = append(seen, perform(c, details.Visit.Again), pull(c, board))
		}
		hover := hoverOn(c, `"`+id+`"`)
		seen = append(seen, hover, linkedText(t, hover))
	}
	for _, wire := range []string{"ask", "early", "keys", "tell"} {
		hover := hoverOn(c, `{"from": "`+wire)
		seen = append(seen, hover, linkedText(t, hover))
		expectText(t, linkedText(t, hover), "***")
	}
	for run := 1; run <= 3; run++ {
		var trace custom.Trace
		c.Call(custom.MethodTrace, custom.TraceParams{Run: run}, &trace)
		seen = append(seen, trace)
	}
	text, err := protocol.Marshal(append(seen, lsptest.Unread[json.RawMessage](c, custom.MethodRunEvents)))
	if leak := regexp.MustCompile(`.{0,200}(correct|horse|` + password + `|Y29ycmVjdC9o)`).Find(text); err != nil || leak != nil {
		t.Errorf("%v %s", err, leak)
	}
}

func TestPasswordsAndWellKnownKeysAreInNoHintHoverOrError(t *testing.T) {
	key := "AIza" + strings.Repeat("Sy4xQ-9", 5)
	c := editing(t, withPlugin, boardOf([]string{
		nodeOf("ask", "input", `"schema": {"properties": {"login": {"properties": {"word": {"format": "password"}}}}}`),
		scriptNode("fail", `throw new Error(JSON.stringify(values))`),
	}, "ask.login>fail.login", "ask.note>fail.note"))
	seen := []any{execute(t, c, custom.CommandRun, `{"login": {"word": "open-sesame"}, "note": "`+key+`"}`), c.Hints(board), pull(c, board)}
	for _, at := range []string{`"ask"`, `"fail"`, `{"from": "ask", "out": "note`} {
		hover := hoverOn(c, at)
		seen = append(seen, hover, linkedText(t, hover))
		expectText(t, linkedText(t, hover), "***")
	}
	text, err := protocol.Marshal(append(seen, lsptest.Unread[json.RawMessage](c, custom.MethodRunEvents)))
	if leak := regexp.MustCompile(`.{0,200}(sesame|Sy4xQ)`).Find(text); err != nil || leak != nil {
		t.Errorf("%v %s", err, leak)
	}
}

func relatedOf(c *lsptest.Client, code string) (steps []string) {
	for _, diagnostic := range pull(c, board) {
		if fmt.Sprint(diagnostic.Code) != code {
			continue
		}
		for _, related := range diagnostic.RelatedInformation {
			name := c.Name(related.Location.URI)
			steps = append(steps, name+" "+c.TextIn(name, related.Location.Range))
		}
	}
	return steps
}

func TestStallIsExplainedInLinkedStepsThoughAnotherBranchGaveAnOutput(t *testing.T) {
	c := editing(t, withPlugin, boardOf([]string{nodeOf("call", "invoke", `"$board": "b.bgl.json"`), nodeOf("say", "output", ""), nodeOf("other", "output", "")}, "call.big>say.big"))
	c.OpenText("b.bgl.json", boardOf([]string{nodeOf("gate", "passthrough", `"small": 1`), nodeOf("give", "output", "")}, "gate.big>give.big"))
	expectReply(t, execute(t, c, custom.CommandRun), "done {}")
	var steps []string
	for _, step := range awaitEvent(c, custom.EventEnd).Steps {
		steps = append(steps, step.Text)
		for _, link := range step.Links {
			expectText(t, step.Text, link.Text)
			expectText(t, link.Text, c.TextIn(c.Name(link.Location.URI), link.Location.Range))
		}
	}
	expectText(t, strings.Join(steps, "\n"), `"say" (a.bgl.json:3) waited for "big" from "call" (a.bgl.json:2), which gave nothing:`, `which gave only "small".`)
	c.Replace("b.bgl.json", "{", "\n\n{")
	if got, want := strings.Join(relatedOf(c, "run-stalled"), ", "), `a.bgl.json "say", b.bgl.json "give", b.bgl.json "gate"`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestFailureInAKitIsToldFromTheAuthorsNode(t *testing.T) {
	c := lsptest.Start(t, withPlugin, lsptest.Files{
		"bgl.config.json": `{"kits": ["k.kit.json"]}`,
		"k.kit.json":      `{"url": "k", "nodes": {"part": ` + boardOf([]string{scriptNode("deep", `throw new Error("no luck")`)}) + `}}`,
	})
	c.OpenText(board, boardOf([]string{nodeOf("mine", "part", "")}))
	expectReply(t, execute(t, c, custom.CommandRun), "error")
	end := awaitEvent(c, custom.EventEnd)
	expectText(t, end.Summary, `failed at node "mine" (a.bgl.json:2)`, "no luck")
	if len(end.Steps) != 2 || end.Steps[0].Links[0].Node != "mine" || end.Steps[1].Text != `"deep" (k.kit.json:2) failed.` {
		t.Errorf("got %+v", end.Steps)
	}
	if got, want := strings.Join(relatedOf(c, "run-failed"), ", "), `a.bgl.json "mine", k.kit.json "deep"`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestNodeOfACalledFileRunsAgainWithTheKitsOfItsRun(t *testing.T) {
	c := lsptest.Start(t, withPlugin, lsptest.Files{
		"bgl.config.json":       `{"kits": ["k.kit.json"]}`,
		"other/bgl.config.json": `{}`,
		"other/b.bgl.json":      boardOf([]string{nodeOf("use", "part", "")}),
		"k.kit.json":            `{"url": "k", "nodes": {"part": ` + boardOf([]string{scriptNode("deep", "return 1"), nodeOf("give", "output", "")}, "deep.result>give.n") + `}}`,
	})
	c.OpenText(board, boardOf([]string{nodeOf("call", "invoke", `"$board": "other/b.bgl.json"`)}))
	execute(t, c, custom.CommandRun)
	var trace custom.Trace
	c.Call(custom.MethodTrace, custom.TraceParams{Run: 1}, &trace)
	expectReply(t, perform(c, trace.Visits[1].Again), `done {"n":1}`)
	expectReply(t, perform(c, trace.Visits[2].Again), `done {"result":1}`)
}
