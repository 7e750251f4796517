package lsp_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"bgltools/lsp/internal/custom"
	"bgltools/lsp/internal/lsptest"
)

// typing answers each form with the next of texts, and then cancels.
func typing(c *lsptest.Client, texts ...map[string]string) {
	next := make(chan map[string]string, len(texts))
	for _, typed := range texts {
		next <- typed
	}
	close(next)
	lsptest.Answer(c, custom.MethodInput, func(context.Context, *custom.InputRequest) any {
		if typed, ok := <-next; ok {
			return custom.InputAnswer{Texts: typed}
		}
		return nil
	})
}

func eventsOf(c *lsptest.Client) (events []custom.Event, dropped custom.Dropped) {
	for _, batch := range lsptest.Unread[custom.RunEvents](c, custom.MethodRunEvents) {
		events = append(events, batch.Events...)
		dropped.Visits += batch.Dropped.Visits
		dropped.Outputs += batch.Dropped.Outputs
	}
	return events, dropped
}

func TestPluginHoldsAConversation(t *testing.T) {
	c := editing(t, withPlugin, doubler())
	c.Write("number.txt", "21\n")
	typing(c, map[string]string{"x": "two"}, map[string]string{"x": "2"}, map[string]string{"x": "@number.txt"})
	expectReply(t, start(t, c, custom.CommandRun, custom.Argument{})(), `cancelled {"y":4} {"y":42}`)

	started := lsptest.Wait[custom.RunStarted](c, custom.MethodRunStarted, nil)
	if started.Title != "Run a.bgl.json" || started.Mode != "run" || started.Start != "default" || started.Again.Command != custom.CommandRun {
		t.Errorf("got %+v", started)
	}
	var forms []string
	for _, form := range lsptest.Unread[custom.InputRequest](c, custom.MethodInput) {
		field := form.Fields[0]
		forms = append(forms, fmt.Sprintf("%s %s %v %s|%s", field.Title, field.Kind, field.Required, field.Text, field.Problem))
	}
	if want := []string{
		"A number number true 3|", "A number number true two|it must be a number, such as 2 or 0.5", "A number number true 2|", "A number number true @number.txt|",
	}; !slices.Equal(forms, want) {
		t.Errorf("got the forms %q\nwant %q", forms, want)
	}

	events, _ := eventsOf(c)
	var story []string
	for _, event := range events {
		story = append(story, event.Kind+" "+event.Node+event.Reason)
		if event.Kind != custom.EventEnd && c.TextIn(board, event.Location.Range) != `"`+event.Node+`"` {
			t.Errorf("%+v is not at its node", event)
		}
	}
	turn := "visit ask, input ask, visit double, visit say, output say, "
	if got, want := strings.Join(story, ", "), turn+turn+"visit ask, end cancelled"; got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
	if shown := lsptest.Unread[struct{}](c, "window/showMessage"); len(shown) > 0 {
		t.Error("a plug-in got messages too")
	}
}

func TestInvokeAsksOnceBeforeItStarts(t *testing.T) {
	asks := func(id string) string {
		return nodeOf(id, "input", fmt.Sprintf(`"schema": {"properties": {%q: {"type": "string"}}}`, id))
	}
	c := editing(t, withPlugin, boardOf([]string{asks("a"), asks("b"), nodeOf("say", "output", "")}, "a>b", "a.a>say.a", "b.b>say.b"))
	typing(c, map[string]string{"a": "1", "b": "2"})
	expectReply(t, start(t, c, custom.CommandInvoke, custom.Argument{})(), `done {"a":"1","b":"2"}`)
}

func TestStoppingARunWithdrawsItsForm(t *testing.T) {
	c := editing(t, withPlugin, doubler())
	withdrawn := make(chan struct{})
	lsptest.Answer(c, custom.MethodInput, func(ctx context.Context, _ *custom.InputRequest) any {
		defer close(withdrawn)
		return <-ctx.Done()
	})
	reply := start(t, c, custom.CommandRun, custom.Argument{})
	lsptest.Wait[custom.InputRequest](c, custom.MethodInput, nil)
	start(t, c, custom.CommandStop, custom.Argument{})()
	expectReply(t, reply(), "cancelled")
	<-withdrawn
}

const modelReply = `"reply": {"role": "model", "parts": [{"text": "Hello\nthere"}, {"inlineData": {"mimeType": "image/png", "data": "cGl4ZWxz"}}]}`

func TestOutputsComeReadyToShow(t *testing.T) {
	c := editing(t, withPlugin, boardOf([]string{scriptNode("work", `console.warn("careful"); return [1]`), nodeOf("say", "output", modelReply)}, "work.result>say.list"))
	execute(t, c, custom.CommandRun)
	var got []string
	events, _ := eventsOf(c)
	for _, event := range events {
		if event.Kind == custom.EventLog {
			got = append(got, event.Node+" "+event.Level+" "+*event.Text)
		}
		for _, part := range event.Parts {
			got = append(got, fmt.Sprint(part.Port, " ", part.Kind, " ", part.Text, part.Data))
		}
	}
	if want := []string{"work warn careful", "reply text Hello\nthere", "reply image cGl4ZWxz", "list json [\n  1\n]"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// counter gives the numbers from 1 to last as outputs, as fast as it can.
func counter(last int) string {
	each := boardOf([]string{nodeOf("in", "input", ""), nodeOf("say", "output", `"schema": {"behavior": ["bubble"]}`)}, "in.item>say.n")
	return boardOf([]string{
		scriptNode("list", fmt.Sprintf("return Array.from({length: %d}, (_, i) => i + 1)", last)),
		nodeOf("each", "map", `"board": `+each),
	}, "list.result>each.list")
}

func TestFloodIsCountedAndItsEndKept(t *testing.T) {
	const last = 50_000
	c := editing(t, withPlugin, counter(last))
	reply := execute(t, c, custom.CommandRun)
	if n := len(reply.Outputs); n != 1000 || string(reply.Outputs[0].Values) != `{"n":49001}` || string(reply.Outputs[n-1].Values) != `{"n":50000}` {
		t.Errorf("the reply has %d outputs, from %s", n, reply.Outputs[0].Values)
	}
	events, dropped := eventsOf(c)
	counts := map[string]int{}
	for _, event := range events {
		counts[event.Kind]++
	}
	if len(events) > last/2 || counts["output"]+dropped.Outputs != last || counts["visit"]+dropped.Visits != 2*last+2 {
		t.Errorf("got %v, with %+v dropped", counts, dropped)
	}
	if first, final := events[0], events[len(events)-2]; first.Node != "list" || string(final.Values) != `{"n":50000}` {
		t.Errorf("got %+v first and %+v last", first, final)
	}
}

func TestThousandOutputsAtOnceAllArrive(t *testing.T) {
	c := editing(t, withPlugin, counter(1000))
	execute(t, c, custom.CommandRun)
	if _, dropped := eventsOf(c); dropped.Outputs > 0 {
		t.Errorf("%d were dropped", dropped.Outputs)
	}
}

func TestValuesPastALimitAreNamedAsSuch(t *testing.T) {
	for body, want := range map[string]string{
		`return "x".repeat(9 << 20)`:                                     "limit of 8 MB",
		`let v = 1; for (let i = 0; i < 950; i++) { v = [v]; } return v`: "limit of 900",
	} {
		c := editing(t, withPlugin, boardOf([]string{scriptNode("make", body), nodeOf("say", "output", "")}, "make.result>say.v"))
		if reply := execute(t, c, custom.CommandRun); reply.Reason != "done" {
			t.Fatalf("got %s: %s", reply.Reason, reply.Message)
		}
		expectText(t, awaitEvent(c, custom.EventOutput).Parts[0].Text, want)
	}
}

func TestTargetsMarkTheGraphAtTheCursor(t *testing.T) {
	c := editing(t, withPlugin, strings.TrimSuffix(doubler(), "}")+`, "graphs": {"sub": {"title": "Helper", "nodes": [{"id": "‸a", "type": "output"}`)
	var targets []custom.Target
	c.Call(custom.MethodTargets, custom.BoardParams{URI: c.URI(board), Position: new(c.Cursor(board).Position)}, &targets)
	var got []string
	for _, target := range targets {
		got = append(got, fmt.Sprint(target.Graph, "|", target.Title, "|", target.Start, "|", target.Current))
	}
	if want := []string{"|a.bgl.json|default|false", "|a.bgl.json|about|false", "/graphs/sub|#sub: Helper|default|true"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestGraphsCarryEntriesAndFindings(t *testing.T) {
	c := editing(t, withPlugin, `{"titel": "", "nodes": [
		{"id": «"a"», "type": "input", "metadata": {"title": "Ask", "tags": ["start", {"type": "start", "label": "x"}]}},
		{"id": "b", "type": "output", "metadata": {"tags": ["start", "start"]}}
	], "edges": [«{"from": "a", "to": "absent", "out": "*", "optional": true}»]}`)
	var described custom.Graphs
	c.Call(custom.MethodGraphs, custom.BoardParams{URI: c.URI(board)}, &described)
	graph, marks := described.Graphs[0], c.Marks(board)
	a, b, wire := graph.Nodes[0], graph.Nodes[1], graph.Wires[0]
	if a.Title != "Ask" || a.Selection != marks[0] || a.Pointer != "/nodes/0" || fmt.Sprint(a.Entries, b.Entries) != "[{default 1} {x 1}] [{default 2}]" {
		t.Errorf("got the nodes %+v", graph.Nodes)
	}
	if wire.Range != marks[1] || wire.To != "absent" || !wire.Optional {
		t.Errorf("got the wire %+v", wire)
	}
	expectText(t, fmt.Sprint(graph.Findings), "unknown-key warning")
	expectText(t, fmt.Sprint(b.Findings), "start-tag-duplicate")
	expectText(t, fmt.Sprint(wire.Findings), "unknown-node error")
}

func TestEventsGiveANodesTitle(t *testing.T) {
	c := editing(t, withPlugin, `{"nodes": [{"id": "output-27a1", "type": "output", "metadata": {"title": "Answer"}}], "edges": []}`)
	execute(t, c, custom.CommandRun)
	if first := lsptest.Unread[custom.RunEvents](c, custom.MethodRunEvents)[0].Events[0]; first.Node != "output-27a1" || first.NodeTitle != "Answer" {
		t.Errorf("got %+v", first.At)
	}
}
