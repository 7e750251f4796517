//go:build unix

package disk

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"bgltools/runtime/loader"
)

func TestReadRefuses(t *testing.T) {
	folder := t.TempDir()
	pipe, large := filepath.Join(folder, "pipe"), filepath.Join(folder, "large")
	if err := errors.Join(syscall.Mkfifo(pipe, 0o600), os.WriteFile(large, nil, 0o600), os.Truncate(large, loader.MaxFileSize+1)); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{pipe: "is not a regular file", folder: "is a folder", large: "larger than the limit of 128 MB"} {
		if _, err := Read(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", path, err)
		}
	}
}

func TestReplaceKeepsModeAndLink(t *testing.T) {
	folder := t.TempDir()
	file, link := filepath.Join(folder, "file"), filepath.Join(folder, "link")
	if err := errors.Join(os.WriteFile(file, []byte("old"), 0o600), os.Chmod(file, 0o751), os.Symlink(file, link), Replace(link, []byte("new"))); err != nil {
		t.Fatal(err)
	}
	content, _ := os.ReadFile(file)
	info, _ := os.Stat(file)
	entries, _ := os.ReadDir(folder)
	if string(content) != "new" || info.Mode() != 0o751 || len(entries) != 2 {
		t.Errorf("got %q, mode %v, and %d entries", content, info.Mode(), len(entries))
	}
}

func TestReplaceRefusesAHardLink(t *testing.T) {
	folder := t.TempDir()
	file, link := filepath.Join(folder, "file"), filepath.Join(folder, "link")
	if err := errors.Join(os.WriteFile(file, []byte("old"), 0o600), os.Link(file, link)); err != nil {
		t.Fatal(err)
	}
	err := Replace(link, []byte("new"))
	if got, _ := os.ReadFile(link); err == nil || !strings.Contains(err.Error(), "has a hard link") || string(got) != "old" {
		t.Errorf("the file holds %q, with the error %v", got, err)
	}
}

func TestSwapRefusesAChangedFile(t *testing.T) {
	folder := t.TempDir()
	file := filepath.Join(folder, "file")
	err := errors.Join(Replace(file, []byte("theirs")), Swap(file, []byte("old"), []byte("new")))
	if err == nil || !strings.Contains(err.Error(), "changed meanwhile") {
		t.Errorf("got %v", err)
	}
	if entries, _ := os.ReadDir(folder); len(entries) != 1 {
		t.Errorf("the folder holds %v", entries)
	}
}

func TestReplaceRefusesAReadOnlyFile(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, []byte("old"), 0o444); err != nil {
		t.Fatal(err)
	}
	err := Replace(file, []byte("new"))
	if got, _ := os.ReadFile(file); err == nil || !strings.Contains(err.Error(), "is read-only") || string(got) != "old" {
		t.Errorf("the file holds %q, with the error %v", got, err)
	}
}

func TestRewritesTakeTurns(t *testing.T) {
	const writers = 20
	file := filepath.Join(t.TempDir(), "new", "file")
	var writing sync.WaitGroup
	for range writers {
		writing.Go(func() {
			if err := Rewrite(file, func(text string) (string, error) { return text + "x", nil }); err != nil {
				t.Error(err)
			}
		})
	}
	writing.Wait()
	if got, _ := os.ReadFile(file); len(got) != writers {
		t.Errorf("the file holds %q", got)
	}
}
