// Package prompt stands between a run's values and a person: it turns a schema
// into fields to fill in, typed text into values, and outputs into what to show.
// The terminal and the editors all use it.
package prompt

import (
	"cmp"
	"slices"
	"strings"

	"bgltools/runtime/host/mask"
	"bgltools/runtime/takes"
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
	// The port's Name is "" for the one field that takes a whole answer as a JSON object.
	takes.Port
	Title, Description string
	Kind               Kind
	Choices            []string
	// Password is set where the text must not be shown as it is typed, nor remembered. It then has no Prefill.
	Password bool
	// Prefill is the default or else the first example, as it would be typed.
	Prefill string

	whole bool
}

// Fields returns a field for each property of a schema, or the whole-answer field if it has none.
func Fields(schema *value.Object) []Field {
	ports := takes.PortsOf(schema)
	if len(ports) == 0 {
		return []Field{{Title: "Values", Description: "A JSON object of values by port name.", Kind: JSON, Prefill: "{}", whole: true}}
	}
	fields := make([]Field, 0, len(ports))
	for _, port := range ports {
		property := port.Schema
		field := Field{Port: port, Title: cmp.Or(property.Text("title"), port.Name), Description: property.Text("description"), Kind: kindOf(property)}
		switch field.Kind {
		case Boolean:
			field.Choices = []string{"true", "false"}
		case Choice:
			for _, choice := range property.List("enum") {
				field.Choices = append(field.Choices, field.Format(choice))
			}
		}
		field.Password = mask.IsPassword(port.Name, property)
		if !field.Password {
			field.Prefill = field.suggestion()
		}
		fields = append(fields, field)
	}
	return fields
}

func kindOf(property *value.Object) Kind {
	switch declared := property.Text("type"); {
	case takes.TakesContent(property):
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

func (f Field) suggestion() string {
	for _, v := range f.Suggestions() {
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
	return f.takesOnlyText() && f.Kind != Choice && f.Prefill != "" && f.Schema.Text("default") != ""
}

func (f Field) takesOnlyText() bool { return f.Schema.Get("type") == "string" }
