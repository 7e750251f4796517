package mask

import (
	"slices"
	"strings"

	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// Rejoin returns a body of server-sent events in which no credential is split, so that masking the body finds each.
// A model's stream has one text in pieces, at the same place in the JSON of each event. The pieces that share
// a credential move into the last of them: "op", "en-ses", "ame!" becomes "", "", "open-sesame!".
func (m *Masker) Rejoin(body []byte) []byte {
	r := rejoiner{known: m.All(), open: map[string]*run{}}
	text, offset := string(body), 0
	for line := range strings.Lines(text) {
		if data, isData := strings.CutPrefix(line, "data:"); isData {
			event, _ := jsontree.Parse(data)
			r.walk(event, "", offset+len("data:"))
		}
		offset += len(line)
	}
	if r.changed == nil {
		return body
	}
	slices.SortFunc(r.changed, func(a, b *piece) int { return a.start - b.start })
	rejoined, done := make([]byte, 0, len(body)), 0
	for _, p := range slices.Compact(r.changed) {
		rejoined = value.AppendJSON(append(rejoined, text[done:p.start]...), p.text)
		done = p.end
	}
	return append(rejoined, text[done:]...)
}

type rejoiner struct {
	known *Set
	// open has a run for each place in an event's JSON.
	open    map[string]*run
	changed []*piece
}

// run is the last pieces of a text, as far as they may begin a credential. held is that end of their text.
type run struct {
	pieces []*piece
	held   string
}

// piece is a JSON string at those offsets of the body.
type piece struct {
	start, end int
	text       string
}

func (r *rejoiner) walk(node *jsontree.Node, place string, offset int) {
	for i := range node.Children() {
		r.walk(&node.Children()[i], place+"/"+node.Children()[i].Key, offset)
	}
	if node.Str() == "" {
		return
	}
	next := &piece{offset + node.Span().Start, offset + node.Span().End, node.Text()}
	before := r.open[place]
	if before == nil {
		before = &run{}
	}
	text := before.held + next.text
	if before.held != "" && r.known.Text(text) != r.known.Text(before.held)+r.known.Text(next.text) {
		for _, earlier := range slices.Backward(before.pieces) {
			next.text, earlier.text = earlier.text+next.text, ""
		}
		r.changed = append(append(r.changed, before.pieces...), next)
		before.pieces = nil
	}
	held := text[r.known.settledLength(text):]
	switch {
	case held == "":
		delete(r.open, place)
	case len(held) <= len(node.Text()):
		r.open[place] = &run{[]*piece{next}, held}
	default:
		r.open[place] = &run{append(before.pieces, next), held}
	}
}
