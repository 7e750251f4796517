package lsp_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"bgltools/lsp"
	"bgltools/lsp/internal/custom"
	"bgltools/lsp/internal/lsptest"
	"bgltools/runtime/worker"
)

const (
	withPlugin = `{"experimental": {"bgl": true}, "textDocument": {"diagnostic": {}}}`
	board      = "a.bgl.json"
)

// TestMain lets the test program stand in for bglls as a run's child, and keeps runs out of the user's cache folder.
func TestMain(m *testing.M) {
	if slices.Contains(os.Args, worker.Flag) {
		lsp.ServeWorker(context.Background(), os.Stdin, os.Stdout, withSurvey)
		os.Exit(0)
	}
	cache, err := os.MkdirTemp("", "bglls-test")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(cache)
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		_ = os.Setenv(name, cache)
	}
	m.Run()
}

// boardOf puts each node and each wire on a line of its own. Wires are written as "from.out>to.in".
func boardOf(nodes []string, wires ...string) string {
	var edges []string
	for _, wire := range wires {
		source, target, _ := strings.Cut(wire, ">")
		from, out, _ := strings.Cut(source, ".")
		to, in, _ := strings.Cut(target, ".")
		edges = append(edges, fmt.Sprintf(`{"from": %q, "out": %q, "to": %q, "in": %q}`, from, out, to, in))
	}
	return "{\"nodes\": [\n" + strings.Join(nodes, ",\n") + "\n], \"edges\": [\n" + strings.Join(edges, ",\n") + "\n]}"
}

// nodeOf takes the members of the configuration, and start labels.
func nodeOf(id, nodeType, configuration string, labels ...string) string {
	var tags []string
	for _, label := range labels {
		tags = append(tags, fmt.Sprintf(`{"type": "start", "label": %q}`, label))
	}
	return fmt.Sprintf(`{"id": %q, "type": %q, "configuration": {%s}, "metadata": {"tags": [%s]}}`, id, nodeType, configuration, strings.Join(tags, ", "))
}

func scriptNode(id, body string, labels ...string) string {
	return nodeOf(id, "runJavascript", fmt.Sprintf(`"code": %q`, "function run(values) { "+body+" }"), labels...)
}

// doubler asks for a number and gives twice that, over and over. Its label "about" gives a text.
func doubler() string {
	return boardOf([]string{
		nodeOf("ask", "input", `"schema": {"properties": {"x": {"type": "number", "title": "A number", "examples": ["3"]}}, "required": ["x"]}`, "default"),
		scriptNode("double", "return values.x * 2"),
		nodeOf("say", "output", ""),
		nodeOf("about", "output", `"text": "doubles"`, "about"),
	}, "ask.x>double.x", "double.result>say.y", "say>ask")
}

func stuck() string {
	return boardOf([]string{scriptNode("spin", "for (;;) {}"), nodeOf("say", "output", "")}, "spin.result>say.x")
}

// editing starts a server with one board open and unsaved.
func editing(t *testing.T, capabilities, text string) *lsptest.Client {
	t.Helper()
	c := lsptest.Start(t, capabilities, nil)
	c.OpenText(board, text)
	return c
}

func commandParams(c *lsptest.Client, command string, argument custom.Argument) *protocol.ExecuteCommandParams {
	if argument.URI == "" {
		argument.URI = c.URI(board)
	}
	text, _ := json.Marshal(argument)
	return &protocol.ExecuteCommandParams{Command: command, Arguments: []protocol.LSPAny{text}}
}

// start executes a command, and returns a function that waits for its reply.
func start(t *testing.T, c *lsptest.Client, command string, argument custom.Argument) func() custom.Reply {
	var reply custom.Reply
	done := make(chan error, 1)
	go func() {
		done <- c.Try(context.Background(), protocol.MethodWorkspaceExecuteCommand, commandParams(c, command, argument), &reply)
	}()
	return func() custom.Reply {
		t.Helper()
		if err := <-done; err != nil {
			t.Fatalf("%s: %v", command, err)
		}
		return reply
	}
}

// execute runs the board with those answers, and never asks.
func execute(t *testing.T, c *lsptest.Client, command string, answers ...string) custom.Reply {
	t.Helper()
	inputs := []json.RawMessage{}
	for _, answer := range answers {
		inputs = append(inputs, json.RawMessage(answer))
	}
	return start(t, c, command, custom.Argument{Inputs: inputs})()
}

// expectReply takes the reason and then each output's values, with spaces between.
func expectReply(t *testing.T, reply custom.Reply, want string) {
	t.Helper()
	got := reply.Reason
	for _, output := range reply.Outputs {
		got += " " + string(output.Values)
	}
	if got != want {
		t.Errorf("got %s (%s), want %s", got, reply.Message, want)
	}
}

func expectText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func pull(c *lsptest.Client, name string) []protocol.Diagnostic {
	var report protocol.FullDocumentDiagnosticReport
	c.Call(protocol.MethodTextDocumentDiagnostic, &protocol.DocumentDiagnosticParams{TextDocument: c.Document(name)}, &report)
	return report.Items
}

// codesOf lists the codes of the errors and warnings, with spaces between.
func codesOf(diagnostics []protocol.Diagnostic) string {
	var codes []string
	for _, diagnostic := range diagnostics {
		if diagnostic.Severity <= protocol.DiagnosticSeverityWarning {
			codes = append(codes, fmt.Sprint(diagnostic.Code))
		}
	}
	return strings.Join(codes, " ")
}

// awaitCodes waits until a file's errors and warnings are published as those.
func awaitCodes(c *lsptest.Client, name, codes string) []protocol.Diagnostic {
	return lsptest.Wait(c, protocol.MethodTextDocumentPublishDiagnostics, func(p *protocol.PublishDiagnosticsParams) bool {
		return p.URI == c.URI(name) && codesOf(p.Diagnostics) == codes
	}).Diagnostics
}
