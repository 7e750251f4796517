package lsp_test

import (
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"bgltools/lsp/internal/lsptest"
)

const (
	agentBoard   = "boards/agent.bgl.json"
	createsFiles = `{"workspace": {"workspaceEdit": {"documentChanges": true, "resourceOperations": ["create"]}},
		"textDocument": {"codeAction": {"codeActionLiteralSupport": {}}}}`
	newConfig = "{\n  \"kits\": [\"kits/agent.kit.json\"]\n}\n"
)

// kitFixes returns the quick fixes that use the workspace's copy of a node's kit. An empty config is none.
func kitFixes(t *testing.T, capabilities, config string) (*lsptest.Client, []protocol.CodeAction) {
	t.Helper()
	files := lsptest.Files{
		agentBoard:            graphOf("", nodeOf("a", "specialist", "")),
		"kits/agent.kit.json": kitOf("specialist", echo("p", "q")),
		"kits/other.kit.json": kitOf("other", echo("p", "q")),
	}
	if config != "" {
		files["bgl.config.json"] = config
	}
	c := lsptest.Start(t, capabilities, files)
	c.Open(agentBoard)
	fixes := c.Actions(agentBoard, c.Find(agentBoard, `"id"`), protocol.CodeActionKindQuickFix)
	return c, slices.DeleteFunc(fixes, func(fix protocol.CodeAction) bool { return !strings.Contains(fix.Title, " kits/") })
}

func awaitLoadedKit(c *lsptest.Client) {
	lsptest.Wait(c, protocol.MethodTextDocumentPublishDiagnostics, func(p *protocol.PublishDiagnosticsParams) bool {
		return p.URI == c.URI(agentBoard) && !slices.ContainsFunc(p.Diagnostics, func(d protocol.Diagnostic) bool { return d.Code == protocol.String("needs-kit") })
	})
}

func TestAKitIsAddedToTheConfig(t *testing.T) {
	for config, want := range map[string]string{
		`{"kits": ["kits/other.kit.json"]}`: `{"kits": ["kits/other.kit.json", "kits/agent.kit.json"]}`,
		`{"exclude": ["kits/**"]}`:          `{"exclude": ["kits/**"], "kits": ["kits/agent.kit.json"]}`,
	} {
		c, fixes := kitFixes(t, lsptest.Plain, config)
		if len(fixes) != 1 || fixes[0].Title != "Add the kit kits/agent.kit.json to bgl.config.json" || fixes[0].Diagnostics[0].Code != protocol.String("needs-kit") {
			t.Fatalf("the fixes are %+v", fixes)
		}
		if c.Apply(fixes[0].Edit); c.Text("bgl.config.json") != want {
			t.Errorf("the config is %s", c.Text("bgl.config.json"))
		}
		awaitLoadedKit(c)
	}
	for _, config := range []string{`{"kits": 1}`, `{"kits": [`, `[]`} {
		if _, fixes := kitFixes(t, lsptest.Plain, config); len(fixes) > 0 {
			t.Errorf("the config %s gets %+v", config, fixes)
		}
	}
}

func TestAConfigIsCreatedForAKit(t *testing.T) {
	c, fixes := kitFixes(t, createsFiles, "")
	changes := fixes[0].Edit.DocumentChanges
	if changes[0].(*protocol.CreateFile).URI != c.URI("bgl.config.json") || changes[1].(*protocol.TextDocumentEdit).Edits[0].(*protocol.TextEdit).NewText != newConfig {
		t.Errorf("the changes are %+v", changes)
	}

	c, fixes = kitFixes(t, lsptest.Plain, "")
	command := &protocol.ExecuteCommandParams{Command: fixes[0].Command.Command, Arguments: fixes[0].Command.Arguments}
	if c.Call(protocol.MethodWorkspaceExecuteCommand, command, nil); c.Text("bgl.config.json") != newConfig {
		t.Errorf("the config is %s", c.Text("bgl.config.json"))
	}
	awaitLoadedKit(c)
	if err := c.Try(t.Context(), protocol.MethodWorkspaceExecuteCommand, command, nil); err == nil {
		t.Error("a config that exists was written over")
	}
}

func TestPathsCompleteInTheConfig(t *testing.T) {
	for marked, want := range map[string]string{
		`{"kits": ["‸"]}`:                             "lib/|../",
		`{"kits": ["lib/‸`:                            "lib/manners.kit.json",
		`{"kits": ["lib/manners.kit.json", "lib/‸"]}`: "",
		`{"exclude": ["‸"]}`:                          "greeter.bgl.json|lib/|../",
		`{"ignore": [{"files": "lib/‸"}]}`:            "lib/manners.kit.json|lib/é #1.json",
	} {
		c := startEditing(t, richEditor, "bgl.config.json", marked)
		if got := strings.Join(completionLabels(completionsAt(c, "bgl.config.json")), "|"); got != want {
			t.Errorf("%s offers %s, want %s", marked, got, want)
		}
	}
}
