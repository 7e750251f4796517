package gemini

import (
	"net/url"
	"slices"
	"strings"

	"bgltools/runtime/component"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// migrate lets older recordings answer. They hold the request that Breadboard's Gemini kit sends, with the key in its query.
// That runs the results of tools together with the user's text, so today's request cannot be rebuilt from it.
// Both are reduced to what they have in common.
func migrate(post component.Post, isRecorded bool, setting func(string) string) []component.Post {
	r, ok := parseRequest(post)
	switch {
	case !ok || r.keyed != isRecorded:
		return nil
	case !isRecorded:
		return []component.Post{r.reduce(false), r.reduce(true)}
	}
	folded := foldedInstruction(r.model)
	r.model = currentModel(r.model, setting(modelSetting))
	if tools := r.body.Object("tools"); tools != nil {
		r.body = r.body.Overlay(value.ObjectOf("tools", toolList(tools.Get("function_declarations"))))
	}
	return []component.Post{r.reduce(folded)}
}

// foldedInstruction reports whether the older form put a model's system instruction at the start of the last turn.
func foldedInstruction(model string) bool { return model == "gemini-pro" || model == "gemini-ultra" }

type request struct {
	base, model      string
	streaming, keyed bool
	body             *value.Object
}

func parseRequest(post component.Post) (r request, ok bool) {
	path, query, _ := strings.Cut(post.URL, "?")
	base, resource, _ := strings.Cut(path, modelsPath)
	model, method, _ := strings.Cut(resource, ":")
	if method != "generateContent" && method != "streamGenerateContent" {
		return r, false
	}
	model, _ = url.PathUnescape(model)
	parsed, _ := jsontree.Decode(string(post.Body))
	r = request{base, model, method != "generateContent", strings.Contains("&"+query, "&key="), asObject(parsed)}
	return r, r.body.Has("contents")
}

func (r request) reduce(folded bool) component.Post {
	turns, _ := readTurns(r.body.Get("contents"), nil) // What is no conversation is left empty.
	if r.body.Object("generationConfig").Text("responseMimeType") == jsonText {
		dropCalls(turns)
	}
	turns = flatten(turns)
	instruction, _ := instructionParts(r.body.Get("systemInstruction"))
	if folded && len(turns) > 0 {
		last := &turns[len(turns)-1]
		last.parts, instruction = slices.Concat(instruction, last.parts), nil
	}
	for i, t := range turns {
		// Today's form puts results in the order of their calls, and their images after them.
		if i > 0 && callsIn(turns[i-1]) != nil {
			slices.SortFunc(t.parts, func(a, b value.Value) int { return strings.Compare(value.JSON(a), value.JSON(b)) })
		}
	}
	body := r.body.Overlay(value.ObjectOf("contents", contents(turns), "systemInstruction", instruction, "folded", folded))
	return component.Post{URL: address(r.base, r.model, r.streaming), Body: []byte(value.JSON(body))}
}

// flatten undoes arrange: responses become text, what it added goes, and the turns of one speaker are joined.
func flatten(turns []turn) (flat []turn) {
	for _, t := range turns {
		var parts []value.Value
		for _, part := range t.parts {
			parts = append(parts, flatParts(part, t.role)...)
		}
		switch last := len(flat) - 1; {
		case len(parts) == 0:
		case last >= 0 && flat[last].role == t.role:
			flat[last].parts = append(flat[last].parts, parts...)
		default:
			flat = append(flat, turn{role: t.role, parts: parts})
		}
	}
	return flat
}

func flatParts(part value.Value, role string) (parts []value.Value) {
	object := asObject(part)
	content := object.Object("functionResponse").Object("response")
	switch {
	case role == modelRole && object.Text("thoughtSignature") == noSignature:
		return []value.Value{object.Without("thoughtSignature")}
	case role == modelRole:
		return []value.Value{part}
	case content.Text("error") == noResult, object.Text("text") == goOn:
		return nil
	case content.Len() == 1 && content.Has("output"):
		texts, isList := content.Get("output").([]value.Value)
		if !isList {
			texts = []value.Value{content.Get("output")}
		}
		for _, text := range texts {
			parts = append(parts, flatParts(textPart(text), role)...)
		}
		return parts
	case object.Has("text"):
		return []value.Value{textPart(object.Get("text"))}
	}
	return []value.Value{asPlainPart(part)}
}
