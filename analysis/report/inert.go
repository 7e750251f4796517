package report

import (
	"encoding/json"
	"strings"

	"bgltools/analysis/edit"
	"bgltools/runtime/host/apikey"
	"bgltools/schema/jsontree"
	"bgltools/schema/printable"
)

// Inert returns s as one line that holds no secret, and cannot act on a terminal or a CI log.
func Inert(s string) string { return printable.Line(apikey.Hide(s)) }

// inertName is Inert for a path that starts a line, where "::" would open a command that the message could close.
func inertName(name string) string {
	if strings.HasPrefix(strings.TrimSpace(name), "::") {
		name = "./" + name
	}
	return Inert(name)
}

// mask returns a part of text with "***" for each secret. None of secrets ends before that part.
func mask(text string, part jsontree.Span, secrets []apikey.Key) string {
	var shown strings.Builder
	for _, secret := range secrets {
		if secret.Start >= part.End {
			break
		}
		shown.WriteString(text[part.Start:max(part.Start, secret.Start)] + "***")
		part.Start = min(secret.End, part.End)
	}
	return shown.String() + text[part.Start:part.End]
}

func holdsSecret(e edit.Edit) bool { return len(apikey.Find(e.Text)) > 0 }

// inertJSON encodes v on one line. What could act on a terminal or a log is
// written as JSON escapes, so a program still reads the same values.
func inertJSON(v any) []byte {
	var buffer strings.Builder
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		panic(err) // The formats hold only strings, integers and booleans.
	}
	return []byte(printable.JSON(strings.TrimSuffix(buffer.String(), "\n")))
}
