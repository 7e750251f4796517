package corekit

import (
	"slices"

	"bgltools/runtime/component"
	"bgltools/schema/shape"
)

// inputGives is what the board is given, completed as the schema says.
func inputGives(flow component.Flow) *shape.Shape {
	if flow.Wired("schema") {
		return nil
	}
	declared := shape.OfSchema(flow.Configured("schema")).Only(shape.Object)
	if len(declared.Fields()) == 0 {
		return flow.Given()
	}
	// Other inputs of the board get the same values, so the schema cannot rule them out.
	completed := shape.Overlay(shape.ObjectOf(shape.Closed, declared.Fields()...), flow.Given())
	return shape.Narrow(completed, declared)
}

// callGives is for a node that calls the board on the first of these ports that has a value.
func callGives(ports []string, withheld ...string) func(component.Flow) *shape.Shape {
	return func(flow component.Flow) *shape.Shape {
		i := slices.IndexFunc(ports, func(port string) bool { return flow.Wired(port) || flow.Configured(port).Truthy() })
		switch {
		case i < 0:
			return nil
		case ports[i] == "$board":
			return flow.Call(ports[i], flow.Inputs().Without(ports[i]))
		}
		return flow.Call(ports[i], flow.Inputs().Without(ports...).Without(withheld...))
	}
}

// listOf returns the shape of a node's "list" as an array. Text is parsed into any list.
func listOf(flow component.Flow) *shape.Shape {
	list := flow.Inputs().Member("list")
	if list.May(shape.String) {
		return shape.Of(shape.Array)
	}
	return list.Only(shape.Array)
}

func mapGives(flow component.Flow) *shape.Shape {
	list := listOf(flow)
	if component.Absent(flow, "board") {
		return component.Giving("list", list)
	}
	given := shape.ObjectOf(shape.Closed,
		shape.Field{Name: "item", Shape: list.Items()}, shape.Field{Name: "index", Shape: shape.Of(shape.Number)}, shape.Field{Name: "list", Shape: list})
	return component.Giving("list", shape.ArrayOf(flow.Call("board", given)))
}

func reduceGives(flow component.Flow) *shape.Shape {
	item, accumulator := shape.Field{Name: "item", Shape: listOf(flow).Items()}, flow.Inputs().Member("accumulator")
	const exactRounds = 3
	for round := 0; ; round++ {
		if round == exactRounds {
			accumulator = nil
		}
		given := shape.ObjectOf(shape.Closed, item, shape.Field{Name: "accumulator", Shape: accumulator, Optional: true})
		next := shape.Join(accumulator, flow.Call("board", given).Member("accumulator"))
		if shape.Equal(next, accumulator) {
			return component.Giving("accumulator", accumulator)
		}
		accumulator = next
	}
}

func castGives(flow component.Flow) *shape.Shape {
	return component.Giving("value", shape.Narrow(flow.Inputs().Member("value"), shape.OfSchema(component.Fixed(flow, "type"))))
}

func unnestGives(flow component.Flow) *shape.Shape {
	return flow.Inputs().Member("nested").Only(shape.Object)
}

func batchGives(flow component.Flow) *shape.Shape {
	return component.Giving("list", shape.ArrayOf(flow.Inputs().Member("list").Only(shape.Array)))
}
