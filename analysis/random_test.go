package analysis

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// TestMain seeds the property tests. The flags -rapid.seed and -rapid.checks still choose other boards, and more.
func TestMain(m *testing.M) {
	for name, setting := range map[string]string{"rapid.seed": "1", "rapid.checks": "1000", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, setting); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

type object = map[string]any

var (
	randomPorts  = []string{"left", "right", "result"}
	randomLabels = []string{"default", "nightly"}
)

// boardMaker draws small boards. A sloppy one also makes the mistakes that have fixes.
type boardMaker struct {
	*rapid.T
	sloppy bool
}

func pick[T any](m boardMaker, options ...T) T { return rapid.SampledFrom(options).Draw(m.T, "choice") }

func (m boardMaker) oneIn(n int) bool { return rapid.IntRange(1, n).Draw(m.T, "chance") == n }

func (m boardMaker) slips() bool { return m.sloppy && m.oneIn(6) }

func (m boardMaker) board() object {
	board := m.graph(true)
	board["graphs"] = object{"inner": m.graph(false)}
	return board
}

func (m boardMaker) graph(calls bool) object {
	ids := []string{"alpha", "bravo", "charlie", "delta", "echo", "foxtrot"}[:rapid.IntRange(1, 6).Draw(m.T, "nodes")]
	hasTags := m.oneIn(2)
	nodes, edges := []any{}, []any{}
	for _, id := range ids {
		node := m.node(calls)
		if node["id"] = id; hasTags && m.oneIn(2) {
			node["metadata"] = object{"tags": m.tags()}
		}
		if m.slips() {
			m.spoilNode(node)
		}
		nodes = append(nodes, node)
	}
	for range rapid.IntRange(0, 2*len(ids)).Draw(m.T, "wires") {
		edges = append(edges, m.wire(ids))
	}
	return object{"nodes": nodes, "edges": edges}
}

// pipeline draws a board whose wires mostly lead forward and carry values, so that more of it runs, and order matters.
func (m boardMaker) pipeline() object {
	ids := []string{"alpha", "bravo", "charlie", "delta", "echo"}
	nodes, edges := []any{}, []any{}
	for i, id := range ids {
		script := object{"raw": true, "code": pick(m, "() => ({left: 1, right: 2})", "({left}) => left ? {right: 1} : {left: 1}")}
		node := pick(m, object{"type": "runJavascript", "configuration": script}, object{"type": "passthrough", "configuration": object{"left": 1}})
		if i > 1 && m.oneIn(3) {
			node = object{"type": "output"}
		}
		node["id"], nodes = id, append(nodes, node)
		for range min(i, 1) * rapid.IntRange(1, 2).Draw(m.T, "wires") {
			wire := object{"from": pick(m, ids[:i]...), "to": id, "out": pick(m, "left", "right"), "in": pick(m, randomPorts...)}
			pick(m, func() {}, func() {}, func() {}, func() { wire["optional"] = true }, func() { wire["out"], wire["in"] = "*", "" })()
			edges = append(edges, wire)
		}
	}
	if m.oneIn(3) {
		back := m.wire(ids[1:])
		back["optional"], edges = true, append(edges, back)
	}
	return object{"nodes": nodes, "edges": edges}
}

func (m boardMaker) node(calls bool) object {
	config := object{}
	if m.oneIn(3) {
		config[pick(m, randomPorts...)] = pick[any](m, 1, "text", nil)
	}
	kind := pick(m, "passthrough", "input", "output", "passthrough", "runJavascript", "promptTemplate", "invoke")
	switch kind {
	case "input":
		if m.oneIn(3) {
			config["schema"] = object{"properties": object{"left": object{}}}
		}
	case "runJavascript":
		config["code"] = pick(m, "(all) => all", "() => ({left: 1, right: 2})", "() => null", "({left}) => left ? {right: 1} : {left: 1}", "() => { throw new Error('no') }")
		config["raw"] = m.oneIn(2)
	case "promptTemplate":
		config["template"] = pick(m, "plain", "{{left}}")
	case "invoke":
		if config["$board"] = "#inner"; !calls {
			kind = "output"
		}
	}
	return object{"type": kind, "configuration": config}
}

func (m boardMaker) tags() []any {
	tags := []any{}
	for range rapid.IntRange(1, 3).Draw(m.T, "tags") {
		tag := pick[any](m, "start", object{"type": "start", "label": "nightly"}, object{"type": "start"})
		if m.slips() {
			tag = pick[any](m, "satrt", "start:nightly", 7, object{"label": "nightly"}, object{"type": "Start"}, object{"tpye": "start"},
				object{"type": "start", "lable": "nightly"}, object{"type": "start", "label": pick[any](m, "", "Default", 7, nil)})
		}
		tags = append(tags, tag)
	}
	return tags
}

func (m boardMaker) spoilNode(node object) {
	config := node["configuration"].(object)
	pick(m,
		func() { node["type"] = "pasthrough" },
		func() { node["tags"] = []any{"start"} },
		func() { node["colour"] = "red" },
		func() {
			node["metadata"] = pick(m, object{"tags": "start"}, object{"start": true}, object{"tag": []any{"start"}})
		},
		func() { node["type"], config["$board"] = "invoke", "#iner" },
		func() { node["type"], config["template"], config["lefft"] = "promptTemplate", "{{left}}", 1 },
		func() { node["type"], config["template"] = "promptTemplate", "{{ left }}" },
		func() { node["type"], config["schema"] = "output", object{"properties": object{"reply": object{}}} },
		func() {
			node["type"], config["schema"] = "output", object{"properties": object{"left": object{"type": "strng"}}}
		},
	)()
}

func (m boardMaker) wire(ids []string) object {
	wire := object{"from": pick(m, ids...), "to": pick(m, ids...)}
	switch pick(m, "named", "control", "star", "named", "odd") {
	case "named":
		wire["out"], wire["in"] = pick(m, "left", "right", "result", "text", "$error"), pick(m, randomPorts...)
	case "star":
		wire["out"] = "*"
	case "odd":
		wire["out"], wire["in"] = pick(m, "left", "", "*"), pick(m, "left", "", "*")
	}
	if m.oneIn(3) {
		wire[pick(m, "optional", "constant")] = true
	}
	if m.slips() {
		end := pick(m, "from", "to")
		pick(m, func() { wire[end] = fmt.Sprint(wire[end], "x") }, func() { wire[end] = "nowhere" }, func() { wire["constnat"] = true })()
	}
	return wire
}

// text prints a board in one of the layouts that authors use.
func (m boardMaker) text(board object) string {
	printed, err := json.Marshal(board)
	if indent := pick(m, "", "  ", "\t"); indent != "" {
		printed, err = json.MarshalIndent(board, "", indent)
	}
	if err != nil {
		m.Fatal(err)
	}
	return strings.ReplaceAll(string(printed), "\n", pick(m, "\n", "\r\n"))
}
