package serve

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"bgltools/runtime"
	"bgltools/runtime/host/apikey"
	"bgltools/runtime/host/mask"
	"bgltools/runtime/takes"
	"bgltools/schema"
	"bgltools/schema/value"
)

// describeLimit is how long a main module's describe may take.
const describeLimit = 10 * time.Second

// describe gives a board's description as the job's output.
func (c *child) describe(ctx context.Context) *outcome {
	board := c.board.Board
	described := description{Title: board.Source.Get("title").Str(), About: board.Source.Get("description").Str()}
	entries := runtime.EntryPoints(board)
	if len(entries.Labels) == 0 {
		return failedWith(errors.New("it has no entry point"))
	}
	for _, label := range entries.Labels {
		input, err := c.offer(ctx, label, false)
		if err != nil {
			return failedWith(err)
		}
		tool, err := c.offer(ctx, label, true)
		if err != nil {
			return failedWith(err)
		}
		output := outputSchema(board, entries.For(label))
		described.Entrances = append(described.Entrances, entranceDescription{label, publish(input), publish(tool), publish(output)})
	}
	text, _ := json.Marshal(described) // Its fields cannot fail.
	return &outcome{Output: string(text)}
}

// publish returns a schema as other programs read it. A board writes a port's default and examples
// as JSON text, so a client that sent the "false" of a boolean as it stands would be refused.
func publish(ports *value.Object) string {
	properties := value.NewObject(0)
	for _, port := range takes.PortsOf(ports) {
		property := port.Schema.Without("default", "examples")
		properties.Set(port.Name, property)
		if mask.IsPassword(port.Name, port.Schema) {
			continue
		}
		if v, err := takes.DefaultValue(property, port.Schema.Get("default")); err == nil && v != nil {
			property.Set("default", v)
		}
		if examples := (takes.Port{Schema: port.Schema.Without("default")}).Suggestions(); examples != nil {
			property.Set("examples", examples)
		}
	}
	return apikey.Hide(value.JSON(ports.Overlay(value.ObjectOf("properties", properties))))
}

// offer returns the schema of what an invoke, or a tool, takes from a stranger.
func (c *child) offer(ctx context.Context, label string, isTool bool) (*value.Object, error) {
	path := c.job.Start.Path
	return c.offers.get(offerKey{path, label, isTool}, func() (*value.Object, error) {
		board := c.board.Board
		inputs := takes.Reachable(board, runtime.EntryPoints(board).For(label), "input")
		if isTool {
			inputs = runtime.EntryInputs(board, label)
		}
		// Other runs wait for it too, so it must not end with this one.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), describeLimit)
		defer cancel()
		return c.board.Offer(ctx, label, inputs)
	})
}

// outputSchema joins the ports of the outputs that wires lead to from those entry points.
func outputSchema(board *schema.Graph, entries []int) *value.Object {
	properties := value.NewObject(0)
	for _, node := range takes.Reachable(board, entries, "output") {
		ports, _ := board.OutputPorts(node)
		for _, port := range ports {
			if properties.Object(port.Name).Len() == 0 {
				properties.Set(port.Name, port.Schema.ObjectValue().Clone())
			}
		}
	}
	return value.ObjectOf("type", "object", "properties", properties)
}
