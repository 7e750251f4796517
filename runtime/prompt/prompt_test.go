package prompt

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"bgltools/runtime/component"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

func object(t *testing.T, text string) *value.Object {
	t.Helper()
	v, err := jsontree.Decode(text)
	if err != nil {
		t.Fatal(err)
	}
	return v.(*value.Object)
}

func field(t *testing.T, property string) Field {
	return Fields(object(t, `{"properties": {"p": `+property+`}}`))[0]
}

func readFile(path string) ([]byte, error) {
	content, ok := map[string]string{"a.txt": "\xff\xfeh\x00i\x00", "a.png": "\x89PNG\r\n\x1a\n", "latin.txt": "caf\xe9"}[path]
	if !ok {
		return nil, errors.New("no such file")
	}
	return []byte(content), nil
}

const (
	content      = `{"type": "object", "behavior": ["llm-content"]}`
	conversation = `{"type": "array", "items": {"behavior": ["llm-content"]}}`
)

func TestFill(t *testing.T) {
	for _, c := range []struct{ property, typed, want string }{
		{`{"type": "string"}`, `42`, `{"p":"42"}`},
		{`{"type": "string"}`, ``, `{}`},
		{`{"type": "string"}`, `@a.txt`, `{"p":"hi"}`},
		{`{"type": "string"}`, `@@home`, `{"p":"@home"}`},
		{`{"type": "string"}`, `@home`, `no such file (for text that starts with @, type @@)`},
		{`{"type": "string"}`, `@latin.txt`, `latin.txt is not text`},
		{`{}`, `[1]`, `{"p":[1]}`},
		{`{}`, `plain words`, `{"p":"plain words"}`},
		{`{"type": "number"}`, ` 0.5 `, `{"p":0.5}`},
		{`{"type": "number"}`, `0,5`, `it must be a number`},
		{`{"type": "integer"}`, `0.5`, `it must be a whole number`},
		{`{"type": "boolean"}`, `yes`, `it must be true or false`},
		{`{"type": "array"}`, `[1,`, `it must be JSON: line 1`},
		{`{"enum": ["a", 2]}`, `2`, `{"p":2}`},
		{`{"enum": ["a", 2]}`, `b`, `it must be one of a, 2`},
		{content, `hi`, `{"p":{"role":"user","parts":[{"text":"hi"}]}}`},
		{content, `@a.png`, `{"p":{"role":"user","parts":[{"inlineData":{"data":"iVBORw0KGgo=","mimeType":"image/png"}}]}}`},
		{conversation, `7`, `{"p":[{"role":"user","parts":[{"text":"7"}]}]}`},
		{conversation, `{"parts": [{"text": "x"}]}`, `{"p":[{"parts":[{"text":"x"}]}]}`},
	} {
		answer, problems := Answer([]Field{field(t, c.property)}, map[string]string{"p": c.typed}, readFile)
		got := fmt.Sprint(problems["p"])
		if problems == nil {
			got = value.JSON(answer)
		}
		if !strings.HasPrefix(got, c.want) {
			t.Errorf("%s, typed %q: got %s, want %s", c.property, c.typed, got, c.want)
		}
	}
}

func TestPrefill(t *testing.T) {
	for property, want := range map[string]string{
		`{"type": "string", "default": "d", "examples": ["e"]}`: "d",
		`{"type": "number", "examples": ["5"]}`:                 "5",
		`{"default": "5"}`:                                      `"5"`,
		`{"type": "string", "default": "@a.txt"}`:               "@@a.txt",
		`{"type": "array", "items": {"behavior": ["llm-content"]}, "default": "[]", "examples": ["[{\"parts\": [{\"text\": \"e\"}]}]"]}`: "e",
	} {
		if got := field(t, property).Prefill; got != want {
			t.Errorf("%s: got %q, want %q", property, got, want)
		}
	}
}

func TestWholeAnswer(t *testing.T) {
	if answer, _ := Answer(Fields(nil), map[string]string{"": `{"a": 1}`}, readFile); value.JSON(answer) != `{"a":1}` {
		t.Errorf("got %s", value.JSON(answer))
	}
}

func TestParts(t *testing.T) {
	var store component.Store
	values := object(t, `{"s": "text", "order": {"parts": [{"text": "bolt", "count": 2}]},
		"talk": [{"role": "user", "parts": [{"text": "q"}]}, {"role": "$metadata"}, {"role": "model", "parts": [{"text": "a"}, {"functionCall": 1}]}]}`)
	values.Set("picture", store.Keep([]byte("hi"), "image/png"))
	var got []string
	for _, part := range Parts(values, object(t, `{"properties": {"s": {"title": "S"}}}`), &store) {
		got = append(got, fmt.Sprintf("%s %s %s", part.Title, part.Kind, strings.Join(strings.Fields(part.Text+part.Data), "")))
	}
	want := `S text text|order json {"parts":[{"text":"bolt","count":2}]}|talk (user) text q|talk (model) text a|talk (model) json {"functionCall":1}|picture image aGk=`
	if strings.Join(got, "|") != want {
		t.Errorf("got %s", strings.Join(got, "|"))
	}
}
