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
		{`{"type": "number"}`, `.5`, `{"p":0.5}`},
		{`{"type": "number"}`, `+5.`, `{"p":5}`},
		{`{"type": "number"}`, `1e23`, `{"p":1e+23}`},
		{`{"type": "number"}`, `NaN`, `it must be a number`},
		{`{"type": "number"}`, `1e999`, `1e999 is too large`},
		{`{"type": "integer"}`, `9007199254740992`, `{"p":9007199254740992}`},
		{`{"type": "integer"}`, `9007199254740993`, `9007199254740993 has too many digits for a number, and would become 9007199254740992`},
		{`{"type": "object"}`, `{"id": [-9007199254740993]}`, `{"p":{"id":["-9007199254740993"]}}`},
		{`{}`, `9007199254740993.0`, `9007199254740993.0 has too many digits`},
		{`{"type": ["string", "number"]}`, `9007199254740993`, `{"p":"9007199254740993"}`},
		{`{"type": ["string", "null"]}`, `5`, `{"p":"5"}`},
		{`{"type": "number", "maximum": 10, "examples": "3", "required": true}`, `999`, `it must be <= 10`},
		{`{"type": "array"}`, `"apple"`, `it must be array`},
		{`{"type": "array", "items": {"type": "string"}}`, `["a", 1]`, `its part /1 must be string`},
		{`{"type": "object", "required": ["id"]}`, `{}`, `it must have required property 'id'`},
		{`{"type": "string", "pattern": "^a"}`, `@a.txt`, `it must match pattern`},
		{`{"type": "object", "examples": ["[1]"]}`, `[1]`, `{"p":[1]}`},
		{`{"type": "object", "examples": ["[1]"]}`, `[2]`, `{"p":[2]}`},
		{`{"type": "object", "behavior": ["board"], "additionalProperties": false}`, `{"kind": "board"}`, `{"p":{"kind":"board"}}`},
		{`{"type": "image/png"}`, `any`, `{"p":"any"}`},
		{`{"type": "object", "behavior": ["board"]}`, `other.bgl.json`, `{"p":"other.bgl.json"}`},
		{`{"type": "string", "default": "d"}`, ``, `{"p":""}`},
		{`{"type": "string", "default": "d", "minLength": 1}`, ``, `it must not have fewer than 1`},
		{`{"type": "string", "default": "d", "enum": ["d"]}`, ``, `{}`},
		{`{"type": "number", "default": "1"}`, ``, `{}`},
		{`{"type": "string"}`, `@a.png`, `a.png is not text`},
		{content, "@a.png\r\n@a.txt\n@@you: what\nis it?", `{"p":{"role":"user","parts":[{"inlineData":{"data":"iVBORw0KGgo=","mimeType":"image/png"}},{"text":"hi"},{"text":"@you: what\nis it?"}]}}`},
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

func TestAPortLeftOutOfAnAnswerKeepsItsDefault(t *testing.T) {
	if text, _ := field(t, `{"type": "string", "default": "d"}`).TextIn(object(t, `{}`)); text != "d" {
		t.Errorf("got %q", text)
	}
}

func TestMarkdown(t *testing.T) {
	for _, c := range []struct {
		property, value string
		want            bool
	}{
		{`{}`, `{"role": "model", "parts": [{"text": "plain"}]}`, true},
		{`{}`, `{"role": "user", "parts": [{"text": "a*b*c"}]}`, false},
		{`{"format": "markdown"}`, `"plain"`, true},
		{`{}`, `"It is **very** good"`, true},
		{`{}`, `"# a comment\nx = 2**n + 3**n"`, false},
		{`{"format": "javascript"}`, `"// **note**"`, false},
		{`{"format": "markdown"}`, `["**a**"]`, false},
	} {
		parts := Parts(object(t, `{"p": `+c.value+`}`), object(t, `{"properties": {"p": `+c.property+`}}`), nil)
		if parts[0].Markdown != c.want {
			t.Errorf("%s of %s: got %v", c.value, c.property, parts[0].Markdown)
		}
	}
}

func TestHistoryFindsTheNewTurns(t *testing.T) {
	var history History
	for _, c := range []struct{ turns, want string }{
		{"user:hi", "user:hi"},
		{"user:hi model:hello", "model:hello"},
		{"user:hi", "user:hi"},
		{"user:hi model:hello user:hi model:hello", "model:hello"},
		{"user:hi model:hi user:hi model:bye", "model:hi user:hi model:bye"},
		{"user:tea model:wait model:done", "user:tea model:wait model:done"},
		{"user:tea model:wait model:done model:wait model:ready", "model:wait model:ready"},
		{"user:more", "user:more"},
		{"user:more model:wait model:done", "model:wait model:done"},
	} {
		var turns []value.Value
		for turn := range strings.FieldsSeq(c.turns) {
			role, text, _ := strings.Cut(turn, ":")
			turns = append(turns, value.ObjectOf("role", role, "parts", []value.Value{value.ObjectOf("text", text)}))
		}
		parts := Parts(value.ObjectOf("context", turns), nil, nil)
		history.Mark(parts)
		var got []string
		for _, part := range parts {
			if !part.Earlier {
				got = append(got, part.Speaker+":"+part.Text)
			}
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("of %s: got %v, want %s", c.turns, got, c.want)
		}
	}
}
