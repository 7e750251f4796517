package workspace

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"bgltools/analysis/edit"
	"bgltools/analysis/ide/embedded"
	"bgltools/runtime/loader"
	"bgltools/schema"
	"bgltools/schema/jsontree"
)

// Origin is the string of a board that a document stands for. It is never changed.
type Origin struct {
	// Board is a path.
	Board  string          `json:"board"`
	Anchor embedded.Anchor `json:"anchor"`
}

// SetOrigin makes the document at a path stand for a string.
func (w *Workspace) SetOrigin(path string, origin *Origin) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.origins = maps.Clone(w.origins)
	w.origins[path] = origin
}

// Origin returns the string that a document stands for, or nil.
func (s *Snapshot) Origin(path string) *Origin { return s.overlay.origins[path] }

// Window is a string's document, seen as a part of its board.
type Window struct {
	// Path is the document's.
	Path string
	// Board has the document's present text in the string, saved or not. Mapping is of that string.
	Board   *schema.Document
	Mapping *embedded.Mapping

	lines *jsontree.Lines
	// actual is the board as the editor has it, and actualSpan what stands between the string's quotes there.
	actual     *schema.Document
	actualSpan jsontree.Span
	actualText string
}

// Through returns the workspace as seen from an open document that stands for a string. Its board has the document's
// text, and the snapshot converts positions of that board to and from the document's. So a feature that works in a
// board's string works in the document too. The result is nil for any other document, or if the string is gone.
func (s *Snapshot) Through(path string) *Snapshot {
	if s.Window != nil && s.Window.Path == path {
		return s
	}
	origin, open := s.Origin(path), s.open[path]
	if origin == nil || open == nil {
		return nil
	}
	actual, err := s.Open(origin.Board)
	if err != nil {
		return nil
	}
	source := origin.Anchor.Find(actual)
	if source == nil {
		return nil
	}
	w := &Window{Path: path, Board: actual, Mapping: embedded.Map(actual.Text, source), actual: actual}
	w.actualSpan, w.actualText = w.Mapping.Span, w.Mapping.Text
	if text := embedded.FromFile(open.Text); text != w.Mapping.Text {
		w.Board = actual.WithText(edit.Apply(actual.Text, []edit.Edit{w.Mapping.Replace(text)}))
		if source = w.Board.Root.Find(actual.Root.Pointer(source)); !source.Is(jsontree.String) || source.Span().Start+1 != w.actualSpan.Start || source.Broken {
			return nil
		}
		w.Mapping = embedded.Map(w.Board.Text, source)
	}
	w.lines = jsontree.NewLines(w.Mapping.Text)
	through := *s
	through.Window = w
	through.Files = loader.WithOpener(s.Files, func(path string) (*schema.Document, error) {
		if path == w.Board.Location {
			return w.Board, nil
		}
		return s.Open(path)
	})
	return &through
}

// IsEdited reports whether the document differs from the string in the board.
func (w *Window) IsEdited() bool { return w.Board != w.actual }

// ActualText returns the string as the board has it.
func (w *Window) ActualText() string { return w.actualText }

// CheckRename refuses a rename that would pass over a document's own changes, since it is worked out on the strings in the boards.
// The document that the snapshot is seen through is no such one. name is the old name if code can use it, or else "".
func (s *Snapshot) CheckRename(changes map[*schema.Document][]edit.Edit, name string) error {
	for path := range s.overlay.origins {
		other := s.Through(path)
		if other == nil || other == s || !other.Window.IsEdited() {
			continue
		}
		w := other.Window
		isInString := func(e edit.Edit) bool { return w.actualSpan.Touches(e.Span.Start) }
		for doc, edits := range changes {
			if doc.Location == w.Board.Location && (name != "" && strings.Contains(w.Mapping.Text, name) || slices.ContainsFunc(edits, isInString)) {
				return fmt.Errorf("save %s first: the rename would pass over its changes", filepath.Base(path))
			}
		}
	}
	return nil
}

// windowOn returns the snapshot's window if it is on that file.
func (s *Snapshot) windowOn(doc *schema.Document) *Window {
	if s.Window == nil || s.Window.Board.Location != doc.Location {
		return nil
	}
	return s.Window
}

// inActual converts an offset of Board that is not within the string.
func (w *Window) inActual(offset int) int {
	if offset < w.Mapping.Span.End {
		return min(offset, w.actualSpan.Start)
	}
	return offset - w.Mapping.Span.End + w.actualSpan.End
}
