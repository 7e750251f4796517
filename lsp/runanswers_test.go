package lsp_test

import (
	"context"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"bgltools/lsp/internal/custom"
	"bgltools/lsp/internal/lsptest"
)

// asking is a board that asks for those properties again and again.
func asking(properties string) string {
	return boardOf([]string{nodeOf("ask", "input", `"schema": {"properties": {`+properties+`}}`, "default"), nodeOf("say", "output", "")}, "ask>say", "say>ask")
}

// prefills runs the board with those answers, and returns the texts of each form that it showed.
func prefills(t *testing.T, c *lsptest.Client, texts ...map[string]string) (forms []string) {
	typing(c, texts...)
	start(t, c, custom.CommandRun, custom.Argument{})()
	for _, form := range lsptest.Unread[custom.InputRequest](c, custom.MethodInput) {
		var shown []string
		for _, field := range form.Fields {
			shown = append(shown, field.Text)
		}
		forms = append(forms, strings.Join(shown, "|"))
	}
	return forms
}

func expectPrefills(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("the forms held %q, want %q", got, want)
	}
}

func TestAChatKeepsItsSettingsButNotItsMessage(t *testing.T) {
	c := editing(t, withPlugin, asking(`"said": {"type": "string"}, "heat": {"type": "number"}`))
	expectPrefills(t, prefills(t, c, map[string]string{"said": "one", "heat": "1"}, map[string]string{"said": "two", "heat": "2"}), "|", "|1", "|2")
	expectPrefills(t, prefills(t, c), "one|2")
}

func TestALastAnswerHidesNoEditOfItsField(t *testing.T) {
	c := editing(t, withPlugin, asking(`"cups": {"type": "number", "default": 1}, "tea": {"enum": ["green", "black"]}, "heat": {"type": "number"}`))
	prefills(t, c, map[string]string{"cups": "5", "tea": "black", "heat": "80"})
	c.Replace(board, `"default": 1`, `"default": 2`)
	c.Replace(board, `"black"`, `"white"`)
	expectPrefills(t, prefills(t, c), "2||80")
}

func TestAnInputsFileHidesNoEditOfItsFields(t *testing.T) {
	c := editing(t, lsptest.Pulling, asking(`"cups": {"type": "number", "default": 1}, "tea": {"enum": ["green", "black"]}, "heat": {"type": "number"}`))
	shown := func() string {
		reply := start(t, c, custom.CommandRun, custom.Argument{})
		file := awaitShown(c, "inputs.json")
		start(t, c, custom.CommandStop, custom.Argument{})()
		reply()
		return file
	}
	if err := os.WriteFile(shown(), []byte(`{"cups": 5, "tea": "black", "heat": 80}`), 0o600); err != nil {
		t.Fatal(err)
	}
	c.Replace(board, `"default": 1`, `"default": 2`)
	c.Replace(board, `"black"`, `"white"`)
	expectText(t, contentOf(t, shown()), `"cups": 2`, `"tea": null`, `"heat": 80`)
}

func TestAPasswordOrAStoredKeyIsNeitherShownNorRemembered(t *testing.T) {
	const password, key = "hunter-two", "oolong-1234"
	c := editing(t, `{"experimental": {"bgl": {"remembers": true}}}`,
		asking(`"note": {"type": "string"}, "pin": {"type": "string", "format": "password"}, "cups": {"type": "number"}`))
	lsptest.Answer(c, custom.MethodRecall, func(context.Context, *custom.Recall) any { return custom.Recalled{Secrets: []string{key}} })
	typed := func(cups string) map[string]string {
		return map[string]string{"note": "my " + key, "pin": password, "cups": cups}
	}
	expectPrefills(t, prefills(t, c, typed("many"), typed("3")), "||", "||many", "||3")

	remembered := lsptest.Unread[json.RawMessage](c, custom.MethodRemember)
	sent, _ := json.Marshal([]any{remembered, lsptest.Unread[json.RawMessage](c, custom.MethodRunEvents)})
	if text := string(sent); strings.Contains(text, password) || strings.Contains(text, key) || !strings.Contains(string(*remembered[0]), `"3"`) {
		t.Errorf("the editor got %s", text)
	}
}

func TestAQuestionShowsWhatWasWiredIntoIt(t *testing.T) {
	approval := boardOf([]string{scriptNode("plan", "return 'Refund 40'"), nodeOf("ask", "input", `"schema": {"properties": {"approved": {"type": "boolean"}}}`)}, "plan.result>ask.action")
	c := editing(t, withPlugin, approval)
	typing(c)
	start(t, c, custom.CommandRun, custom.Argument{})()
	if wired := lsptest.Wait[custom.InputRequest](c, custom.MethodInput, nil).Wired; len(wired) != 1 || wired[0].Port != "action" || wired[0].Text != "Refund 40" {
		t.Errorf("got %+v", wired)
	}

	plain := editing(t, lsptest.Plain, approval)
	start(t, plain, custom.CommandRun, custom.Argument{Detach: true})()
	awaitMessage(plain, "ask (action: Refund 40): fill in")
	expectText(t, contentOf(t, awaitShown(plain, "result.txt")), "question ask\n  action: Refund 40")
}
