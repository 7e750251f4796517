package stringdocs

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"bgltools/lsp/internal/private"

	"bgltools/analysis/ide/embedded"
	"bgltools/lsp/internal/workspace"
	"bgltools/runtime/host/disk"
)

const (
	// originFile lies beside a document, so that a later server knows what it stands for.
	originFile = ".origin"
	settling   = 200 * time.Millisecond
	// unusedFor is how long a document is kept after its last use, if its board has all its text.
	unusedFor = 7 * 24 * time.Hour
)

// store returns the folder that holds a folder for each document. The plug-ins know documents by its last two names.
func store() string {
	cache := private.Cache()
	// Some editors resolve links before they name a file to the server.
	if resolved, err := filepath.EvalSymlinks(cache); err == nil {
		cache = resolved
	}
	return filepath.Join(cache, "bglls", "strings")
}

// isInStore ignores case, in which editors on Windows differ.
func isInStore(path string) bool {
	above := filepath.Dir(filepath.Dir(path))
	return filepath.Base(above) == "strings" && strings.EqualFold(above, store())
}

// pathFor names a document as "board-1a2b3c/node.port.js".
func pathFor(origin *workspace.Origin, s embedded.String, attempt int) string {
	board, _, _ := strings.Cut(filepath.Base(origin.Board), ".")
	sum := sha256.Sum256(fmt.Appendf(nil, "%s\x00%s\x00%d", origin.Board, origin.Anchor.Route, attempt))
	key := s.Source.Key
	if s.Node != nil {
		key = s.Node.Config.PathTo(s.Source)[1].Key
	}
	name := safeName(cmp.Or(s.Owner, board)) + "." + safeName(cmp.Or(key, "text")) + kinds[s.Kind].extension
	return filepath.Join(store(), fmt.Sprintf("%s-%.6x", safeName(board), sum), name)
}

func safeName(name string) string {
	return fmt.Sprintf("%.30s", strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '-' {
			return r
		}
		return '_'
	}, name))
}

// record is the content of originFile.
type record struct {
	Document string `json:"document"`
	workspace.Origin
}

// create makes a folder that only the user can read, since a board's text may be private.
func create(path string, origin *workspace.Origin) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return cmp.Or(writeText(path, origin.Anchor.Text), writeOrigin(path, origin))
}

func writeOrigin(path string, origin *workspace.Origin) error {
	content, err := json.Marshal(record{filepath.Base(path), *origin})
	if err != nil {
		return err
	}
	return disk.Replace(filepath.Join(filepath.Dir(path), originFile), content)
}

func readRecord(folder string) (r record, found bool) {
	content, err := disk.Read(filepath.Join(folder, originFile))
	return r, err == nil && json.Unmarshal(content, &r) == nil
}

// readOrigin returns nil for a file that stands for no string.
func readOrigin(path string) *workspace.Origin {
	if r, found := readRecord(filepath.Dir(path)); found && r.Document == filepath.Base(path) {
		return &r.Origin
	}
	return nil
}

func readText(path string) (string, error) {
	content, err := disk.ReadText(path)
	return embedded.FromFile(content), err
}

// readSettled reads a file that has not just been written, and so is whole.
func readSettled(path string) (text string, isSettled bool) {
	text, err := readText(path)
	info, statErr := os.Stat(path)
	return text, err == nil && statErr == nil && time.Since(info.ModTime()).Abs() > settling
}

func writeText(path, text string) error { return disk.Replace(path, []byte(embedded.ToFile(text))) }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// holdsUnsentText reports whether a document was saved with a text that never reached its board.
func holdsUnsentText(path string, origin *workspace.Origin) bool {
	text, err := readText(path)
	return err == nil && text != origin.Anchor.Text
}

// stored yields the path and the origin of each document.
func stored(yield func(path string, origin *workspace.Origin) bool) {
	entries, _ := os.ReadDir(store())
	for _, entry := range entries {
		folder := filepath.Join(store(), entry.Name())
		if r, found := readRecord(folder); found && !yield(filepath.Join(folder, r.Document), &r.Origin) {
			return
		}
	}
}

// prune removes the documents that have long been unused, and hold nothing of their own.
func prune(isInUse func(path string) bool) {
	for path, origin := range stored {
		folder := filepath.Dir(path)
		if info, err := os.Stat(folder); err == nil && time.Since(info.ModTime()) > unusedFor && !isInUse(path) && !holdsUnsentText(path, origin) {
			_ = os.RemoveAll(folder) // It is tried again next time.
		}
	}
}
