package gemini

import (
	"errors"
	"fmt"
	"slices"

	"bgltools/runtime/standard/internal/netkit"
	"bgltools/schema/value"
)

// turn is one step of a conversation, with a list of parts of its own that may be changed.
type turn struct {
	given *value.Object
	role  string
	parts []value.Value
}

func (t turn) value() value.Value {
	sent := t.given.Clone()
	if t.role != "" {
		sent.Set("role", t.role)
	}
	if t.parts != nil {
		sent.Set("parts", t.parts)
	}
	return sent
}

func newBody(inputs *value.Object, model string) (*value.Object, error) {
	turns, err := conversation(inputs.Get("context"), inputs.Get("text"))
	if err != nil {
		return nil, err
	}
	instruction, err := instructionParts(inputs.Get("systemInstruction"))
	if err != nil {
		return nil, err
	}
	// The first models knew no system instruction.
	if last := len(turns) - 1; instruction != nil && last >= 0 && (model == "gemini-pro" || model == "gemini-ultra") {
		turns[last].parts, instruction = slices.Concat(instruction, turns[last].parts), nil
	}
	config := generationConfig(inputs)
	if config.Text("responseMimeType") == jsonText {
		turns = withoutFunctionCalls(turns)
	}
	contents := make([]value.Value, len(turns))
	for i, t := range turns {
		contents[i] = t.value()
	}
	body := value.ObjectOf("contents", contents)
	if instruction != nil {
		body.Set("systemInstruction", value.ObjectOf("parts", instruction))
	}
	body.Set("safetySettings", safetySettings(inputs))
	if config.Len() > 0 {
		body.Set("generationConfig", config)
	}
	if hasItems(inputs.Get("tools")) {
		body.Set("tools", value.ObjectOf("function_declarations", inputs.Get("tools")))
	}
	return body, nil
}

// conversation returns the turns that the service takes: only the user's and the model's, and no two of the user's in a row.
func conversation(context, text value.Value) ([]turn, error) {
	items, isList := context.([]value.Value)
	switch {
	case !isList && !value.Empty(context):
		return nil, errors.New(`the port "context" needs a list of turns, and holds ` + netkit.Excerpt(value.JSON(context)))
	case !value.Empty(text):
		items = append(slices.Clip(items), value.ObjectOf("role", "user", "parts", []value.Value{value.ObjectOf("text", text)}))
	case len(items) == 0:
		return nil, errors.New(`there is nothing to ask the model: the ports "text" and "context" are both empty`)
	}
	var turns []turn
	for i, item := range items {
		given, isObject := item.(*value.Object)
		if !isObject {
			return nil, fmt.Errorf(`item %d of "context" is %s, and not a turn with a "role" and "parts"`, i+1, netkit.Excerpt(value.JSON(item)))
		}
		next := turn{given, given.Text("role"), slices.Clone(given.List("parts"))}
		if next.role == "tool" {
			next.role = "user"
		}
		switch last := len(turns) - 1; {
		case next.role == "$metadata":
		case next.role == "user" && last >= 0 && turns[last].role == "user":
			turns[last].parts = append(turns[last].parts, next.parts...)
		default:
			turns = append(turns, next)
		}
	}
	return turns, nil
}

func instructionParts(instruction value.Value) ([]value.Value, error) {
	if value.Empty(instruction) {
		return nil, nil
	}
	if text, isText := instruction.(string); isText {
		return []value.Value{value.ObjectOf("text", text)}, nil
	}
	object, _ := instruction.(*value.Object)
	if parts := object.List("parts"); len(parts) > 0 {
		return parts, nil
	}
	return nil, errors.New(`the port "systemInstruction" needs a string or an object with "parts", and holds ` + netkit.Excerpt(value.JSON(instruction)))
}

// withoutFunctionCalls drops what the service refuses when it is to answer in JSON.
func withoutFunctionCalls(turns []turn) []turn {
	var kept []turn
	for _, t := range turns {
		if t.role == "model" {
			t.parts = slices.DeleteFunc(t.parts, func(part value.Value) bool {
				object, _ := part.(*value.Object)
				return object.Has("functionCall")
			})
		}
		if t.role != "model" || len(t.parts) > 0 {
			kept = append(kept, t)
		}
	}
	return kept
}

func generationConfig(inputs *value.Object) *value.Object {
	config := value.NewObject(2)
	if stops := inputs.Get("stopSequences"); hasItems(stops) {
		config.Set("stopSequences", stops)
	}
	if kind := inputs.Get("responseMimeType"); kind == nil {
		config.Set("responseMimeType", plainText)
	} else if !value.Empty(kind) {
		config.Set("responseMimeType", kind)
	}
	return config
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
