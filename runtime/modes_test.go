package runtime_test

import (
	"context"
	"strings"
	"testing"

	"bgltools/runtime"
	"bgltools/schema"
	"bgltools/schema/value"
)

func TestMisspeltInput(t *testing.T) {
	const asks = `i:input {"schema": {"properties": {"queue": {"default": "main"}}}}`
	plain := board(nodes(asks, "o:output"), "i.queue>o.queue")
	const refused = `error at i: the input has no port "qeue"; did you mean "queue"?`
	playAll(t, map[string]scenario{
		"run mode":             {board: plain, inputs: []string{`{"qeue": "x"}`}, end: refused},
		"invoke mode":          {board: plain, invoke: true, inputs: []string{`{"qeue": "x"}`}, end: refused},
		"both names are given": {board: plain, inputs: []string{`{"qeue": "x", "queue": "y"}`}, outputs: `o{"queue":"y"}`},
		"a name that is far":   {board: plain, inputs: []string{`{"team": "x"}`}, outputs: `o{"queue":"main"}`},
		"a wire carries it":    {board: board(nodes(asks, "o:output"), "i.queues>o.all"), inputs: []string{`{"queues": 1}`}, outputs: `o{"all":1}`},
		"another input declares it": {
			board:  board(nodes(asks, `j:input {"schema": {"properties": {"queues": {}}}}`, "o:output"), "i>j j.*>o"),
			invoke: true, inputs: []string{`{"queues": 1}`}, outputs: `o{"queues":1}`,
		},
	})
}

func TestEmbedderPassesGoValues(t *testing.T) {
	doubling := schema.Parse("b.json", board(nodes("i:input", `q:jsonata {"expression": "[n * 2, tags[1], point.X, list[0] + 1]"}`, "o:output"), "i.*>q q.result>o.r")).Board
	given := value.ObjectOf("n", 21, "tags", []string{"a", "b"}, "point", struct{ X uint8 }{7}, "list", []any{int64(1)})
	var outputs []string
	runner := runtime.Runner{
		OnInput:  func(context.Context, runtime.Place, *value.Object) (*value.Object, error) { return given, nil },
		OnOutput: func(_ runtime.Place, values, _ *value.Object) { outputs = append(outputs, value.JSON(values)) },
	}
	runner.Invoke(t.Context(), doubling, given)
	runner.Run(t.Context(), doubling)
	if got := strings.Join(outputs, " "); got != `{"r":[42,"b",7,2]} {"r":[42,"b",7,2]}` {
		t.Errorf("got %s", got)
	}
	if end := runner.Invoke(t.Context(), doubling, value.ObjectOf("n", make(chan int))); !strings.Contains(end.Message, `"n" is not JSON`) {
		t.Errorf("got %+v", end)
	}
	if got := value.JSON(value.ObjectOf("n", 21)); got != `{"n":21}` {
		t.Errorf("printed as %s", got)
	}
}
