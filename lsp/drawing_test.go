package lsp_test

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"bgltools/analysis/ide/draw"
	"bgltools/lsp/internal/custom"
	"bgltools/lsp/internal/lsptest"
)

const drawingEditor = `{"workspace": {"applyEdit": true}, "textDocument": {"codeAction": {"codeActionLiteralSupport": {}}}}`

// editWith executes a command, and makes the edit that the server then asks for.
func editWith(c *lsptest.Client, command protocol.Command) error {
	lsptest.Answer(c, protocol.MethodWorkspaceApplyEdit, func(context.Context, *protocol.ApplyWorkspaceEditParams) any {
		return &protocol.ApplyWorkspaceEditResult{Applied: true}
	})
	err := c.Try(context.Background(), protocol.MethodWorkspaceExecuteCommand, &protocol.ExecuteCommandParams{Command: command.Command, Arguments: command.Arguments}, nil)
	for _, asked := range lsptest.Unread[protocol.ApplyWorkspaceEditParams](c, protocol.MethodWorkspaceApplyEdit) {
		c.Apply(&asked.Edit)
	}
	return err
}

func TestGraphActions(t *testing.T) {
	ask, say := `{"id": "ask", "type": "input", "configuration": {"schema": {"properties": {"url": {}}}}}`, `{"id": "say", "type": "output"}`
	get, pass := `{"id": "get", "type": "fetch"}`, `{"id": "pass", "type": "passthrough"}`
	for _, c := range []struct {
		nodes, wires []string
		title, want  string
	}{
		{[]string{"«»" + ask, say, get}, nil, "Connect ask.url to get.url", `{"from": "ask", "to": "get", "out": "url", "in": "url"}`},
		{[]string{ask, say, get}, []string{"ask.url>say.te«»xt"}, `Insert "get" into this wire`, `{"from": "get", "out": "response", "to": "say", "in": "text"}`},
		{[]string{ask, say}, []string{"ask.url>say.te«»xt"}, "Insert a new node into this wire", `{"from": "passthrough", "out": "url", "to": "say", "in": "text"}`},
		{[]string{ask, "«" + get, pass + "»", say}, []string{"ask.url>get.url", "get.response>pass.x", "pass.x>say.x"}, "Extract 2 nodes into a subgraph", `"type": "#part"`},
		{[]string{"«" + ask, say + "»"}, nil, "Extract 2 nodes into a subgraph", `"ask" cannot be extracted`},
	} {
		client := editing(t, drawingEditor, boardOf(c.nodes, c.wires...))
		actions := client.Actions(board, client.Marks(board)[0], protocol.CodeActionKindRefactor)
		i := slices.IndexFunc(actions, func(action protocol.CodeAction) bool { return action.Title == c.title })
		if i < 0 {
			t.Fatalf("%s is not among %+v", c.title, actions)
		}
		err := editWith(client, actions[i].Command)
		expectText(t, fmt.Sprint(err, client.Text(board)), c.want)
		if err == nil {
			expectText(t, fmt.Sprint(editWith(client, actions[i].Command)), "the board has changed meanwhile")
		}
	}
}

func TestGraphRenamesAndFixes(t *testing.T) {
	c := editing(t, drawingEditor, boardOf([]string{nodeOf("ask", "input", `"schema": {"properties": {"x": {}}}`), nodeOf("say", "outptu", "")}, "ask.x>say.y"))
	change := func(op draw.Operation) {
		t.Helper()
		var drawn custom.Graphs
		c.Call(custom.MethodGraphs, custom.BoardParams{URI: c.URI(board)}, &drawn)
		params := custom.GraphEdit{GraphParams: custom.GraphParams{URI: c.URI(board)}, Version: drawn.Version, Operation: op}
		if findings := drawn.Graphs[0].Nodes[1].Findings; op.Kind == draw.Fix {
			params.Finding, params.Operation.Name = &findings[0].Range, findings[0].Fixes[0]
		}
		argument, _ := json.Marshal(params)
		if err := editWith(c, protocol.Command{Command: custom.CommandEditGraph, Arguments: []protocol.LSPAny{argument}}); err != nil {
			t.Fatal(err)
		}
	}
	change(draw.Operation{Kind: draw.Fix})
	change(draw.Operation{Kind: draw.Rename, Nodes: []string{"ask"}, Name: "hear"})
	change(draw.Operation{Kind: draw.Rename, Nodes: []string{"hear"}, Port: []string{"schema", "x"}, Name: "word"})
	if text := c.Text(board); !strings.Contains(text, `"output"`) || !strings.Contains(text, `{"from": "hear", "out": "word"`) {
		t.Errorf("got %s", text)
	}
}
