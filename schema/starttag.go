package schema

import "bgltools/schema/jsontree"

// DefaultLabel is the label of a start tag, or of a run, that names none.
const DefaultLabel = "default"

// StartTag is one item of a node's metadata.tags that marks it as an entry point.
type StartTag struct {
	Source *jsontree.Node
	Label  string
	// Malformed is set when the label is not a string. No run can ask for such
	// a label, but the tag still makes its graph one that has start tags.
	Malformed bool
}

func startTags(tags *jsontree.Node) []StartTag {
	var starts []StartTag
	for tag := range tags.EachItem() {
		if tag.Str() != "start" && tag.Get("type").Str() != "start" {
			continue
		}
		start := StartTag{Source: tag, Label: DefaultLabel}
		if label := tag.Get("label"); label != nil && label.Kind != jsontree.Null {
			start.Label, start.Malformed = label.Str(), label.Kind != jsontree.String
		}
		starts = append(starts, start)
	}
	return starts
}
