package runtime_test

import (
	"context"
	"fmt"
	"time"

	"bgltools/runtime"
	"bgltools/schema"
	"bgltools/schema/value"
)

const shout = `{
  "nodes": [
    {"id": "ask", "type": "input", "metadata": {"tags": ["start"]}},
    {"id": "shout", "type": "runJavascript", "configuration": {"code": "({text}) => text.toUpperCase()"}},
    {"id": "say", "type": "output"}
  ],
  "edges": [
    {"from": "ask", "out": "text", "to": "shout", "in": "text"},
    {"from": "shout", "out": "result", "to": "say", "in": "text"},
    {"from": "say", "to": "ask"}
  ]
}`

func ExampleRunner_Run() {
	runner := runtime.Runner{
		MaxSteps: new(4),
		OnVisit:  func(at runtime.Place) { fmt.Println("visit", at.ID()) },
		OnInput: func(context.Context, runtime.Place, *value.Object) (*value.Object, error) {
			return value.ObjectOf("text", "hello"), nil
		},
		OnOutput: func(_ runtime.Place, values, _ *value.Object) { fmt.Println(value.JSON(values)) },
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	end := runner.Run(ctx, schema.Parse("shout.bgl.json", shout).Board)
	fmt.Println(end.Reason)
	// Output:
	// visit ask
	// visit shout
	// visit say
	// {"text":"HELLO"}
	// visit ask
	// step-limit
}

func ExampleRunner_Invoke() {
	runner := runtime.Runner{OnOutput: func(_ runtime.Place, values, _ *value.Object) { fmt.Println(values.Text("text")) }}
	end := runner.Invoke(context.Background(), schema.Parse("shout.bgl.json", shout).Board, value.ObjectOf("text", "once"))
	fmt.Println(end.Reason)
	// Output:
	// ONCE
	// done
}
