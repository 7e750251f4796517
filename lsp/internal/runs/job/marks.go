package job

import (
	"cmp"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"bgltools/lsp/internal/custom"
	"bgltools/lsp/internal/workspace"
	"bgltools/runtime"
	"bgltools/runtime/loader"
	"bgltools/runtime/session"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/printable"
	"bgltools/schema/value"
)

const (
	// certainVisits is for how many nodes the first visit is never dropped.
	certainVisits = 10_000
	longestTitle  = 60
	shortResults  = 60
)

// nodeKey is a node as it is written. The three nodes of a module share one source.
type nodeKey struct {
	source *jsontree.Node
	id     string
}

type nodeRecord struct {
	doc       *schema.Document
	location  *protocol.Location
	mark      Mark
	results   *value.Object
	node      schema.NodeName
	runsAlone bool
}

func (c *child) record(at runtime.Place) *nodeRecord {
	key := nodeKey{at.Node.Source, at.Node.ID}
	record := c.nodes[key]
	if record == nil {
		doc := at.Graph.Doc
		record = &nodeRecord{doc: doc, mark: Mark{Pointer: doc.Root.Pointer(key.source)}, node: at.Graph.NameOf(key.id), runsAlone: runsAlone(at)}
		if !loader.IsRemote(doc.Location) {
			record.location = &protocol.Location{
				URI:   cmp.Or(c.request.Open[doc.Location], uri.File(doc.Location)),
				Range: workspace.RangeOf(doc, schema.NameSpan(key.source), c.request.Unit),
			}
		}
		c.nodes[key] = record
	}
	return record
}

func (c *child) at(place runtime.Place) custom.At {
	record := c.record(place)
	at := custom.At{Node: place.ID(), Path: slices.Clone(place.Path), Pointer: record.mark.Pointer, Location: record.location}
	if at.Location != nil && place.IsWritten() {
		at.NodeTitle = printable.Cut(place.Node.Title(), longestTitle)
	}
	return at
}

// countVisit reports whether the visit must reach the editor.
func (c *child) countVisit(at runtime.Place) bool {
	if !at.IsWritten() {
		return false
	}
	mark := &c.record(at).mark
	mark.Visits++
	return mark.Visits == 1 && len(c.nodes) <= certainVisits
}

func (c *child) keepResults(at runtime.Place, results *value.Object) {
	if at.IsWritten() && results.Len() > 0 {
		c.record(at).results = results
	}
}

func (c *child) marks(result session.Result, run *session.Session) map[string]*File {
	if result.Reason == runtime.Failed {
		c.markFailure(result)
	}
	// In a run that was cut short, a node that waits might yet have run.
	if result.Reason == runtime.Done && (!c.request.Invoke || result.Outputs == 0) {
		c.markStalls(result)
	}
	files := map[string]*File{}
	for path, doc := range c.read {
		files[path] = &File{Fingerprint: Fingerprint(doc)}
	}
	for _, record := range c.nodes {
		if file := files[record.doc.Location]; file != nil {
			record.mark.Results = run.Preview(record.results, shortResults)
			file.Marks = append(file.Marks, record.mark)
		}
	}
	return files
}
