package loader_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bgltools/runtime/host/disk"
	"bgltools/runtime/loader"
	"bgltools/schema"
)

const empty = `{"nodes": [], "edges": []}`

func folderOf(t *testing.T, files map[string]string) string {
	t.Helper()
	folder := t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func TestLocate(t *testing.T) {
	local, _ := filepath.Abs("/a/b/c.json")
	const remote = "https://h.test/a/b.json"
	for _, c := range []struct{ base, reference, want string }{
		{local, "../x%20y.json?v=1#g", "/a/x y.json"},
		{local, `sub\x.json`, "/a/b/sub/x.json"},
		{local, "//share/x.json", "/share/x.json"},
		{local, "file:///x%23.json", "/x#.json"},
		{local, "file://bgl/x.json", ""},
		{local, "embed://a2/x.json", ""},
		{local, "HTTP://h.test/x#g", "http://h.test/x"},
		{remote, "/etc/x.json", "https://h.test/etc/x.json"},
		{remote, "file:///etc/x.json", ""},
	} {
		if strings.HasPrefix(c.want, "/") {
			c.want, _ = filepath.Abs(c.want)
		}
		if got, err := loader.Locate(c.base, c.reference); got != c.want || (err == nil) != (c.want != "") {
			t.Errorf("%s from %s: got %q, %v; want %q", c.reference, c.base, got, err, c.want)
		}
	}
}

func TestResolveNamesTheProblem(t *testing.T) {
	folder := folderOf(t, map[string]string{"broken.json": "{", "data.json": "{}", "k.kit.json": `{"nodes": {}}`})
	from := schema.Parse(filepath.Join(folder, "b.json"), `{"graphs": {"search": `+empty+`}}`).Board
	for reference, want := range map[string]loader.Problem{
		"gone.json": loader.NoFile, ".": loader.NoFile, "broken.json": loader.BrokenFile, "data.json": loader.NotABoard, "k.kit.json": loader.NotABoard,
		"#serach": loader.NoSubgraph, "": loader.NoSubgraph, "#module:m": loader.NoModule, "https://h.test/b": loader.Remote, "embed://x": loader.ForeignScheme,
	} {
		var failure *loader.ReferenceError
		if _, err := loader.Resolve(loader.Local(disk.Files{}), from, reference); !errors.As(err, &failure) || failure.Problem != want {
			t.Errorf("%q: got %#v, want problem %d", reference, err, want)
		}
	}
}

func TestLoadKits(t *testing.T) {
	folder := folderOf(t, map[string]string{
		"first.json":  `{"url": "k", "nodes": {"a": ` + empty + `}}`,
		"second.json": `{"nodes": [], "edges": [], "exports": ["#a", "#b", "#module:m"], "graphs": {"a": ` + empty + `, "b": ` + empty + `, "c": ` + empty + `}}`,
		"board.json":  empty,
	})
	first := filepath.Join(folder, "first.json")
	kits, err := loader.LoadKits(disk.Files{}, []string{first, filepath.Join(folder, "second.json")})
	if err != nil || len(kits) != 2 || kits["a"].Doc.Location != first || kits["b"] == nil {
		t.Errorf("got %v, %v", kits, err)
	}
	for path, want := range map[string]string{filepath.Join(folder, "board.json"): "is not a kit", "https://h.test/k.json": "download it"} {
		if _, err := loader.LoadKits(disk.Files{}, []string{path}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", path, err)
		}
	}
}

func TestFindConfig(t *testing.T) {
	folder := folderOf(t, map[string]string{loader.ConfigName: `{"kits": ["kits/a.json"], "exclude": ["./old", "**/*.tmp.json"],
"gemniModel": "m", "rules": {"x": "of"}}`})
	config, err := loader.FindConfig(disk.Files{}, filepath.Join(folder, "deep", "er"))
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(config.Kits, []string{filepath.Join(folder, "kits", "a.json")}) {
		t.Errorf("kits: %v", config.Kits)
	}
	for path, want := range map[string]bool{"old/a/b.json": true, "old": true, "older/b.json": false, "a/b.tmp.json": true} {
		if config.Excludes(filepath.Join(folder, path)) != want {
			t.Errorf("%s: want %t", path, want)
		}
	}
	got := strings.ReplaceAll(config.Explain(config.Mistakes).Error(), config.Doc.Location, "")
	want := `:2:1: "gemniModel" is not a key of the config, so it has no effect; did you mean "geminiModel"?
:2:35: "x" must be "off" or "info" or "warning" or "error"`
	if got != want {
		t.Errorf("got %s", got)
	}
}

func TestText(t *testing.T) {
	for content, want := range map[string]string{"\xef\xbb\xbfé": "é", "\xff\xfe\xe9\x00": "é", "\xfe\xff\x00\xe9": "é", "\xe9": "\xe9"} {
		if got, err := loader.Text([]byte(content)); got != want || err != nil {
			t.Errorf("%q: got %q, %v", content, got, err)
		}
	}
}
