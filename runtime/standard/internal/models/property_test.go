package models

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"bgltools/schema/value"
)

// anyConversation draws the inputs of a text, and lists the words that it says. Each word occurs once.
func anyConversation(t *rapid.T) (inputs *value.Object, said []string) {
	part := func(role string) value.Value {
		named := value.ObjectOf("name", rapid.SampledFrom([]string{"f", "g"}).Draw(t, "name"))
		if id := rapid.SampledFrom([]string{"", "", "a", "b", "not usable!", "call00002"}).Draw(t, "id"); id != "" {
			named.Set("id", id)
		}
		kinds := []value.Value{
			value.ObjectOf("functionCall", named), value.ObjectOf("functionResponse", named.Overlay(value.ObjectOf("response", value.ObjectOf("n", 1.0)))),
			value.NewObject(0), textPart(""), textPart(" \n"), value.ObjectOf("text", "", "thoughtSignature", "s"), value.ObjectOf("text", "Hm.", "thought", true),
			value.ObjectOf("text", "", "thought", true, thoughtKey, value.ObjectOf("type", "redacted_thinking", "data", "d")),
		}
		if role != modelRole && role != "assistant" {
			kinds = append(kinds, value.ObjectOf("inlineData", value.ObjectOf("mimeType", "image/png", "data", "AA==")))
		}
		if kind := rapid.IntRange(-3, len(kinds)+1).Draw(t, "kind"); kind < len(kinds) {
			return kinds[max(kind, 0)]
		}
		said = append(said, fmt.Sprintf("<%d>", len(said)))
		return textPart(said[len(said)-1])
	}
	var turns []value.Value
	for range rapid.IntRange(1, 8).Draw(t, "turns") {
		role := rapid.SampledFrom([]string{userRole, modelRole, modelRole, toolRole, "assistant", "", metadataRole}).Draw(t, "role")
		next := value.ObjectOf("role", role, "type", "split", "data", value.ObjectOf("id", "s"))
		if role != metadataRole {
			parts := make([]value.Value, rapid.IntRange(0, 4).Draw(t, "parts"))
			for i := range parts {
				parts[i] = part(role)
			}
			next = turn{role: role, parts: parts}.content()
		}
		turns = append(turns, next)
	}
	return value.ObjectOf("context", turns, "text", rapid.SampledFrom([]string{"", "Hi"}).Draw(t, "text"),
		"responseMimeType", rapid.SampledFrom([]string{plainText, plainText, jsonText}).Draw(t, "form")), said
}

func TestAnyConversationObeysEachProvidersRules(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		inputs, said := anyConversation(t)
		before := value.JSON(inputs)
		for model, obeys := range map[string]func(*value.Object) error{"gemini/m": obeysGemini, "openai/m": obeysOpenAI, "anthropic/m": obeysAnthropic} {
			body, err := translate(inputs.Overlay(value.ObjectOf("model", model)))
			if err == nil {
				err = obeys(body)
			}
			for _, word := range said {
				if strings.Count(value.JSON(body), word) != 1 {
					err = errors.Join(err, fmt.Errorf("%s is not said once", word))
				}
			}
			if err != nil || value.JSON(inputs) != before {
				t.Fatalf("%s: %v\nfrom %s\n  to %s", model, err, before, value.JSON(body))
			}
		}
	})
}

// pluck returns what read gives for each item, where that is not "".
func pluck(items []value.Value, read func(*value.Object) string) (texts []string) {
	for _, item := range items {
		if text := read(asObject(item)); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

func obeysGemini(body *value.Object) error {
	var calls []string
	last := ""
	for _, item := range body.List("contents") {
		role, parts := asObject(item).Text("role"), asObject(item).List("parts")
		responses := pluck(parts, func(part *value.Object) string { return part.Object("functionResponse").Text("name") })
		switch {
		case role != userRole && role != modelRole, len(parts) == 0, slices.ContainsFunc(parts, isBlank), slices.ContainsFunc(parts, isAnthropicThought):
			return errors.New("a turn has a foreign role or part, or is empty")
		case !slices.Equal(responses, calls), responses != nil && (len(responses) != len(parts) || role != userRole):
			return errors.New("calls are not followed by a turn of just their responses")
		}
		calls = pluck(parts, func(part *value.Object) string { return part.Object("functionCall").Text("name") })
		if calls != nil && (role != modelRole || last != userRole) {
			return errors.New("a call does not follow the user")
		}
		last = role
	}
	if last != userRole {
		return errors.New("the user does not speak last")
	}
	return nil
}

func obeysOpenAI(body *value.Object) error {
	var open, all []string
	last := "system"
	for i, item := range body.List("messages") {
		m := asObject(item)
		role := m.Text("role")
		calls := pluck(m.List("tool_calls"), func(call *value.Object) string { return call.Text("id") })
		switch {
		case role == "system" && i == 0:
		case role == "tool" && len(open) > 0 && open[0] == m.Text("tool_call_id"):
			open = open[1:]
		case role != "user" && role != "assistant", len(open) > 0:
			return errors.New("calls are not followed by just their results")
		case role == last, last == "system" && role != "user":
			return errors.New("the roles do not take turns")
		case calls == nil && strings.TrimSpace(m.Text("content")) == "" && len(m.List("content")) == 0:
			return errors.New("a message is empty")
		default:
			open, all = calls, append(all, calls...)
		}
		last = role
	}
	if len(open) > 0 || last != "user" && last != "tool" {
		return errors.New("the model speaks last")
	}
	return areUsableIDs(all)
}

func obeysAnthropic(body *value.Object) error {
	var calls, all []string
	messages := body.List("messages")
	for i, item := range messages {
		role, blocks := asObject(item).Text("role"), asObject(item).List("content")
		resultID := func(block *value.Object) string { return block.Text("tool_use_id") }
		kinds := pluck(blocks, func(block *value.Object) string {
			if block.Text("type") == "text" && strings.TrimSpace(block.Text("text")) == "" {
				return "blank"
			}
			return block.Text("type")
		})
		foreign := map[string][]string{"user": {"blank", "tool_use", "redacted_thinking"}, "assistant": {"blank", "tool_result", "image"}}[role]
		switch {
		case role != []string{"user", "assistant"}[i%2]:
			return errors.New("the roles do not take turns")
		case len(blocks) == 0, slices.ContainsFunc(kinds, func(kind string) bool { return slices.Contains(foreign, kind) }):
			return errors.New("a message is empty, or has a block that its role cannot")
		case !slices.Equal(pluck(blocks, resultID), calls), !slices.Equal(pluck(blocks[:len(calls)], resultID), calls):
			return errors.New("calls are not followed at once by their results")
		}
		calls = pluck(blocks, func(block *value.Object) string { return block.Text("id") })
		all = append(all, calls...)
	}
	if len(messages)%2 == 0 {
		return errors.New("the model speaks last")
	}
	return areUsableIDs(all)
}

func areUsableIDs(ids []string) error {
	for i, id := range ids {
		if slices.Contains(ids[:i], id) || len(id) > 40 || strings.ContainsAny(id, " !") {
			return fmt.Errorf("the id %q is repeated or malformed", id)
		}
	}
	return nil
}
