package recorded

import (
	"os"
	"path/filepath"
	"testing"
)

func TestEditorDoesNotWaitForALargeFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "large.har")
	if err := os.WriteFile(path, make([]byte, hurriedSize+1), 0o666); err != nil {
		t.Fatal(err)
	}
	var files cache[string]
	reads, release := 0, make(chan struct{})
	slowly := func(string) string {
		<-release
		reads++
		return "read"
	}
	isCurrent := true
	watch := func(_ string, current bool) { isCurrent = current }
	for range 2 {
		if got := files.get(path, watch, slowly); got != "" || isCurrent {
			t.Errorf("while it is being read, got %q, current %v", got, isCurrent)
		}
	}
	close(release)
	if got := files.get(path, nil, slowly) + " " + files.get(path, watch, slowly); got != "read read" || !isCurrent || reads != 1 {
		t.Errorf("got %q after %d reads, current %v", got, reads, isCurrent)
	}
}
