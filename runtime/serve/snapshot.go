package serve

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"bgltools/runtime/host/disk"
	"bgltools/runtime/loader"
	"bgltools/schema"
)

// Snapshot is what a run depends on, as it was when the server started. A stored run keeps its own. Paths are absolute.
type Snapshot struct {
	// Texts holds the boards, kits and configs by path, and nil for a file that was absent.
	Texts map[string][]byte
	// Config, Kits and Model are those of the command line.
	Config string
	Kits   []string
	Model  string
}

func (s Snapshot) encode() (content []byte, version string) {
	content, _ = json.Marshal(s) // Its fields cannot fail.
	sum := sha256.Sum256(content)
	return content, hex.EncodeToString(sum[:16])
}

// snapshotFiles reads from disk only what the snapshot does not know: a file whose name a run has computed.
type snapshotFiles struct {
	disk.Files
	texts map[string][]byte
}

func (f snapshotFiles) Open(path string) (*schema.Document, error) {
	text, known := f.texts[path]
	switch {
	case !known:
		return f.Files.Open(path)
	case text == nil:
		return nil, fmt.Errorf("%s: %w", path, fs.ErrNotExist)
	}
	return schema.Parse(path, string(text)), nil
}

// folderHider returns a function that removes from a message the folders of these files, and those above them.
// It leaves a web address whole, since "/app/" may well be in both.
func (s Snapshot) folderHider() func(message string) string {
	prefixes := map[string]bool{}
	for path := range s.Texts {
		for folder := filepath.Dir(path); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
			prefixes[folder+string(filepath.Separator)] = true
			prefixes[loader.URL(folder)+"/"] = true
		}
	}
	choices := []string{`(https?://[^\s"]+)`}
	for _, prefix := range slices.Backward(slices.Sorted(maps.Keys(prefixes))) { // A folder comes before the one above it.
		choices = append(choices, regexp.QuoteMeta(strings.ToValidUTF8(prefix, "\uFFFD")))
	}
	addressOrFolder := regexp.MustCompile(strings.Join(choices, "|"))
	return func(message string) string { return addressOrFolder.ReplaceAllString(message, "$1") }
}
