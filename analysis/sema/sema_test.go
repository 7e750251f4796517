package sema_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"bgltools/analysis/sema"
	"bgltools/runtime/component"
	"bgltools/runtime/host/disk"
	"bgltools/schema"
)

func resolve(text string) (*sema.Resolver, *sema.Graph) {
	resolver := sema.NewResolver(disk.Files{}, nil, nil)
	return resolver, resolver.Graph(schema.Parse("board.bgl.json", text).Board)
}

func names(ports []component.Port) string {
	var words []string
	for _, port := range ports {
		words = append(words, port.Name+map[bool]string{true: "!"}[port.Required])
	}
	return strings.Join(words, " ")
}

func TestAnOpenStarLeavesOnlyTheIntendedPorts(t *testing.T) {
	_, g := resolve(`{"nodes": [{"id": "ask", "type": "input"}, {"id": "greet", "type": "promptTemplate", "configuration": {"template": "{{who}}"}}],
		"edges": [{"from": "ask", "out": "*", "to": "greet"}]}`)
	if proved, intended := names(g.Node(1).Ports().Inputs), names(g.Node(1).Intended().Inputs); proved != "template!" || intended != "template! who!" {
		t.Errorf("got %q and %q", proved, intended)
	}
}

func TestStarsCarryNamesRoundACycle(t *testing.T) {
	_, g := resolve(`{"nodes": [{"id": "a", "type": "passthrough", "configuration": {"x": 1}}, {"id": "b", "type": "passthrough", "configuration": {"y": 1}}],
		"edges": [{"from": "a", "out": "*", "to": "b"}, {"from": "b", "out": "*", "to": "a"}]}`)
	if a, b := g.Node(0), g.Node(1); !a.Gives("y") || !b.Gives("x") || a.Gives("z") {
		t.Errorf("got %v and %v", a.Given(), b.Given())
	}
}

func TestPortsDoNotDependOnTheOrderOfQuestions(t *testing.T) {
	for _, first := range []int{1, 2} {
		_, g := resolve(`{"nodes": [{"id": "i", "type": "input"}, {"id": "u", "type": "unnest"},
			{"id": "c", "type": "cast", "configuration": {"type": {"properties": {"a": {}}}}}],
			"edges": [{"from": "i", "to": "u"}, {"from": "u", "out": "b", "to": "c", "in": "value"}, {"from": "c", "out": "value", "to": "u", "in": "nested"}]}`)
		g.Node(first).Ports()
		if got := names(g.Node(1).Ports().Outputs); got != "" {
			t.Errorf("after node %d, the loop gave unnest the ports %q", first, got)
		}
	}
}

func TestPortsOfABoard(t *testing.T) {
	resolver, g := resolve(`{"args": {"fixed": 1}, "nodes": [
		{"id": "first", "type": "input", "configuration": {"schema": {"properties": {"a": {}, "fixed": {}, "spare": {}}, "required": ["a", "fixed", "undeclared"]}}},
		{"id": "later", "type": "input", "configuration": {"schema": {"properties": {"b": {}}, "required": ["b"]}}},
		{"id": "note", "type": "output", "configuration": {"schema": {"behavior": ["bubble"]}, "progress": 1}},
		{"id": "say", "type": "output", "configuration": {"schema": {"properties": {"declared": {}}}, "set": 1}}
	], "edges": [{"from": "first", "to": "later"}, {"from": "later", "to": "note"}, {"from": "later", "out": "b", "to": "say", "in": "wired"}]}`)
	ports, known := resolver.BoardPorts(g.Graph)
	if !known || names(ports.Inputs) != "a! fixed spare b" || names(ports.Outputs) != "set wired" || ports.OtherOutputs != component.NoOthers {
		t.Errorf("got %q and %q, %+v", names(ports.Inputs), names(ports.Outputs), ports.OtherOutputs)
	}
}

func TestReferences(t *testing.T) {
	_, g := resolve(`{"exports": ["#sub"], "metadata": {"describer": "module:m"}, "nodes": [
		{"id": "a", "type": "#sub", "configuration": {"colour": "#fff", "next": "#sub"}},
		{"id": "b", "type": "map", "configuration": {"board": {"kind": "board", "path": "#gone"}}},
		{"id": "c", "type": "runModule", "configuration": {"$module": "m"}},
		{"id": "d", "type": "input", "configuration": {"schema": {"properties": {"tool": {"behavior": ["board"], "default": "#sub"}}}}}
	], "edges": [], "graphs": {"sub": {"nodes": [], "edges": []}}, "modules": {"m": {"code": ""}}}`)
	var got []string
	for _, r := range g.References() {
		got = append(got, fmt.Sprintf("%s %s %d %t", [...]string{"loaded", "passed", "listed"}[r.Use], r.Target, r.Node, r.Board != nil))
	}
	want := []string{
		"listed #module:m -1 true", "listed #sub -1 true", "loaded #sub 0 true", "passed #sub 0 true",
		"loaded #gone 1 false", "loaded #module:m 2 true", "passed #sub 3 true",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
