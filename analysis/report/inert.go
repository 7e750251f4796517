package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"unicode"

	"bgltools/analysis/apikey"
	"bgltools/analysis/edit"
	"bgltools/schema/jsontree"
	"bgltools/schema/printable"
)

// GitHub's runner takes this for the start of a command anywhere in a line of
// a log. It takes "::" for one only at the start of a line, after any space.
const (
	commandPrefix        = "##["
	escapedCommandPrefix = `#\u0023[`
)

// Inert returns s as one line that holds no secret, and cannot act on a
// terminal or a CI log as long as something stands before it.
func Inert(s string) string {
	return strings.ReplaceAll(printable.Line(apikey.Hide(s)), commandPrefix, escapedCommandPrefix)
}

// inertName is Inert for a path that starts a line.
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
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		panic(err) // The formats hold only strings, integers and booleans.
	}
	text := bytes.TrimSuffix(buffer.Bytes(), []byte("\n"))
	if bytes.Contains(text, []byte(commandPrefix)) {
		text = bytes.ReplaceAll(text, []byte(commandPrefix), []byte(escapedCommandPrefix))
	}
	if !bytes.ContainsFunc(text, leftRawByJSON) {
		return text
	}
	var escaped []byte
	for _, r := range string(text) {
		if leftRawByJSON(r) {
			escaped = fmt.Appendf(escaped, `\u%04x`, r)
		} else {
			escaped = append(escaped, string(r)...)
		}
	}
	return escaped
}

func leftRawByJSON(r rune) bool {
	return r > '~' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r))
}
