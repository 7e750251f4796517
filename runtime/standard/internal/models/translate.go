package models

import (
	"cmp"
	"fmt"
	"mime"
	"regexp"
	"slices"
	"strings"
	"sync"

	"bgltools/runtime/charset"
	"bgltools/runtime/component"
	"bgltools/runtime/lang/validate"
	"bgltools/schema/value"
)

// This file holds what the providers other than Gemini share in reading a question.

// message is a turn of a conversation in which the user begins, and the two take turns.
type message struct {
	role string
	// results answer the calls of the message before, in their order.
	results []result
	// parts are the others, calls included. Each call has an id that no other has.
	parts []*value.Object
}

type result struct {
	id, text string
	failed   bool
}

// usableID matches the ids of calls that every provider takes.
var usableID = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\w-]{1,40}$`) })

// messages leaves out Gemini's signatures, blank texts, and the thoughts that keep does not want.
func (q *question) messages(keep func(thought value.Value) bool) (messages []message) {
	turns := q.arranged(func(role string, part value.Value) bool {
		return isWordless(part) || isThought(part) && (role != modelRole || !keep(part))
	})
	turns = slices.DeleteFunc(turns, func(t turn) bool { return !slices.ContainsFunc(t.parts, isSpoken) })
	if turns[0].role != userRole {
		turns = slices.Insert(turns, 0, userSays(goOn))
	}
	used := map[string]bool{}
	var unanswered []string
	for _, t := range turns {
		if len(messages) == 0 || messages[len(messages)-1].role != t.role {
			messages = append(messages, message{role: t.role})
		}
		m := &messages[len(messages)-1]
		for _, item := range t.parts {
			part := asObject(item)
			switch {
			case isCall(part):
				call := part.Object("functionCall")
				id := call.Text("id")
				for n := len(used) + 1; used[id] || !usableID().MatchString(id); n++ {
					id = fmt.Sprintf("call%05d", n) // Mistral's models take exactly nine letters and digits.
				}
				used[id] = true
				unanswered = append(unanswered, id)
				arguments := cmp.Or(call.Object("args"), value.NewObject(0))
				m.parts = append(m.parts, value.ObjectOf("functionCall", value.ObjectOf("id", id, "name", call.Text("name"), "args", arguments)))
			case isResponse(part):
				m.results = append(m.results, resultOf(unanswered[0], part.Object("functionResponse").Get("response")))
				unanswered = unanswered[1:]
			default:
				m.parts = append(m.parts, part)
			}
		}
	}
	return messages
}

func chatRole(role string) string {
	if role == modelRole {
		return "assistant"
	}
	return role
}

func isSpoken(part value.Value) bool { return !isThought(part) }

func resultOf(id string, response value.Value) result {
	object := asObject(response)
	if object.Len() == 1 && object.Has("output") {
		response = object.Get("output")
	}
	return result{id, value.Text(response), object.Len() == 1 && object.Has("error")}
}

// content is a part that is no call: a text, or a file that is given in base64 or by its URL.
type content struct {
	isText                    bool
	text, mimeType, data, url string
}

func (q *question) contentOf(part *value.Object) (content, error) {
	if text := part.Get("text"); text != nil {
		return content{isText: true, text: value.Text(text)}, nil
	}
	file := cmp.Or(asObject(field(part, "inlineData")), asObject(field(part, "fileData")), part.Object("storedData"))
	if file == nil {
		return content{}, q.cannotTake("a part with " + value.JSON(strings.Join(part.Keys(), ", ")))
	}
	declared, _ := field(file, "mimeType").(string)
	address, _ := field(file, "fileUri").(string)
	c := content{data: file.Text("data"), url: cmp.Or(address, file.Text("handle"))}
	c.mimeType, _, _ = mime.ParseMediaType(declared) // A type that is not valid is refused as an unknown one.
	if c.url != "" || !strings.HasPrefix(c.mimeType, "text/") && c.mimeType != jsonText {
		return c, nil
	}
	data, err := component.DecodeInline(c.data)
	if err != nil {
		return c, err
	}
	text, err := charset.Decode(data, declared)
	return content{isText: true, text: text}, err
}

func (q *question) cannotTakeFile(c content, role string) error {
	what := fmt.Sprintf("a file of the type %q", c.mimeType)
	if role == modelRole {
		what += " in the model's own turn"
	} else if c.url != "" {
		what += " by its URL"
	}
	return q.cannotTake(what)
}

// system returns the instruction as text. It tells the form of the answer too,
// since a local server holds a model to a schema without showing it, and a gateway may drop it.
func (q *question) system() (string, error) {
	var texts []string
	for _, part := range q.instruction {
		c, err := q.contentOf(asObject(part))
		if err != nil || !c.isText {
			return "", q.cannotTake(`anything but text in "systemInstruction"`)
		}
		texts = append(texts, c.text)
	}
	if schema := q.answerSchema(); schema != nil {
		texts = append(texts, "Answer with JSON alone, which fits this JSON Schema: "+value.JSON(schema))
	} else if q.wantsJSON() {
		texts = append(texts, "Answer with JSON alone.")
	}
	return strings.TrimSpace(strings.Join(texts, "\n\n")), nil
}

// answerSchema returns the JSON Schema of the answer, however the board gave it, or nil.
func (q *question) answerSchema() *value.Object {
	given := cmp.Or(q.schema, asObject(field(q.config, jsonSchemaKey)), asObject(fromGoogleSchema(field(q.config, googleSchemaKey))))
	return asObject(validate.Numbers(given))
}

// addSettings translates "generationConfig" into members of a body.
func (q *question) addSettings(body *value.Object) error {
	if len(q.ownTools) > 0 {
		return q.cannotTake("the tool " + value.JSON(q.ownTools[0]))
	}
	for key, v := range q.config.All() {
		name, err := q.settingName(key, v)
		if err != nil {
			return err
		}
		if name != "" {
			body.Set(name, v)
		}
	}
	return nil
}

// settingName returns the provider's name for a key of "generationConfig", or "" for one that needs no member.
func (p *provider) settingName(key string, v value.Value) (string, error) {
	switch snake := snakeCase(key); {
	case p.settings == nil, v == nil, snake == snakeCase(jsonSchemaKey), snake == snakeCase(googleSchemaKey), snake == "candidate_count" && v == 1.0:
		return "", nil
	case snake == snakeCase(formKey) && v != plainText && v != jsonText:
		return "", p.cannotTake(value.JSON(v) + " as the form of its answer")
	case snake == snakeCase(formKey):
		return "", nil
	case p.settings[snake] == "":
		return "", p.cannotTake(fmt.Sprintf(`%q in "generationConfig"`, key))
	default:
		return p.settings[snake], nil
	}
}

// declaration returns a function's name and description, with the JSON Schema of its parameters under that key.
func declaration(function value.Value, parametersKey string) *value.Object {
	given := asObject(function)
	declared := value.ObjectOf("name", given.Text("name"))
	if description := given.Text("description"); description != "" {
		declared.Set("description", description)
	}
	parameters := cmp.Or(asObject(field(given, "parametersJsonSchema")), asObject(fromGoogleSchema(given.Get("parameters"))))
	parameters = value.ObjectOf("type", "object", "properties", value.NewObject(0)).Overlay(parameters)
	declared.Set(parametersKey, validate.Numbers(parameters))
	return declared
}

// fromGoogleSchema turns Google's subset of OpenAPI, with its types in capitals and its "nullable", into JSON Schema.
func fromGoogleSchema(given value.Value) value.Value {
	if asObject(given) == nil {
		return given
	}
	schema := mapSubschemas(asObject(given).Without("nullable", "propertyOrdering"), fromGoogleSchema)
	if name := strings.ToLower(schema.Text("type")); name != "" && asObject(given).Get("nullable") == true {
		schema.Set("type", []value.Value{name, "null"})
	} else if name != "" {
		schema.Set("type", name)
	}
	return schema
}

// mapSubschemas returns a copy of a schema in which change has replaced those of its properties, its items and its alternatives.
func mapSubschemas(schema *value.Object, change func(value.Value) value.Value) *value.Object {
	changed := schema.Clone()
	if schema.Has("items") {
		changed.Set("items", change(schema.Get("items")))
	}
	if given := schema.Object("properties"); given != nil {
		properties := value.NewObject(given.Len())
		for name, property := range given.All() {
			properties.Set(name, change(property))
		}
		changed.Set("properties", properties)
	}
	if alternatives := slices.Clone(schema.List("anyOf")); alternatives != nil {
		for i := range alternatives {
			alternatives[i] = change(alternatives[i])
		}
		changed.Set("anyOf", alternatives)
	}
	return changed
}
