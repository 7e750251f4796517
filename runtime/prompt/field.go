// Package prompt stands between a run's values and a person: it turns a schema
// into fields to fill in, typed text into values, and outputs into what to show.
// The terminal and the editors all use it.
package prompt

import (
	"cmp"
	"slices"
	"strings"

	"bgltools/runtime"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// Kind tells how a field is typed in.
type Kind string

// The kinds. LLM is plain text that becomes a model's content.
const (
	Text      Kind = "text"
	Multiline Kind = "multiline"
	LLM       Kind = "llm"
	Number    Kind = "number"
	Boolean   Kind = "boolean"
	Choice    Kind = "choice"
	JSON      Kind = "json"
)

// Field asks for one port.
type Field struct {
	// Name is the port's. It is "" for the one field that takes a whole answer as a JSON object.
	Name, Title, Description string
	Kind                     Kind
	Choices                  []string
	// Required is set when the run fails without a value.
	Required bool
	// Prefill is the default or else the first example, as it would be typed.
	Prefill string

	property *value.Object
	whole    bool
}

// Fields returns a field for each property of a schema, or the whole-answer field if it has none.
func Fields(schema *value.Object) []Field {
	properties := schema.Object("properties")
	if properties.Len() == 0 {
		return []Field{{Title: "Values", Description: "A JSON object of values by port name.", Kind: JSON, Prefill: "{}", whole: true}}
	}
	fields := make([]Field, 0, properties.Len())
	for name, declared := range properties.All() {
		property, _ := declared.(*value.Object)
		field := Field{
			Name: name, Title: cmp.Or(property.Text("title"), name), Description: property.Text("description"),
			Kind: kindOf(property), Required: schema.Lists("required", name) && !property.Has("default"), property: property,
		}
		switch field.Kind {
		case Boolean:
			field.Choices = []string{"true", "false"}
		case Choice:
			for _, choice := range property.List("enum") {
				field.Choices = append(field.Choices, field.Format(choice))
			}
		}
		field.Prefill = field.suggestion()
		fields = append(fields, field)
	}
	return fields
}

func kindOf(property *value.Object) Kind {
	switch declared := property.Text("type"); {
	case declared != "string" && holdsContent(property):
		return LLM
	case len(property.List("enum")) > 0:
		return Choice
	case declared == "number" || declared == "integer":
		return Number
	case declared == "boolean":
		return Boolean
	case (declared == "object" || declared == "array") && !property.Lists("behavior", "board"):
		return JSON
	case slices.Contains([]string{"multiline", "javascript", "markdown"}, property.Text("format")):
		return Multiline
	}
	return Text
}

// holdsContent reports whether a port, or each of its items, has the behaviour "llm-content".
func holdsContent(property *value.Object) bool {
	return property.Lists("behavior", "llm-content") || property.Object("items").Lists("behavior", "llm-content")
}

func (f Field) suggestion() string {
	for _, written := range slices.Concat([]value.Value{f.property.Get("default")}, f.property.List("examples")) {
		v, err := runtime.DefaultValue(f.property, written)
		if err != nil {
			v = written // Real boards give plain text as the example of a typed port.
		}
		if text := f.Format(v); text != "" {
			return text
		}
	}
	return ""
}

// Format returns the text that Parse reads as v. For a whole-answer field, v is the answer.
func (f Field) Format(v value.Value) string {
	text, isText := v.(string)
	if f.Kind == LLM && !isText {
		text, isText = soleText(v)
	} else if isText && f.Kind != LLM && !f.takesOnlyText() {
		_, err := jsontree.Decode(text)
		isText = err != nil
	}
	switch {
	case v == nil:
		return ""
	case !isText:
		return value.IndentedJSON(v)
	case strings.HasPrefix(text, "@"):
		return "@" + text // A board's default must never make the prompt read a file.
	}
	return text
}

// TextIn returns the field's part of an earlier answer as it would be typed, and whether the answer has one.
func (f Field) TextIn(answer *value.Object) (string, bool) {
	if f.whole {
		return f.Format(answer), answer != nil
	}
	v, ok := answer.Lookup(f.Name)
	if v == nil && f.showsDefaultText() {
		return f.Prefill, ok // An empty text would stand for the empty string.
	}
	return f.Format(v), ok
}

// showsDefaultText reports whether the field is a string that is pre-filled with its default.
func (f Field) showsDefaultText() bool {
	return f.takesOnlyText() && f.Kind != Choice && f.Prefill != "" && f.property.Text("default") != ""
}

func (f Field) takesOnlyText() bool { return f.property.Get("type") == "string" }
