package models

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"

	"bgltools/runtime/lang/validate"
	"bgltools/schema/value"
)

const (
	flashModel = "gemini-flash-latest"
	liteModel  = "gemini-flash-lite-latest"
	imageModel = "gemini-3.1-flash-image"
	proModel   = "gemini-pro-latest"

	modelsPath = "/v1beta/models/"
	// noSignature is Google's stand-in for the thought signature of a call that has none.
	noSignature = "skip_thought_signature_validator"
)

// gemini speaks generateContent.
var gemini = &provider{
	prefix: "gemini", keyName: "GEMINI_KEY", addressName: "GOOGLE_GEMINI_BASE_URL", address: "https://generativelanguage.googleapis.com",
	header: func(key string) http.Header { return http.Header{"X-Goog-Api-Key": {key}} },
	body:   geminiBody,
	route: func(to target, body *value.Object, streams bool) (string, *value.Object) {
		if streams {
			return modelsPath + url.PathEscape(to.model) + ":streamGenerateContent?alt=sse", body
		}
		return modelsPath + url.PathEscape(to.model) + ":generateContent", body
	},
	read: readGemini,
}

func geminiBody(q *question) (*value.Object, error) {
	turns := q.arranged(func(_ string, part value.Value) bool { return isAnthropicThought(part) })
	signCalls(turns)
	body := value.ObjectOf("contents", contents(turns))
	if len(q.instruction) > 0 {
		body.Set("systemInstruction", value.ObjectOf("parts", q.instruction))
	}
	body.Set("safetySettings", safetySettings(q.safety))
	config := q.config
	if q.schema != nil {
		config = config.Overlay(value.ObjectOf(jsonSchemaKey, q.schema))
	}
	if config.Len() > 0 {
		body.Set("generationConfig", validate.Numbers(config))
	}
	tools := q.ownTools
	if len(q.functions) > 0 {
		tools = append(toolList(validate.Numbers(q.functions)), tools...)
	}
	if len(tools) > 0 {
		body.Set("tools", tools)
	}
	return body, nil
}

func contents(turns []turn) []value.Value {
	list := make([]value.Value, len(turns))
	for i, t := range turns {
		list[i] = t.content()
	}
	return list
}

func toolList(functions value.Value) []value.Value {
	return []value.Value{value.ObjectOf("functionDeclarations", functions)}
}

func safetySettings(given value.Value) value.Value {
	if hasItems(given) || asObject(given).Len() > 0 {
		return given
	}
	var settings []value.Value
	for _, harm := range []string{"SEXUALLY_EXPLICIT", "HARASSMENT", "DANGEROUS_CONTENT"} {
		settings = append(settings, value.ObjectOf("category", "HARM_CATEGORY_"+harm, "threshold", "BLOCK_NONE"))
	}
	return settings
}

// signCalls marks the calls that lack a thought signature where the service demands one:
// the first call of each of the model's turns since the user last spoke.
func signCalls(turns []turn) {
	for _, t := range slices.Backward(turns) {
		if t.role == userRole && !isResponse(t.parts[0]) {
			return
		}
		if i := slices.IndexFunc(t.parts, isCall); i >= 0 {
			if call := asObject(t.parts[i]); field(call, "thoughtSignature") == nil {
				t.parts[i] = call.Overlay(value.ObjectOf("thoughtSignature", noSignature))
			}
		}
	}
}

// readGemini reads only the first candidate.
func readGemini(a *answer, chunk *value.Object) {
	a.usage = cmp.Or(chunk.Object("usageMetadata"), a.usage)
	if fault := chunk.Object("error"); fault != nil {
		code, _ := fault.Get("code").(float64)
		a.fault, a.faultMayPass = fault, isBusy(int(code))
	}
	feedback := chunk.Object("promptFeedback")
	a.blocked = cmp.Or(a.blocked, feedback.Text("blockReason"))
	a.explanation = cmp.Or(a.explanation, feedback.Text("blockReasonMessage"))

	candidate := firstChoice(chunk.List("candidates"))
	a.finish = cmp.Or(candidate.Text("finishReason"), a.finish)
	a.explanation = cmp.Or(candidate.Text("finishMessage"), a.explanation)
	a.token = cmp.Or(candidate.Text("continuationToken"), a.token)
	a.content = cmp.Or(a.content, candidate.Object("content"))
	for i, part := range candidate.Object("content").List("parts") {
		// Only the first can go on from an earlier chunk. A part with a thought signature must stay as it came.
		if text, isText := asObject(part).Get("text").(string); isText && i == 0 && asObject(part).Len() == 1 {
			a.addText(text)
		} else {
			a.addPart(part)
		}
	}
}
