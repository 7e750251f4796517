package models

import (
	"errors"
	"slices"

	"bgltools/runtime/component"
	"bgltools/runtime/lang/validate"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// question is what a model is asked, in the language of boards, which is Gemini's.
type question struct {
	target
	// turns are as the board gave them. Each request arranges a copy.
	turns       []turn
	instruction []value.Value
	// config is "generationConfig", with what it lacks filled in from the other ports.
	config *value.Object
	// schema is that of the port, or nil.
	schema *value.Object
	safety value.Value
	// functions are declarations. ownTools are Google's own, such as {"googleSearch": {}}.
	functions, ownTools []value.Value
	// hasMisfit is set while turns end in an answer that did not fit the schema, and its fault.
	hasMisfit bool
}

var (
	errNoName     = errors.New("the model's name is missing after the provider's")
	errTwoSchemas = errors.New(`the answer has two schemas: keep the port "schema", and take the other out of "generationConfig"`)
)

// readQuestion reads every port but "tools".
func readQuestion(call component.Call, inputs *value.Object) (*question, error) {
	q := &question{target: chooseModel(inputs.Text("model"), call.Setting), safety: inputs.Get("safetySettings")}
	q.base = call.Setting(q.addressName)
	if q.model == "" {
		return nil, errNoName
	}
	context, err := call.Store().Inflate(inputs.Get("context"))
	if err != nil {
		return nil, err
	}
	if q.turns, err = readTurns(context, inputs.Get("text")); err != nil {
		return nil, err
	}
	instruction, err := call.Store().Inflate(inputs.Get("systemInstruction"))
	if err != nil {
		return nil, err
	}
	if q.instruction, err = instructionParts(instruction); err != nil {
		return nil, err
	}
	if q.schema, err = readSchema(inputs.Get("schema")); err != nil {
		return nil, err
	}
	q.config, err = generationConfig(inputs)
	return q, err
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

// readSchema refuses a schema that could judge no answer, before one is paid for.
func readSchema(given value.Value) (*value.Object, error) {
	if value.Empty(given) {
		return nil, nil
	}
	if err := validate.Usable(given); err != nil {
		return nil, err
	}
	if text, isText := given.(string); isText {
		given, _ = jsontree.Decode(validate.Unfenced(text)) // It is usable, so it is JSON.
	}
	if asObject(given) == nil {
		return nil, errors.New(`the port "schema" needs a JSON Schema as an object, and holds ` + value.JSON(given))
	}
	return asObject(given), nil
}

// The keys of "generationConfig" that say what form the answer has.
const (
	formKey         = "responseMimeType"
	jsonSchemaKey   = "responseJsonSchema"
	googleSchemaKey = "responseSchema"
)

func generationConfig(inputs *value.Object) (*value.Object, error) {
	given := inputs.Get("generationConfig")
	if asObject(given) == nil && !value.Empty(given) {
		return nil, errors.New(`the port "generationConfig" needs an object, and holds ` + value.JSON(given))
	}
	config := asObject(given).Clone()
	if stops := inputs.Get("stopSequences"); hasItems(stops) && field(config, "stopSequences") == nil {
		config.Set("stopSequences", stops)
	}
	switch form := inputs.Get(formKey); {
	case !value.Empty(inputs.Get("schema")) && hasSchema(config):
		return nil, errTwoSchemas
	case !value.Empty(inputs.Get("schema")):
		config = config.Without(snakeCase(formKey))
		config.Set(formKey, jsonText)
	case field(config, formKey) != nil:
	case !value.Empty(form):
		config.Set(formKey, form)
	case hasSchema(config):
		config.Set(formKey, jsonText) // The service refuses a schema for plain text.
	case form == nil:
		config.Set(formKey, plainText)
	}
	return config, nil
}

func hasSchema(config *value.Object) bool {
	return field(config, jsonSchemaKey) != nil || field(config, googleSchemaKey) != nil
}

// addTools sorts the items of the port "tools" of a text.
func (q *question) addTools(tools value.Value) error {
	list, isList := tools.([]value.Value)
	if !isList && hasItems(tools) {
		return errors.New(`the port "tools" needs a list, and holds ` + value.JSON(tools))
	}
	for _, item := range list {
		tool := asObject(item)
		declared, isGroup := field(tool, "functionDeclarations").([]value.Value)
		if isGroup {
			q.functions = append(q.functions, declared...)
			tool = tool.Without("functionDeclarations", "function_declarations")
		}
		switch {
		case !isGroup && (tool.Len() == 0 || tool.Has("name") || tool.Has("description")):
			q.functions = append(q.functions, item)
		case tool.Len() > 0:
			q.ownTools = append(q.ownTools, tool)
		}
	}
	return nil
}

func (q *question) wantsJSON() bool { return field(q.config, formKey) == jsonText }

// setsLimit reports whether the board set the limit on the answer's length.
func (q *question) setsLimit() bool { return field(q.config, "maxOutputTokens") != nil }

// arranged returns the conversation as a service takes it, without the parts that drop refuses.
func (q *question) arranged(drop func(role string, part value.Value) bool) []turn {
	turns := slices.Clone(q.turns)
	for i, t := range turns {
		turns[i].parts = slices.DeleteFunc(slices.Clone(t.parts), func(part value.Value) bool { return drop(t.role, part) })
	}
	// Not every model takes calls when it is to answer in JSON. One that is given tools must see its calls, or it repeats them.
	if q.wantsJSON() && len(q.functions) == 0 {
		dropCalls(turns)
	}
	return arrange(turns)
}

// field returns a member that Google's service reads in camel case and in snake case alike.
func field(object *value.Object, key string) value.Value {
	if v := object.Get(key); v != nil || object.Len() == 0 {
		return v
	}
	return object.Get(snakeCase(key))
}

func snakeCase(key string) string {
	snake := make([]byte, 0, len(key)+4)
	for _, c := range []byte(key) {
		if 'A' <= c && c <= 'Z' {
			snake = append(snake, '_')
			c += 'a' - 'A'
		}
		snake = append(snake, c)
	}
	return string(snake)
}

// hasItems reports whether v has a length above 0 in JavaScript.
func hasItems(v value.Value) bool {
	list, _ := v.([]value.Value)
	text, _ := v.(string)
	return len(list) > 0 || text != ""
}
