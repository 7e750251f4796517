package models

import (
	"fmt"

	"bgltools/runtime/component"
	"bgltools/schema/shape"
)

// generationKeys are the settings that belong in "generationConfig", under Gemini's names and under other services'.
var generationKeys = []string{
	"temperature", "topP", "topK", "maxOutputTokens", "maxTokens", "maxCompletionTokens", "candidateCount", "seed",
	"presencePenalty", "frequencyPenalty", "thinkingConfig", "responseModalities",
}

// foreignKeys pairs other services' settings with what stands for them here.
var foreignKeys = [...][2]string{
	{"max_tokens", `"maxOutputTokens"`}, {"maxTokens", `"maxOutputTokens"`}, {"max_completion_tokens", `"maxOutputTokens"`},
	{"stop", `"stopSequences"`}, {"response_format", `the port "schema"`}, {"model", `the port "model"`},
}

// checkQuestion finds the values that are written in another service's form.
func checkQuestion(values component.Values) (mistakes []component.Mistake) {
	add := func(port, format string, args ...any) {
		mistakes = append(mistakes, component.Mistake{Port: port, Message: fmt.Sprintf(format, args...)})
	}
	inputs := values.Inputs()
	const form = `{"role": "user", "parts": [{"text": "Hi"}]}`
	switch turns := inputs.Member("context").Items(); {
	case turns == shape.Never:
	case !turns.May(shape.Object):
		add("context", "fails, since each item of its context is %s, and must be a turn such as %s", turns.Kinds(), form)
	case !turns.Lists("parts") && turns.Others() != shape.Open && (turns.Lists("content") || turns.Lists("text")):
		add("context", `fails, since the turns of its context have no "parts": write each as %s`, form)
	case turns.Lists("parts") && turns.Member("parts") != shape.Never && !turns.Member("parts").May(shape.Array):
		add("context", `fails, since the "parts" of a turn must be a list, as in %s`, form)
	}
	if instruction := inputs.Member("systemInstruction"); instruction.Kinds() == shape.Object && instruction.Member("parts") == shape.Never {
		add("systemInstruction", `fails, since its system instruction is neither a string nor an object with "parts"`)
	}
	for _, key := range foreignKeys {
		if inputs.Member("generationConfig").Lists(key[0]) {
			add("generationConfig", "fails, since %q is no setting under Gemini's names, which every model takes here: use %s", key[0], key[1])
		}
	}
	if tools := inputs.Member("tools").Items(); tools.Lists("function") && tools.Lists("type") && !tools.Lists("name") {
		add("tools", `fails, since its tools are in OpenAI's form: list each "function" by itself, with its "name", "description" and "parameters"`)
	}
	return mistakes
}
