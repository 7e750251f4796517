package analysis

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"bgltools/analysis/edit"
	"bgltools/schema/jsontree"
)

// FuzzCheck holds that no text crashes a rule, that each finding has a place and a whole message, and that fixes keep JSON valid.
func FuzzCheck(f *testing.F) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			f.Fatal(err)
		}
		for _, file := range archive.Files {
			text, _ := unmark(string(file.Data))
			f.Add(text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		doc := parse(text)
		isInside := func(span jsontree.Span) bool {
			return 0 <= span.Start && span.Start <= span.End && span.End <= len(text)
		}
		for _, finding := range findingsWith(t, NewChecker(memory{"board.bgl.json": text}, Options{Starts: []string{"nightly"}}), doc) {
			hasGap := strings.Contains(finding.Message, "%!") || strings.Contains(finding.Message, " ;")
			if !isInside(finding.Span) || finding.Message == "" || hasGap && !strings.ContainsAny(text, "%;") {
				t.Fatalf("%+v", finding)
			}
			for _, fix := range finding.Fixes {
				if after := edit.Apply(text, fix.Edits); json.Valid([]byte(text)) && len(doc.Errors) == 0 && !json.Valid([]byte(after)) {
					t.Fatalf("%q gives %s", fix.Title, after)
				}
			}
		}
	})
}
