package prompt

import (
	"strings"
	"testing"

	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

func TestMessagesAreToldFromSettings(t *testing.T) {
	for properties, want := range map[string]string{
		`"topic": {"type": "string"}, "said": {"behavior": ["llm-content"]}`:                           "said",
		`"tone": {"type": "string", "default": "dry"}, "said": {}, "heat": {"type": "number"}`:         "said",
		`"said": {"type": "string", "default": "Hi"}, "tone": {"type": "string", "default": "gentle"}`: "said",
		`"heat": {"type": "number"}`: "",
	} {
		schema, _ := jsontree.Parse(`{"properties": {` + properties + `}}`)
		var names []string
		for _, field := range Messages(Fields(schema.ObjectValue())) {
			names = append(names, field.Name)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("of %s: got %q, want %q", properties, got, want)
		}
	}
}

func TestAnAttachmentHasItsType(t *testing.T) {
	for content, want := range map[string]string{
		"\xff\xfb\x90\x64" + strings.Repeat("\x00\xaa", 300):   "audio/mpeg",
		"\x00\x00\x00\x18ftypheic\x00\x00\x00\x00mif1heic\xff": "image/heic",
	} {
		part, err := readPart("file", func(string) ([]byte, error) { return []byte(content), nil })
		if err != nil || part.Object("inlineData").Text("mimeType") != want {
			t.Errorf("got %s and %v, want %s", value.JSON(part), err, want)
		}
	}
}
