package lsp_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"bgltools/lsp/internal/custom"
	"bgltools/lsp/internal/lsptest"
)

const withDebugger = `{"experimental": {"bgl": {"debug": true}}}`

// debugRequest sends a request to the hosted adapter, and returns its response.
func debugRequest(c *lsptest.Client, command, arguments string) string {
	message := fmt.Sprintf(`{"seq": 1, "type": "request", "command": %q, "arguments": %s}`, command, arguments)
	c.Notify(custom.MethodToAdapter, custom.DebugMessage{Session: 7, Message: message})
	return awaitDebugMessage(c, fmt.Sprintf(`"command":%q`, command))
}

func awaitDebugMessage(c *lsptest.Client, part string) string {
	return lsptest.Wait(c, custom.MethodFromAdapter, func(sent *custom.DebugMessage) bool { return sent.Session == 7 && strings.Contains(sent.Message, part) }).Message
}

func TestOnlyAClientWithADebuggerGetsTheDebugLens(t *testing.T) {
	for _, lens := range lensesOf(editing(t, withPlugin, doubler()), board) {
		if lens.Command.Command == custom.CommandDebug {
			t.Errorf("got %+v", lens.Command)
		}
	}
	c := editing(t, withDebugger, doubler())
	lens := lensesOf(c, board)[2].Command
	c.Call(protocol.MethodWorkspaceExecuteCommand, protocol.ExecuteCommandParams{Command: lens.Command, Arguments: lens.Arguments}, nil)
	var target custom.DebugTarget
	if err := json.Unmarshal(lsptest.Wait[custom.StartDebugging](c, custom.MethodStartDebugging, nil).Launch, &target); err != nil {
		t.Fatal(err)
	}
	if want := (custom.DebugTarget{Program: string(c.URI(board)), Start: "default"}); lens.Title != "Debug" || target != want {
		t.Errorf("got %q with %+v", lens.Title, target)
	}
}

func TestAHostedSessionHasTheEditorsTextAndForm(t *testing.T) {
	const unsaved = "untitled:new.bgl.json"
	c := lsptest.Start(t, withDebugger, nil)
	open := func(text string) {
		c.Notify(protocol.MethodTextDocumentDidOpen, protocol.DidOpenTextDocumentParams{TextDocument: protocol.TextDocumentItem{URI: unsaved, Text: text}})
	}
	open(doubler())
	typing(c, map[string]string{"x": "2"})
	expectText(t, debugRequest(c, "launch", fmt.Sprintf(`{"program": %q, "mode": "invoke"}`, unsaved)), `"success":true`)
	before, _, _ := strings.Cut(doubler(), `"id": "double"`)
	line := strings.Count(before, "\n") + 1
	expectText(t, debugRequest(c, "setBreakpoints", fmt.Sprintf(`{"source": {"path": %q}, "breakpoints": [{"line": %d, "column": %d}]}`,
		unsaved, line, len(before)-strings.LastIndex(before, "\n"))), `"verified":true`)
	debugRequest(c, "configurationDone", "{}")
	awaitDebugMessage(c, `"stopped"`)
	if started := lsptest.Wait[custom.RunStarted](c, custom.MethodRunStarted, nil); started.Title != "Debug new.bgl.json" || started.Again.Command != custom.CommandDebug {
		t.Errorf("got %+v", started)
	}
	if paused := awaitEvent(c, custom.EventPause); paused.Node != "double" {
		t.Errorf("got %+v", paused)
	}

	open("\n\n" + doubler())
	expectText(t, debugRequest(c, "stackTrace", "{}"), fmt.Sprintf(`"path":%q},"line":%d,`, unsaved, line+2))
	debugRequest(c, "continue", "{}")
	expectText(t, awaitDebugMessage(c, "output say"), ": 4")
	awaitDebugMessage(c, `"exitCode":0`)
}

func TestAHostedSessionEndsLikeARun(t *testing.T) {
	for name, end := range map[string]func(*lsptest.Client){
		"the editor drops it": func(c *lsptest.Client) { c.Notify(custom.MethodToAdapter, custom.DebugMessage{Session: 7}) },
		"Stop":                func(c *lsptest.Client) { execute(t, c, custom.CommandStop) },
		"trust is lost":       func(c *lsptest.Client) { c.Notify(custom.MethodTrust, custom.Trust{}) },
	} {
		t.Run(name, func(t *testing.T) {
			c := editing(t, withDebugger, doubler())
			debugRequest(c, "launch", fmt.Sprintf(`{"program": %q, "stopOnEntry": true}`, c.URI(board)))
			debugRequest(c, "configurationDone", "{}")
			awaitDebugMessage(c, `"stopped"`)
			end(c)
			awaitDebugMessage(c, `"exitCode":130`)
		})
	}
}

func TestAnUntrustedWorkspaceIsNotDebugged(t *testing.T) {
	c := editing(t, `{"experimental": {"bgl": {"debug": true, "trusted": false}}}`, doubler())
	expectText(t, debugRequest(c, "launch", fmt.Sprintf(`{"program": %q}`, c.URI(board))), `"success":false`, "not trusted")
}

func TestANodeOfATestsCaseIsNotRunAgainOnTheNetwork(t *testing.T) {
	c := editing(t, withDebugger, doubler())
	c.Write("a.bgltest.json", fmt.Sprintf(`{"board": %q, "mode": "invoke", "cases": [{"name": "two", "inputs": [{"x": 2}], "expect": {"outputs": [{"y": 4}]}}]}`, board))
	debugRequest(c, "launch", fmt.Sprintf(`{"program": %q, "case": "two"}`, c.URI("a.bgltest.json")))
	debugRequest(c, "configurationDone", "{}")
	awaitDebugMessage(c, "The case passed")
	awaitDebugMessage(c, `"terminated"`)
	run := lsptest.Wait[custom.RunStarted](c, custom.MethodRunStarted, nil).Run
	err := c.Try(t.Context(), protocol.MethodWorkspaceExecuteCommand, commandParams(c, custom.CommandRunNode, custom.Argument{Run: run, Visit: 2}), nil)
	expectText(t, fmt.Sprint(err), "real network")
}
