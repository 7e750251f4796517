package models

import (
	"cmp"
	"net/http"
	"strings"

	"bgltools/schema/value"
)

const completionsPath = "/chat/completions"

// openAI speaks Chat Completions, as Ollama, llama.cpp, vLLM and most gateways do.
var openAI = &provider{
	prefix: "openai", keyName: "OPENAI_API_KEY", addressName: "OPENAI_BASE_URL", address: "https://api.openai.com/v1", keyIsOptional: true,
	settings: map[string]string{
		"temperature": "temperature", "top_p": "top_p", "max_output_tokens": "max_tokens", "stop_sequences": "stop",
		"seed": "seed", "presence_penalty": "presence_penalty", "frequency_penalty": "frequency_penalty",
	},
	header: func(key string) http.Header {
		if key == "" {
			return http.Header{}
		}
		return http.Header{"Authorization": {"Bearer " + key}}
	},
	body:  openAIBody,
	route: routeOpenAI,
	read:  readOpenAI,
}

func routeOpenAI(to target, body *value.Object, streams bool) (string, *value.Object) {
	// OpenAI's reasoning models refuse the older key, which is the only one that Ollama reads.
	if address := to.url("/"); strings.Contains(address, ".openai.com/") || strings.Contains(address, ".azure.com/") {
		body = renamed(body, "max_tokens", "max_completion_tokens")
	}
	if streams {
		body = body.Overlay(value.ObjectOf("stream", true, "stream_options", value.ObjectOf("include_usage", true)))
	}
	return completionsPath, body
}

func renamed(object *value.Object, from, to string) *value.Object {
	if !object.Has(from) {
		return object
	}
	return object.Without(from).Overlay(value.ObjectOf(to, object.Get(from)))
}

func openAIBody(q *question) (*value.Object, error) {
	system, err := q.system()
	if err != nil {
		return nil, err
	}
	var messages []value.Value
	if system != "" {
		messages = append(messages, value.ObjectOf("role", "system", "content", system))
	}
	for _, m := range q.messages(func(value.Value) bool { return false }) {
		for _, r := range m.results {
			messages = append(messages, value.ObjectOf("role", "tool", "tool_call_id", r.id, "content", r.text))
		}
		if len(m.parts) == 0 {
			continue
		}
		translated, err := openAIMessage(q, m)
		if err != nil {
			return nil, err
		}
		messages = append(messages, translated)
	}
	body := value.ObjectOf("model", q.model, "messages", messages)

	var tools []value.Value
	for _, function := range q.functions {
		tools = append(tools, value.ObjectOf("type", "function", "function", declaration(function, "parameters")))
	}
	if tools != nil {
		body.Set("tools", tools)
	}
	// The instruction tells the form too, and alone where the service would not take it.
	switch schema := q.answerSchema(); {
	case tools != nil && !q.hasMisfit: // Held to a form, a model on Ollama calls no tool, and makes up the answer.
	case schema.Text("type") == "object":
		body.Set("response_format", value.ObjectOf("type", "json_schema", "json_schema", value.ObjectOf("name", "answer", "schema", schema)))
	case schema == nil && q.wantsJSON():
		body.Set("response_format", value.ObjectOf("type", "json_object"))
	}
	return body, q.addSettings(body)
}

func openAIMessage(q *question, m message) (*value.Object, error) {
	var texts []string
	var blocks, calls []value.Value
	for _, part := range m.parts {
		if call := part.Object("functionCall"); call != nil {
			function := value.ObjectOf("name", call.Get("name"), "arguments", value.JSON(call.Get("args")))
			calls = append(calls, value.ObjectOf("id", call.Get("id"), "type", "function", "function", function))
			continue
		}
		c, err := q.contentOf(part)
		if err != nil {
			return nil, err
		}
		block := openAIBlock(c)
		if c.isText {
			texts = append(texts, c.text)
		} else if block == nil || m.role == modelRole {
			return nil, q.cannotTakeFile(c, m.role)
		}
		blocks = append(blocks, block)
	}
	translated := value.ObjectOf("role", chatRole(m.role), "content", blocks)
	if len(texts) == len(blocks) { // Every server takes a string, and some take nothing else.
		translated.Set("content", strings.Join(texts, "\n\n"))
	}
	if calls != nil {
		translated.Set("tool_calls", calls)
	}
	return translated, nil
}

// openAIBlock returns nil for a file that the protocol has no block for.
func openAIBlock(c content) *value.Object {
	dataURL := func() string { return "data:" + c.mimeType + ";base64," + c.data }
	audioFormat := map[string]string{"audio/wav": "wav", "audio/x-wav": "wav", "audio/mpeg": "mp3", "audio/mp3": "mp3"}[c.mimeType]
	switch {
	case c.isText:
		return value.ObjectOf("type", "text", "text", c.text)
	case strings.HasPrefix(c.mimeType, "image/"):
		return value.ObjectOf("type", "image_url", "image_url", value.ObjectOf("url", cmp.Or(c.url, dataURL())))
	case c.url == "" && c.mimeType == pdf:
		return value.ObjectOf("type", "file", "file", value.ObjectOf("filename", "document.pdf", "file_data", dataURL()))
	case c.url == "" && audioFormat != "":
		return value.ObjectOf("type", "input_audio", "input_audio", value.ObjectOf("data", c.data, "format", audioFormat))
	}
	return nil
}

func readOpenAI(a *answer, chunk *value.Object) {
	if usage := chunk.Object("usage"); usage != nil {
		a.countTokens(numberIn(usage, "prompt_tokens"), numberIn(usage, "completion_tokens"))
	}
	if fault := chunk.Get("error"); fault != nil {
		status := int(numberIn(asObject(fault), "code")) // Only other servers give one.
		a.fault = fault
		a.faultMayPass = isBusy(status) || status == 0 && asObject(fault).Text("type") != "invalid_request_error"
	}
	choice := firstChoice(chunk.List("choices"))
	said := cmp.Or(choice.Object("delta"), choice.Object("message"))
	if text := said.Text("content") + textOf(said.List("content")); text != "" { // Mistral's server may give a list of blocks.
		a.addText(text)
	}
	for _, item := range said.List("tool_calls") {
		call, function := asObject(item), asObject(item).Object("function")
		// Some servers give every call the index 0, or none. Each call's first piece has its id and its name.
		if begun := a.draftAt(call.Get("index")); begun.finish == nil || function.Text("name") != "" && (call.Text("id") == "" || call.Text("id") != begun.id) {
			a.beginCall(call.Get("index"), call.Text("id"), function.Text("name"), function.Object("arguments"))
		}
		a.draftAt(call.Get("index")).grown.WriteString(function.Text("arguments"))
	}
	a.explanation += said.Text("refusal")
	switch reason := choice.Text("finish_reason"); {
	case a.explanation != "":
		a.finish = "refusal"
	case reason == "stop", reason == "tool_calls", reason == "eos", reason == "eos_token":
		a.finish = stopped
	case reason == "length":
		a.finish = cutShort
	case reason != "":
		a.finish = reason
	}
}
