// Package gemini holds the component text, which calls Google's Gemini models.
package gemini

import (
	"bgltools/runtime/component"
	"bgltools/schema/shape"
	"bgltools/schema/value"
)

const (
	keyName        = "GEMINI_KEY"
	serviceAddress = "https://generativelanguage.googleapis.com"
	flashModel     = "gemini-flash-latest"
	proModel       = "gemini-pro-latest"
	plainText      = "text/plain"
	jsonText       = "application/json"
	defaultRetries = 1.0
	addressSetting = "GOOGLE_GEMINI_BASE_URL"
	modelSetting   = "geminiModel"
)

// Components returns the definitions of this package.
func Components() []*component.Definition {
	none := []value.Value{}
	return []*component.Definition{{
		Name: "text",
		Doc: "Asks a Gemini model to continue a conversation. " +
			"It needs `text` or `context`, and the secret `" + keyName + "`. " +
			"An answer that was blocked fails the node, and so does one that was cut short, unless `generationConfig` set the limit. " +
			"The environment variable `GOOGLE_GEMINI_BASE_URL` replaces the service's address. " +
			"A loaded kit that has a `text` of its own takes this one's place.",
		Replaceable: true,
		Settings:    []component.Setting{{Name: modelSetting}, {Name: addressSetting, FromEnvironment: true}},
		Ports: component.Ports{
			Inputs: []component.Port{
				{Name: "text", Type: component.String, Default: "",
					Doc: "What the user says, added to `context` as its last turn."},
				{Name: "context", Type: component.Array, Default: none,
					Doc: "The conversation so far: turns with a `role` and `parts`. `$metadata` turns are left out, and what follows a `functionCall` is sent as its response. " +
						"If the model spoke last, the user says `" + goOn + "`"},
				{Name: "systemInstruction", Type: component.String | component.Object, Default: "",
					Doc: "Standing orders for the model: a string, or an object with `parts`."},
				{Name: "model", Type: component.String, Default: flashModel, Choices: []string{flashModel, proModel},
					Doc: "The model's name. The retired flash and pro models, those before 2.5, are sent as `" + flashModel + "` and `" + proModel +
						"`. The config's `geminiModel` replaces these, and the default."},
				{Name: "responseMimeType", Type: component.String, Default: plainText, Choices: []string{plainText, jsonText},
					Allowed: []string{plainText, jsonText, "application/xml", "application/yaml", "text/x.enum"},
					Doc:     "The form of the answer. With JSON and no `tools`, the model's earlier function calls are left out of the conversation."},
				{Name: "generationConfig", Type: component.Object,
					Doc: "Gemini's settings, such as `temperature`, `maxOutputTokens` and `responseSchema`, sent as they are. " +
						"The ports `responseMimeType` and `stopSequences` fill those keys where they are absent. With a schema, the form defaults to JSON."},
				{Name: "tools", Type: component.Array, Default: none,
					Doc: "The functions that the model may call, each with a `name`, a `description` and `parameters`."},
				{Name: "safetySettings", Type: component.Array, Default: none,
					Doc: "A `threshold` for each `category` of harm. An empty list turns off the blocking of harassment, and of sexual and dangerous content."},
				{Name: "stopSequences", Type: component.Array, Default: none,
					Doc: "Strings at which the model stops."},
				{Name: "retry", Type: component.Number, Default: defaultRetries,
					Doc: "How many more times to ask after HTTP 429 or 5xx, a network failure, or an empty reply. The wait doubles from a second, unless the service names one."},
				{Name: "useStreaming", Type: component.Boolean, Default: false,
					Doc: "Deprecated: asks for a stream. The outputs are the same, once it has ended."},
			},
			OneOf: []string{"text", "context"},
			Outputs: []component.Port{
				{Name: "context", Type: component.Object, Doc: "The model's turn, with its `role` and `parts`."},
				{Name: "text", Type: component.String, Doc: "That turn's text parts, joined, without its thoughts. There is none when it has only function calls."},
			},
		},
		Gives: func(component.Flow) *shape.Shape {
			return shape.Overlay(component.Giving("context", shape.Content()), component.Giving("text", shape.Of(shape.String)))
		},
		Run:     generate,
		Migrate: migrate,
	}}
}
