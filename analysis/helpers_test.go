package analysis

import "strings"

// The parts from which the tests' boards are put together.
const (
	ask      = `{"id": "ask", "type": "input"},` + "\n"
	say      = `{"id": "say", "type": "output"}`
	askToSay = `{"from": "ask", "out": "text", "to": "say", "in": "text"}`
)

func example(nodes, edges string, members ...string) string {
	return `{"nodes": [` + nodes + `], "edges": [` + edges + "]" + strings.Join(append([]string{""}, members...), ", ") + "}"
}

func tagged(id, nodeType, tags string) string {
	return `{"id": "` + id + `", "type": "` + nodeType + `", "metadata": {"tags": ` + tags + "}},"
}
