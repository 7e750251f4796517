package corekit

import (
	"cmp"
	"context"
	"fmt"

	"bgltools/runtime/component"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// itemBoard is the port of a board that is called for each item, with just these ports.
func itemBoard(doc string, given ...string) component.Port {
	port := boardPort("board", doc)
	port.CallsWith, port.Idle = given, true
	return port
}

func mapList() *component.Definition {
	return &component.Definition{
		Name: "map",
		Doc: "Runs a board once for each item of a list, with the inputs `item`, `index` and `list`. " +
			"Items overlap while they wait for a server, and give what they would one at a time. " +
			"Every item runs even if one fails; the node then fails with the first failure.",
		Ports: component.Ports{
			Inputs: []component.Port{
				{Name: "list", Type: component.Array, Accepts: component.Array | component.String, Required: true, Doc: "The list, or its JSON text."},
				itemBoard("The board to run. Without one the list passes unchanged.", "item", "index", "list"),
			},
			Outputs: []component.Port{{Name: "list", Type: component.Array, Doc: "For each item, the object of the board's outputs."}},
		},
		Gives: mapGives,
		Run:   runMap,
	}
}

func runMap(ctx context.Context, call component.Call, inputs *value.Object) (*value.Object, error) {
	if text, ok := inputs.Get("list").(string); ok {
		parsed, err := jsontree.Decode(text)
		if err != nil {
			return nil, fmt.Errorf(`"list" is text, and not the JSON of a list: %w`, err)
		}
		inputs = inputs.Overlay(value.ObjectOf("list", parsed))
	}
	list, board, err := listAndBoard(ctx, call, inputs)
	if err != nil || board.Graph == nil {
		return only(inputs, "list"), err
	}
	results := make([]value.Value, len(list))
	failures := make([]error, len(list))
	err = call.ForEachItem(ctx, len(list), func(call component.Call, i int) {
		results[i], failures[i] = call.Invoke(ctx, board, value.ObjectOf("item", list[i], "index", float64(i), "list", inputs.Get("list")))
	})
	return value.ObjectOf("list", results), cmp.Or(err, cmp.Or(failures...))
}

func reduce() *component.Definition {
	board := itemBoard("The board to run. Without one the accumulator passes unchanged.", "item", "accumulator")
	board.Feedback = "accumulator"
	return &component.Definition{
		Name: "reduce",
		Doc:  "Runs a board once for each item of a list, in order, with the inputs `item` and `accumulator`. The board's `accumulator` output goes to its next run.",
		Ports: component.Ports{
			Inputs: []component.Port{
				{Name: "list", Type: component.Array, Accepts: component.Array, Required: true, Doc: "The list."},
				board,
				{Name: "accumulator", Aliases: []string{"initial", "initialValue", "init", "seed"}, Doc: "The first accumulator."},
			},
			Outputs: []component.Port{{Name: "accumulator", Doc: "The last accumulator."}},
		},
		Gives: reduceGives,
		Run:   runReduce,
	}
}

func runReduce(ctx context.Context, call component.Call, inputs *value.Object) (*value.Object, error) {
	list, board, err := listAndBoard(ctx, call, inputs)
	state := only(inputs, "accumulator")
	if err != nil || board.Graph == nil {
		return state, err
	}
	for i, item := range list {
		outputs, err := call.ForItem(i).Invoke(ctx, board, value.ObjectOf("item", item).Overlay(state))
		if err != nil {
			return nil, err
		}
		state = only(outputs, "accumulator")
	}
	return state, nil
}

// listAndBoard returns the zero Board where none is given.
func listAndBoard(ctx context.Context, call component.Call, inputs *value.Object) ([]value.Value, component.Board, error) {
	list, ok := inputs.Get("list").([]value.Value)
	if !ok {
		return nil, component.Board{}, wrongType(inputs, "list", "a list")
	}
	if value.Empty(inputs.Get("board")) {
		return list, component.Board{}, nil
	}
	board, err := call.Load(ctx, inputs.Get("board"))
	return list, board, err
}
