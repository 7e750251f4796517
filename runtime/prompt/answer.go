package prompt

import (
	"encoding/base64"
	"errors"
	"fmt"
	"math"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"bgltools/runtime/loader"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// ReadFile returns the bytes of the file that a typed "@path" names.
type ReadFile func(path string) ([]byte, error)

// Answer parses the texts of a form, by field name. If some are wrong it returns their problems instead.
func Answer(fields []Field, texts map[string]string, read ReadFile) (*value.Object, map[string]error) {
	answer, problems := value.NewObject(len(fields)), map[string]error{}
	for _, field := range fields {
		if err := field.Fill(answer, texts[field.Name], read); err != nil {
			problems[field.Name] = err
		}
	}
	if len(problems) > 0 {
		return nil, problems
	}
	return answer, nil
}

// Fill parses typed text into answer. An empty text gives no value. "@path"
// stands for a file's content, and "@@" for an "@" at the start.
func (f Field) Fill(answer *value.Object, text string, read ReadFile) error {
	if strings.TrimSpace(text) == "" && (text == "" || !f.takesOnlyText()) {
		if f.Required {
			return errors.New("a value is required")
		}
		return nil
	}
	v, err := f.parse(text, read)
	if err != nil {
		return err
	}
	if !f.whole {
		answer.Set(f.Name, v)
		return nil
	}
	values, ok := v.(*value.Object)
	if !ok {
		return errors.New(`it must be a JSON object, such as {"text": "hi"}`)
	}
	for name, member := range values.All() {
		answer.Set(name, member)
	}
	return nil
}

func (f Field) parse(text string, read ReadFile) (value.Value, error) {
	path, isFile := strings.CutPrefix(text, "@")
	if !isFile || strings.HasPrefix(path, "@") {
		return f.Parse(path)
	}
	content, err := read(strings.TrimSpace(path))
	if err != nil {
		return nil, fmt.Errorf("%w (for text that starts with @, type @@)", err)
	}
	if text, err = loader.Text(content); err == nil && utf8.ValidString(text) {
		return f.Parse(text)
	}
	if mimeType := http.DetectContentType(content); f.Kind == LLM && !strings.HasPrefix(mimeType, "text/") {
		data := value.ObjectOf("data", base64.StdEncoding.EncodeToString(content), "mimeType", mimeType)
		return f.wrap(value.ObjectOf("inlineData", data)), nil
	}
	return nil, fmt.Errorf("%s is not text in UTF-8, or in UTF-16 with its mark", path)
}

// Parse returns the value that text stands for, taking an "@" as it is.
func (f Field) Parse(text string) (value.Value, error) {
	var v value.Value = text
	var notJSON error
	if !f.takesOnlyText() {
		if v, notJSON = jsontree.Decode(text); notJSON != nil {
			v = text
		}
	}
	switch f.Kind {
	case LLM:
		return f.content(text, v), nil
	case Choice:
		return f.choose(text, v)
	case Number:
		number, ok := v.(float64)
		if !ok || math.IsInf(number, 0) {
			return nil, errors.New("it must be a number, such as 2 or 0.5")
		}
		if f.property.Text("type") == "integer" && number != math.Trunc(number) {
			return nil, errors.New("it must be a whole number")
		}
	case Boolean:
		if _, ok := v.(bool); !ok {
			return nil, errors.New("it must be true or false")
		}
	case JSON:
		if notJSON != nil {
			return nil, fmt.Errorf("it must be JSON: %w", notJSON)
		}
	}
	return v, nil
}

func (f Field) choose(text string, parsed value.Value) (value.Value, error) {
	choices := f.property.List("enum")
	i := slices.IndexFunc(choices, func(choice value.Value) bool { return value.Equal(choice, parsed) || choice == strings.TrimSpace(text) })
	if i < 0 {
		return nil, fmt.Errorf("it must be one of %s", strings.Join(f.Choices, ", "))
	}
	return choices[i], nil
}

// content keeps what is a model's content already, and wraps any other text.
func (f Field) content(text string, parsed value.Value) value.Value {
	if len(contents(parsed, true)) == 0 {
		return f.wrap(value.ObjectOf("text", text))
	}
	if single, ok := parsed.(*value.Object); ok && f.takesList() {
		return []value.Value{single}
	}
	return parsed
}

func (f Field) wrap(part *value.Object) value.Value {
	content := value.ObjectOf("role", "user", "parts", []value.Value{part})
	if f.takesList() {
		return []value.Value{content}
	}
	return content
}

func (f Field) takesList() bool {
	return f.property.Text("type") == "array" || !f.property.Lists("behavior", "llm-content")
}
