package serve

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// Board is a served board.
type Board struct {
	address      string
	title, about string
	entrances    []*entrance
}

// entrance is a board at one of its labels.
type entrance struct {
	board                 *Board
	path, label, toolName string
	// inputSchema is what an invoke takes, and toolSchema what a tool does.
	inputSchema, toolSchema, outputSchema *value.Object
}

// description is what a worker says of a board. The schemas are JSON.
type description struct {
	Title, About string
	Entrances    []entranceDescription
}

type entranceDescription struct{ Label, Input, Tool, Output string }

// Add serves the board at path, which must be in the snapshot. name is as in "shop/refund.bgl.json".
// It may be called only before the server answers requests.
func (s *Server) Add(name, path string) (*Board, error) {
	b := &Board{address: "/boards/" + strings.TrimSuffix(name, ".json") + ".api"}
	if other := s.byAddress[b.address]; other != nil && other.entrances[0].path == path {
		return other, nil
	} else if other != nil {
		return nil, fmt.Errorf("%s has the same address, %s", other.entrances[0].path, b.address)
	}
	end := s.do(s.life, &call{mode: describing, entrance: &entrance{path: path}})
	if end.failed() {
		return nil, errors.New(end.Message)
	}
	var described description
	if err := json.Unmarshal([]byte(end.Output), &described); err != nil {
		return nil, err
	}
	b.title, b.about = cmp.Or(described.Title, name), described.About
	for _, e := range described.Entrances {
		b.entrances = append(b.entrances, &entrance{
			board: b, path: path, label: e.Label, toolName: s.freeToolName(name, e.Label),
			inputSchema: decodeObject(e.Input), toolSchema: decodeObject(e.Tool), outputSchema: decodeObject(e.Output),
		})
	}
	s.boards, s.byAddress[b.address] = append(s.boards, b), b
	return b, nil
}

// decodeObject takes JSON that is known to be valid.
func decodeObject(text string) *value.Object {
	decoded, _ := jsontree.Decode(text)
	object, _ := decoded.(*value.Object)
	return object
}

var notInToolName = regexp.MustCompile(`[^A-Za-z0-9-]+`)

// freeToolName keeps to the letters and the length that every model's provider takes.
func (s *Server) freeToolName(file, label string) string {
	const longest = 60
	stem := strings.TrimSuffix(strings.TrimSuffix(file, ".json"), ".bgl")
	if label != schema.DefaultLabel {
		stem += "_" + label
	}
	stem = cmp.Or(strings.Trim(notInToolName.ReplaceAllString(stem, "_"), "_"), "board")
	stem = stem[max(0, len(stem)-longest):]
	name := stem
	for i := 2; s.toolNames[name]; i++ {
		name = fmt.Sprintf("%s_%d", stem, i)
	}
	s.toolNames[name] = true
	return name
}

// URLPath is the board's address, as it is written in a URL.
func (b *Board) URLPath() string { return (&url.URL{Path: b.address}).EscapedPath() }

// Tools lists the names of its MCP tools.
func (b *Board) Tools() (names []string) {
	for _, e := range b.entrances {
		names = append(names, e.toolName)
	}
	return names
}

func (b *Board) entrance(label string) *entrance {
	i := slices.IndexFunc(b.entrances, func(e *entrance) bool { return e.label == cmp.Or(label, schema.DefaultLabel) })
	if i < 0 {
		return nil
	}
	return b.entrances[i]
}

func (b *Board) labels() (labels []value.Value) {
	for _, e := range b.entrances {
		labels = append(labels, e.label)
	}
	return labels
}

func (e *entrance) description() string {
	return value.JSON(value.ObjectOf(
		"title", e.board.title, "description", e.board.about, "labels", e.board.labels(),
		"inputSchema", e.inputSchema, "outputSchema", e.outputSchema))
}

func (s *Server) addresses() string {
	addresses := []value.Value{}
	for _, b := range s.boards {
		addresses = append(addresses, b.URLPath())
	}
	return value.JSON(addresses)
}
