package models

import (
	"fmt"
	"strings"
	"testing"

	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

func object(t *testing.T, members string) *value.Object {
	t.Helper()
	parsed, err := jsontree.Decode("{" + members + "}")
	if err != nil {
		t.Fatal(members, err)
	}
	return asObject(parsed)
}

// translate returns the body of the request for a text with those inputs.
func translate(inputs *value.Object) (*value.Object, error) {
	q, err := readQuestion(&service{}, inputs)
	if err == nil {
		err = q.addTools(inputs.Get("tools"))
	}
	if err != nil {
		return nil, err
	}
	return q.body(q)
}

func bodyOf(t *testing.T, inputs string) *value.Object {
	t.Helper()
	body, err := translate(object(t, inputs))
	if err != nil {
		t.Fatal(inputs, err)
	}
	return body
}

// talk writes the port "context" from turns such as "user: a b". A part is a word of text, f() for a signed call, or JSON with no spaces.
// "next" is the agent kit's mark.
func talk(turns ...string) string {
	for i, written := range turns {
		role, words, _ := strings.Cut(written, ":")
		parts := strings.Fields(words)
		for j, word := range parts {
			if name, isCall := strings.CutSuffix(word, "()"); isCall {
				parts[j] = fmt.Sprintf(`{"functionCall": {"name": %q}, "thoughtSignature": "sig"}`, name)
			} else if word[0] != '{' {
				parts[j] = fmt.Sprintf(`{"text": %q}`, word)
			}
		}
		turns[i] = fmt.Sprintf(`{"role": %q, "parts": [%s]}`, role, strings.Join(parts, ","))
		if role == "next" {
			turns[i] = `{"role": "$metadata", "type": "split", "data": {"type": "next", "id": "s"}}`
		}
	}
	return `"context": [` + strings.Join(turns, ",") + "]"
}

// sketch writes a body's turns much as talk reads them, with a response as f=CONTENT.
func sketch(body *value.Object) string {
	var turns []string
	for _, item := range body.List("contents") {
		line := asObject(item).Text("role") + ":"
		for _, v := range asObject(item).List("parts") {
			switch part, response := asObject(v), asObject(v).Object("functionResponse"); {
			case part.Text("thoughtSignature") == "sig":
				line += " " + part.Object("functionCall").Text("name") + "()"
			case response != nil:
				line += " " + response.Text("name") + response.Text("id") + "=" + value.JSON(response.Get("response"))
			case part.Has("text"):
				line += " " + part.Text("text")
			default:
				line += " " + value.JSON(part)
			}
		}
		turns = append(turns, line)
	}
	return strings.Join(turns, " | ")
}

const (
	image      = `{"inlineData":{"data":"AA=="}}`
	responseF  = `{"functionResponse":{"name":"f","response":{"n":1}}}`
	unsignedF  = `{"functionCall":{"name":"f"}}`
	answerJSON = `, "responseMimeType": "application/json"`
)

func TestConversations(t *testing.T) {
	for _, c := range []struct{ inputs, want string }{
		{talk("user: a", "model: b"), "user: a | model: b | user: Continue."},
		{talk("next"), "user: Continue."},
		{talk("user: a", "model: b", `user: {"text":""}`), "user: a | model: b | user: Continue."},
		{talk(": a", "next", "model:", "tool: b") + `, "text": "c"`, "user: a b c"},
		{talk("user: a", "model: f()", "next", "tool: r", "next", "user: b"), `user: a | model: f() | user: f={"output":"r"} | user: b`},
		{talk("user: a", "model: f()", "user: r b"), `user: a | model: f() | user: f={"output":"r"} | user: b`},
		{talk("user: a", "model: f() g()", "next", "tool: r", "tool: s", "next", "tool: t", "next"), `user: a | model: f() g() | user: f={"output":["r","s"]} g={"output":"t"}`},
		{talk("user: a", "model: f() g()", "tool: r s", "tool: t"), `user: a | model: f() g() | user: f={"output":["r","s"]} g={"output":"t"}`},
		{talk("user: a", "model: f() g()", "tool: r s"), `user: a | model: f() g() | user: f={"output":"r"} g={"output":"s"}`},
		{talk("user: a", "model: f()", "tool: "+image+" r"), `user: a | model: f() | user: f={"output":"r"} | user: ` + image},
		{talk("user: a", "model: f()") + `, "text": "b"`, `user: a | model: f() | user: f={"error":"` + noResult + `"} | user: b`},
		{talk("model: f()", "tool: r"), `user: Continue. | model: f() | user: f={"output":"r"}`},
		{talk("user: a", "model: g() f()", "user: b "+responseF, "function: "+strings.Replace(responseF, `"f"`, `"g"`, 1)), `user: a | model: g() f() | user: g={"n":1} f={"n":1} | user: b`},
		{talk("user: a", `model: {"functionCall":{"name":"f","id":"7"},"thoughtSignature":"sig"}`, "user: "+responseF), `user: a | model: f() | user: f7={"n":1}`},
		{talk("user: a", `model: {"functionCall":{"name":"f","id":"7"},"thoughtSignature":"sig"}`, "tool: r"), `user: a | model: f() | user: f7={"output":"r"}`},
		{talk("user: a " + responseF), "user: a " + responseF}, // As text.
		{talk("user: a", "model: f()", "tool: r") + answerJSON, "user: a r"},
		{talk("user: a", "model: f()", "tool: r") + answerJSON + `, "tools": [{}]`, `user: a | model: f() | user: f={"output":"r"}`},
		{talk("user: a", "model: "+unsignedF, "tool: r", "user: b", "model: "+unsignedF+" "+unsignedF, "tool: s t"), `user: a | model: ` + unsignedF +
			` | user: f={"output":"r"} | user: b | model: {"functionCall":{"name":"f"},"thoughtSignature":"skip_thought_signature_validator"} ` + unsignedF +
			` | user: f={"output":"s"} f={"output":"t"}`},
	} {
		if got := sketch(bodyOf(t, c.inputs)); got != c.want {
			t.Errorf("got  %s\nwant %s", got, c.want)
		}
	}
}

func TestTheAgentKitsNinthResultComesFirst(t *testing.T) {
	turns := []string{"user: q", "model: a() b() c() d() e() f() g() h() i() j()", "next"}
	for _, name := range "ijabcdefgh" {
		turns = append(turns, "tool: "+string(name), "next")
	}
	got := sketch(bodyOf(t, talk(turns...)))
	for _, name := range "abcdefghij" {
		if !strings.Contains(got, fmt.Sprintf(`%c={"output":"%[1]c"}`, name)) {
			t.Errorf("%c lacks its result: %s", name, got)
		}
	}
}

func TestBodyMembers(t *testing.T) {
	for _, c := range []struct{ inputs, member, want string }{
		{`"systemInstruction": "s", "model": "gemini-pro"`, "systemInstruction", `{"parts":[{"text":"s"}]}`},
		{`"systemInstruction": {"role": "user", "parts": [{"text": "s"}]}`, "systemInstruction", `{"parts":[{"text":"s"}]}`},
		{`"systemInstruction": {"parts": [{"text": ""}]}`, "systemInstruction", `null`},
		{`"tools": [{"name": "f"}]`, "tools", `[{"functionDeclarations":[{"name":"f"}]}]`},
		{`"tools": [{"googleSearch": {}}, {"name": "f"}, {"functionDeclarations": [{"name": "g"}]}]`, "tools", `[{"functionDeclarations":[{"name":"f"},{"name":"g"}]},{"googleSearch":{}}]`},
		{`"schema": {"maximum": 9223372036854775807}`, "generationConfig", `{"responseMimeType":"application/json","responseJsonSchema":{"maximum":9223372036854775807}}`},
		{`"safetySettings": [{"category": "c"}]`, "safetySettings", `[{"category":"c"}]`},
		{`"stopSequences": ["."], "responseMimeType": ""`, "generationConfig", `{"stopSequences":["."]}`},
		{`"generationConfig": {"temperature": 0}`, "generationConfig", `{"temperature":0,"responseMimeType":"text/plain"}`},
		{`"generationConfig": {"responseMimeType": "text/x.enum"}` + answerJSON, "generationConfig", `{"responseMimeType":"text/x.enum"}`},
		{`"generationConfig": {"responseSchema": {}}`, "generationConfig", `{"responseSchema":{},"responseMimeType":"application/json"}`},
	} {
		if got := value.JSON(bodyOf(t, `"text": "t", `+c.inputs).Get(c.member)); got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.inputs, got, c.want)
		}
	}
}

func TestUnusableInputs(t *testing.T) {
	for inputs, want := range map[string]string{
		`"text": "t", "generationConfig": [1]`:                                                  `"generationConfig" needs an object`,
		`"text": "t", "schema": {"type": "colour"}`:                                             `the schema cannot be used`,
		`"text": "t", "schema": {"type": "string"}, "generationConfig": {"responseSchema": {}}`: `two schemas`,
		`"text": "t", "model": "openai/"`:                                                       `name is missing`,
		`"context": ["Hi"]`:                                                                     `item 1 of "context" is not a turn`,
		`"context": [{"role": "user", "content": "Hi"}]`:                                        `has no list of "parts"`,
		`"context": [{"role": "user", "parts": "Hi"}]`:                                          `has no list of "parts"`,
	} {
		if _, err := translate(object(t, inputs)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", inputs, err, want)
		}
	}
}
