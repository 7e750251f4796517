package gemini

import (
	"errors"
	"slices"

	"bgltools/schema/value"
)

func newBody(inputs *value.Object) (*value.Object, error) {
	turns, err := readTurns(inputs.Get("context"), inputs.Get("text"))
	if err != nil {
		return nil, err
	}
	instruction, err := instructionParts(inputs.Get("systemInstruction"))
	if err != nil {
		return nil, err
	}
	config, err := generationConfig(inputs)
	if err != nil {
		return nil, err
	}
	hasTools := hasItems(inputs.Get("tools"))
	// Not every model takes calls when it is to answer in JSON. One that is given tools must see its calls, or it repeats them.
	if config.Text("responseMimeType") == jsonText && !hasTools {
		dropCalls(turns)
	}
	body := value.ObjectOf("contents", contents(arrange(turns)))
	if len(instruction) > 0 {
		body.Set("systemInstruction", value.ObjectOf("parts", instruction))
	}
	body.Set("safetySettings", safetySettings(inputs))
	if config.Len() > 0 {
		body.Set("generationConfig", config)
	}
	if hasTools {
		body.Set("tools", toolList(inputs.Get("tools")))
	}
	return body, nil
}

func contents(turns []turn) []value.Value {
	list := make([]value.Value, len(turns))
	for i, t := range turns {
		list[i] = value.ObjectOf("role", t.role, "parts", t.parts)
	}
	return list
}

func toolList(functions value.Value) []value.Value {
	return []value.Value{value.ObjectOf("functionDeclarations", functions)}
}

func instructionParts(instruction value.Value) ([]value.Value, error) {
	if value.Empty(instruction) {
		return nil, nil
	}
	if text, isText := instruction.(string); isText {
		return []value.Value{textPart(text)}, nil
	}
	if parts := asObject(instruction).List("parts"); len(parts) > 0 {
		return slices.DeleteFunc(slices.Clone(parts), isBlank), nil
	}
	return nil, errors.New(`the port "systemInstruction" needs a string or an object with "parts", and holds ` + value.JSON(instruction))
}

// generationConfig returns that port's value, with what it lacks filled in from the other ports.
func generationConfig(inputs *value.Object) (*value.Object, error) {
	given := inputs.Get("generationConfig")
	if asObject(given) == nil && !value.Empty(given) {
		return nil, errors.New(`the port "generationConfig" needs an object, and holds ` + value.JSON(given))
	}
	config := value.NewObject(2).Overlay(asObject(given))
	if stops := inputs.Get("stopSequences"); hasItems(stops) && !sets(config, "stopSequences", "stop_sequences") {
		config.Set("stopSequences", stops)
	}
	switch kind := inputs.Get("responseMimeType"); {
	case sets(config, "responseMimeType", "response_mime_type"):
	case !value.Empty(kind):
		config.Set("responseMimeType", kind)
	case sets(config, "responseSchema", "response_schema", "responseJsonSchema", "response_json_schema"):
		config.Set("responseMimeType", jsonText) // The service refuses a schema for plain text.
	case kind == nil:
		config.Set("responseMimeType", plainText)
	}
	return config, nil
}

// sets reports whether config has any of these keys. The service reads each in camel case and in snake case.
func sets(config *value.Object, keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return config.Get(key) != nil })
}

func safetySettings(inputs *value.Object) value.Value {
	if given := inputs.Get("safetySettings"); hasItems(given) || inputs.Object("safetySettings").Len() > 0 {
		return given
	}
	var settings []value.Value
	for _, harm := range []string{"SEXUALLY_EXPLICIT", "HARASSMENT", "DANGEROUS_CONTENT"} {
		settings = append(settings, value.ObjectOf("category", "HARM_CATEGORY_"+harm, "threshold", "BLOCK_NONE"))
	}
	return settings
}

// hasItems reports whether v has a length above 0 in JavaScript.
func hasItems(v value.Value) bool {
	list, _ := v.([]value.Value)
	text, _ := v.(string)
	return len(list) > 0 || text != ""
}
