package models

import (
	"net/url"
	"slices"
	"strings"

	"bgltools/runtime/component"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// commonForm returns a request as it is sent to the provider's own address, with no stream.
func (t target) commonForm(body *value.Object) component.Post {
	t.base = ""
	path, sent := t.route(t, body, false)
	return component.Post{URL: t.url(path), Body: value.AppendJSON(nil, sent)}
}

// migrate lets an entry answer a model's request whatever address either went to, and whether or not either streamed.
//
// It lets older recordings answer too. The oldest hold the request that Breadboard's Gemini kit sends, with the key in its query.
// That runs the results of tools together with the user's text, so today's request cannot be rebuilt from it.
// Both are reduced to what they have in common.
func migrate(post component.Post, isRecorded bool, setting func(string) string) []component.Post {
	r, ok := parseRequest(post)
	switch {
	case !ok:
		return nil
	case r.provider != gemini:
		return []component.Post{r.commonForm(r.body)}
	case !isRecorded:
		forms := []component.Post{r.commonForm(r.body), r.reduce(false), r.reduce(true)}
		if r.model == liteModel || r.model == imageModel { // An earlier release sent a retired one of these kinds as plain flash.
			r.model = flashModel
			forms = append(forms, r.commonForm(r.body))
		}
		return forms
	}
	recorded, folded := r.commonForm(r.body), foldedInstruction(r.model)
	if r.target = chooseModel(r.model, setting); r.provider != gemini {
		return []component.Post{recorded}
	}
	if !r.keyed {
		return []component.Post{recorded, r.commonForm(r.body)}
	}
	if tools := r.body.Object("tools"); tools != nil {
		r.body = r.body.Overlay(value.ObjectOf("tools", toolList(tools.Get("function_declarations"))))
	}
	return []component.Post{r.reduce(folded)}
}

// foldedInstruction reports whether the older form put a model's system instruction at the start of the last turn.
func foldedInstruction(model string) bool { return model == "gemini-pro" || model == "gemini-ultra" }

// request is a POST to a model. Its body is as a provider's body function gives it.
type request struct {
	target
	keyed bool
	body  *value.Object
}

func parseRequest(post component.Post) (r request, ok bool) {
	path, query, _ := strings.Cut(post.URL, "?")
	_, resource, _ := strings.Cut(path, modelsPath)
	model, method, _ := strings.Cut(resource, ":")
	switch {
	case method == "generateContent", method == "streamGenerateContent":
		r.provider, r.keyed = gemini, strings.Contains("&"+query, "&key=")
		r.model, _ = url.PathUnescape(model)
	case strings.HasSuffix(path, completionsPath):
		r.provider = openAI
	case strings.HasSuffix(path, messagesPath):
		r.provider = anthropic
	default:
		return r, false
	}
	parsed, _ := jsontree.Decode(string(post.Body))
	r.body = asObject(parsed).Without("stream", "stream_options")
	return r, r.body.Has("contents") || r.body.Has("messages") && r.body.Has("model")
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
	return r.commonForm(body)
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
