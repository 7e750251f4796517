package corekit

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"bgltools/runtime/component"
	"bgltools/schema/value"
)

func boardPort(name, doc string) component.Port {
	either := component.String | component.Object
	return component.Port{Name: name, Doc: doc, Type: either, Accepts: either, Holds: component.BoardReference}
}

func invoke() *component.Definition {
	older := []string{"board", "graph", "path"}
	inputs := []component.Port{boardPort("$board", "The board: a path, a URL, `#subgraph` or a board object.")}
	for _, name := range older {
		port := boardPort(name, "An older way to give the board, used only without `$board`.")
		port.Fallback = true
		inputs = append(inputs, port)
	}
	return &component.Definition{
		Name: "invoke",
		Doc:  "Runs another board in invoke mode, and gives its output's values.",
		Ports: component.Ports{
			Inputs:       inputs,
			OpenInputs:   "go to the board",
			OneOf:        append([]string{"$board"}, older...),
			OtherOutputs: component.AnyOthers,
		},
		Refine: func(site component.Site, ports *component.Ports) {
			if site.Configured("$board").Truthy() {
				ports.Inputs = ports.Inputs[:1:1] // The older names are then the board's own ports.
			}
			takeCalleePorts(site, ports)
		},
		Gives: callGives(append([]string{"$board"}, older...)),
		Run: func(ctx context.Context, call component.Call, inputs *value.Object) (*value.Object, error) {
			if reference := inputs.Get("$board"); !value.Empty(reference) {
				return callBoard(ctx, call, reference, inputs.Without("$board"))
			}
			reference, err := firstBoard(inputs, older...)
			if err != nil {
				return nil, noBoard("$board")
			}
			return callBoard(ctx, call, reference, inputs.Without("$board").Without(older...))
		},
	}
}

func include() *component.Definition {
	names := []string{"board", "graph", "path", "$ref"}
	const olderDoc = "Another way to give the board."
	return &component.Definition{
		Name:       "include",
		Deprecated: true,
		Doc:        "Runs another board, as `invoke` does.",
		Ports: component.Ports{
			Inputs: []component.Port{
				boardPort("board", "The board."), boardPort("graph", olderDoc), boardPort("path", olderDoc), boardPort("$ref", olderDoc),
				{Name: "slotted", Doc: "Has no effect."},
			},
			OpenInputs:   "go to the board",
			OneOf:        names,
			OtherOutputs: component.AnyOthers,
		},
		Refine: takeCalleePorts,
		Gives:  callGives(names, "slotted"),
		Run: func(ctx context.Context, call component.Call, inputs *value.Object) (*value.Object, error) {
			reference, err := firstBoard(inputs, names...)
			if err != nil {
				return nil, err
			}
			return callBoard(ctx, call, reference, inputs.Without("slotted").Without(names...))
		},
	}
}

// takeCalleePorts gives a node the ports of the board that it is sure to call.
func takeCalleePorts(site component.Site, ports *component.Ports) {
	given := slices.IndexFunc(ports.OneOf, func(name string) bool { return site.Wired(name) || site.Configured(name).Truthy() })
	if given < 0 {
		return
	}
	if callee, known := site.Board(ports.OneOf[given]); known {
		ports.Inputs = append(ports.Inputs, callee.Inputs...)
		ports.Outputs, ports.OtherOutputs = callee.Outputs, callee.OtherOutputs
	}
}

func curry() *component.Definition {
	board := boardPort("$board", "The board.")
	board.Required = true
	return &component.Definition{
		Name: "curry",
		Doc:  "Fixes some inputs of a board, to be called later. They replace the board's earlier `args`.",
		Ports: component.Ports{
			Inputs:     []component.Port{board},
			OpenInputs: "become the board's `args`",
			Outputs:    []component.Port{{Name: "board", Type: component.Object, Holds: component.BoardReference, Doc: "The board, with its `args` set."}},
		},
		Refine: func(site component.Site, ports *component.Ports) {
			callee, _ := site.Board("$board")
			for _, port := range callee.Inputs {
				port.Required = false
				ports.Inputs = append(ports.Inputs, port)
			}
		},
		Run: func(ctx context.Context, call component.Call, inputs *value.Object) (*value.Object, error) {
			curried, err := withArgs(ctx, call, inputs, "$board")
			return value.ObjectOf("board", curried), err
		},
	}
}

func importBoard() *component.Definition {
	return &component.Definition{
		Name:       "import",
		Deprecated: true,
		Doc:        "Loads a board and fixes some of its inputs, as `curry` does.",
		Ports: component.Ports{
			Inputs:     []component.Port{boardPort("graph", "The board."), boardPort("path", "The board's path or URL, used only without `graph`.")},
			OpenInputs: "become the board's `args`",
			OneOf:      []string{"graph", "path"},
			Outputs:    []component.Port{{Name: "board", Type: component.Object, Holds: component.BoardReference, Doc: "A capability that holds the board."}},
		},
		Run: func(ctx context.Context, call component.Call, inputs *value.Object) (*value.Object, error) {
			board, err := withArgs(ctx, call, inputs, "graph", "path")
			return value.ObjectOf("board", value.ObjectOf("kind", "board", "board", board)), err
		},
	}
}

func reflectBoard() *component.Definition {
	return &component.Definition{
		Name:       "reflect",
		Deprecated: true,
		Doc:        "Gives the board that holds it, as a value.",
		Ports:      component.Ports{Outputs: []component.Port{{Name: "graph", Type: component.Object, Holds: component.BoardReference, Doc: "The board."}}},
		Run: func(_ context.Context, call component.Call, _ *value.Object) (*value.Object, error) {
			return value.ObjectOf("graph", call.BoardObject(component.Board{Graph: call.Graph()})), nil
		},
	}
}

func slot() *component.Definition {
	return &component.Definition{
		Name:       "slot",
		Deprecated: true,
		Doc:        "Always fails. It stood for a board that an `include` filled in.",
		Ports: component.Ports{
			Inputs:       []component.Port{{Name: "slot", Type: component.String, Doc: "The slot's name."}},
			OpenInputs:   "went to that board",
			OtherOutputs: component.AnyOthers,
		},
		Run: pure(func(*value.Object) (*value.Object, error) {
			return nil, errors.New(`nothing can fill a slot: use "invoke", and pass it the board`)
		}),
	}
}

// withArgs returns the board on the first given of these ports, with the other inputs as its args.
func withArgs(ctx context.Context, call component.Call, inputs *value.Object, ports ...string) (*value.Object, error) {
	reference, err := firstBoard(inputs, ports...)
	if err != nil {
		return nil, err
	}
	board, err := call.Load(ctx, reference)
	if err != nil {
		return nil, err
	}
	board.Args = inputs.Without(ports...)
	return call.BoardObject(board), nil
}

func callBoard(ctx context.Context, call component.Call, reference value.Value, inputs *value.Object) (*value.Object, error) {
	board, err := call.Load(ctx, reference)
	if err != nil {
		return nil, err
	}
	return call.Invoke(ctx, board, inputs)
}

func firstBoard(inputs *value.Object, ports ...string) (value.Value, error) {
	for _, port := range ports {
		if reference := inputs.Get(port); !value.Empty(reference) {
			return reference, nil
		}
	}
	return nil, noBoard(ports...)
}

func noBoard(ports ...string) error {
	return fmt.Errorf(`it was given no board: wire or configure "%s"`, strings.Join(ports, `" or "`))
}
