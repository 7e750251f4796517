package lsp_test

import (
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"bgltools/lsp/internal/lsptest"
)

func formatEdits(c *lsptest.Client, name string, options protocol.FormattingOptions) (edits []protocol.TextEdit) {
	c.Call(protocol.MethodTextDocumentFormatting, &protocol.DocumentFormattingParams{TextDocument: c.Document(name), Options: options}, &edits)
	return edits
}

func TestFormatting(t *testing.T) {
	two := protocol.FormattingOptions{TabSize: 2, InsertSpaces: true}
	long := `"` + strings.Repeat("x", 120) + `"`
	for name, c := range map[string]struct {
		options    protocol.FormattingOptions
		text, want string
	}{
		"minified": {two, `{"nodes":[{"id":"a","metadata":{"tags":["start"]}}],"edges":[ ]}`,
			"{\n  \"nodes\": [\n    { \"id\": \"a\", \"metadata\": { \"tags\": [\"start\"] } }\n  ],\n  \"edges\": []\n}"},
		"spellings": {two, `{"b":1.50,"1":1E+3,"b":-0,"s":"\u00e9\/ é  x"}`,
			"{\n  \"b\": 1.50,\n  \"1\": 1E+3,\n  \"b\": -0,\n  \"s\": \"\\u00e9\\/ é  x\"\n}"},
		"open or too long": {two, "{\"args\": {\"a\": 1,\n\n\n\"b\": [" + long + "]}}",
			"{\n  \"args\": {\n    \"a\": 1,\n\n    \"b\": [\n      " + long + "\n    ]\n  }\n}"},
		"tabs, CRLF and a mark": {protocol.FormattingOptions{TabSize: 8, InsertFinalNewline: new(true)}, "\uFEFF {\r\n  \"nodes\": [{}\n]}",
			"\uFEFF{\r\n\t\"nodes\": [\r\n\t\t{}\r\n\t]\r\n}\r\n"},
		"final lines kept":    {two, "{} \n\n", "{}\n\n"},
		"final lines trimmed": {protocol.FormattingOptions{TrimFinalNewlines: new(true)}, "{}\n\n\n", "{}\n"},
		"comments": {protocol.FormattingOptions{TabSize: 4, InsertSpaces: true}, "// top\n{\"a\":1,  // one\n/* two */\n\"b\":[ // none\n],}// end",
			"// top\n{\n    \"a\": 1, // one\n    /* two */\n    \"b\": [ // none\n    ],\n} // end"},
		"unclosed string": {two, `{"nodes":[{"id":"a}]}`, `{"nodes":[{"id":"a}]}`},
		"missing comma":   {two, `{"nodes":[]  "edges":[]}`, `{"nodes":[]  "edges":[]}`},
		"empty":           {two, " \n", " \n"},
	} {
		t.Run(name, func(t *testing.T) {
			client := startEditing(t, lsptest.Plain, editedBoard, c.text)
			client.Edit(editedBoard, formatEdits(client, editedBoard, c.options)...)
			if got := client.Text(editedBoard); got != c.want {
				t.Errorf("got %q\nwant %q", got, c.want)
			}
			if again := formatEdits(client, editedBoard, c.options); len(again) > 0 {
				t.Errorf("a second format makes the edits %v", again)
			}
		})
	}
}

func TestFormattingTouchesOnlyWhatIsWrong(t *testing.T) {
	c := startEditing(t, lsptest.Plain, editedBoard, "{\n  \"nodes\": [],\n«      »\"edges\": []\n}\n")
	edits := formatEdits(c, editedBoard, protocol.FormattingOptions{TabSize: 2, InsertSpaces: true})
	if want := (protocol.TextEdit{Range: c.Marks(editedBoard)[0], NewText: "  "}); len(edits) != 1 || edits[0] != want {
		t.Errorf("got %v, want %v", edits, want)
	}
}

func TestFormattingASelection(t *testing.T) {
	c := startEditing(t, lsptest.Plain, editedBoard, "{\n\"title\":\"t\",\n«\"nodes\":[]»,\n\"edges\":[]\n}")
	var edits []protocol.TextEdit
	c.Call(protocol.MethodTextDocumentRangeFormatting, &protocol.DocumentRangeFormattingParams{TextDocument: c.Document(editedBoard), Range: c.Marks(editedBoard)[0]}, &edits)
	c.Edit(editedBoard, edits...)
	if got, want := c.Text(editedBoard), "{\n\"title\":\"t\",\n\t\"nodes\": [],\n\"edges\":[]\n}"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFormattingLeavesOtherJSONAlone(t *testing.T) {
	if edits := formatEdits(startEditing(t, lsptest.Plain, "package.json", `{"a":1}`), "package.json", protocol.FormattingOptions{}); edits != nil {
		t.Errorf("got %v", edits)
	}
}
