package draw_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"bgltools/analysis/edit"
	"bgltools/analysis/ide/draw"
	"bgltools/runtime"
	"bgltools/schema"
	"bgltools/schema/value"
)

func extract(doc *schema.Document, ids ...string) (*schema.Document, error) {
	result, err := draw.Apply(newResolver(), doc, "", draw.Operation{Kind: draw.Extract, Nodes: ids})
	return parse(edit.Apply(doc.Text, result.Edits)), err
}

// outputsOf really runs a board. One that goes on for ever is stopped after its first outputs.
func outputsOf(doc *schema.Document, numbers []int) string {
	var told []string
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	runner := runtime.Runner{
		MaxSteps: new(400),
		OnInput: func(context.Context, runtime.Place, *value.Object) (*value.Object, error) {
			if len(numbers) == 0 {
				return nil, runtime.ErrNoAnswer
			}
			answer := value.ObjectOf("a", float64(numbers[0]))
			numbers = numbers[1:]
			return answer, nil
		},
		OnOutput: func(at runtime.Place, values, _ *value.Object) {
			if told = append(told, fmt.Sprint(at.ID(), value.Plain(values))); len(told) == 8 {
				stop()
			}
		},
	}
	end := runner.Run(ctx, doc.Board)
	return fmt.Sprint(told, end.Reason)
}

func TestExtractionKeepsTheOutputs(t *testing.T) {
	behaviours := []string{
		`"passthrough"`,
		`"jsonata", "configuration": {"raw": true, "expression": "{'a': $sum([a, b, 1]), 'b': a}"}`,
		`"jsonata", "configuration": {"raw": true, "expression": "$sum([a, b]) % 2 = 0 ? {'a': a} : {'b': a}"}`,
		`"jsonata", "configuration": {"raw": true, "b": 5, "expression": "a = 2 ? $error('two') : {'a': b, 'b': a}"}`,
	}
	extracted := 0
	rapid.Check(t, func(t *rapid.T) {
		count := rapid.IntRange(1, 4).Draw(t, "count")
		ids, nodes := []string{"ask"}, []string{`{"id": "ask", "type": "input", "metadata": {"tags": ["start"]}}`}
		for i := range count + 2 {
			kind := `"output"`
			if i < count {
				kind = rapid.SampledFrom(behaviours).Draw(t, "kind")
			}
			ids = append(ids, fmt.Sprint("n", i))
			nodes = append(nodes, fmt.Sprintf(`{"id": "n%d", "type": %s}`, i, kind))
		}
		var wires []string
		connect := func(from, to int) {
			ports := rapid.SampledFrom([]string{"a a", "a a", "a a", "a a", "a b", "b a", "b b", "* ", " ", "$error b"}).Draw(t, "ports")
			out, in, _ := strings.Cut(ports, " ")
			flag := rapid.SampledFrom([]string{"", "", "", "", `, "optional": true`, `, "constant": true`}).Draw(t, "flag")
			wires = append(wires, fmt.Sprintf(`{"from": %q, "out": %q, "to": %q, "in": %q%s}`, ids[from], out, ids[to], in, flag))
		}
		for to := 1; to < len(ids); to++ {
			connect(min(to-1, count)-rapid.SampledFrom([]int{0, 0, 0, min(to-1, 1)}).Draw(t, "back"), to)
		}
		for range rapid.IntRange(0, 2).Draw(t, "more") {
			connect(rapid.IntRange(0, count).Draw(t, "from"), rapid.IntRange(0, len(ids)-1).Draw(t, "to"))
		}
		before := parse(`{"nodes": [` + strings.Join(nodes, ",\n") + `], "edges": [` + strings.Join(wires, ",\n") + `]}`)
		after, err := extract(before, rapid.SliceOfNDistinct(rapid.SampledFrom(ids[1:count+1]), 1, count, rapid.ID).Draw(t, "selected")...)
		if err != nil {
			return
		}
		extracted++
		for _, numbers := range [][]int{{1, 2, 3, 4, 5}, {2, 1}, {4, 3, 3, 2}} {
			// The call and its ends take steps too, so only the limit on steps may tell the two apart.
			want, got := outputsOf(before, numbers), outputsOf(after, numbers)
			if got != want && !strings.HasSuffix(want, fmt.Sprint(runtime.StepLimit)) {
				t.Fatalf("%s\ngives %s, but\n%s\ngives %s", before.Text, want, after.Text, got)
			}
		}
	})
	if extracted < 10 {
		t.Errorf("only %d extractions were allowed", extracted)
	}
}

func TestExtract(t *testing.T) {
	const ends = "ask:input say:output other:output "
	for name, c := range map[string]struct{ nodes, wires, selected, want string }{
		"a chain in a loop": {
			"ask:input! a:passthrough b:passthrough say:output", "ask.x>a.x a.x>b.y b.y>say.z say>ask", "a b",
			"ask part say | ask.x>part.x part.y>say.z say>ask | input a b output | input.x>a.x a.x>b.y b.y>output.y",
		},
		"a branch": {
			ends + "a:runJavascript", "ask.x>a.x a.result>say.x a.$error>other.x", "a",
			"ask say other part | ask.x>part.x part.result>say.x part.error>other.x | input a output | input.x>a.x a.result>output.result? a.$error>output.error?",
		},
		"a node that calls a board": {
			"ask:input a:map say:output", "ask.x>a.list a.list>say.x", "a",
			"ask part say | ask.x>part.a-list part.list>say.x | input a output | input.a-list>a.list a.list>output.list",
		},
		"an output":        {ends, "ask.x>say.x", "say", `"say" cannot be extracted`},
		"a start tag":      {"a:passthrough!", "", "a", "it has a start tag"},
		"its own board":    {"a:reflect", "", "a", "it gives the board that it is in"},
		"a way out and in": {"ask:input a:fetch b:fetch c:fetch say:output", "ask.x>a.url a.response>b.url b.response>c.url c.response>say.x", "a c", "cannot be extracted"},
		"another order":    {ends + "a:fetch b:fetch", "ask.x>a.url ask.x>other.x a.response>b.url b.response>say.x", "a b", `"b" would run at the point where "other" does now`},
		"a stray answer":   {"ask:input a:map", "ask.*>a", "a", "as answers"},
	} {
		t.Run(name, func(t *testing.T) {
			after, err := extract(boardOf(c.nodes, c.wires), strings.Fields(c.selected)...)
			if err != nil && !strings.Contains(err.Error(), c.want) {
				t.Errorf("refused: %v", err)
			} else if err == nil && sketch(after) != c.want {
				t.Errorf("got  %s\nwant %s", sketch(after), c.want)
			}
		})
	}
}
