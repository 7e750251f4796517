package disk

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestReplaceKeepsExtendedAttributes(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := syscall.Setxattr(file, "user.note", []byte("mine"), 0); err != nil {
		t.Skipf("this file system has no extended attributes: %v", err)
	}
	if err := Replace(file, []byte("new")); err != nil {
		t.Fatal(err)
	}
	note := make([]byte, len("mine"))
	if _, err := syscall.Getxattr(file, "user.note", note); err != nil || string(note) != "mine" {
		t.Errorf("the attribute is %q, with the error %v", note, err)
	}
}
