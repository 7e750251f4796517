package models

import (
	"net/http"
	"slices"
	"strings"

	"bgltools/schema/value"
)

const (
	messagesPath = "/v1/messages"
	// defaultMaxTokens is sent where the board sets no limit, since the service needs one.
	defaultMaxTokens = 16384.0
	// thoughtKey holds, in a part, a block of thinking as it came. The service wants it back unchanged with a call's result.
	thoughtKey = "anthropicThought"
)

// anthropic speaks Messages.
var anthropic = &provider{
	prefix: "anthropic", keyName: "ANTHROPIC_API_KEY", addressName: "ANTHROPIC_BASE_URL", address: "https://api.anthropic.com", keyIsOptional: true,
	settings: map[string]string{
		"temperature": "temperature", "top_p": "top_p", "top_k": "top_k", "max_output_tokens": "max_tokens", "stop_sequences": "stop_sequences",
	},
	header: func(key string) http.Header {
		header := http.Header{"Anthropic-Version": {"2023-06-01"}}
		if key != "" {
			header.Set("X-Api-Key", key)
		}
		return header
	},
	body: anthropicBody,
	route: func(_ target, body *value.Object, streams bool) (string, *value.Object) {
		if streams {
			body = body.Overlay(value.ObjectOf("stream", true))
		}
		return messagesPath, body
	},
	read: readAnthropic,
}

func isAnthropicThought(part value.Value) bool { return asObject(part).Has(thoughtKey) }

func anthropicBody(q *question) (*value.Object, error) {
	body := value.ObjectOf("model", q.model, "max_tokens", defaultMaxTokens)
	system, err := q.system()
	if err != nil {
		return nil, err
	}
	if system != "" {
		body.Set("system", system)
	}
	var messages []value.Value
	for _, m := range q.messages(isAnthropicThought) {
		var blocks []value.Value
		for _, r := range m.results {
			blocks = append(blocks, value.ObjectOf("type", "tool_result", "tool_use_id", r.id, "content", r.text, "is_error", r.failed))
		}
		for _, part := range m.parts {
			block, err := anthropicBlock(q, part, m.role)
			if err != nil {
				return nil, err
			}
			blocks = append(blocks, block)
		}
		messages = append(messages, value.ObjectOf("role", chatRole(m.role), "content", blocks))
	}
	body.Set("messages", messages)

	var tools []value.Value
	for _, function := range q.functions {
		tools = append(tools, declaration(function, "input_schema"))
	}
	if tools != nil {
		body.Set("tools", tools)
	}
	if schema, ok := closedSchema(q.answerSchema()); ok {
		body.Set("output_config", value.ObjectOf("format", value.ObjectOf("type", "json_schema", "schema", schema)))
	}
	return body, q.addSettings(body)
}

func anthropicBlock(q *question, part *value.Object, role string) (value.Value, error) {
	if call := part.Object("functionCall"); call != nil {
		return value.ObjectOf("type", "tool_use", "id", call.Get("id"), "name", call.Get("name"), "input", call.Get("args")), nil
	}
	if isAnthropicThought(part) {
		return part.Get(thoughtKey), nil
	}
	c, err := q.contentOf(part)
	source := value.ObjectOf("type", "base64", "media_type", c.mimeType, "data", c.data)
	if c.url != "" {
		source = value.ObjectOf("type", "url", "url", c.url)
	}
	switch {
	case err != nil:
		return nil, err
	case c.isText:
		return value.ObjectOf("type", "text", "text", c.text), nil
	case role == userRole && slices.Contains([]string{"image/jpeg", "image/png", "image/gif", "image/webp"}, c.mimeType):
		return value.ObjectOf("type", "image", "source", source), nil
	case role == userRole && c.mimeType == pdf:
		return value.ObjectOf("type", "document", "source", source), nil
	}
	return nil, q.cannotTakeFile(c, role)
}

// closedSchema returns the part of a schema that the service can hold a model to: it takes no bounds, and only objects that list
// their keys. The instruction has the whole schema. ok is false where no such part would allow the answers that are wanted.
func closedSchema(schema *value.Object) (closed *value.Object, ok bool) {
	ok = schema.Has("type") || schema.Has("anyOf") || schema.Has("enum") || schema.Has("const")
	closed = value.NewObject(schema.Len())
	for key, v := range schema.All() {
		switch key {
		case "type", "properties", "required", "items", "anyOf", "enum", "const", "description", "title":
			closed.Set(key, v)
		case "$ref", "allOf", "oneOf", "patternProperties", "prefixItems", "nullable":
			ok = false
		case "additionalProperties":
			ok = ok && v == false
		}
	}
	if strings.Contains(value.JSON(schema.Get("type")), "object") {
		ok = ok && schema.Object("properties").Len() > 0
		closed.Set("additionalProperties", false)
	}
	closed = mapSubschemas(closed, func(inner value.Value) value.Value {
		closed, innerOK := closedSchema(asObject(inner))
		ok = ok && innerOK
		return closed
	})
	return closed, ok
}

func readAnthropic(a *answer, event *value.Object) {
	index, delta := event.Get("index"), event.Object("delta")
	switch event.Text("type") {
	case "message_start":
		readAnthropicMessage(a, event.Object("message"))
	case "content_block_start":
		beginAnthropicBlock(a, index, event.Object("content_block"))
	case "content_block_delta":
		if text := delta.Text("text"); text != "" {
			a.addText(text)
		}
		block := a.draftAt(index)
		block.grown.WriteString(delta.Text("partial_json") + delta.Text("thinking"))
		block.signature += delta.Text("signature")
	case "message_delta":
		readAnthropicMessage(a, delta.Overlay(value.ObjectOf("usage", event.Get("usage"))))
	case "error":
		kind := event.Object("error").Text("type")
		a.fault = event.Get("error")
		a.faultMayPass = slices.Contains([]string{"overloaded_error", "api_error", "rate_limit_error", "timeout_error"}, kind)
	default:
		readAnthropicMessage(a, event)
	}
}

// readAnthropicMessage reads a whole message, or as much of one as an event has.
func readAnthropicMessage(a *answer, message *value.Object) {
	for _, block := range message.List("content") {
		beginAnthropicBlock(a, nil, asObject(block))
	}
	if usage := message.Object("usage"); usage != nil {
		cached := numberIn(usage, "cache_creation_input_tokens") + numberIn(usage, "cache_read_input_tokens")
		a.countTokens(numberIn(usage, "input_tokens")+cached, numberIn(usage, "output_tokens"))
	}
	switch reason := message.Text("stop_reason"); reason {
	case "":
	case "end_turn", "stop_sequence", "tool_use":
		a.finish = stopped
	case "max_tokens":
		a.finish = cutShort
	default:
		a.finish, a.explanation = reason, message.Object("stop_details").Text("explanation")
	}
}

func beginAnthropicBlock(a *answer, index value.Value, block *value.Object) {
	switch block.Text("type") {
	case "text":
		if text := block.Text("text"); text != "" {
			a.addText(text)
		}
	case "tool_use":
		a.beginCall(index, block.Text("id"), block.Text("name"), block.Object("input"))
	case "redacted_thinking":
		a.addPart(value.ObjectOf("text", "", "thought", true, thoughtKey, block))
	case "thinking":
		thought := &draft{signature: block.Text("signature")}
		thought.grown.WriteString(block.Text("thinking"))
		thought.finish = func(text string) value.Value {
			whole := value.ObjectOf("type", "thinking", "thinking", text, "signature", thought.signature)
			return value.ObjectOf("text", text, "thought", true, thoughtKey, whole)
		}
		a.begin(index, thought)
	}
}
