package lsp_test

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"bgltools/lsp/internal/lsptest"
)

func TestAClientWithoutLiteralsGetsCommands(t *testing.T) {
	const board = `{"nodes": [{"id": "say", "type": "output"},], "edges": []}`
	commandsFor := func(capabilities string) (*lsptest.Client, map[string]protocol.Command) {
		c, listed, byTitle := lsptest.Start(t, capabilities, lsptest.Files{here: board}), []json.RawMessage{}, map[string]protocol.Command{}
		c.Open(here)
		c.Call(protocol.MethodTextDocumentCodeAction, &protocol.CodeActionParams{TextDocument: c.Document(here), Range: c.Whole(here)}, &listed)
		for _, text := range listed {
			var command protocol.Command
			if err := protocol.Unmarshal(text, &command); err != nil || command.Command == "" {
				t.Fatalf("%s is no command: %v", text, err)
			}
			byTitle[command.Title] = command
		}
		return c, byTitle
	}
	if _, commands := commandsFor(`{}`); len(commands) != 2 || commands["Run"].Command != "bgl.run" {
		t.Errorf("a client that applies no edit is offered %v", commands)
	}

	c, commands := commandsFor(`{"workspace": {"applyEdit": true}}`)
	lsptest.Answer(c, protocol.MethodWorkspaceApplyEdit, func(context.Context, *struct{}) any { return &protocol.ApplyWorkspaceEditResult{Applied: true} })
	fix := commands["Apply all safe fixes"]
	c.Call(protocol.MethodWorkspaceExecuteCommand, &protocol.ExecuteCommandParams{Command: fix.Command, Arguments: fix.Arguments}, nil)
	c.Apply(&lsptest.Wait[protocol.ApplyWorkspaceEditParams](c, protocol.MethodWorkspaceApplyEdit, nil).Edit)
	if got := c.Text(here); got != strings.Replace(board, ",]", "]", 1) {
		t.Errorf("the board is %s", got)
	}
}

func TestTheFirstActionOnAnEntryNodeRunsIt(t *testing.T) {
	c := editing(t, lsptest.Plain, doubler())
	if actions := c.Actions(board, c.Find(board, `"input"`)); actions[0].Title != "Run" {
		t.Errorf("the first action is %q", actions[0].Title)
	}
}
