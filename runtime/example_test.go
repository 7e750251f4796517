package runtime_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"time"

	"bgltools/runtime"
	"bgltools/runtime/host"
	"bgltools/runtime/host/disk"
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

// A board from disk, with a host that lets it read one secret.
func ExampleRunner_host() {
	folder, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, "key.bgl.json")
	_ = os.WriteFile(path, []byte(`{
	  "nodes": [{"id": "read", "type": "secrets", "configuration": {"keys": ["API_KEY"]}}, {"id": "say", "type": "output"}],
	  "edges": [{"from": "read", "out": "API_KEY", "to": "say", "in": "key"}]
	}`), 0o600)

	doc, err := disk.Files{}.Open(path)
	if err != nil {
		log.Fatal(err)
	}
	outside, err := host.New(host.Options{
		Secrets:   []string{"API_KEY"},
		LookupEnv: func(name string) (string, bool) { return "open-sesame", name == "API_KEY" },
	})
	if err != nil {
		log.Fatal(err)
	}
	defer outside.Close()
	runner := runtime.Runner{Files: disk.Files{}, Host: outside, OnOutput: func(_ runtime.Place, values, _ *value.Object) {
		fmt.Println(value.JSON(outside.MaskValue(values)))
	}}
	fmt.Println(runner.Run(context.Background(), doc.Board).Reason)
	// Output:
	// {"key":"***"}
	// done
}
