// Package models holds the components text and agent, which ask a language model.
//
// A board speaks Gemini's language to every model. A question is read from the ports once, a provider
// translates it and the reply, and ask.go has the one loop that checks an answer and tries again.
package models

import (
	"slices"

	"bgltools/runtime/component"
	"bgltools/schema/jsontree"
	"bgltools/schema/shape"
	"bgltools/schema/value"
)

// OverrideSetting names the model that replaces that of every node. No config can set it.
const OverrideSetting = "--model"

const (
	// modelSetting is the config's model. Earlier configs have it under olderModelSetting.
	modelSetting      = "model"
	olderModelSetting = "geminiModel"

	plainText = "text/plain"
	jsonText  = "application/json"
	pdf       = "application/pdf"

	defaultRetries = 4.0
	defaultRounds  = 10.0
)

var answerForms = []string{plainText, jsonText, "application/xml", "application/yaml", "text/x.enum"}

// Components returns the definitions of this package.
func Components() []*component.Definition { return []*component.Definition{text(), agent()} }

func text() *component.Definition {
	return &component.Definition{
		Name: "text",
		Doc: "Asks a language model to continue a conversation. " +
			"It needs `text` or `context`. The `model` chooses the provider, and with it the secret and the environment variable for the address. " +
			"An answer that was blocked fails the node, and so does one that was cut short, unless `generationConfig` set the limit. " +
			"A loaded kit that has a `text` of its own takes this one's place.",
		Replaceable: true,
		Settings:    settings(),
		Ports: component.Ports{
			Inputs: append(questionPorts(),
				component.Port{Name: "tools", Type: component.Array, Aliases: []string{"functions"}, Default: []value.Value{},
					Doc: "The functions that the model may call, each with a `name`, a `description` and `parameters`, and any of Google's own tools, such as `{\"googleSearch\": {}}`."},
				component.Port{Name: "useStreaming", Type: component.Boolean, Default: false,
					Doc: "Deprecated: asks for a stream even when nobody watches. The outputs are the same."},
			),
			OneOf:   []string{"text", "context"},
			Outputs: slices.Insert(answerPorts(), 0, component.Port{Name: "context", Type: component.Object, Doc: "The model's turn, with its `role` and `parts`."}),
		},
		Refine: refineAnswer,
		Check:  checkQuestion,
		Gives: func(flow component.Flow) *shape.Shape {
			return shape.Overlay(component.Giving("context", shape.Content()), answerShape(flow))
		},
		Traffic: traffic,
		Run:     runText,
		Migrate: migrate,
	}
}

func agent() *component.Definition {
	return &component.Definition{
		Name: "agent",
		Doc: "Asks a language model, calls the boards that it asks for, and asks again until it answers with no call. " +
			"A refused argument, an unknown tool and a tool's failure go back to the model. " +
			"Only a tool's entry inputs get the arguments. Any other input is put to the user on each call, so a tool can ask for approval.",
		Replaceable: true,
		Settings:    settings(),
		Ports: component.Ports{
			Inputs: append(questionPorts(),
				component.Port{Name: "tools", Type: component.Array, Aliases: []string{"functions"}, Default: []value.Value{}, Holds: component.BoardList,
					Doc: "The boards that the model may call, each as `invoke` takes it. The model sees a board's `title`, its `description`, and the ports of its entry inputs."},
				component.Port{Name: "maxRounds", Type: component.Number, Default: defaultRounds, Aliases: []string{"maxIterations", "maxTurns", "maxSteps"},
					Doc: "How many answers in a row may call tools before the node fails."},
			),
			OneOf:   []string{"text", "context"},
			Outputs: answerPorts(),
		},
		Gives:   answerShape,
		Traffic: traffic,
		Run:     runAgent,
		Refine:  refineAnswer,
		Check:   checkQuestion,
	}
}

func settings() []component.Setting {
	all := []component.Setting{{Name: modelSetting}, {Name: olderModelSetting}}
	for _, p := range providers {
		all = append(all, component.Setting{Name: p.addressName, FromEnvironment: true}, component.Setting{Name: p.keyName, IsGrant: true})
	}
	return all
}

func questionPorts() []component.Port {
	none := []value.Value{}
	return []component.Port{
		{Name: "text", Type: component.String, Default: "", Aliases: []string{"prompt", "input", "message", "question"},
			Doc: "What the user says, added to `context` as its last turn."},
		{Name: "context", Type: component.Array, Accepts: component.Array, Default: none, Aliases: []string{"messages", "history", "contents", "conversation"},
			Doc: "The conversation so far: turns with a `role` and `parts`. `$metadata` turns are left out, and what follows a `functionCall` is sent as its response. " +
				"If the model spoke last, the user says `" + goOn + "`"},
		{Name: "systemInstruction", Type: component.String | component.Object, Accepts: component.String | component.Object, Default: "",
			Aliases: []string{"system", "systemPrompt", "systemMessage", "instruction", "instructions", "persona"},
			Doc:     "Standing orders for the model: a string, or an object with `parts`."},
		{Name: "model", Type: component.String, Default: flashModel, Choices: []string{flashModel, liteModel, proModel, "openai/", "anthropic/"},
			Doc: "A Gemini model's name, `openai/NAME` for any server that speaks Chat Completions, or `anthropic/NAME`. " +
				"A retired Gemini model is sent as the current one of its kind. The config's `model` replaces those and the default, and `--model` replaces any."},
		{Name: "schema", Type: component.Object | component.String, Holds: component.ValueSchema, Aliases: []string{"responseSchema", "responseFormat", "jsonSchema"},
			Doc: "A JSON Schema of the answer. One that does not fit is asked for again with its fault, as `retry` allows."},
		{Name: "responseMimeType", Type: component.String, Default: plainText, Choices: []string{plainText, jsonText},
			Allowed: answerForms,
			Doc:     "The form of the answer. With JSON and no `tools`, the model's earlier function calls are left out of the conversation."},
		{Name: "generationConfig", Type: component.Object, Accepts: component.Object, Keys: generationKeys,
			Doc: "Settings under Gemini's names, such as `temperature` and `maxOutputTokens`. Gemini gets them as they are, and one that another provider cannot take fails the node. " +
				"The ports `responseMimeType` and `stopSequences` fill those keys where they are absent."},
		{Name: "safetySettings", Type: component.Array, Default: none,
			Doc: "For Gemini alone, a `threshold` for each `category` of harm. An empty list turns off the blocking of harassment, and of sexual and dangerous content."},
		{Name: "stopSequences", Type: component.Array, Default: none, Aliases: []string{"stop"},
			Doc: "Strings at which the model stops."},
		{Name: "retry", Type: component.Number, Default: defaultRetries, Aliases: []string{"retries", "maxRetries"},
			Doc: "How many more times to ask after HTTP 408, 429 or 5xx, a network failure, or an answer that is empty, malformed or does not fit `schema`. " +
				"The wait doubles from a second, unless the service names one."},
	}
}

func answerPorts() []component.Port {
	return []component.Port{
		{Name: "text", Type: component.String, Doc: "The answer's text parts, joined, without its thoughts. There is none when it has only function calls."},
		{Name: "json", Doc: "With `schema`, the parsed answer."},
		{Name: "conversation", Type: component.Array, Doc: "`context`, the user's `text` and all that followed, as the next node takes it for its `context`."},
	}
}

func answerShape(flow component.Flow) *shape.Shape {
	results := shape.Overlay(component.Giving("text", shape.Of(shape.String)), component.Giving("conversation", shape.ArrayOf(shape.Content())))
	if component.Absent(flow, "schema") {
		return results
	}
	schema := component.Fixed(flow, "schema")
	if schema.Is(jsontree.String) {
		schema, _ = jsontree.Parse(schema.Text())
	}
	return shape.Overlay(results, component.Giving("json", shape.OfSchema(schema)))
}
