package analysis

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"bgltools/analysis/edit"
)

// Each word in «» is one in which a slip must be found.
const boardWithCode = `{"nodes": [
  {"id": "ask", "type": "input", "configuration": {"schema": {"properties": {"topics": {"type": "string"}}}}},
  {"id": "split", "type": "runJavascript", "configuration": {"raw": true, "name": "divide",
    "code": "// é\nconst «divide» = ({«topics»}) => {\n  const «names» = «topics».«trim»().«split»(\",\");\n  if («names».«length» < 1) return {«entries»: []};\n  return {«entries»: «names».«flatMap»((«label») => ({title: «label», size: «Math».«floor»(label.length)}))};\n};"}},
  {"id": "pick", "type": "jsonata", "configuration": {"raw": true, "expression": "(«$limit» := 3; {\"«longest»\": «$join»(«entries»[«size» > «$limit»].«title»), \"least\": $limit})"}},
  {"id": "shout", "type": "runModule", "configuration": {"$module": "main"}},
  {"id": "say", "type": "output"}
], "edges": [
  {"from": "ask", "out": "topics", "to": "split", "in": "«topics»"},
  {"from": "split", "out": "«entries»", "to": "pick", "in": "«entries»"},
  {"from": "pick", "out": "«longest»", "to": "shout", "in": "«longest»"},
  {"from": "shout", "out": "«louder»", "to": "say", "in": "louder"}
], "modules": {
  "main": {"code": "import {«upper»} from './«voice»'; export default (inputs) => ({«louder»: «upper»(«inputs».«longest»)});"},
  "voice": {"code": "export const upper = (words) => «words».«toUpperCase»();"}
}}`

func TestFixesInCodeUndoSlips(t *testing.T) {
	unmarked := strings.NewReplacer("«", "", "»", "").Replace
	problems := func(text string) []Finding {
		return slices.DeleteFunc(findingsIn(t, text), func(f Finding) bool { return f.Severity == Info })
	}
	right := unmarked(boardWithCode)
	if found := problems(right); len(found) > 0 {
		t.Fatalf("the right board has %+v", found)
	}
	for _, at := range regexp.MustCompile(`«(.*?)»`).FindAllStringSubmatchIndex(boardWithCode, -1) {
		word := boardWithCode[at[2]:at[3]]
		slip := word[:2] + word[1:]
		wrong := unmarked(boardWithCode[:at[0]] + slip + boardWithCode[at[1]:])
		found := problems(wrong)
		if len(found) != 1 || len(found[0].Fixes) == 0 {
			t.Errorf("%s at %d: want one finding with a fix, got %+v", slip, at[0], found)
			continue
		}
		f := found[0]
		if marked := wrong[f.Span.Start:f.Span.End]; !strings.Contains(marked, slip) || edit.Apply(wrong, f.Fixes[0].Edits) != right {
			t.Errorf("%s at %d: %s marks %s, or its first fix does not undo the slip: %s", slip, at[0], f.Rule, marked, f.Message)
		}
	}
}
