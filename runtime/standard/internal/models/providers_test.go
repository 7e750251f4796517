package models

import (
	"strings"
	"testing"

	"bgltools/schema/value"
)

const (
	viaOpenAI    = `, "model": "openai/org/m"`
	viaAnthropic = `, "model": "anthropic/m"`

	png       = `{"inlineData":{"mimeType":"image/png","data":"AA=="}}`
	signedBy  = `{"text":"Hm.","thought":true,"anthropicThought":{"type":"thinking","thinking":"Hm.","signature":"s"}}`
	functionF = `, "tools": [{"name": "f", "parameters": {"type": "OBJECT", "properties": {"type": {"type": "STRING", "nullable": true}}}}]`
)

func TestTranslatedRequests(t *testing.T) {
	withCall := talk("user: a "+png, "model: "+signedBy+" f()", "tool: r", "user: b")
	const parameters = `{"type":"object","properties":{"type":{"type":["string","null"]}}}`
	for _, c := range []struct{ inputs, want string }{
		{withCall + viaOpenAI + functionF + `, "systemInstruction": "s", "generationConfig": {"topP": 0.5, "max_output_tokens": 9}, "stopSequences": ["."]`,
			`{"model":"org/m","messages":[{"role":"system","content":"s"},` +
				`{"role":"user","content":[{"type":"text","text":"a"},{"type":"image_url","image_url":{"url":"data:image/png;base64,AA=="}}]},` +
				`{"role":"assistant","content":"","tool_calls":[{"id":"call00001","type":"function","function":{"name":"f","arguments":"{}"}}]},` +
				`{"role":"tool","tool_call_id":"call00001","content":"r"},{"role":"user","content":"b"}],` +
				`"tools":[{"type":"function","function":{"name":"f","parameters":` + parameters + `}}],"top_p":0.5,"max_tokens":9,"stop":["."]}`},
		{withCall + viaAnthropic + functionF + `, "systemInstruction": "s", "generationConfig": {"topK": 5, "maxOutputTokens": 9}`,
			`{"model":"m","max_tokens":9,"system":"s","messages":[` +
				`{"role":"user","content":[{"type":"text","text":"a"},{"type":"image","source":{"type":"base64","media_type":"image/png","data":"AA=="}}]},` +
				`{"role":"assistant","content":[{"type":"thinking","thinking":"Hm.","signature":"s"},{"type":"tool_use","id":"call00001","name":"f","input":{}}]},` +
				`{"role":"user","content":[{"type":"tool_result","tool_use_id":"call00001","content":"r","is_error":false},{"type":"text","text":"b"}]}],` +
				`"tools":[{"name":"f","input_schema":` + parameters + `}],"top_k":5}`},
		{talk(`user: {"inlineData":{"mimeType":"text/csv","data":"YSxi"}}`) + viaOpenAI, `"content":"a,b"`},
		{`"text": "a"` + answerJSON + viaOpenAI, `"response_format":{"type":"json_object"}`},
		{`"text": "a", "generationConfig": {"responseSchema": {"type": "OBJECT"}}` + viaOpenAI, `"json_schema":{"name":"answer","schema":{"type":"object"}}`},
		{`"text": "a", "schema": {"type": "array"}` + viaOpenAI, `Schema: {\"type\":\"array\"}"},{"role":"user","content":"a"}]}`},
		{`"text": "a", "schema": {"type": "object", "properties": {"n": {"type": "number", "minimum": 1}}}` + viaAnthropic,
			`"output_config":{"format":{"type":"json_schema","schema":{"type":"object","properties":{"n":{"type":"number"}},"additionalProperties":false}}}`},
		{`"text": "a", "schema": {"type": "object", "properties": {"any": {"type": "object"}}}` + viaAnthropic, `"text":"a"}]}]}`},
	} {
		if got := value.JSON(bodyOf(t, c.inputs)); !strings.Contains(got, c.want) {
			t.Errorf("%s\n got %s\nwant %s", c.inputs, got, c.want)
		}
	}
}

func TestWhatAProviderCannotTakeIsNamed(t *testing.T) {
	for inputs, want := range map[string]string{
		`"text": "a", "generationConfig": {"thinkingConfig": {}}`:         `"thinkingConfig" in "generationConfig"`,
		`"text": "a", "responseMimeType": "text/x.enum"`:                  `"text/x.enum" as the form`,
		`"text": "a", "tools": [{"googleSearch": {}}]`:                    `the tool {"googleSearch":{}}`,
		`"text": "a", "systemInstruction": {"parts": [` + png + `]}`:      `anything but text`,
		talk(`user: {"inlineData":{"mimeType":"video/mp4","data":"AA"}}`): `the type "video/mp4"`,
		talk(`user: {"executableCode":{}}`):                               `a part with "executableCode"`,
		talk("user: a", "model: "+png):                                    `in the model's own turn`,
	} {
		for _, via := range []string{viaOpenAI, viaAnthropic} {
			if _, err := translate(object(t, inputs+via)); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s%s: got %v, want %s", inputs, via, err, want)
			}
		}
	}
}

func TestOnlyOpenAIsOwnServersGetTheNewerLimit(t *testing.T) {
	for base, want := range map[string]string{"": "max_completion_tokens", "http://localhost:11434/v1": "max_tokens"} {
		if _, body := routeOpenAI(target{provider: openAI, base: base}, value.ObjectOf("max_tokens", 1.0), false); body.Len() != 1 || !body.Has(want) {
			t.Errorf("%q got %s", base, value.JSON(body))
		}
	}
}

func TestTranslatedReplies(t *testing.T) {
	choice := func(delta, finish string) string {
		return `{"choices": [{"index": 0, "delta": {` + delta + `}, "finish_reason": ` + finish + `}]}`
	}
	calling := func(members string) string { return choice(`"tool_calls": [{"index": 0, `+members+`}]`, "null") }
	begin := func(block string) string {
		return `{"type": "content_block_start", "index": 0, "content_block": {` + block + `}}`
	}
	grow := func(delta string) string {
		return `{"type": "content_block_delta", "index": 0, "delta": {` + delta + `}}`
	}
	end := func(reason string) string {
		return `{"type": "message_delta", "delta": {"stop_reason": "` + reason + `"}}`
	}
	for _, c := range []struct {
		via, body, want string
		requests        int
	}{
		{viaOpenAI, stream(calling(`"id": "a", "function": {"name": "f", "arguments": "{\"n\""}`), calling(`"function": {"arguments": ":8123456789012345679}"}`),
			calling(`"id": "b", "function": {"name": "g"}`), choice("", `"tool_calls"`), "[DONE]"),
			`[{"functionCall":{"name":"f","args":{"n":"8123456789012345679"},"id":"a"}},{"functionCall":{"name":"g","args":{},"id":"b"}}]`, 1},
		{viaOpenAI, stream(calling(`"id": "a", "function": {"name": "f", "arguments": "{"}`), choice("", `"tool_calls"`)), "MALFORMED_FUNCTION_CALL: f({)", 5},
		{viaOpenAI, stream(calling(`"id": "a", "function": {"name": "f", "arguments": "{"}`), choice("", `"length"`)), "cut short", 1},
		{viaOpenAI, ": keep-alive\n\ndata:" + choice(`"content": "é"`, `"stop"`), `"text":"é"`, 1},
		{viaOpenAI, stream(choice(`"content": [{"type": "thinking", "thinking": []}, {"type": "text", "text": "a"}]`, `"stop"`)), `"text":"a"`, 1},
		{viaOpenAI, stream(choice(`"refusal": "No"`, "null"), choice(`"refusal": "."`, `"stop"`)), "for the reason refusal: No.", 1},
		{viaOpenAI, stream(choice(`"content": "a"`, `"content_filter"`)), "for the reason content_filter", 1},
		{viaOpenAI, stream(choice(`"content": "a"`, "null"), "[DONE]"), "reply ended before", 5},
		{viaOpenAI, stream(choice(`"content": "a"`, "null"), `{"cho`, choice("", `"stop"`)), "not JSON", 5},
		{viaOpenAI, stream(`{"error": {"message": "too long", "type": "invalid_request_error"}}`), "too long", 1},
		{viaOpenAI + answerJSON, "{\"choices\": [{\"message\": {\"content\": \"```json\\n[1]\\n```\"}}]}", `"text":"[1]\n"`, 1},
		{viaAnthropic, stream(begin(`"type": "thinking"`), grow(`"thinking": "Hm."`), grow(`"signature": "s"`), begin(`"type": "text"`), grow(`"text": "a"`), end("end_turn")),
			`[` + signedBy + `,{"text":"a"}]},"text":"a"`, 1},
		{viaAnthropic, stream(begin(`"type": "tool_use", "id": "a", "name": "f", "input": {}`), grow(`"partial_json": ""`), end("tool_use")), `{"name":"f","args":{},"id":"a"}`, 1},
		{viaAnthropic, stream(grow(`"text": "a"`), `{"type": "error", "error": {"type": "overloaded_error"}}`), "overloaded_error", 5},
		{viaAnthropic, `{"type": "message", "content": [], "stop_reason": "refusal", "stop_details": {"explanation": "No."}}`, "refusal: No.", 1},
		{viaAnthropic, `{"type": "message", "content": [], "stop_reason": "end_turn"}`, "no content", 5},
	} {
		for _, isWatched := range []bool{false, true} {
			s := &service{status: 200, body: c.body, isWatched: isWatched}
			if got := s.outcome(t, c.via); !strings.Contains(got, c.want) || s.requests != c.requests {
				t.Errorf("%s\n got %s in %d requests\nwant %s in %d", c.body, got, s.requests, c.want, c.requests)
			}
		}
	}
}

func TestUsageAddsUpInGeminisWords(t *testing.T) {
	start := `{"type": "message_start", "message": {"usage": {"input_tokens": 3, "cache_read_input_tokens": 4, "output_tokens": 1}}}`
	empty := stream(start, `{"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": {"output_tokens": 2}}`)
	s := &service{status: 200, body: empty}
	s.outcome(t, viaAnthropic+`, "retry": 1`)
	if got := value.JSON(s.usage); got != `{"promptTokenCount":14,"candidatesTokenCount":4,"totalTokenCount":18}` {
		t.Errorf("got %s", got)
	}
}

func TestAModelWithToolsIsHeldToTheSchemaOnlyOnceItHasAnswered(t *testing.T) {
	saying := func(text string) string { return `{"choices": [{"message": {"content": "` + text + `"}}]}` }
	s := &service{status: 200, first: []string{saying("Sure!")}, body: saying("{}")}
	s.outcome(t, viaOpenAI+functionF+`, "schema": {"type": "object"}`)
	if len(s.sent) != 2 || strings.Contains(s.sent[0], "response_format") || !strings.Contains(s.sent[1], "response_format") {
		t.Errorf("sent %s", s.sent)
	}
}

func TestAToolsContentIsSpelledOutForTheModel(t *testing.T) {
	got := value.JSON(forModel(object(t, `"type": "array", "items": {"type": "object", "behavior": ["llm-content"]}`)))
	if !strings.Contains(got, `"parts":{"type":"array"`) || strings.Contains(got, "behavior") {
		t.Errorf("got %s", got)
	}
}
