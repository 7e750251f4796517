package lsp_test

import (
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"bgltools/lsp/internal/lsptest"
)

func refactoringsAt(t *testing.T, board string) (*lsptest.Client, []protocol.CodeAction) {
	t.Helper()
	c, _ := startAt(t, lsptest.Plain, lsptest.Files{here: board})
	at := c.Cursor(here).Position
	return c, c.Actions(here, protocol.Range{Start: at, End: at}, protocol.CodeActionKindRefactor)
}

func TestRefactorings(t *testing.T) {
	const tag = `, "metadata": {"tags": ["start"]}`
	for name, c := range map[string]struct{ board, title, want string }{
		"entry of an untagged graph": {
			`{"nodes": [{"id": "a"}, {"id": "‸b"}, {"id": "c"}], "edges": [{"from": "a", "to": "b"}]}`, `Make "b" an entry point, keeping the 2 others`,
			`{"nodes": [{"id": "a"` + tag + `}, {"id": "b"` + tag + `}, {"id": "c"` + tag + `}], "edges": [{"from": "a", "to": "b"}]}`,
		},
		"entry of a tagged graph": {
			`{"nodes": [{"id": "a"` + tag + `}, {"id": "‸b"}, {"id": "c"}]}`, `Make "b" an entry point`,
			`{"nodes": [{"id": "a"` + tag + `}, {"id": "b"` + tag + `}, {"id": "c"}]}`,
		},
		"entry of a label": {
			`{"graphs": {"g": {"nodes": [` + nodeOf("a", "input", "", "x") + `, ` + nodeOf("‸b", "input", "") + `]}}}`, `Make "b" an entry point for the label "x"`,
			`{"graphs": {"g": {"nodes": [` + nodeOf("a", "input", "", "x") + `, ` + nodeOf("b", "input", "", "x") + `]}}}`,
		},
		"entry, half typed": {
			`{"nodes": [{"id": "‸a"}], "edges": [{"from": "a", "to": "a", `, `Make "a" an entry point`,
			`{"nodes": [{"id": "a"` + tag + `}], "edges": [{"from": "a", "to": "a", `,
		},
		"removal": {
			graphOf("a>b b>b a>c c>b c>a", `{"id": "a"}`, `{"id": "‸b"}`, `{"id": "c"}`), `Remove "b" and its 3 wires`, graphOf("a>c c>a", `{"id": "a"}`, `{"id": "c"}`),
		},
		"removal of all":    {graphOf("a>a a>b", `{"id": "‸a"}`), `Remove "a" and its 2 wires`, `{"nodes": [], "edges": []}`},
		"removal of a twin": {graphOf("a>a", `{"id": "a"}`, `{"id": "‸a"}`), `Remove "a"`, graphOf("a>a", `{"id": "a"}`)},
		"removal beside comments": {
			`{"nodes": [{"id": "‸a"}], "edges": [{"to": "a"}, /* keep */ {"to": "a"},]}`, `Remove "a" and its 2 wires`, `{"nodes": [], "edges": [ /* keep */ ]}`,
		},
		"removal, half typed": {
			`{"nodes": [{"id": "a"}, {"id": "‸b"}], "edges": [{"to": "b"}, {"from": `, `Remove "b" and its wire`, `{"nodes": [{"id": "a"}], "edges": [{"from": `,
		},
	} {
		t.Run(name, func(t *testing.T) {
			client, actions := refactoringsAt(t, c.board)
			i := slices.IndexFunc(actions, func(action protocol.CodeAction) bool { return action.Title == c.title })
			if i < 0 {
				t.Fatalf("%s is not among %+v", c.title, actions)
			}
			if client.Apply(actions[i].Edit); client.Text(here) != c.want {
				t.Errorf("the board is\n%s\nwant\n%s", client.Text(here), c.want)
			}
		})
	}
}

func TestNoEntryIsOffered(t *testing.T) {
	for name, board := range map[string]string{
		"it is one already":              graphOf("", `{"id": "‸a"}`),
		"on a wire":                      graphOf("a>‸a", `{"id": "a"}`),
		"another entry cannot be tagged": graphOf("a>b", `{"id": "a", "metadata": 1}`, `{"id": "‸b"}`),
	} {
		if _, actions := refactoringsAt(t, board); slices.ContainsFunc(actions, func(action protocol.CodeAction) bool { return strings.HasPrefix(action.Title, "Make") }) {
			t.Errorf("%s: the actions are %+v", name, actions)
		}
	}
}
