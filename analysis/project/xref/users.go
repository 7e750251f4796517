package xref

import (
	"path/filepath"
	"slices"
	"strings"

	"bgltools/runtime/loader"
	"bgltools/schema"
	"bgltools/schema/words"
)

// Candidate is a file of the workspace that may be a board. It is parsed only once a search asks about a file that it may name.
type Candidate struct {
	// Main is the path that its document goes by, which differs from Path for a link.
	Path, Main string
	// Names are those that FileNames finds in it.
	Names []string
}

// Widen adds the rest of the workspace to the search. open returns the board at a path, or nil.
func (w *Workspace) Widen(candidates []Candidate, open func(path string) *schema.Document) {
	w.Candidates, w.openCandidate = candidates, open
	clear(w.searched)
}

// AddBoards makes the candidates that pass a test part of Boards.
func (w *Workspace) AddBoards(isWanted func(*Candidate) bool) {
	for i := 0; i < len(w.Candidates) && w.Err() == nil; i++ {
		if candidate := &w.Candidates[i]; isWanted(candidate) {
			if doc := w.openCandidate(candidate.Path); doc != nil {
				w.Add(doc)
			}
		}
	}
}

// AddUsers adds a file's own board, and those that may name that file or have it as a kit.
func (w *Workspace) AddUsers(doc *schema.Document) {
	if w.searched[doc] {
		return
	}
	w.searched[doc] = true
	paths := []string{doc.Location}
	for _, candidate := range w.Candidates {
		if candidate.Main == doc.Location {
			paths = append(paths, candidate.Path)
		}
	}
	isKit := len(loader.ComponentsOf(doc)) > 0
	for _, path := range words.Distinct(paths) {
		name := plainEnd(strings.ToLower(filepath.Base(path)))
		mayMeanIt := func(written string) bool { return written == anyName || strings.HasSuffix(written, name) }
		w.AddBoards(func(c *Candidate) bool {
			return c.Path == path || !strings.HasSuffix(name, ".json") || slices.ContainsFunc(c.Names, mayMeanIt) ||
				isKit && slices.ContainsFunc(w.Config(c.Path).Kits, func(kit string) bool { return w.isSame(kit, doc) })
		})
	}
}

func (w *Workspace) isSame(path string, doc *schema.Document) bool {
	other, _ := w.Files.Open(path)
	return other == doc
}

// anyName stands for a name that is written with an escape.
const anyName = "*"

// FileNames finds the names of JSON files anywhere in a text, without parsing it. Of "../My lib/Two words.json" it gives "words.json".
func FileNames(text string) (names []string) {
	text = strings.ToLower(text) // Some file systems ignore case.
	for end := 0; ; {
		i := strings.Index(text[end:], "json")
		if i < 0 {
			slices.Sort(names)
			return slices.Clone(slices.Compact(names))
		}
		end += i + len("json")
		name := plainEnd(text[max(end-longestName, 0):end])
		before := text[:end-len(name)]
		if strings.HasSuffix(before, "%") || strings.HasSuffix(before, `\`) && name[0] == 'u' {
			names = append(names, anyName)
		} else if strings.HasSuffix(name, ".json") {
			names = append(names, strings.Clone(name))
		}
	}
}

// longestName is the most bytes that file systems allow.
const longestName = 255

// plainEnd returns the end of a text, as far back as it has only characters that neither JSON nor a URL needs to escape.
func plainEnd(text string) string {
	return text[len(strings.TrimRight(text, "abcdefghijklmnopqrstuvwxyz0123456789._-")):]
}
