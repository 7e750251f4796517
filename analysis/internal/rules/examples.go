package rules

import (
	"fmt"
	"strings"
)

// The parts from which the rules' examples are put together.
const (
	ask      = `{"id": "ask", "type": "input"},` + "\n"
	say      = `{"id": "say", "type": "output"}`
	askToSay = `{"from": "ask", "out": "text", "to": "say", "in": "text"}`
)

// Example is a board or a test file. It is written out only when it is shown, since every check begins by listing the rules.
type Example = fmt.Stringer

type boardExample struct {
	nodes, edges string
	members      []string
}

// example returns a board of these nodes and wires, one on each line, with any further members.
func example(nodes, edges string, members ...string) Example {
	return &boardExample{nodes, edges, members}
}

func (b *boardExample) String() string {
	list := func(key, lines string) string {
		if lines == "" {
			return `"` + key + `": []`
		}
		return `"` + key + `": [` + "\n    " + strings.ReplaceAll(lines, "\n", "\n    ") + "\n  ]"
	}
	more := ""
	for _, member := range b.members {
		more += ",\n  " + strings.ReplaceAll(member, "\n", "\n  ")
	}
	return "{\n  " + list("nodes", b.nodes) + ",\n  " + list("edges", writtenWires(b.edges)) + more + "\n}\n"
}

// subgraph returns the member of an example that holds one subgraph.
func subgraph(name string, board Example) string {
	return `"graphs": {"` + name + `": ` + strings.TrimSpace(board.String()) + "}"
}

// tagged returns a node of an example that has these tags.
func tagged(id, nodeType, tags string) string {
	return `{"id": "` + id + `", "type": "` + nodeType + `", "metadata": {"tags": ` + tags + "}},\n"
}

// wires returns the wires of an example, each written as "from.out > to.in", where the ports may be left out.
func wires(short ...string) string { return strings.Join(short, "\n") }

// writtenWires returns the JSON for what wires gave. Any other text is JSON already.
func writtenWires(edges string) string {
	if !strings.Contains(edges, " > ") {
		return edges
	}
	lines := strings.Split(edges, "\n")
	for i, wire := range lines {
		source, target, _ := strings.Cut(wire, " > ")
		target, flag, _ := strings.Cut(target, " ")
		lines[i] = "{" + writtenEnd("from", "out", source) + ", " + writtenEnd("to", "in", target)
		if flag != "" {
			lines[i] += `, "` + flag + `": true`
		}
		lines[i] += "}"
	}
	return strings.Join(lines, ",\n")
}

func writtenEnd(nodeKey, portKey, end string) string {
	node, port, hasPort := strings.Cut(end, ".")
	if hasPort {
		return `"` + nodeKey + `": "` + node + `", "` + portKey + `": "` + port + `"`
	}
	return `"` + nodeKey + `": "` + node + `"`
}

// through returns a board in which "ask" feeds one port of the node "work", and one port of that feeds "say".
func through(work, in, out string, members ...string) Example {
	return example(ask+`{"id": "work", `+work+"},\n"+say, wires("ask.text > work."+in, "work."+out+" > say.text"), members...)
}
