package complete

import (
	"path/filepath"
	"strings"

	"bgltools/analysis/boardtests"
	"bgltools/analysis/ide/hover"
	"bgltools/analysis/ide/internal/cursor"
	"bgltools/analysis/ide/markup"
	"bgltools/analysis/sema"
	"bgltools/schema"
	"bgltools/schema/value"
)

func (r *request) subject() *boardtests.Subject {
	return boardtests.OpenWith(r.files, r.Doc, r.resolver.Graph)
}

// testKeys returns the ids, ports or other keys that an object of a test file may have.
func (r *request) testKeys() []choice {
	s := r.subject()
	switch {
	case s.Graph == nil:
	case r.NamesTestedNode() && r.Parent().Key == "mocks":
		return r.testedNodes(s, `[{"results": {`+emptyStop+`}}]`)
	case r.NamesTestedNode():
		return r.testedNodes(s, preset(1.0))
	default:
		for _, values := range s.AllValues() {
			if values.Object == r.Parent() {
				return testedPorts(s, values)
			}
		}
	}
	return r.keysOfSchema(r.ParentSchema())
}

// testedNodes lists the ids of the board, or after "caller/" those of the board that it calls.
func (r *request) testedNodes(s *boardtests.Subject, keyValue string) []choice {
	r.walksFolders = true
	choices := idsOf(s.Graph, "", keyValue)
	if slash := strings.LastIndexByte(r.typed, '/'); slash >= 0 {
		steps := s.Follow(r.typed[:slash])
		if caller := steps[len(steps)-1]; caller.Node != nil {
			var below []choice
			for _, callee := range boardtests.Callees(caller.Graph, caller.Node) {
				below = append(below, idsOf(callee, r.typed[:slash+1], keyValue)...)
			}
			if below != nil {
				return below
			}
		}
	}
	return choices
}

func idsOf(g *sema.Graph, prefix, keyValue string) (choices []choice) {
	for i := range g.Nodes {
		node := g.Node(i)
		c := choice{name: prefix + node.ID, title: node.Title(), detail: node.Type, kind: Node, keyValue: keyValue, doc: func() markup.Page { return hover.Node(g, i) }}
		if !node.Shadowed {
			choices = append(choices, c)
		}
		if boardtests.Callees(g, node) != nil {
			below := folderChoice(c.name + "/")
			below.detail = "a node of the board that it calls"
			choices = append(choices, below)
		}
	}
	return choices
}

func testedPorts(s *boardtests.Subject, values boardtests.Values) (choices []choice) {
	for _, name := range s.Ports(values).Names {
		c := choice{name: name, kind: Port, keyValue: emptyStop}
		if values.Role == boardtests.Results {
			c.doc = func() markup.Page { return hover.Output(values.Mocked.Node, name) }
		}
		choices = append(choices, c)
	}
	return choices
}

func (r *request) testValues() []choice {
	path := r.Path[1:]
	switch {
	case len(path) == 0:
		return []choice{{name: "tests", detail: "a board and a first case", kind: Snippet, json: block(r.testMembers())}}
	case cursor.Leads(path, "board"):
		return r.testedBoards()
	case cursor.Leads(path, "start"), cursor.Leads(path, "cases", cursor.AnyItem, "start"):
		var choices []choice
		if g := r.subject().Graph; g != nil {
			for _, label := range g.Entries.Labels {
				choices = append(choices, choice{name: label, detail: "a label of the board", kind: Value})
			}
		}
		return append(choices, choice{name: schema.DefaultLabel, kind: Value})
	case cursor.Leads(path, "cases", cursor.AnyItem):
		return []choice{{name: "case", detail: "whose outputs bgltest --update fills in", kind: Snippet, json: block(caseMembers)}}
	}
	return r.valuesOfSchema(r.Schema())
}

const caseMembers = `"name": "` + emptyStop + `",
"inputs": [{` + emptyStop + `}],
"expect": {"outputs": []}`

// testMembers begin a test file, for the board of the same name if there is one.
func (r *request) testMembers() string {
	board := stringTemplate
	namesake := strings.TrimSuffix(r.Doc.Location, ".bgltest.json") + ".bgl.json"
	if _, err := r.files.Open(namesake); err == nil {
		board = value.JSON(filepath.Base(namesake))
	}
	return `"board": ` + board + ",\n" + `"cases": [` + "\n\t" + strings.ReplaceAll(block(caseMembers), "\n", "\n\t") + "\n]"
}

func (r *request) testedBoards() (choices []choice) {
	file, _, hasFragment := strings.Cut(r.typed, "#")
	if !hasFragment {
		return r.entries(boardFile)
	}
	r.walksFolders = true
	if doc, err := r.files.Open(r.subject().Path(file)); err == nil && doc.Board != nil {
		for _, subgraph := range doc.Board.Subgraphs {
			choices = append(choices, r.board(file+"#"+subgraph.Name, Subgraph, subgraph))
		}
	}
	return choices
}
