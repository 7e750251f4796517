package rename_test

import (
	"slices"
	"strings"

	"pgregory.net/rapid"

	"bgltools/schema/value"
)

// The names are few, so that they often meet.
var (
	portNames  = []string{"a", "b", "item", "accumulator"}
	graphNames = []string{"g", "h"}
	labels     = []string{"default", "x", "y"}
	nodeIDs    = []string{"n0", "n1", "n2", "n3", "n4"}
)

type maker struct{ *rapid.T }

func pick[T any](m maker, options ...T) T { return rapid.SampledFrom(options).Draw(m.T, "choice") }

func (m maker) oneIn(n int) bool { return rapid.IntRange(1, n).Draw(m.T, "chance") == n }

// workspace draws a caller, a callee and a kit.
func (m maker) workspace() files {
	caller := m.graph("callee.json", "callee.json", "callee.json#g", "#g", "#h", "#module:m")
	caller.Set("graphs", value.ObjectOf("g", m.graph("callee.json", "#h"), "h", m.graph()))
	caller.Set("modules", m.modules())
	callee, inner := m.graph("#g"), m.graph("#h")
	inner.Set("graphs", value.ObjectOf("h", m.graph()))
	callee.Set("graphs", value.ObjectOf("g", inner))
	callee.Set("modules", m.modules())
	return parseAll(map[string]string{
		"caller.json": value.JSON(caller), "callee.json": value.JSON(callee), "bgl.config.json": `{"kits": ["the.kit.json"]}`,
		"the.kit.json": value.JSON(value.ObjectOf("url", "kit", "nodes", value.ObjectOf("part", m.graph()))),
	})
}

// graph draws a chain from an input to an output, with a few more wires.
func (m maker) graph(callees ...string) *value.Object {
	ids := nodeIDs[:pick(m, 2, 3, 3, 4, 5)]
	nodes, edges := []value.Value{m.portNode(ids[0], "input")}, []value.Value{}
	for i, id := range ids[1:] {
		node := m.portNode(id, "output")
		if i+2 < len(ids) {
			node = m.middleNode(id, callees)
		}
		wire := m.wire(ids[i], id)
		if isCurry(nodes[i]) {
			wire, node = value.ObjectOf("from", ids[i], "out", "board", "to", id, "in", "$board"), nodeOf(id, "invoke", m.values())
		}
		nodes, edges = append(nodes, node), append(edges, wire)
	}
	for m.oneIn(4) {
		// A curried board that reached an output would show its own text, new name and all.
		if from := pick(m, nodes...); !isCurry(from) {
			edges = append(edges, m.wire(from.(*value.Object).Text("id"), pick(m, ids[1:]...)))
		}
	}
	if m.oneIn(4) {
		nodes[0].(*value.Object).Set("metadata", startTags("default", pick(m, labels...)))
		pick(m, nodes[1:]...).(*value.Object).Set("metadata", startTags(pick(m, labels[1:]...)))
	}
	graph := value.ObjectOf("nodes", nodes, "edges", edges)
	if m.oneIn(8) {
		graph.Set("args", m.values())
	}
	return graph
}

func isCurry(node value.Value) bool { return node.(*value.Object).Text("type") == "curry" }

func startTags(labels ...string) *value.Object {
	var tags []value.Value
	for _, label := range slices.Compact(labels) {
		tags = append(tags, value.ObjectOf("type", "start", "label", label))
	}
	return value.ObjectOf("tags", tags)
}

func (m maker) wire(from, to string) *value.Object {
	if m.oneIn(2) {
		return value.ObjectOf("from", from, "to", to, "out", "*")
	}
	return value.ObjectOf("from", from, "to", to, "out", m.port(), "in", m.port(), "optional", !m.oneIn(3))
}

func (m maker) port() string { return pick(m, append([]string{"a", "a", "b"}, portNames...)...) }

func (m maker) values() *value.Object {
	values := value.NewObject(0)
	for m.oneIn(3) {
		values.Set(m.port(), float64(rapid.IntRange(1, 999).Draw(m.T, "value")))
	}
	return values
}

func (m maker) portNode(id, nodeType string) *value.Object {
	properties, required := value.NewObject(0), []value.Value{}
	for range pick(m, 1, 1, 2, 0) {
		name, property := m.port(), value.NewObject(0)
		if m.oneIn(3) {
			property.Set("default", "default of "+pick(m, "one", "two", "three"))
		} else if m.oneIn(5) {
			required = append(required, name)
		}
		properties.Set(name, property)
	}
	declared := value.ObjectOf("properties", properties, "required", required)
	if nodeType == "output" && m.oneIn(10) {
		declared.Set("behavior", []value.Value{"bubble"})
	}
	return nodeOf(id, nodeType, value.ObjectOf("schema", declared))
}

func (m maker) middleNode(id string, callees []string) *value.Object {
	config := m.values()
	kinds := []string{"passthrough", "input", "output", "promptTemplate", "jsonata", "runJavascript", "runJavascript", "runModule"}
	if len(callees) > 0 {
		kinds = append([]string{"invoke", "invoke", "invoke", "curry", "map", "reduce", "part"}, kinds...)
	}
	kind := pick(m, kinds...)
	switch kind {
	case "input", "output":
		return m.portNode(id, kind)
	case "promptTemplate":
		config.Set("template", "{{"+m.port()+"}}")
	case "jsonata":
		config.Set("expression", m.code(`{"K": [K]}`, `{"K": [$keys($)]}`, `K ? {"K": $$.K} : {"K": 1}`, `($o := {"K": K}; $merge([$o, {"K": $string($o)}]))`))
		config.Set("raw", true)
	case "runJavascript":
		config.Set("code", m.function())
		config.Set("raw", true)
	case "runModule":
		config.Set("$module", "m")
	case "invoke", "curry":
		config.Set("$board", m.board(callees))
	case "map", "reduce":
		config.Set("board", m.board(callees))
		config.Set("list", []value.Value{"first", "second"})
	}
	return nodeOf(id, kind, config)
}

func (m maker) modules() *value.Object {
	return value.ObjectOf("m", value.ObjectOf("code", "export default "+m.function()))
}

func (m maker) function() string {
	return m.code(
		"({ K }) => ({ K: 1, seen: typeof K })", "({ a }) => ({ a })", "({ a = 5, b }) => ({ K: [a, b] })", "(all) => all.K ? { K: all.K } : { K: 'K' in all }",
		"(all) => { const o = { K: all['K'] }; return o }", "(all) => { const o = { K: 1 }; return { ...o, K: Object.keys(o) } }",
		"(all) => { all.K = 2; delete all.K; return { K: all.K } }", "(all) => all", "({ K, ...rest }) => ({ K: Object.keys(rest) })",
		"(all) => { const get = (o) => o.K; return { K: [get(all), get({ K: 3 })] } }",
	)
}

// code picks a form, and puts a port's name for each K in it.
func (m maker) code(forms ...string) string {
	code := pick(m, forms...)
	for strings.Contains(code, "K") {
		code = strings.Replace(code, "K", m.port(), 1)
	}
	return code
}

func (m maker) board(callees []string) value.Value {
	switch {
	case m.oneIn(8):
		return m.graph()
	case m.oneIn(4):
		return value.ObjectOf("kind", "board", "path", pick(m, callees...))
	}
	return pick(m, callees...)
}

func nodeOf(id, nodeType string, config *value.Object) *value.Object {
	return value.ObjectOf("id", id, "type", nodeType, "configuration", config)
}
