package history

import (
	"fmt"
	"strings"
	"testing"

	"bgltools/runtime"
	"bgltools/runtime/component"
	"bgltools/schema"
	"bgltools/schema/value"
)

func visit(r *Recorder, id string, inputs, results *value.Object) {
	running := &runtime.Visit{Inputs: inputs}
	r.Begin(&Visit{Node: schema.NodeName{ID: id}, Repeatable: true}, running, &component.Store{})
	r.End(running, results, 0)
}

func pass(r *Recorder, h *History) {
	batch, _ := r.Take()
	h.Add(batch)
}

func TestEndlessRunStaysWithinTheBudget(t *testing.T) {
	for _, size := range []int{1, 100_000} {
		r, h := NewRecorder(), New()
		visit(r, "first", nil, value.ObjectOf("a", "kept"))
		rounds := min(3*maxVisits, 3*maxSize/size)
		for i := range rounds {
			visit(r, "loop", nil, value.ObjectOf("text", fmt.Sprint(strings.Repeat("x", size), i)))
			if i == rounds/2 {
				pass(r, h)
			}
			if r.pending.size > maxSize || len(r.pending.entries) > maxVisits || len(r.pending.shared) > len(r.pending.entries) {
				t.Fatalf("the worker holds %d visits in %d bytes", len(r.pending.entries), r.pending.size)
			}
		}
		pass(r, h)
		if h.Size() > maxSize || len(h.log.entries) > maxVisits || len(h.log.shared) > len(h.log.entries) || len(r.open) > 0 {
			t.Errorf("the server holds %d visits in %d bytes", len(h.log.entries), h.Size())
		}
		if h.Last(schema.NodeName{ID: "first"}) == nil || h.Last(schema.NodeName{ID: "loop"}).Number != rounds+1 || h.Visit(2) != nil || h.Dropped() == "" {
			t.Errorf("the wrong visits are kept: %s", h.Dropped())
		}
	}
}

func TestValueThatManyVisitsShareCountsOnce(t *testing.T) {
	r, h := NewRecorder(), New()
	shared := value.ObjectOf("picture", []value.Value{strings.Repeat("x", maxSize/3)})
	for i := range 100 {
		if visit(r, "pass", shared, shared); i%50 == 49 {
			pass(r, h)
		}
	}
	if h.Dropped() != "" || h.Size() > maxSize/2 || h.Visit(1).Port(Results, "picture").content == nil {
		t.Errorf("%d bytes are kept. %s", h.Size(), h.Dropped())
	}
}

func TestValuePastALimitIsLeftOutAndSaysSo(t *testing.T) {
	var deep value.Value
	for range value.MeasuredDepth + 2 {
		deep = []value.Value{deep}
	}
	for _, large := range []value.Value{strings.Repeat("x", maxVisitSize), deep} {
		r, h := NewRecorder(), New()
		visit(r, "node", value.ObjectOf("large", large, "small", 1.0), nil)
		pass(r, h)
		if shown := value.JSON(h.Viewer().Section(h.Visit(1), Inputs)); !strings.Contains(shown, "not kept") || !strings.Contains(shown, `"small":1`) {
			t.Errorf("got %.200s", shown)
		}
		if _, err := h.Repeat(h.Visit(1)); err == nil {
			t.Error("it would run again without its input")
		}
	}
}

func TestAbridgedTextIsShortAndKeepsLaterMembers(t *testing.T) {
	many := make([]value.Value, 5000)
	for i := range many {
		many[i] = value.ObjectOf("index", float64(i), "text", strings.Repeat("y", 500))
	}
	text, isAbridged := Text(value.ObjectOf("long", strings.Repeat("x", 9000), "many", many, "net", 201.2), 700)
	if !isAbridged || len(text) > 1400 || !strings.Contains(text, `"net": 201.2`) || !strings.Contains(text, `"index": 0`) || !strings.Contains(text, " more") {
		t.Errorf("got %s", text)
	}
	if text, isAbridged := Text(value.ObjectOf("a", []value.Value{1.0, nil}, "b", value.NewObject(0)), 700); isAbridged || text != `{"a": [1, null], "b": {}}` {
		t.Errorf("got %s", text)
	}
}
