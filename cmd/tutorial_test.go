//go:build unix

// Package cmd_test tests the programs together.
package cmd_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var (
	// step is a paragraph and the block that follows it.
	step     = regexp.MustCompile("(?s)(.*?)```(\\w+)\n(.*?)```\n")
	fileName = regexp.MustCompile("`(\\w+\\.\\w+\\.json)`")
)

// TestTutorial follows the tutorial in an empty folder. A json block is saved, and a diff block is applied,
// to the file that the text last named. In a console block's output, "…" stands for any text.
func TestTutorial(t *testing.T) {
	root, _ := filepath.Abs("..")
	bin := t.TempDir()
	if printed, err := exec.Command("go", "build", "-o", bin, "./bglcheck", "./bglrun", "./bgltest").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, printed)
	}
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	t.Setenv("BGL", root)
	tutorial := read(t, filepath.Join(root, "docs", "tutorial.md"))
	t.Chdir(t.TempDir())

	file, commands := "", 0
	for _, match := range step.FindAllStringSubmatch(tutorial, -1) {
		prose, kind, block := match[1], match[2], match[3]
		for _, named := range fileName.FindAllStringSubmatch(prose, -1) {
			file = named[1]
		}
		switch kind {
		case "json":
			write(t, file, block)
		case "diff":
			before, after, _ := strings.Cut(strings.TrimSpace(block[1:]), "\n+")
			write(t, file, strings.Replace(read(t, file), before, after, 1))
		case "console":
			for _, exchange := range strings.Split("\n"+block, "\n$ ")[1:] {
				command, want, _ := strings.Cut(exchange, "\n")
				expectOutput(t, command, want)
				commands++
			}
		}
	}
	if commands == 0 {
		t.Error("the tutorial has no commands")
	}
}

func expectOutput(t *testing.T, command, want string) {
	got, _ := exec.Command("sh", "-c", command).CombinedOutput()
	pattern := strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSpace(want)), "…", ".*")
	if !regexp.MustCompile(`(?s)\A` + pattern + `\z`).MatchString(strings.TrimSpace(string(got))) {
		t.Fatalf("%s printed\n%s\nand the tutorial says\n%s", command, got, want)
	}
}

func read(t *testing.T, path string) string {
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func write(t *testing.T, path, text string) {
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}
