package workspace

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"bgltools/analysis/project"
	"bgltools/runtime/loader"
	"bgltools/schema"
	"bgltools/schema/jsontree"
)

// boardLanguage is the language id with which a client says that a document is a board.
const boardLanguage = "bgl"

var lastSerial atomic.Int64

// Document is one version of an open document. It is never changed.
type Document struct {
	// URI is spelled as the client did, since some clients compare URIs as text.
	URI     uri.URI
	Path    string
	Version int32
	Text    string
	// IsBoard is set if this version or an earlier one passed the test for a board.
	IsBoard bool
	// Parsed parses the text on first use, so that a version that nobody asks about costs little.
	Parsed func() *schema.Document
	// Serial is greater for each newer version of any document.
	Serial int64

	canonical uri.URI
	// lastParsed is shared by all versions.
	lastParsed *atomic.Pointer[schema.Document]
}

// next returns the version after d.
func (d *Document) next(version int32, text string) *Document {
	path := d.Path
	doc := &Document{URI: d.URI, canonical: d.canonical, Path: path, Version: version, Text: text, Serial: lastSerial.Add(1)}
	doc.lastParsed = cmp.Or(d.lastParsed, new(atomic.Pointer[schema.Document]))
	doc.Parsed = sync.OnceValue(doc.parse)
	doc.IsBoard = !doc.IsConfig() && !schema.HasTestName(path) && (d.IsBoard || schema.HasBoardName(path) ||
		len(text) <= loader.MaxFileSize && project.MayBeBoard(path, text) && doc.Parsed().IsBoard())
	return doc
}

func (d *Document) parse() *schema.Document {
	earlier := d.lastParsed.Swap(nil) // Its graphs can go while the new ones are built.
	parsed := cmp.Or(earlier, &schema.Document{Location: d.Path}).WithText(d.Text)
	d.lastParsed.Store(parsed)
	return parsed
}

// IsConfig reports whether the document is a bgl.config.json.
func (d *Document) IsConfig() bool { return filepath.Base(d.Path) == loader.ConfigName }

// Change replaces a range, or without one the whole text. The library's own type would take a null range as the start of the text.
type Change struct {
	Range *protocol.Range `json:"range"`
	Text  string          `json:"text"`
}

// applyChanges applies each change to the text that the one before it left.
func applyChanges(text string, changes []Change, unit jsontree.Unit) string {
	for len(changes) > 0 {
		applied := 1
		if changes[0].Range == nil {
			text = changes[0].Text
		} else {
			text, applied = applyBackwardChanges(text, changes, unit)
		}
		changes = changes[applied:]
	}
	return text
}

// applyBackwardChanges applies changes for as long as each lies before the
// last, so that one index of lines serves them all. Editors send the many
// edits of a format or a rename in that order.
func applyBackwardChanges(text string, changes []Change, unit jsontree.Unit) (string, int) {
	lines := jsontree.NewLines(text)
	var pieces []string
	untouched, applied := len(text), 0
	for _, change := range changes {
		if change.Range == nil {
			break
		}
		span := spanOf(lines, *change.Range, unit)
		if applied > 0 && span.End >= untouched {
			break
		}
		pieces = append(pieces, text[span.End:untouched], change.Text)
		untouched = span.Start
		applied++
	}
	pieces = append(pieces, text[:untouched])
	slices.Reverse(pieces)
	return strings.Join(pieces, ""), applied
}
