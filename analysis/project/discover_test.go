package project_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"bgltools/analysis/project"
	"bgltools/runtime/host/disk"
	"bgltools/runtime/loader"
	"bgltools/schema"
)

func folderOf(t *testing.T, files map[string]string) string {
	t.Helper()
	root := t.TempDir()
	for name, text := range files {
		path := filepath.Join(root, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func candidates(finder project.Finder, root string) (found []string) {
	for path, err := range finder.Candidates(root) {
		name, _ := filepath.Rel(root, path)
		if err != nil {
			name += ": " + err.Error()
		}
		found = append(found, filepath.ToSlash(name))
	}
	return found
}

func TestSearchAndReachesAgree(t *testing.T) {
	files := map[string]string{
		"bgl.config.json":         `{"exclude": ["old/**", "**/*.draft.json", "vendor"]}`,
		"a.bgl.json":              "",
		"._a.bgl.json":            "",
		".#a.bgl.json":            "",
		"a.draft.json":            "",
		"notes.txt":               "",
		".git/b.bgl.json":         "",
		"lib/node_modules/c.json": "",
		"lib/d.json":              "",
		"old/e.bgl.json":          "",
		"own/bgl.config.json":     `{"exclude": ["f.json"]}`,
		"own/f.json":              "",
		"own/g.draft.json":        "",
		"vendor/bgl.config.json":  `{}`,
		"vendor/h.bgl.json":       "",
	}
	root := folderOf(t, files)
	finder := project.Finder{Files: disk.Files{}}
	want := []string{"a.bgl.json", "lib/d.json", "own/g.draft.json"}
	if got := candidates(finder, root); !slices.Equal(got, want) {
		t.Errorf("found %q, want %q", got, want)
	}
	for name := range files {
		if got := finder.Reaches(root, filepath.Join(root, name)); got != slices.Contains(want, name) {
			t.Errorf("Reaches(%s) = %v", name, got)
		}
	}
	if !finder.Reaches(filepath.Join(root, "lib"), filepath.Join(root, ".git", "b.bgl.json")) {
		t.Error("a file outside the root was judged by the folders above it")
	}
}

func TestGivenConfigReplacesTheNearest(t *testing.T) {
	root := folderOf(t, map[string]string{
		"bgl.config.json": `{"exclude": ["a.json"]}`, "ci.conf": `{"exclude": ["b.json"]}`, "a.json": "", "b.json": "",
	})
	config, err := loader.ReadConfig(disk.Files{}, filepath.Join(root, "ci.conf"))
	if err != nil {
		t.Fatal(err)
	}
	if got := candidates(project.Finder{Files: disk.Files{}, Config: config}, root); !slices.Equal(got, []string{"a.json"}) {
		t.Errorf("found %q", got)
	}
}

func TestLinkLoopEnds(t *testing.T) {
	root := folderOf(t, map[string]string{"lib/a.json": ""})
	if err := os.Symlink(root, filepath.Join(root, "lib", "up")); err != nil {
		t.Skip(err)
	}
	if got := candidates(project.Finder{Files: disk.Files{}}, root); !slices.Equal(got, []string{"lib/a.json"}) {
		t.Errorf("found %q", got)
	}
}

type lockedFolder struct{ disk.Files }

func (l lockedFolder) List(folder string) ([]fs.DirEntry, error) {
	if filepath.Base(folder) == "locked" {
		return nil, fs.ErrPermission
	}
	return l.Files.List(folder)
}

func TestSearchGoesOnAfterAnUnreadableFolder(t *testing.T) {
	root := folderOf(t, map[string]string{"locked/a.json": "", "open/b.json": ""})
	want := []string{"locked: permission denied", "open/b.json"}
	if got := candidates(project.Finder{Files: lockedFolder{}}, root); !slices.Equal(got, want) {
		t.Errorf("found %q, want %q", got, want)
	}
}

func TestMayBeBoardAgreesWithIsBoard(t *testing.T) {
	for _, c := range []struct {
		name, text string
		want       bool
	}{
		{"a.bgl.json", ``, true},
		{"a.kit.json", `[`, true},
		{"a.json", `{"$schema": "https://example.com/Breadboard.schema.json"}`, true},
		{"a.json", `{"nodes": [{"id": "a", "type": "input"}], "edges": []}`, true},
		{"a.json", `{"$schema": "https://example.com/other.json"}`, false},
		{"a.json", `{"nodes": [{"id": "a"}], "edges": [{"source": "a", "target": "a"}]}`, false},
		{"package.json", `{"name": "breadboard", "type": "module"}`, false},
	} {
		if may, is := project.MayBeBoard(c.name, c.text), schema.Parse(c.name, c.text).IsBoard(); may != c.want || is != c.want {
			t.Errorf("%s %s: MayBeBoard = %v, IsBoard = %v", c.name, c.text, may, is)
		}
	}
}
