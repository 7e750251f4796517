package runtime_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bgltools/runtime"
	"bgltools/runtime/host/disk"
	"bgltools/runtime/loader"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// board writes a board, one node to a line. A node is `id[:type][@label] [configuration]`, by
// default a passthrough. A wire is `from[.out]>to[.in]`, with ? for optional and ! for constant.
func board(nodes []string, wires string, more ...string) string {
	var written, edges []string
	for _, node := range nodes {
		head, config, _ := strings.Cut(node, " ")
		head, label, tagged := strings.Cut(head, "@")
		id, kind, typed := strings.Cut(head, ":")
		if !typed {
			kind = "passthrough"
		}
		text := fmt.Sprintf(`{"id": %q, "type": %q`, id, kind)
		if config != "" {
			text += `, "configuration": ` + config
		}
		if tagged {
			text += fmt.Sprintf(`, "metadata": {"tags": [{"type": "start", "label": %q}]}`, label)
		}
		written = append(written, text+"}")
	}
	for _, wire := range strings.Fields(wires) {
		source, target, _ := strings.Cut(strings.TrimRight(wire, "?!"), ">")
		from, out, _ := strings.Cut(source, ".")
		to, in, _ := strings.Cut(target, ".")
		edges = append(edges, fmt.Sprintf(`{"from": %q, "out": %q, "to": %q, "in": %q, "optional": %t, "constant": %t}`,
			from, out, to, in, strings.Contains(wire, "?"), strings.Contains(wire, "!")))
	}
	return fmt.Sprintf("{\"nodes\": [\n%s],\n\"edges\": [%s]%s}", strings.Join(written, ",\n"), strings.Join(edges, ", "), strings.Join(append([]string{""}, more...), ", "))
}

func nodes(specs ...string) []string { return specs }

func graphs(namesAndBoards ...string) string {
	var members []string
	for i := 0; i < len(namesAndBoards); i += 2 {
		members = append(members, fmt.Sprintf("%q: %s", namesAndBoards[i], namesAndBoards[i+1]))
	}
	return `"graphs": {` + strings.Join(members, ", ") + "}"
}

func object(t testing.TB, text string) *value.Object {
	t.Helper()
	v, err := jsontree.Decode(text)
	if err != nil {
		t.Fatal(err)
	}
	return v.(*value.Object)
}

// scenario is a run and what it should do. An empty visits is not checked.
type scenario struct {
	board   string
	files   map[string]string // those named *.kit.json are loaded as kits
	invoke  bool
	runner  runtime.Runner
	inputs  []string
	visits  string // of the top board
	outputs string
	end     string // the start of what describeEnd gives, by default "done"
}

func (s scenario) play(t *testing.T) runtime.End {
	t.Helper()
	folder, runner := t.TempDir(), s.runner
	runner.Files = disk.Files{}
	for name, text := range s.files {
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		err := os.WriteFile(path, []byte(text), 0o666)
		if strings.HasSuffix(name, ".kit.json") && err == nil {
			runner.Kits, err = loader.LoadKits(runner.Files, []string{path})
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	var visits, outputs []string
	runner.OnVisit = func(at runtime.Place) {
		if len(at.Path) == 1 {
			visits = append(visits, at.ID())
		}
	}
	runner.OnOutput = func(at runtime.Place, values, _ *value.Object) {
		outputs = append(outputs, strings.Join(at.Path, "/")+value.JSON(values))
	}
	runner.OnInput = func(context.Context, runtime.Place, *value.Object) (*value.Object, error) {
		if len(s.inputs) == 0 {
			return nil, runtime.ErrNoAnswer
		}
		defer func() { s.inputs = s.inputs[1:] }()
		return object(t, s.inputs[0]), nil
	}
	top := schema.Parse(filepath.Join(folder, "top.bgl.json"), s.board)
	if len(top.Errors) > 0 {
		t.Fatal(top.Errors[0].Explain(s.board))
	}
	var end runtime.End
	if s.invoke {
		end = runner.Invoke(t.Context(), top.Board, object(t, append(s.inputs, "{}")[0]))
	} else {
		end = runner.Run(t.Context(), top.Board)
	}
	if got := strings.Join(visits, " "); s.visits != "" && got != s.visits {
		t.Errorf("visits: got %s, want %s", got, s.visits)
	}
	if got := strings.Join(outputs, " "); got != s.outputs {
		t.Errorf("outputs: got %s, want %s", got, s.outputs)
	}
	if got := describeEnd(end); s.end == "" && got != "done" || !strings.HasPrefix(got, s.end) {
		t.Errorf("end: got %.300s, want %s", got, s.end)
	}
	return end
}

func describeEnd(end runtime.End) string {
	text := string(end.Reason)
	if len(end.Trace) > 0 {
		text += " at " + strings.Join(end.Trace[0].Path, "/")
	}
	if end.Message != "" {
		text += ": " + end.Message
	}
	for _, stall := range end.Stalled {
		text += fmt.Sprintf("; %s lacks %s", stall.ID(), strings.Join(stall.WaitingFor, ","))
	}
	return text
}

func playAll(t *testing.T, scenarios map[string]scenario) {
	for name, s := range scenarios {
		t.Run(name, func(t *testing.T) { s.play(t) })
	}
}
