package schema

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"bgltools/schema/jsontree"
)

// IsBoard reports whether a file met in a folder or an editor is a board or
// a kit manifest, rather than other JSON or another tool's graph.
func (d *Document) IsBoard() bool {
	if HasTestName(d.Location) {
		return false
	}
	return HasBoardName(d.Location) || isBoardSchema(d.Root.Get("$schema").Str()) || looksLikeBoard(d.Root) ||
		d.Root.Broken && looksLikeBrokenBoard(d.Text)
}

// HasBoardName reports whether a file's name alone makes it a board or a kit manifest.
func HasBoardName(path string) bool {
	return strings.HasSuffix(path, ".bgl.json") || strings.HasSuffix(path, ".kit.json")
}

// isBoardSchema looks only at the file's name, since Breadboard's repository holds schemas of other things too.
func isBoardSchema(reference string) bool {
	name := strings.ToLower(path.Base(reference))
	return strings.Contains(name, "breadboard") || strings.HasPrefix(name, "bgl.schema.json")
}

func looksLikeBoard(n *jsontree.Node) bool {
	isNode := func(node jsontree.Node) bool {
		return node.Get("id").Is(jsontree.String) && node.Get("type").Is(jsontree.String)
	}
	isForeignWire := func(edge jsontree.Node) bool { return edge.Get("from") == nil && edge.Get("to") == nil }
	return hasNodesAndEdges(n) &&
		slices.ContainsFunc(n.Get("nodes").Items(), isNode) &&
		!slices.ContainsFunc(n.Get("edges").Items(), isForeignWire)
}

var telltaleKey = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"\$schema"\s*:\s*"([^"\n]*)"|"(nodes|edges|id|type|from|to)"\s*[:\[]\s*(\[\s*\])?`)
})

// looksLikeBrokenBoard makes the same tests on the text, since a syntax error or a merge conflict can give the tree any shape.
func looksLikeBrokenBoard(text string) bool {
	has, hasNoWires := map[string]bool{}, false
	for {
		match := telltaleKey().FindStringSubmatch(text)
		if match == nil {
			return has["nodes"] && has["edges"] && has["id"] && has["type"] && (has["from"] || has["to"] || hasNoWires)
		}
		schemaName, key, emptyList := match[1], match[2], match[3]
		if isBoardSchema(schemaName) {
			return true
		}
		has[key], hasNoWires = true, hasNoWires || key == "edges" && emptyList != ""
		_, text, _ = strings.Cut(text, match[0])
	}
}

// TestSuffix ends the name of a file of board tests.
const TestSuffix = ".bgltest.json"

// HasTestName reports whether a file holds board tests, which its name alone decides.
func HasTestName(path string) bool { return strings.HasSuffix(path, TestSuffix) }
