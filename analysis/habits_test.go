package analysis

import (
	"fmt"
	"os"
	"regexp"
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

// habitBoard returns a board whose input "ask" declares the ports that a line names.
func habitBoard(kind, line string) string {
	var properties, required, wires []string
	for _, port := range habitPorts {
		if words.HasWord(line, port[0]) {
			properties, required = append(properties, fmt.Sprintf("%q: %s", port[0], port[1])), append(required, value.JSON(port[0]))
			wires = append(wires, fmt.Sprintf("ask.%s>work.%[1]s", port[0]))
		}
	}
	ask := fmt.Sprintf(`ask input {"schema": {"properties": {%s}, "required": [%s]}} ;; say output ;; `, strings.Join(properties, ", "), strings.Join(required, ", "))
	wiring := " ;; " + strings.Join(append(wires, "work.*>say"), " ")
	switch kind {
	case "scripts":
		return "{" + habitGraph(ask+`work runJavascript {"code": `+value.JSON(line)+"}"+wiring) + "}"
	case "queries":
		return "{" + habitGraph(ask+`work jsonata {"expression": `+value.JSON(line)+"}"+wiring) + "}"
	case "modules":
		code := value.JSON(`import fetch from "@fetch"; import invoke from "@invoke"; import secrets from "@secrets"; export default ` + line)
		greet := habitGraph(`in input {"schema": {"properties": {"who": {}}, "required": ["who"]}} ;; out output ;; in.who>out.greeting`)
		return "{" + habitGraph(ask+`work runModule {"$module": "main"}`+wiring) + `, "modules": {"main": {"code": ` + code + `}}, "graphs": {"greet": {` + greet + "}}}"
	}
	top, sub, hasSub := strings.Cut(line, " #sub: ")
	if hasSub {
		return "{" + habitGraph(ask+top) + `, "graphs": {"sub": {` + habitGraph(sub+" ;; out output") + "}}}"
	}
	return "{" + habitGraph(ask+top) + "}"
}

var habitWire = regexp.MustCompile(`^([\w-]+)\.?([^>]*)>([\w-]+)\.?([^?!]*)([?!]?)$`)

// habitGraph returns the members of a graph, whose parts are written between ";;". A part is a node, as `id type configuration`,
// or wires, each as `from.out>to.in`, with "?" after it if it is optional and "!" if it is constant.
func habitGraph(written string) string {
	var nodes, edges []string
	for part := range strings.SplitSeq(written, " ;; ") {
		if fields := strings.SplitN(part+" {}", " ", 3); !habitWire.MatchString(fields[0]) {
			nodes = append(nodes, fmt.Sprintf(`{"id": %q, "type": %q, "configuration": %s}`, fields[0], fields[1], strings.TrimSuffix(fields[2], " {}")))
			continue
		}
		for wire := range strings.FieldsSeq(part) {
			m := habitWire.FindStringSubmatch(wire)
			edges = append(edges, fmt.Sprintf(`{"from": %q, "out": %q, "to": %q, "in": %q, "optional": %t, "constant": %t}`, m[1], m[2], m[3], m[4], m[5] == "?", m[5] == "!"))
		}
	}
	return `"nodes": [` + strings.Join(nodes, ", ") + `], "edges": [` + strings.Join(edges, ", ") + "]"
}

// TestHabits checks code and boards, with a line to each. A line that begins with "right:" gets no warning or error.
// Any other begins with the rules of its findings. The messages are in the golden file.
func TestHabits(t *testing.T) {
	var golden strings.Builder
	for _, kind := range []string{"scripts", "queries", "modules", "boards"} {
		text, err := os.ReadFile("testdata/habits/" + kind + ".txt")
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(text)) {
			want, code, _ := strings.Cut(strings.TrimSpace(line), ": ")
			if code == "" {
				continue
			}
			board := habitBoard(kind, code)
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
