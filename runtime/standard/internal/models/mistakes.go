package models

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"bgltools/runtime/component"
	"bgltools/schema/shape"
	"bgltools/schema/value"
	"bgltools/schema/words"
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

// checkQuestion finds the values that are written in another service's form, and those that the node's model cannot take.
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
	return append(mistakes, checkModel(values)...)
}

// checkModel finds a model's name that no provider has, and what the provider that the node names cannot take.
func checkModel(values component.Values) (mistakes []component.Mistake) {
	add := func(port, cause string) {
		mistakes = append(mistakes, component.Mistake{Port: port, Message: "fails, since " + cause})
	}
	named := component.Fixed(values, "model").Str()
	to := parseModel(named)
	if meant := meantModel(named); meant != "" {
		add("model", fmt.Sprintf("%q is sent to Gemini, which has no such model: write %q", named, meant))
		mistakes[0].Mend = value.ObjectOf("model", meant)
	} else if to.model == "" && to.provider != gemini {
		add("model", errNoName.Error())
	}
	config := component.Fixed(values, "generationConfig").ObjectValue()
	if component.Fixed(values, "schema").Truthy() && hasSchema(config) {
		add("generationConfig", errTwoSchemas.Error())
	}
	for key, v := range config.All() {
		isNamedAbove := slices.ContainsFunc(foreignKeys[:], func(pair [2]string) bool { return pair[0] == key })
		if _, err := to.settingName(key, v); err != nil && !isNamedAbove {
			add("generationConfig", err.Error())
		}
	}
	// Any other form is no port's choice for any provider, and has a finding of its own.
	if form := component.Fixed(values, formKey).Str(); slices.Contains(answerForms, form) {
		if _, err := to.settingName(formKey, form); err != nil {
			add(formKey, err.Error())
		}
	}
	return mistakes
}

// meantModel returns the right name for a model that is not Google's, and would be sent there. It is "" for any other.
func meantModel(named string) string {
	prefix, rest, hasSlash := strings.Cut(named, "/")
	known := []string{"models", "tunedModels"}
	for _, p := range providers {
		known = append(known, p.prefix)
	}
	begins := func(families ...string) bool {
		return slices.ContainsFunc(families, func(family string) bool { return strings.HasPrefix(strings.ToLower(named), family) })
	}
	near, isNear := words.Near(prefix, known)
	switch {
	case hasSlash && slices.Contains(known, prefix):
		return ""
	case hasSlash && isNear:
		return near + "/" + rest
	case begins("google/"):
		return gemini.prefix + "/" + rest
	case begins("ollama/", "claude/"):
		return cmp.Or(meantModel(rest), openAI.prefix+"/"+rest)
	case begins("claude"):
		return anthropic.prefix + "/" + named
	case hasSlash, strings.Contains(named, ":"), begins("gpt-", "o1", "o3", "o4", "llama", "mistral", "qwen", "deepseek", "phi"):
		return openAI.prefix + "/" + named
	}
	return ""
}

// refineAnswer takes away the output "json" of a node that has no schema.
func refineAnswer(site component.Site, ports *component.Ports) {
	if component.Absent(site, "schema") {
		ports.Outputs = slices.DeleteFunc(ports.Outputs, func(port component.Port) bool { return port.Name == "json" })
	}
}
