package analysis

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"bgltools/schema"
	"bgltools/schema/value"
	"bgltools/schema/words"
)

// habitPorts are what the code in testdata/habits/ may be given. It gets those that it names.
var habitPorts = [][2]string{
	{"text", `{"type": "string"}`},
	{"count", `{"type": "number"}`},
	{"flag", `{"type": "boolean"}`},
	{"mode", `{"type": "string", "enum": ["fast", "slow"]}`},
	{"wanted", `{"type": "string"}`},
	{"unit-price", `{"type": "number"}`},
	{"tags", `{"type": "array", "items": {"type": "string"}}`},
	{"things", `{"type": "array"}`},
	{"blob", `{}`},
	{"rows", `{"type": "array", "items": {"type": "object", "required": ["name", "kind", "price"], "properties": {
		"name": {"type": "string"}, "kind": {"type": "string"}, "price": {"type": "number"}, "note": {"type": "string"}, "sold by": {"type": "string"}, "net-weight": {"type": "number"}}}}`},
	{"order", `{"type": "object", "additionalProperties": false, "required": ["id", "limit", "lines", "buyer"], "properties": {
		"id": {"type": "string"}, "limit": {"type": "number"}, "buyer": {"type": "object", "properties": {"city": {"type": "string"}}},
		"lines": {"type": "array", "items": {"type": "object", "properties": {"sku": {"type": "string"}, "qty": {"type": "number"}}}}}}`},
}

// habitBoard returns a board that runs some code.
func habitBoard(language, code string) string {
	var properties, required, wires []string
	for _, port := range habitPorts {
		if words.HasWord(code, port[0]) {
			properties, required = append(properties, fmt.Sprintf("%q: %s", port[0], port[1])), append(required, value.JSON(port[0]))
			wires = append(wires, fmt.Sprintf(`{"from": "ask", "out": %q, "to": "work", "in": %[1]q},`, port[0]))
		}
	}
	work, module := `"runJavascript", "configuration": {"code": `+value.JSON(code)+"}", ""
	switch language {
	case "queries":
		work = `"jsonata", "configuration": {"expression": ` + value.JSON(code) + "}"
	case "modules":
		work = `"runModule", "configuration": {"$module": "main"}`
		module = `, "modules": {"main": {"code": ` + value.JSON(`import fetch from "@fetch"; import invoke from "@invoke"; import secrets from "@secrets"; export default `+code) + `}},
			"graphs": {"greet": {"nodes": [{"id": "in", "type": "input", "configuration": {"schema": {"properties": {"who": {}}, "required": ["who"]}}}, {"id": "out", "type": "output"}],
			"edges": [{"from": "in", "out": "who", "to": "out", "in": "greeting"}]}}`
	}
	return fmt.Sprintf(`{"nodes": [{"id": "ask", "type": "input", "configuration": {"schema": {"properties": {%s}, "required": [%s]}}}, {"id": "work", "type": %s}, {"id": "say", "type": "output"}],
		"edges": [%s {"from": "work", "out": "*", "to": "say"}]%s}`, strings.Join(properties, ", "), strings.Join(required, ", "), work, strings.Join(wires, " "), module)
}

// TestHabits checks code with a line to each piece. A line that is right gets no warning or error.
// One that is wrong begins with the rule of its one finding and a colon; the messages are in the golden file.
func TestHabits(t *testing.T) {
	var golden strings.Builder
	for _, language := range []string{"scripts", "queries", "modules"} {
		text, err := os.ReadFile("testdata/habits/" + language + ".txt")
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(text)) {
			want, code, _ := strings.Cut(strings.TrimSpace(line), ": ")
			if code == "" {
				continue
			}
			board := habitBoard(language, code)
			var got []string
			for _, f := range findingsWith(t, NewChecker(memory{}, Options{}), schema.Parse(pathOf("habit.bgl.json"), board)) {
				if f.Severity == Info {
					continue
				}
				got = append(got, f.Rule)
				fmt.Fprintf(&golden, "%s\n  at %s: %s\n", code, board[f.Span.Start:f.Span.End], f.Message)
				for _, fix := range f.Fixes {
					fmt.Fprintf(&golden, "  fix: %s\n", fix.Edits[0].Text)
				}
			}
			if strings.Join(got, " ") != strings.TrimPrefix(want, "right") {
				t.Errorf("%s: got %v, want %s", code, got, want)
			}
		}
	}
	matchGolden(t, "testdata/habits/messages.golden", golden.String())
}
