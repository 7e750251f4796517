package session_test

import (
	"path/filepath"
	"testing"

	"bgltools/runtime"
	"bgltools/runtime/session"
	"bgltools/schema"
)

func TestANodeIsDescribedWithItsTitle(t *testing.T) {
	board := schema.Parse("a.bgl.json", `{"nodes": [{"id": "ask-1", "metadata": {"title": "Ask\nme"}}, {"id": "say", "metadata": {"title": "Say"}}], "edges": []}`).Board
	for _, c := range []struct {
		id   string
		node int
		want string
	}{
		{"ask-1", 0, `node "ask-1" (Ask\nme, a.bgl.json:1)`},
		{"say", 1, `node "say" (a.bgl.json:1)`},
		{"computed", 0, `node "computed" (a.bgl.json:1)`},
	} {
		if got := session.Describe(runtime.Place{Path: []string{c.id}, Graph: board, Node: &board.Nodes[c.node]}, filepath.Base); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}
