// Package gemini holds the component text, which calls Google's Gemini models.
package gemini

import (
	"bgltools/runtime/component"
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
			"The environment variable `GOOGLE_GEMINI_BASE_URL` replaces the service's address. " +
			"A loaded kit that has a `text` of its own takes this one's place. " +
			"It was tested only against a local server, not against Google's.",
		Replaceable: true,
		Settings:    []component.Setting{{Name: modelSetting}, {Name: addressSetting, FromEnvironment: true}},
		Ports: component.Ports{
			Inputs: []component.Port{
				{Name: "text", Type: component.String, Default: "",
					Doc: "What the user says, added to `context` as its last turn."},
				{Name: "context", Type: component.Array, Default: none,
					Doc: "The conversation so far: turns with a `role` and `parts`. `$metadata` turns are left out, and `tool` turns count as the user's."},
				{Name: "systemInstruction", Type: component.String | component.Object, Default: "",
					Doc: "Standing orders for the model: a string, or an object with `parts`."},
				{Name: "model", Type: component.String, Default: flashModel, Choices: []string{flashModel, proModel},
					Doc: "The model's name. The retired `gemini-1.5-flash*` and `gemini-1.5-pro*` are sent as `" + flashModel + "` and `" + proModel +
						"`. The config's `geminiModel` replaces these, and the default."},
				{Name: "responseMimeType", Type: component.String, Default: plainText, Choices: []string{plainText, jsonText},
					Doc: "The form of the answer. With JSON, the model's earlier function calls are left out of the conversation."},
				{Name: "tools", Type: component.Array, Default: none,
					Doc: "The functions that the model may call, each with a `name`, a `description` and `parameters`."},
				{Name: "safetySettings", Type: component.Array, Default: none,
					Doc: "A `threshold` for each `category` of harm. An empty list turns off the blocking of harassment, and of sexual and dangerous content."},
				{Name: "stopSequences", Type: component.Array, Default: none,
					Doc: "Strings at which the model stops."},
				{Name: "retry", Type: component.Number, Default: defaultRetries,
					Doc: "How many more times to ask after a failure. The errors 400, 404 and 429 are never retried."},
				{Name: "useStreaming", Type: component.Boolean, Default: false,
					Doc: "Deprecated: asks for a stream, and then gives no output."},
			},
			OneOf: []string{"text", "context"},
			Outputs: []component.Port{
				{Name: "context", Type: component.Object, Doc: "The model's turn, with its `role` and `parts`."},
				{Name: "text", Type: component.String, Doc: "The text of that turn's first part. There is none when that part is a function call."},
			},
		},
		Run: generate,
	}}
}
