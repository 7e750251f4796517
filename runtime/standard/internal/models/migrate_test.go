package models

import (
	"slices"
	"testing"

	"bgltools/runtime/component"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

func TestOlderRecordingsAnswer(t *testing.T) {
	const (
		flash   = "gemini-1.5-flash-latest:generateContent?key=***"
		options = `, "safetySettings": [1], "responseMimeType": ""`
	)
	// The older form's turns are written as a context, and its other members as JSON.
	for _, c := range []struct {
		resource, turns, members string
		inputs                   string
		answers                  bool
	}{
		{flash, talk("user: a"), `, "tools": {"function_declarations": [1]}`, `"text": "a", "tools": [1]`, true},
		{flash, talk("user: a", "model: b"), "", talk("user: a", "model: b"), true},
		{flash, `"context": []`, "", talk("next"), true},
		{flash, talk(": a", `user: {"text":""}`), "", talk(": a", `user: {"text":""}`), true},
		{flash, talk("user: a", "model: "+unsignedF), "", talk("user: a", "model: "+unsignedF), true},
		{flash, talk("user: a", "model: f() g()", "user: r "+image+" s t b"), "", talk("user: a", "model: f() g()", "tool: r "+image+" s", "tool: t", "user: b"), true},
		{flash, talk("user: a", "model: f()", "user: "+responseF+" b"), "", talk("user: a", "model: f()", "tool: "+responseF, "user: b"), true},
		{"gemini-2.0-flash:streamGenerateContent?key=***&alt=sse", talk("user: a"), "", `"text": "a", "useStreaming": true`, true},
		{"gemini-pro:generateContent?key=***", talk("user: s a"), "", `"text": "a", "systemInstruction": "s", "model": "gemini-pro"`, true},
		{"gemini-pro:generateContent?key=***", talk("user: a"), "", `"text": "a", "model": "gemini-pro"`, true},
		{"gemini-flash-latest:generateContent", talk("user: a"), "", `"text": "a", "useStreaming": true`, true},
		{"gemini-flash-latest:generateContent", talk("user: a"), "", `"text": "a", "model": "gemini-2.0-flash-lite"`, true},
		{"gemini-flash-latest:generateContent", talk("user: a"), "", `"text": "a", "model": "gemini-2.0-flash-exp-image-generation"`, true},
		{"gemini-2.5-pro:generateContent", talk("user: a"), "", `"text": "a", "model": "gemini-2.5-pro"`, true},
		{"gemini-2.0-flash-lite:generateContent?key=***", talk("user: a"), "", `"text": "a", "model": "gemini-2.0-flash-lite"`, true},

		{flash, talk("user: a"), "", `"text": "b"`, false},
		{flash, talk("user: a"), "", `"text": "a", "model": "gemini-pro"`, false},
		{flash, talk("user: s a"), "", `"text": "a", "systemInstruction": "s"`, false},
		{flash, talk("user: a", "model: f()", "user: r"), "", talk("user: a", "model: f()", "tool: s"), false},
		{"gemini-flash-latest:generateContent", talk("user: a"), "", `"text": "a", "model": "gemini-pro"`, false},
	} {
		older := object(t, c.turns+c.members+`, "safetySettings": [1]`)
		older = older.Overlay(value.ObjectOf("contents", older.Get("context"))).Without("context")
		recorded := forms(gemini.address+modelsPath+c.resource, older, true)

		inputs := object(t, c.inputs+options)
		to := chooseModel(inputs.Text("model"), noSetting)
		path, _ := to.route(to, nil, inputs.Has("useStreaming"))
		location := "http://localhost:1/gateway" + path
		answers := slices.ContainsFunc(forms(location, bodyOf(t, c.inputs+options), false), func(sent component.Post) bool {
			return slices.ContainsFunc(recorded, func(form component.Post) bool { return sent.URL == form.URL && sameJSON(sent.Body, form.Body) })
		})
		if answers != c.answers {
			t.Errorf("%s %s answers %s: %v", c.resource, c.turns, c.inputs, answers)
		}
	}
}

func forms(location string, body *value.Object, isRecorded bool) []component.Post {
	return migrate(component.Post{URL: location, Body: []byte(value.JSON(body))}, isRecorded, noSetting)
}

func noSetting(string) string { return "" }

func sameJSON(a, b []byte) bool {
	first, _ := jsontree.Decode(string(a))
	second, _ := jsontree.Decode(string(b))
	return value.Equal(first, second)
}
