package colour_test

import (
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"bgltools/analysis/edit"
	"bgltools/analysis/ide/colour"
	"bgltools/analysis/ide/complete"
	"bgltools/analysis/ide/hover"
	"bgltools/analysis/ide/navigate"
	"bgltools/analysis/ide/rename"
	"bgltools/analysis/project/xref"
	"bgltools/runtime/host/disk"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// Each text is cut short at every character, and loses every character in turn.
func TestHalfTypedCodeBreaksNoFeature(t *testing.T) {
	location := filepath.Join(t.TempDir(), "a.bgl.json")
	for node, whole := range map[string]string{
		`"type": "runJavascript", "configuration": {"raw": true, "code"`: "({ p, 'é': e }) => { /* 😀 */\r\nconst f = x => `${x?.[0] / 2}`;\nreturn { p, q: /[/]/.test(\"\\\"\") } }",
		`"type": "jsonata", "configuration": {"raw": true, "expression"`: "($f := λ($x) { $x.`é` };\n{\"q\": $f(p)[0..1.5] ~> $match(/a/), '\\u0061': p})",
		`"type": "promptTemplate", "configuration": {"template"`:         "{{p}}{{{p}}} é\r\n{{ p }}",
		`"type": "urlTemplate", "configuration": {"template"`:            "/{p}/é{?p,a.b*}",
	} {
		before, after := `{"nodes": [{"id": "n", `+node+`: `, `, "p": [1], "a-b": 1}}], "edges": [{"from": "n", "out": "q", "to": "n", "in": "é"}]}`
		for cut, r := range whole {
			for _, text := range []string{whole[:cut], whole[:cut] + whole[cut+utf8.RuneLen(r):]} {
				doc := schema.Parse(location, before+value.JSON(text)+after)
				checkTokens(t, doc)
				for _, offset := range []int{len(before) + len(value.JSON(whole[:cut])) - 1, len(before) + 4} {
					checkFeatures(t, doc, offset)
				}
			}
		}
	}
}

func checkTokens(t *testing.T, doc *schema.Document) {
	t.Helper()
	end := 0
	for _, token := range colour.Tokens(xref.New(disk.Files{}).Resolver(doc), doc, jsontree.Span{End: len(doc.Text)}) {
		content, errs := jsontree.Parse(`"` + doc.Text[token.Span.Start:token.Span.End] + `"`)
		if token.Span.Start < end || len(errs) > 0 || content.Text() == "" || strings.ContainsAny(content.Text(), "\r\n") {
			t.Fatalf("%s has the token %v", doc.Text, token)
		}
		end = token.Span.End
	}
}

func checkFeatures(t *testing.T, doc *schema.Document, offset int) {
	t.Helper()
	expectJSON := func(edits []edit.Edit) {
		if edited := edit.Apply(doc.Text, edits); len(schema.Parse(doc.Location, edited).Errors) > 0 {
			t.Fatalf("at %d, %s becomes %s", offset, doc.Text, edited)
		}
	}
	w := xref.New(disk.Files{}, doc)
	hover.At(w.Resolver(doc), doc, offset)
	items := complete.At(w.Resolver(doc), w.Files, doc, offset, "").Items
	for _, item := range items[:min(len(items), 4)] {
		expectJSON(append(item.Also, item.Edit))
	}
	s := navigate.At(w, doc, offset)
	s.Definitions(w)
	changes, _ := rename.Symbol(w, s, "new-name")
	expectJSON(changes[doc])
}
