// Package transcript writes the result document of a run: its inputs, outputs
// and logs as plain text, with images as files beside it.
package transcript

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"bgltools/lsp/internal/private"

	"bgltools/lsp/internal/custom"
	"bgltools/runtime/component"
	"bgltools/runtime/prompt"
	"bgltools/schema/printable"
)

// Limits of a document. Past either, its oldest entries go.
const (
	maxEntries = 2_000
	maxSize    = 32 << 20
)

// maxDocuments is how many runs of one board keep their documents.
const maxDocuments = 20

// Transcript is a result document in the making.
type Transcript struct {
	Path string

	title   string
	entries []entry
	size    int
	removed int
	images  int
}

type entry struct {
	text   string
	images []string
	size   int
}

// New begins a document below folder, and deletes the oldest ones there. Each run
// has its own path, since many editors would go on showing an open file's old content.
func New(folder, title string) *Transcript {
	earlier, _ := os.ReadDir(folder)
	for _, run := range earlier[:max(0, len(earlier)+1-maxDocuments)] {
		_ = os.RemoveAll(filepath.Join(folder, run.Name()))
	}
	now := time.Now()
	name := now.UTC().Format("20060102-150405.000-") + rand.Text()[:4]
	return &Transcript{Path: filepath.Join(folder, name, "result.txt"), title: title + ", at " + now.Format(time.TimeOnly)}
}

// Add takes the inputs, outputs and logs of a batch.
func (t *Transcript) Add(batch *custom.RunEvents) {
	if dropped := batch.Dropped; dropped.Outputs+dropped.Logs > 0 {
		t.add(entry{text: fmt.Sprintf("… left out, since they came too fast: %d outputs and %d lines of log\n", dropped.Outputs, dropped.Logs)})
	}
	for _, event := range batch.Events {
		heading := event.Kind + " " + printable.Line(strings.Join(event.Path, " › "))
		switch event.Kind {
		case custom.EventInput, custom.EventOutput:
			t.addParts(heading, event.Parts)
		case custom.EventLog:
			t.add(entry{text: labelled(heading+" ("+printable.Line(event.Level)+")", *event.Text, "")})
		}
	}
}

// AddQuestion takes the values that were wired into an input that now asks.
func (t *Transcript) AddQuestion(title string, wired []prompt.Part) {
	t.addParts("question "+printable.Line(title), wired)
}

// End closes the document with how the run ended.
func (t *Transcript) End(summary string) {
	t.add(entry{text: strings.ReplaceAll(printable.Text(summary), "\n", "\n  ") + "\n"})
}

// Write replaces the file with the document as it now is.
func (t *Transcript) Write() error {
	text := fmt.Appendf(nil, "%s\n", printable.Line(t.title))
	if t.removed > 0 {
		text = fmt.Appendf(text, "\n… left out, since only the last are kept: %d entries\n", t.removed)
	}
	for _, e := range t.entries {
		text = append(append(text, '\n'), e.text...)
	}
	return private.Write(t.Path, text)
}

func (t *Transcript) addParts(heading string, parts []prompt.Part) {
	var e entry
	lines := []string{heading + "\n"}
	for _, part := range parts {
		if part.Kind == prompt.ImagePart {
			path, err := t.saveImage(part)
			part.Text = path
			if err != nil {
				part.Text = fmt.Sprintf("an image that cannot be saved: %v", err)
			}
			e.images, e.size = append(e.images, path), e.size+len(part.Data)
		}
		lines = append(lines, labelled(printable.Line(part.Title), part.Text, "  "))
	}
	e.text = strings.Join(lines, "")
	t.add(e)
}

// labelled indents every line of a board's text, so that none passes for one of ours.
func labelled(label, text, indent string) string {
	text = strings.TrimRight(printable.Text(text), "\n")
	if !strings.Contains(text, "\n") {
		return indent + label + ": " + text + "\n"
	}
	return indent + label + ":" + strings.ReplaceAll("\n"+text, "\n", "\n  "+indent) + "\n"
}

func (t *Transcript) add(e entry) {
	e.size += len(e.text)
	t.entries, t.size = append(t.entries, e), t.size+e.size
	for len(t.entries) > maxEntries || t.size > maxSize && len(t.entries) > 1 {
		for _, image := range t.entries[0].images {
			_ = os.Remove(image)
		}
		t.size -= t.entries[0].size
		t.entries[0] = entry{}
		t.entries = t.entries[1:]
		t.removed++
	}
}

func (t *Transcript) saveImage(part prompt.Part) (string, error) {
	format := strings.TrimPrefix(part.MimeType, "image/")
	if !slices.Contains([]string{"png", "jpeg", "gif", "webp"}, format) {
		format = "bin" // A board must not choose what opens the file.
	}
	content, err := component.DecodeInline(part.Data)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(filepath.Dir(t.Path), 0o700); err != nil {
		return "", err
	}
	t.images++
	path := filepath.Join(filepath.Dir(t.Path), fmt.Sprintf("image-%d.%s", t.images, format))
	return path, os.WriteFile(path, content, 0o600)
}
