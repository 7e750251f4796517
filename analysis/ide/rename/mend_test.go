package rename_test

import (
	"strings"
	"testing"

	"bgltools/analysis/ide/navigate"
	"bgltools/analysis/ide/rename"
	"bgltools/analysis/project/xref"
)

// The checker advises this rename where a map's board requires a port that the map never gives.
func TestOnlyAPortThatAMapLacksTakesOneOfItsNames(t *testing.T) {
	for required, accepted := range map[string]bool{`["word"]`: true, `[]`: false} {
		text := `{"nodes": [{"id": "each", "type": "map", "configuration": {"board": "#inner"}}], "edges": [], "graphs": {"inner": {"nodes": [
			{"id": "ask", "type": "input", "configuration": {"schema": {"properties": {"word": {}}, "required": ` + required + `}}}], "edges": []}}}`
		f := parseAll(map[string]string{"caller.json": text})
		w := xref.New(f, f["caller.json"])
		changes, err := rename.Symbol(w, navigate.At(w, f["caller.json"], strings.Index(text, "word")), "item")
		if (err == nil) != accepted || accepted && strings.Contains(f.with(changes)["caller.json"].Text, "word") {
			t.Errorf("with %s required: %v, %v", required, changes, err)
		}
	}
}
