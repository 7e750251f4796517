package analysis

import (
	"context"
	"errors"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/aymanbagabas/go-udiff"

	"bgltools/schema"
)

var update = flag.Bool("update", false, "rewrite the golden files and docs/rules.md")

// memory holds files by their slash-separated path below one folder. It implements loader.Files.
type memory map[string]string

func pathOf(name string) string {
	path, _ := filepath.Abs(filepath.Join(string(filepath.Separator), "project", name))
	return path
}

func nameOf(path string) string {
	name, _ := filepath.Rel(pathOf("."), path)
	return filepath.ToSlash(name)
}

func (m memory) Open(path string) (*schema.Document, error) {
	if text, ok := m[nameOf(path)]; ok {
		return schema.Parse(path, text), nil
	}
	return nil, fs.ErrNotExist
}

func (m memory) List(folder string) ([]fs.DirEntry, error) {
	tree := fstest.MapFS{}
	for name := range m {
		tree[name] = &fstest.MapFile{}
	}
	return tree.ReadDir(nameOf(folder))
}

func parse(text string) *schema.Document { return schema.Parse(pathOf("board.bgl.json"), text) }

type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func findingsIn(t failer, text string) []Finding {
	t.Helper()
	return findingsWith(t, NewChecker(memory{}, Options{}), parse(text))
}

func findingsWith(t failer, c *Checker, doc *schema.Document) []Finding {
	t.Helper()
	findings, err := c.Check(context.Background(), doc)
	if crash, ok := errors.AsType[*Crash](err); ok {
		t.Fatalf("%v\n%s\n%s", err, doc.Text, crash.Stack)
	}
	return findings
}

func countOf(rule string, findings []Finding) int {
	count := 0
	for _, f := range findings {
		if f.Rule == rule {
			count++
		}
	}
	return count
}

func matchGolden(t *testing.T, path, got string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	content, _ := os.ReadFile(path)
	if want := strings.ReplaceAll(string(content), "\r\n", "\n"); got != want {
		t.Errorf("%s is stale; if this is right, run go test ./analysis -update\n%s", path, udiff.Unified("want", "got", want, got))
	}
}
