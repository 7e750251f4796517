package report

import (
	"slices"

	"bgltools/analysis"
	"bgltools/analysis/edit"
	"bgltools/schema/lists"
)

// mostRelated is how many related places a finding keeps in JSON.
const mostRelated = 100

type jsonFinding struct {
	File     string `json:"file"`
	Rule     string `json:"rule"`
	Severity string `json:"severity"`
	Message  string `json:"message"`
	Pointer  string `json:"pointer"`
	region
	// A label or an id may be "".
	Label   *string       `json:"label,omitempty"`
	Node    *string       `json:"node,omitempty"`
	Order   int           `json:"order,omitempty"`
	Related []jsonRelated `json:"related,omitempty"`
	Fixes   []jsonFix     `json:"fixes,omitempty"`
}

type jsonRelated struct {
	File    string `json:"file"`
	Message string `json:"message"`
	region
}

type jsonFix struct {
	Title string     `json:"title"`
	Safe  bool       `json:"safe"`
	Edits []jsonEdit `json:"edits"`
}

type jsonEdit struct {
	region
	Text string `json:"text"`
}

type jsonFormat struct {
	Options
	// held is the latest item, which waits to learn whether a comma follows it.
	held []byte
}

func (j *jsonFormat) renderer(file *File) func(*analysis.Finding) []byte {
	return func(f *analysis.Finding) []byte {
		item := jsonFinding{
			File: file.Name, Rule: f.Rule, Severity: f.Severity.String(), Message: f.Message,
			Pointer: f.Pointer, region: regionOf(file.Doc, f.Span),
		}
		if f.Node != "" || f.Order > 0 {
			item.Node = &f.Node
		}
		if f.Order > 0 {
			item.Label, item.Order = &f.Label, f.Order
		}
		for _, related := range f.Related[:min(len(f.Related), mostRelated)] {
			item.Related = append(item.Related, jsonRelated{j.nameOf(file, related.Doc), related.Message, regionOf(related.Doc, related.Span)})
		}
		for _, fix := range showableFixes(f) {
			edits := lists.Map(fix.Edits, func(e edit.Edit) jsonEdit { return jsonEdit{regionOf(file.Doc, e.Span), e.Text} })
			item.Fixes = append(item.Fixes, jsonFix{fix.Title, fix.Safe, edits})
		}
		return inertJSON(&item)
	}
}

func (j *jsonFormat) add(entries []entry) []byte {
	opening, comma := []byte("[\n"), []byte(",\n")
	parts := make([][]byte, 0, 2*len(entries))
	for _, e := range entries {
		if j.held == nil {
			parts = append(parts, opening)
		} else {
			parts = append(parts, j.held, comma)
		}
		j.held = e.text
	}
	return slices.Concat(parts...)
}

func (j *jsonFormat) end(Totals) ([]byte, string) {
	if j.held == nil {
		return []byte("[]\n"), ""
	}
	return append(j.held, "\n]\n"...), ""
}
