package runtime_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"bgltools/runtime"
	"bgltools/schema/value"
)

// at returns a runner whose hook stands around the node with that id only.
func at(id string, hook func(visit *runtime.Visit, next func() *value.Object) *value.Object) runtime.Runner {
	return runtime.Runner{Around: func(_ context.Context, visit *runtime.Visit, next func() *value.Object) *value.Object {
		if visit.ID() != id {
			return next()
		}
		return hook(visit, next)
	}}
}

func TestHookChangesAVisit(t *testing.T) {
	chain := board(nodes(`a {"x": 1}`, `b {"y": 2}`, "o:output", "e:output"), "a.x>b.x b.x>o.x b.y>o.y")
	gives := func(results *value.Object) runtime.Runner {
		return at("b", func(*runtime.Visit, func() *value.Object) *value.Object { return results })
	}
	playAll(t, map[string]scenario{
		"its inputs": {board: chain, outputs: `e{} o{"x":5,"y":2}`, runner: at("b", func(visit *runtime.Visit, next func() *value.Object) *value.Object {
			visit.Inputs = value.ObjectOf("x", visit.Inputs.Get("x").(float64)+4)
			return next()
		})},
		"its results": {board: chain, outputs: `e{} o{"x":7,"y":8}`, runner: gives(value.ObjectOf("x", 7, "y", 8))},
		"a failure":   {board: chain, outputs: "e{}", end: "error at b: down", runner: gives(value.ObjectOf("$error", "down"))},
	})
}

func TestHookSeesWhereAFailureStartsAndEnds(t *testing.T) {
	inner := graphs("g", board(nodes(`bad {"$error": "no"}`), ""))
	for wires, want := range map[string]string{
		"":             "m/bad item {0 1} under m: {no false false}; m: {no true false}",
		"m.$error>h.e": "m/bad item {0 1} under m: {no false true}; m: {no true true}",
	} {
		var seen []string
		runner := runtime.Runner{Around: func(_ context.Context, visit *runtime.Visit, next func() *value.Object) *value.Object {
			results, name := next(), strings.Join(visit.Path, "/")
			if visit.Caller != nil {
				name += fmt.Sprint(" item ", visit.Item, " under ", visit.Caller.ID())
			}
			if visit.Failure != nil {
				seen = append(seen, fmt.Sprint(name, ": ", *visit.Failure))
			}
			return results
		}}
		end := map[bool]string{true: "error at m/bad"}[wires == ""]
		scenario{board: board(nodes(`m:map {"list": [1], "board": "#g"}`, "h"), wires, inner), runner: runner, end: end}.play(t)
		if got := strings.Join(seen, "; "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestHookSeesTheQueues(t *testing.T) {
	var states []string
	runner := at("look", func(visit *runtime.Visit, next func() *value.Object) *value.Object {
		for _, node := range visit.Nodes()[:2] {
			states = append(states, fmt.Sprint(node.ID(), value.JSON(node.Queues), value.JSON(node.Constants), node.Lacks, value.JSON(node.Results)))
		}
		return next()
	})
	scenario{board: board(nodes(`a {"x": 1}`, "b", "look"), "a.x>b.x a.x>b.k! a.z>b.z a>look"), runner: runner, end: "done; b lacks z"}.play(t)
	if want := []string{`a{}{}[]{"x":1}`, `b{"x":[1]}{"k":1}[z]{}`}; !slices.Equal(states, want) {
		t.Errorf("got %v, want %v", states, want)
	}
}
