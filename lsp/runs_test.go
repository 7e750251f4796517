package lsp_test

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"bgltools/lsp/internal/custom"
	"bgltools/lsp/internal/lsptest"
)

func lensesOf(c *lsptest.Client, name string) []protocol.CodeLens {
	var lenses []protocol.CodeLens
	c.Call(protocol.MethodTextDocumentCodeLens, &protocol.CodeLensParams{TextDocument: c.Document(name)}, &lenses)
	return lenses
}

func TestEachLensRunsItsGraphAndLabel(t *testing.T) {
	says := func(id string, labels ...string) string {
		return nodeOf(id, "output", fmt.Sprintf(`"from": %q`, id), labels...)
	}
	c := lsptest.Start(t, lsptest.Pulling, nil)
	c.OpenText(board, `{"nodes": [
		`+says("labelled", "a label")+`,
		`+says("plain", "default")+`,
		`+nodeOf("caller", "invoke", `"$board": {"edges": [], "nodes": [`+says("inline")+`]}`)+`
	], "edges": [], "graphs": {"a/b 100%25": {"edges": [], "nodes": [
		`+says("sub")+`]}}}`)
	c.OpenText("k.kit.json", `{"url": "k", "nodes": {"part": {"edges": [], "nodes": [`+says("part")+`]}}}`)

	var got []string
	for _, lens := range append(lensesOf(c, board), lensesOf(c, "k.kit.json")...) {
		var reply *custom.Reply
		c.Call(protocol.MethodWorkspaceExecuteCommand, &protocol.ExecuteCommandParams{Command: lens.Command.Command, Arguments: lens.Command.Arguments}, &reply)
		if reply != nil {
			t.Errorf("%s waited for its run, and got %+v", lens.Command.Title, reply)
		}
		node, _, _ := strings.Cut(lsptest.Wait[protocol.ShowMessageParams](c, protocol.MethodWindowShowMessage, nil).Message, " →")
		got = append(got, fmt.Sprintf("%d %s: %s", lens.Range.Start.Line, lens.Command.Title, node))
	}
	want := []string{
		"2 Run: plain", "2 Invoke: plain", `1 Run "a label": labelled`, `1 Invoke "a label": labelled`,
		"3 Run: inline", "3 Invoke: inline", "5 Run: sub", "5 Invoke: sub", "0 Run: part", "0 Invoke: part",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

func TestRunsAreCodeActionsButNeverSourceActions(t *testing.T) {
	c := editing(t, lsptest.Pulling, strings.TrimSuffix(doubler(), "]}"))
	var titles []string
	for _, action := range c.Actions(board, c.Find(board, `"double"`), "bgl") {
		titles = append(titles, action.Command.Title)
	}
	if want := []string{"Run", "Invoke", `Run "about"`, `Invoke "about"`}; !slices.Equal(titles, want) {
		t.Errorf("in a half-typed board got %q, want %q", titles, want)
	}
	for _, action := range c.Actions(board, c.Whole(board), "source", "quickfix", "refactor") {
		if action.Command.Command != "" {
			t.Errorf("%q could be run on saving", action.Title)
		}
	}
}

func TestGivenInputsAreNeverAskedFor(t *testing.T) {
	c := editing(t, lsptest.Pulling, doubler())
	expectReply(t, execute(t, c, custom.CommandRun, `{"x": 2}`, `{"x": 5}`), `waiting {"y":4} {"y":10}`)
	expectReply(t, execute(t, c, custom.CommandRun), `waiting`)
	expectReply(t, execute(t, c, custom.CommandInvoke, `{"x": 2}`), `done {"y":4}`)
}

func TestRunUsesTheUnsavedTextOfEveryFile(t *testing.T) {
	says := func(text string) string { return boardOf([]string{nodeOf("say", "output", `"text": "`+text+`"`)}) }
	c := lsptest.Start(t, lsptest.Pulling, lsptest.Files{"é 1/b.bgl.json": says("saved"), board: "{}"})
	c.OpenText(board, boardOf([]string{nodeOf("call", "invoke", `"$board": "é 1/b.bgl.json"`), nodeOf("say", "output", "")}, "call.text>say.text"))
	expectReply(t, execute(t, c, custom.CommandRun), `done {"text":"saved"}`)
	c.Replace("é 1/b.bgl.json", "saved", "typed")
	expectReply(t, execute(t, c, custom.CommandRun), `done {"text":"typed"}`)
}

func TestUntitledBoardRuns(t *testing.T) {
	c := lsptest.Start(t, lsptest.Pulling, nil)
	c.Notify(protocol.MethodTextDocumentDidOpen, &protocol.DidOpenTextDocumentParams{
		TextDocument: protocol.TextDocumentItem{URI: "untitled:Untitled-1", LanguageID: "bgl", Text: doubler()},
	})
	expectReply(t, start(t, c, custom.CommandRun, custom.Argument{URI: "untitled:Untitled-1", Start: "about"})(), `done {"text":"doubles"}`)
}

func TestCommandThatCannotStartSaysWhy(t *testing.T) {
	c := editing(t, lsptest.Pulling, doubler())
	c.OpenText("other.json", "{}")
	for want, params := range map[string]*protocol.ExecuteCommandParams{
		"there is no command": commandParams(c, "bgl.walk", custom.Argument{}),
		"takes one argument":  {Command: custom.CommandRun},
		`has no "uri"`:        {Command: custom.CommandRun, Arguments: []protocol.LSPAny{[]byte("{}")}},
		"must be an object":   commandParams(c, custom.CommandRun, custom.Argument{Inputs: []json.RawMessage{[]byte("5")}}),
		"has no board at":     commandParams(c, custom.CommandRun, custom.Argument{Graph: "/graphs/none"}),
		"is not a board":      commandParams(c, custom.CommandRun, custom.Argument{URI: c.URI("other.json")}),
		"absent.bgl.json":     commandParams(c, custom.CommandRun, custom.Argument{URI: c.URI("absent.bgl.json")}),
	} {
		expectText(t, fmt.Sprint(c.Try(t.Context(), protocol.MethodWorkspaceExecuteCommand, params, nil)), want)
	}
	c.Replace(board, "]}", "")
	reply := execute(t, c, custom.CommandRun)
	expectReply(t, reply, "error")
	expectText(t, reply.Message, "not valid JSON", "line ")
}

func awaitEvent(c *lsptest.Client, kind string) (found custom.Event) {
	lsptest.Wait(c, custom.MethodRunEvents, func(batch *custom.RunEvents) bool {
		i := slices.IndexFunc(batch.Events, func(event custom.Event) bool { return event.Kind == kind })
		if i >= 0 {
			found = batch.Events[i]
		}
		return i >= 0
	})
	return found
}

func TestStopEndsOnlyTheRunsThatItNames(t *testing.T) {
	c := editing(t, withPlugin, stuck())
	c.OpenText("native.bgl.json", boardOf([]string{scriptNode("spin", `return new Array(4e9).join("")`)}))
	first := start(t, c, custom.CommandRun, custom.Argument{})
	id := lsptest.Wait[custom.RunStarted](c, custom.MethodRunStarted, nil).Run
	second := start(t, c, custom.CommandRun, custom.Argument{})
	native := start(t, c, custom.CommandRun, custom.Argument{URI: c.URI("native.bgl.json")})
	for range 3 {
		awaitEvent(c, custom.EventVisit)
	}
	if len(pull(c, board)) == 0 {
		t.Error("no diagnostics while scripts are stuck")
	}

	start(t, c, custom.CommandStop, custom.Argument{Run: id})()
	expectReply(t, first(), "cancelled")
	if ends := lsptest.Unread[custom.RunEvents](c, custom.MethodRunEvents); len(ends) != 1 || ends[0].Run != id {
		t.Errorf("got %+v, want the end of run %d alone", ends, id)
	}
	start(t, c, custom.CommandStop, custom.Argument{})()
	expectReply(t, second(), "cancelled")
	start(t, c, custom.CommandStop, custom.Argument{URI: c.URI("native.bgl.json")})()
	expectReply(t, native(), "cancelled")
}

func TestCancellingTheRequestStopsTheRun(t *testing.T) {
	c := editing(t, withPlugin, stuck())
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		_ = c.Try(ctx, protocol.MethodWorkspaceExecuteCommand, commandParams(c, custom.CommandRun, custom.Argument{}), nil)
	}()
	awaitEvent(c, custom.EventVisit)
	cancel()
	if end := awaitEvent(c, custom.EventEnd); end.Reason != "cancelled" {
		t.Errorf("got %+v", end)
	}
}

func awaitProgress(c *lsptest.Client, part string) protocol.ProgressToken {
	return lsptest.Wait(c, protocol.MethodProgress, func(p *protocol.ProgressParams) bool { return strings.Contains(string(p.Value), part) }).Token
}

func TestProgressAndALensCanStopARun(t *testing.T) {
	c := editing(t, `{"window": {"workDoneProgress": true}}`, stuck())
	reply := start(t, c, custom.CommandRun, custom.Argument{})
	token := awaitProgress(c, `"title":"Run a.bgl.json","cancellable":true`)
	if lenses := lensesOf(c, board); len(lenses) != 3 || lenses[2].Command.Command != custom.CommandStop {
		t.Errorf("got %+v, want a third lens that stops", lenses)
	}
	c.Notify(protocol.MethodWindowWorkDoneProgressCancel, &protocol.WorkDoneProgressCancelParams{Token: token})
	expectReply(t, reply(), "cancelled")
	if awaitProgress(c, `"end"`) != token {
		t.Error("the run is still shown")
	}
	if lenses := lensesOf(c, board); len(lenses) != 3 || lenses[2].Command.Command != custom.CommandGoOn {
		t.Errorf("got %+v, want a third lens that goes on", lenses)
	}
}

func TestNothingRunsWithoutTrust(t *testing.T) {
	c := editing(t, `{"experimental": {"bgl": {"trusted": false}}}`, stuck())
	awaitCodes(c, board, "")
	expectText(t, fmt.Sprint(c.Try(t.Context(), protocol.MethodWorkspaceExecuteCommand, commandParams(c, custom.CommandRun, custom.Argument{}), nil)), "not trusted")

	c.Notify(custom.MethodTrust, custom.Trust{Trusted: true})
	reply := start(t, c, custom.CommandRun, custom.Argument{})
	awaitEvent(c, custom.EventVisit)
	c.Notify(custom.MethodTrust, custom.Trust{})
	expectReply(t, reply(), "cancelled")
}

func TestRunsAtOnceAreLimited(t *testing.T) {
	c := editing(t, withPlugin, doubler())
	lsptest.Answer(c, custom.MethodInput, func(ctx context.Context, _ *custom.InputRequest) any { return <-ctx.Done() })
	for range 16 {
		start(t, c, custom.CommandRun, custom.Argument{})
		lsptest.Wait[custom.RunStarted](c, custom.MethodRunStarted, nil)
	}
	expectText(t, fmt.Sprint(c.Try(t.Context(), protocol.MethodWorkspaceExecuteCommand, commandParams(c, custom.CommandRun, custom.Argument{}), nil)), "limit of 16 runs")
}

func runHintsOf(c *lsptest.Client, name string) []string {
	var labels []string
	for _, hint := range c.Hints(name) {
		if label := fmt.Sprint(hint.Label); strings.Contains(label, "×") {
			labels = append(labels, fmt.Sprint(hint.Position.Line, " ", label))
		}
	}
	return labels
}

func TestHintsShowTheLastRunUntilAnEditOutdatesIt(t *testing.T) {
	c := editing(t, `{"workspace": {"inlayHint": {"refreshSupport": true}}}`, doubler())
	execute(t, c, custom.CommandRun, `{"x": 2}`, `{"x": 5}`)
	lsptest.Wait[struct{}](c, protocol.MethodWorkspaceInlayHintRefresh, nil)
	c.Replace(board, "{", "\n{")
	if got, want := runHintsOf(c, board), []string{"2  · 3× → x: 5", "3 2× → result: 10", "4 2×"}; !slices.Equal(got, want) {
		t.Errorf("after a change of layout got %q, want %q", got, want)
	}
	c.Replace(board, "* 2", "* 3")
	lsptest.Wait[struct{}](c, protocol.MethodWorkspaceInlayHintRefresh, nil)
	if got := runHintsOf(c, board); got != nil {
		t.Errorf("got %q after an edit", got)
	}
}

func TestFailureIsMarkedInCallerAndCalleeUntilEitherChanges(t *testing.T) {
	c := editing(t, lsptest.Plain, boardOf([]string{nodeOf("call", "invoke", `"$board": "b.bgl.json"`)}))
	c.OpenText("b.bgl.json", boardOf([]string{scriptNode("fail", `throw new Error("no luck")`)}))
	expectReply(t, execute(t, c, custom.CommandRun), "error")
	for name, id := range map[string]string{board: `"call"`, "b.bgl.json": `"fail"`} {
		diagnostics := awaitCodes(c, name, "run-failed")
		failure := diagnostics[len(diagnostics)-1]
		expectText(t, fmt.Sprint(failure.Message), id, "no luck")
		if got := c.TextIn(name, failure.Range); got != id {
			t.Errorf("%s is marked, want %s", got, id)
		}
	}
	lsptest.Unread[struct{}](c, protocol.MethodTextDocumentPublishDiagnostics)
	c.Replace("b.bgl.json", "throw", "return")
	awaitCodes(c, board, "")
	awaitCodes(c, "b.bgl.json", "")
}

func TestStalledNodeIsMarked(t *testing.T) {
	c := editing(t, lsptest.Pulling, boardOf([]string{nodeOf("ask", "input", ""), nodeOf("say", "output", "")}, "ask.a>say.a", "ask.b>say.b"))
	expectReply(t, execute(t, c, custom.CommandRun, `{"a": 1}`), "done")
	diagnostics := pull(c, board)
	expectText(t, fmt.Sprint(diagnostics[len(diagnostics)-1]), "run-stalled", `"say"`, `waited for "b"`)
	expectText(t, codesOf(diagnostics), "run-stalled")
	execute(t, c, custom.CommandRun, `{"a": 1, "b": 2}`)
	if got := codesOf(pull(c, board)); got != "" {
		t.Errorf("got %s after a run that worked", got)
	}
}

func TestMarksGoWhenACalledFileChangesOnDisk(t *testing.T) {
	const callee = "b.bgl.json"
	failing, working := boardOf([]string{scriptNode("fail", `throw new Error("no luck")`)}), boardOf([]string{nodeOf("say", "output", "")})
	for name, test := range map[string]struct{ before, after func(*lsptest.Client) }{
		"changed": {func(c *lsptest.Client) { c.Write(callee, failing) }, func(c *lsptest.Client) { c.Write(callee, working) }},
		"created": {func(*lsptest.Client) {}, func(c *lsptest.Client) { c.Write(callee, working) }},
		"mended":  {func(c *lsptest.Client) { c.OpenText(callee, working+"}") }, func(c *lsptest.Client) { c.OpenText(callee, working) }},
		"closed unsaved": {
			func(c *lsptest.Client) { c.Write(callee, working); c.OpenText(callee, failing) }, func(c *lsptest.Client) { c.Close(callee) },
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := editing(t, lsptest.Pulling, boardOf([]string{nodeOf("call", "invoke", `"$board": "b.bgl.json"`)}))
			test.before(c)
			expectReply(t, execute(t, c, custom.CommandRun), "error")
			expectText(t, codesOf(pull(c, board)), "run-failed")
			test.after(c)
			if codes, hints := codesOf(pull(c, board)), runHintsOf(c, board); strings.Contains(codes, "run-failed") || hints != nil {
				t.Errorf("got %s and the hints %q", codes, hints)
			}
		})
	}
}

func TestBranchNotTakenIsNoWarning(t *testing.T) {
	c := editing(t, lsptest.Pulling, boardOf(
		[]string{nodeOf("ask", "input", ""), nodeOf("left", "output", ""), nodeOf("right", "output", "")}, "ask.a>left.a", "ask.b>right.b"))
	expectReply(t, execute(t, c, custom.CommandRun, `{"a": 1}`), `done {"a":1}`)
	if got := fmt.Sprint(pull(c, board)); strings.Contains(got, "run-stalled") {
		t.Errorf("got %s", got)
	}
}
