package prompt

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gabriel-vasile/mimetype"

	"bgltools/runtime/host/mask"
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

// Fill parses typed text into answer, and checks it against the port's schema. An empty text gives no value,
// unless the user has cleared a string's default. "@path" stands for a file's content, and "@@" for an "@" at the start.
func (f Field) Fill(answer *value.Object, text string, read ReadFile) error {
	if strings.TrimSpace(text) == "" && (text == "" || !f.takesOnlyText()) && !f.showsDefaultText() {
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

// cutFile returns the path of "@path". Of any other text, it returns the text that is meant.
func cutFile(text string) (rest string, isFile bool) {
	rest, isFile = strings.CutPrefix(text, "@")
	return rest, isFile && !strings.HasPrefix(rest, "@")
}

func (f Field) parse(text string, read ReadFile) (value.Value, error) {
	rest, isFile := cutFile(text)
	switch {
	case f.Password: // It may begin with "@", and no fault may quote it.
		v, err := f.Parse(text)
		if err != nil {
			err = errors.New(mask.SetOf(text).Text(err.Error()))
		}
		return v, err
	case !isFile:
		return f.Parse(rest)
	case f.Kind == LLM:
		return f.parseAttachments(text, read)
	}
	part, err := readPart(rest, read)
	if err != nil {
		return nil, err
	} else if !part.Has("text") {
		return nil, notText(rest)
	}
	return f.Parse(part.Text("text"))
}

// parseAttachments makes one turn of the files that the first lines name, and of the text after them.
func (f Field) parseAttachments(text string, read ReadFile) (value.Value, error) {
	var parts []value.Value
	rest, isFile := cutFile(text)
	for isFile {
		path, after, _ := strings.Cut(rest, "\n")
		part, err := readPart(path, read)
		if err != nil {
			return nil, err
		}
		if len(parts) == 0 && part.Has("text") && strings.TrimSpace(after) == "" {
			return f.Parse(part.Text("text")) // The file may hold a whole conversation.
		}
		parts = append(parts, part)
		rest, isFile = cutFile(after)
	}
	if strings.TrimSpace(rest) != "" {
		parts = append(parts, value.ObjectOf("text", rest))
	}
	return f.wrap(parts...), nil
}

// readPart returns a file as a part of a model's content: its text, or else its bytes.
func readPart(path string, read ReadFile) (*value.Object, error) {
	content, err := read(strings.TrimSpace(path))
	if err != nil {
		return nil, fmt.Errorf("%w (for text that starts with @, type @@)", err)
	}
	if text, err := loader.Text(content); err == nil && utf8.ValidString(text) {
		return value.ObjectOf("text", text), nil
	}
	mimeType := mimetype.Detect(content).String()
	if strings.HasPrefix(mimeType, "text/") {
		return nil, notText(path)
	}
	return value.ObjectOf("inlineData", value.ObjectOf("data", base64.StdEncoding.EncodeToString(content), "mimeType", mimeType)), nil
}

func notText(path string) error {
	return fmt.Errorf("%s is not text in UTF-8, or in UTF-16 with its mark", strings.TrimSpace(path))
}

// Parse returns the value that text stands for, taking an "@" as it is. It refuses what the port's schema forbids.
func (f Field) Parse(text string) (value.Value, error) {
	if f.Kind == Number {
		return f.number(text)
	}
	var v value.Value = text
	var notJSON error
	if !f.takesOnlyText() {
		if v, notJSON = jsontree.Decode(text); notJSON != nil {
			v = text
		}
	}
	_, isBoolean := v.(bool)
	switch {
	case f.Kind == LLM:
		return f.content(text, v), nil
	case f.Kind == Choice:
		return f.choose(text, v)
	case f.Kind == Boolean && !isBoolean:
		return nil, errors.New("it must be true or false")
	case f.Kind == JSON && notJSON != nil:
		return nil, fmt.Errorf("it must be JSON: %w", notJSON)
	}
	err := f.check(v)
	if err == nil && notJSON == nil && !f.takesOnlyText() {
		err = CheckNumbers(text)
	}
	if err != nil && f.Schema.Lists("type", "string") && f.check(text) == nil {
		return text, nil
	}
	return v, err
}

func (f Field) number(text string) (value.Value, error) {
	number, err := parseNumber(text)
	if err != nil {
		return nil, err
	}
	if f.Schema.Text("type") == "integer" && number != math.Trunc(number) {
		return nil, errors.New("it must be a whole number")
	}
	return number, f.check(number)
}

func (f Field) choose(text string, parsed value.Value) (value.Value, error) {
	choices := f.Schema.List("enum")
	i := slices.IndexFunc(choices, func(choice value.Value) bool { return value.Equal(choice, parsed) || choice == strings.TrimSpace(text) })
	if i < 0 {
		return parsed, f.check(parsed)
	}
	return choices[i], nil
}

func (f Field) check(v value.Value) error { return f.Check(context.Background(), v) }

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

func (f Field) wrap(parts ...value.Value) value.Value {
	content := value.ObjectOf("role", "user", "parts", parts)
	if f.takesList() {
		return []value.Value{content}
	}
	return content
}

func (f Field) takesList() bool {
	return f.Schema.Text("type") == "array" || !f.Schema.Lists("behavior", "llm-content")
}
