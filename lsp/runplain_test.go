package lsp_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"bgltools/lsp/internal/custom"
	"bgltools/lsp/internal/lsptest"
)

// awaitShown waits for a file of that name to be shown, and returns its path.
func awaitShown(c *lsptest.Client, name string) string {
	return lsptest.Wait(c, protocol.MethodWindowShowDocument, func(p *protocol.ShowDocumentParams) bool {
		return filepath.Base(p.URI.FsPath()) == name
	}).URI.FsPath()
}

func awaitMessage(c *lsptest.Client, part string) *protocol.ShowMessageParams {
	return lsptest.Wait(c, protocol.MethodWindowShowMessage, func(p *protocol.ShowMessageParams) bool { return strings.Contains(p.Message, part) })
}

func contentOf(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func saveFile(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestPlainClientAnswersBySavingAFile(t *testing.T) {
	c := editing(t, lsptest.Pulling, doubler())
	first := start(t, c, custom.CommandRun, custom.Argument{})
	inputs := awaitShown(c, "inputs.json")
	if cache, _ := os.UserCacheDir(); !strings.HasPrefix(inputs, cache) || contentOf(t, inputs) != "{\n  \"x\": 3\n}\n" {
		t.Fatalf("%s holds %s", inputs, contentOf(t, inputs))
	}
	saveFile(t, inputs, contentOf(t, inputs))
	awaitMessage(c, "say → y: 6")

	awaitShown(c, "inputs.json")
	for text, problem := range map[string]string{
		`{"x": `: "not JSON", `[]`: "must be a JSON object", `{"x": "many"}`: "A number: it must be a number",
		`{}`: "required", `{"x": 1, "X": 1}`: `no port "X"`,
	} {
		saveFile(t, inputs, text)
		awaitMessage(c, problem)
	}
	saveFile(t, inputs, "\uFEFF{\"x\": 21}\r\n")
	awaitMessage(c, "say → y: 42")
	awaitShown(c, "inputs.json")
	expectText(t, contentOf(t, awaitShown(c, "result.txt")), "Run a.bgl.json", "input ask\n  A number: 3\n\noutput say\n  y: 6\n", "y: 42")

	second := start(t, c, custom.CommandInvoke, custom.Argument{})
	expectReply(t, first(), `cancelled {"y":6} {"y":42}`)
	saveFile(t, awaitShown(c, "inputs.json"), contentOf(t, inputs))
	expectReply(t, second(), `done {"y":42}`)
}

func TestInputsFileTakesPlainTextForAModel(t *testing.T) {
	c := editing(t, lsptest.Pulling, boardOf([]string{nodeOf("ask", "input", `"schema": {"properties": {
		"context": {"type": "object", "behavior": ["llm-content"], "default": "{\"parts\": [{\"text\": \"Hi\"}]}"},
		"handle": {"type": "string", "default": "@secrets.txt"},
		"code": {"examples": ["007", "7"]},
		"note": {"type": "string"},
		"count": {"type": "integer"},
		"size": {"enum": ["s", "m"], "description": "How large."}
	}}`), nodeOf("say", "output", "")}, "ask.*>say"))
	c.Write("note.txt", "two\nlines")
	reply := start(t, c, custom.CommandRun, custom.Argument{})
	inputs := awaitShown(c, "inputs.json")
	awaitMessage(c, "size: How large. One of s, m.")
	if got, want := strings.Join(strings.Fields(contentOf(t, inputs)), " "), `{ "context": "Hi", "handle": "@@secrets.txt", "code": "007", "note": "", "count": null, "size": null }`; got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
	saveFile(t, inputs, strings.NewReplacer(`""`, `"@note.txt"`, "007", "7", `"count"`, `"extra": 1, "count"`).Replace(contentOf(t, inputs)))
	expectReply(t, reply(), `done {"context":{"role":"user","parts":[{"text":"Hi"}]},"handle":"@secrets.txt","code":"7","note":"two\nlines","extra":1}`)
}

func TestClientThatShowsNoDocumentIsToldThePaths(t *testing.T) {
	c := editing(t, lsptest.Plain, doubler())
	lsptest.Answer(c, protocol.MethodWindowShowDocument, func(context.Context, *struct{}) any { return nil })
	reply := start(t, c, custom.CommandInvoke, custom.Argument{})
	inputs := awaitShown(c, "inputs.json")
	awaitMessage(c, inputs)
	saveFile(t, inputs, `{"x": 1}`)
	reply()
	awaitMessage(c, awaitShown(c, "result.txt"))
}

func TestResultDocumentReadsAsText(t *testing.T) {
	c := editing(t, lsptest.Plain, boardOf([]string{nodeOf("say", "output", modelReply+`, "trap": "[x](command:quit)\u001b[2J"`)}))
	execute(t, c, custom.CommandRun)
	path := awaitShown(c, "result.txt")
	image := filepath.Join(filepath.Dir(path), "image-1.png")
	expectText(t, contentOf(t, path), "  reply:\n    Hello\n    there\n", image, `\x1b[2J`, "Done, with 1 output.")
	expectText(t, contentOf(t, image), "pixels")
	expectText(t, awaitMessage(c, "say →").Message, `reply: Hello there; reply: (an image); trap: [x] (command:quit)\x1b[2J`)
}

func TestFloodGivesFewMessages(t *testing.T) {
	c := editing(t, lsptest.Plain, counter(20_000))
	execute(t, c, custom.CommandRun)
	messages := lsptest.Unread[protocol.ShowMessageParams](c, protocol.MethodWindowShowMessage)
	if len(messages) != 7 || messages[5].Message != "say → n: 20000" {
		t.Errorf("got %d messages: %v", len(messages), messages[:min(7, len(messages))])
	}
	expectText(t, contentOf(t, awaitShown(c, "result.txt")), "left out", "n: 20000")
}

func TestEndWithoutOutputIsExplained(t *testing.T) {
	c := editing(t, lsptest.Plain, boardOf([]string{scriptNode("work", "return null"), nodeOf("say", "output", "")}, "work.result>say.x"))
	execute(t, c, custom.CommandRun)
	awaitMessage(c, `no output. "say" (a.bgl.json:3) waited for "x" from "work" (a.bgl.json:2), whose "result" was null`)
	c.Replace(board, "return null", "throw new Error('no luck')")
	execute(t, c, custom.CommandRun)
	if message := awaitMessage(c, "no luck"); message.Type != protocol.MessageTypeError {
		t.Errorf("got %v", message)
	}
}

func TestMessageAndHintGiveAConversationsLastTurn(t *testing.T) {
	turns := `"chat": [{"role": "user", "parts": [{"text": "Hi"}]}, {"role": "model", "parts": [{"text": "Hello"}]}]`
	c := editing(t, lsptest.Plain, boardOf([]string{nodeOf("talk", "passthrough", turns), nodeOf("say", "output", `"n": 1`)}, "talk.chat>say.chat"))
	execute(t, c, custom.CommandRun)
	if got, want := awaitMessage(c, "say →").Message, "say → n: 1; chat (model): Hello"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	expectText(t, runHintsOf(c, board)[0], `1× → chat: "Hello"`)
}

func TestRunWithItsAnswersLeavesAWaitingRunAlone(t *testing.T) {
	c := editing(t, lsptest.Pulling, doubler())
	waiting := start(t, c, custom.CommandInvoke, custom.Argument{})
	inputs := awaitShown(c, "inputs.json")
	expectReply(t, execute(t, c, custom.CommandInvoke, `{"x": 1}`), `done {"y":2}`)
	saveFile(t, inputs, `{"x": 4}`)
	expectReply(t, waiting(), `done {"y":8}`)
}

func TestInputsFileKeepsNoSecret(t *testing.T) {
	t.Setenv("BGL_TEST_KEY", secretValue)
	c := editing(t, lsptest.Pulling, boardOf([]string{
		nodeOf("ask", "input", `"schema": {"properties": {"topic": {"type": "string"}, "note": {"type": "string"}, "apiKey": {"type": "string"}}}`),
		nodeOf("keys", "secrets", `"keys": ["BGL_TEST_KEY"]`),
	}, "ask.topic>keys.topic"))
	choosing(c, "Allow")
	reply := start(t, c, custom.CommandRun, custom.Argument{})
	inputs := awaitShown(c, "inputs.json")
	saveFile(t, inputs, `{"topic": "tea", "note": "use `+secretValue+`", "apiKey": "typed-by-hand"}`)
	expectReply(t, reply(), "done")
	if got := contentOf(t, inputs); got != "{\n  \"topic\": \"tea\",\n  \"note\": \"\",\n  \"apiKey\": \"\"\n}\n" {
		t.Errorf("the inputs file holds %s", got)
	}
}

func TestAnInputsFileThatIsNotJSONKeepsNoPassword(t *testing.T) {
	c := editing(t, lsptest.Pulling, boardOf([]string{nodeOf("ask", "input", `"schema": {"properties": {"password": {"type": "string"}}}`)}))
	reply := start(t, c, custom.CommandRun, custom.Argument{})
	inputs := awaitShown(c, "inputs.json")
	saveFile(t, inputs, `{"password": "typed-by-hand}`)
	c.Call(protocol.MethodWorkspaceExecuteCommand, commandParams(c, custom.CommandStop, custom.Argument{}), nil)
	expectReply(t, reply(), "cancelled")
	if left, _ := os.ReadFile(inputs); strings.Contains(string(left), "typed-by-hand") {
		t.Errorf("the inputs file holds %s", left)
	}
}
