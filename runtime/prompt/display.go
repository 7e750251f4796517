package prompt

import (
	"cmp"
	"encoding/base64"
	"regexp"
	"slices"
	"strings"
	"sync"

	"bgltools/runtime/component"
	"bgltools/runtime/takes"
	"bgltools/schema/value"
)

// PartKind tells how a part is shown.
type PartKind string

// The kinds of parts.
const (
	TextPart  PartKind = "text"
	JSONPart  PartKind = "json"
	ImagePart PartKind = "image"
)

// Part is a piece of a port's value, ready to show.
type Part struct {
	Port     string   `json:"port"`
	Title    string   `json:"title"` // the port's title or name, with the speaker where the value is a conversation
	Kind     PartKind `json:"kind"`
	Text     string   `json:"text"`               // a string, a model's text, or any other value as indented JSON
	MimeType string   `json:"mimeType,omitempty"` // an image's
	Data     string   `json:"data,omitempty"`     // an image, in base64
	Markdown bool     `json:"markdown,omitempty"` // the text is meant to be read as Markdown
	Turn     int      `json:"turn,omitempty"`     // in a model's content, the turn that holds the part, from 1
	Speaker  string   `json:"speaker,omitempty"`  // that turn's role
	Earlier  bool     `json:"earlier,omitempty"`  // the run has shown that turn before
}

// Parts returns how to show values: strings and a model's content as text,
// images as images, and the rest as indented JSON. schema may be nil.
func Parts(values, schema *value.Object, store *component.Store) []Part {
	parts := make([]Part, 0, values.Len())
	for name, v := range values.All() {
		property := schema.Object("properties").Object(name)
		title := cmp.Or(property.Text("title"), name)
		turns, before := contents(v, takes.TakesContent(property)), len(parts)
		for i, turn := range turns {
			heading, role := title, turn.Text("role")
			if len(turns) > 1 && role != "" {
				heading += " (" + role + ")"
			}
			for _, piece := range turn.List("parts") {
				if object, _ := piece.(*value.Object); object.Has("text") {
					piece = object.Get("text")
				}
				part := show(name, heading, piece, store)
				part.Turn, part.Speaker = i+1, role
				part.Markdown = part.Kind == TextPart && (role == "model" || isMarkdown(property, part.Text))
				parts = append(parts, part)
			}
		}
		if len(parts) == before {
			part := show(name, title, v, store)
			part.Markdown = part.Kind == TextPart && isMarkdown(property, part.Text)
			parts = append(parts, part)
		}
	}
	return parts
}

// markup matches what is rare outside Markdown: a code fence, bold words, a link, and the rule below a table's heading.
var markup = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(?m)^```|" + `(^|\s)\*\*\pL[^*\n]*\*\*|\[[^]\n]+]\(https?://|^\| *:?-{3,}:? *\|`)
})

// isMarkdown goes by the port's format, and else by the text, since a model's reply often travels as a plain string.
func isMarkdown(property *value.Object, text string) bool {
	if format := property.Text("format"); format != "" && format != "multiline" {
		return format == "markdown"
	}
	return markup().MatchString(text)
}

func show(port, title string, v value.Value, store *component.Store) Part {
	if text, ok := v.(string); ok {
		return Part{Port: port, Title: title, Kind: TextPart, Text: text}
	}
	if object, _ := v.(*value.Object); object.Len() == 1 {
		inline, stored := object.Object("inlineData"), object.Object("storedData")
		mimeType, data := cmp.Or(inline, stored).Text("mimeType"), inline.Text("data")
		if strings.HasPrefix(mimeType, "image/") {
			if content, err := store.Data(stored.Text("handle")); err == nil {
				data = base64.StdEncoding.EncodeToString(content)
			}
			if data != "" {
				return Part{Port: port, Title: title, Kind: ImagePart, MimeType: mimeType, Data: data}
			}
		}
	}
	return Part{Port: port, Title: title, Kind: JSONPart, Text: value.IndentedJSON(v)}
}

// contents returns the turns of v if it is a model's content or a list of such,
// less the agent kit's bookkeeping. Where no schema says so, v must have no other shape or key.
func contents(v value.Value, declared bool) []*value.Object {
	items, isList := v.([]value.Value)
	if !isList {
		items = []value.Value{v}
	}
	var turns []*value.Object
	for _, item := range items {
		turn, _ := item.(*value.Object)
		if turn.Text("role") == "$metadata" {
			continue
		}
		parts, ok := turn.Get("parts").([]value.Value)
		if !ok || !declared && (turn.Without("role").Len() > 1 || slices.ContainsFunc(parts, isForeignPart)) {
			return nil
		}
		turns = append(turns, turn)
	}
	return turns
}

func isForeignPart(part value.Value) bool {
	object, _ := part.(*value.Object)
	known := []string{"text", "inlineData", "storedData", "fileData", "functionCall", "functionResponse"}
	return !slices.ContainsFunc(known, object.Has) || object.Without("thought", "thoughtSignature").Len() > 1
}

// soleText returns the text of content that holds nothing but a user's one text, or nothing at all.
func soleText(v value.Value) (string, bool) {
	if list, ok := v.([]value.Value); ok && len(list) == 0 {
		return "", true
	} else if len(list) == 1 {
		v = list[0]
	}
	turn, _ := v.(*value.Object)
	parts, ok := turn.Get("parts").([]value.Value)
	if !ok || len(parts) > 1 || cmp.Or(turn.Text("role"), "user") != "user" {
		return "", false
	}
	if len(parts) == 0 {
		return "", true
	}
	part, _ := parts[0].(*value.Object)
	text, ok := part.Get("text").(string)
	return text, ok
}
