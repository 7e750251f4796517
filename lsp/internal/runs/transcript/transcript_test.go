package transcript

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bgltools/lsp/internal/custom"
	"bgltools/runtime/prompt"
)

func TestEachRunHasItsOwnDocumentAndOldOnesGo(t *testing.T) {
	folder := t.TempDir()
	for range maxDocuments + 3 {
		if err := New(folder, "Run").Write(); err != nil {
			t.Fatal(err)
		}
	}
	if kept, _ := os.ReadDir(folder); len(kept) != maxDocuments {
		t.Errorf("%d documents are kept", len(kept))
	}
}

func TestOldEntriesGoWithTheirImages(t *testing.T) {
	document := New(t.TempDir(), "Run")
	add := func(part prompt.Part) {
		document.Add(&custom.RunEvents{Events: []custom.Event{{Kind: custom.EventOutput, Parts: []prompt.Part{part}}}})
	}
	add(prompt.Part{Kind: prompt.ImagePart, MimeType: "image/../../x.html", Data: "cGl4ZWxz"})
	image := filepath.Join(filepath.Dir(document.Path), "image-1.bin")
	if _, err := os.Stat(image); err != nil {
		t.Fatal(err)
	}
	for range maxEntries {
		add(prompt.Part{Kind: prompt.TextPart, Text: "hi"})
	}
	if err := document.Write(); err != nil {
		t.Fatal(err)
	}
	text, _ := os.ReadFile(document.Path)
	if _, err := os.Stat(image); err == nil || !strings.Contains(string(text), "kept: 1 entries") {
		t.Errorf("the image is there (%v), or the document does not say that it went: %.200s", err, text)
	}
}
