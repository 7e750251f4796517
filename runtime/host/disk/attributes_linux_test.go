package disk

import (
	"os"
	"path/filepath"
	"strings"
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
	if err := Replace(file, []byte("new")); err != nil || !strings.Contains(attributeNames(file), "user.note") {
		t.Errorf("the attributes are %q, with the error %v", attributeNames(file), err)
	}
}
