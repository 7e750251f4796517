package format_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"bgltools/analysis/edit"
	"bgltools/analysis/ide/format"
	"bgltools/runtime"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// writer makes the tokens of a random board.
type writer struct {
	*rand.Rand
	tokens []string
}

func (w *writer) pick(choices ...string) string { return choices[w.IntN(len(choices))] }

// add takes tokens with spaces between them.
func (w *writer) add(tokens string, args ...any) {
	w.tokens = append(w.tokens, strings.Fields(fmt.Sprintf(tokens, args...))...)
}

func (w *writer) list(brackets string, count int, child func(int)) {
	w.add("%c", brackets[0])
	for i := range count {
		if i > 0 {
			w.add(",")
		}
		child(i)
	}
	w.add("%c", brackets[1])
}

func (w *writer) object(depth int) {
	w.list("{}", w.IntN(4), func(int) {
		w.add("%s :", w.pick(`"a"`, `"b"`, `"\u0061"`, `"2"`, `"1"`))
		w.value(depth)
	})
}

func (w *writer) value(depth int) {
	switch kind := w.IntN(4); {
	case depth > 0 && kind == 0:
		w.object(depth - 1)
	case depth > 0 && kind == 1:
		w.list("[]", w.IntN(4), func(int) { w.value(depth - 1) })
	default:
		w.tokens = append(w.tokens, w.pick(`1.0`, `-0`, `1E+2`, `null`, `true`, `"\ud83d\/"`, `" {a,  b} // é"`, `"`+strings.Repeat("long ", 10)+`"`))
	}
}

func (w *writer) board() {
	const nodes = 4
	w.add(`{ "nodes" :`)
	w.list("[]", nodes, func(i int) {
		w.add(`{ "id" : "%d" , "type" : "%s" , "configuration" :`, i, w.pick("passthrough", "passthrough", "output"))
		w.object(3)
		w.add("}")
	})
	w.add(`, "edges" :`)
	w.list("[]", w.IntN(5), func(int) {
		w.add(`{ "from" : "%d" , "to" : "%d" , %s }`, w.IntN(nodes), w.IntN(nodes), w.pick(`"out" : "*"`, `"out" : "a" , "in" : "b"`))
	})
	w.add("}")
}

// text puts one of gaps between the tokens, and mostly nothing.
func (w *writer) text(gaps ...string) string {
	var text strings.Builder
	rarity := 1 + w.IntN(30)
	for _, token := range slices.Concat([]string{""}, w.tokens) {
		if text.WriteString(token); w.IntN(rarity) == 0 {
			text.WriteString(w.pick(gaps...))
		}
	}
	return text.String()
}

func formatted(text string, options format.Options) string {
	return edit.Apply(text, format.Edits(schema.Parse("board.bgl.json", text), jsontree.Span{End: len(text)}, options))
}

// history lists a run's visits, outputs and end.
func history(t *testing.T, text string) (events []string) {
	runner := runtime.Runner{
		MaxSteps: new(30),
		OnVisit:  func(at runtime.Place) { events = append(events, at.Node.ID) },
		OnOutput: func(_ runtime.Place, values, _ *value.Object) { events = append(events, value.JSON(values)) },
	}
	end := runner.Run(t.Context(), schema.Parse("board.bgl.json", text).Board)
	return append(events, string(end.Reason))
}

func TestAFormatKeepsTheRunAndTheTextAndIsIdempotent(t *testing.T) {
	withoutSpace := func(text string) string { return strings.Join(strings.Fields(text), "") }
	outputs := 0
	for seed := range uint64(1_500) {
		w := &writer{Rand: rand.New(rand.NewPCG(seed, 0))}
		w.board()
		gaps := []string{" ", "\t", "\n", "\r\n", "\n\n\n   ", " \r"}
		if seed%3 == 0 {
			gaps = append(gaps, "// a, \"b\n", "/* c */", "\n/* d\n e */\n")
		}
		text := w.text(gaps...)
		options := format.Options{TabSize: w.IntN(9), Tabs: w.IntN(2) == 0, FinalNewline: w.IntN(2) == 0, TrimFinalNewlines: w.IntN(2) == 0}

		once := formatted(text, options)
		before, after := history(t, text), history(t, once)
		switch {
		case once == text:
			t.Fatalf("seed %d: nothing was formatted in\n%s", seed, text)
		case withoutSpace(once) != withoutSpace(text):
			t.Fatalf("seed %d: more than white space differs between\n%s\nand\n%s", seed, text, once)
		case !slices.Equal(before, after):
			t.Fatalf("seed %d: the run %q became %q", seed, before, after)
		case formatted(once, options) != once:
			t.Fatalf("seed %d: a second format turns\n%q\ninto\n%q", seed, once, formatted(once, options))
		}
		if slices.ContainsFunc(before, func(event string) bool { return strings.HasPrefix(event, `{"`) }) {
			outputs++
		}
	}
	if outputs < 300 {
		t.Errorf("only %d of the boards gave an output to compare", outputs)
	}
}

func TestVeryManyEditsComeAsOne(t *testing.T) {
	const wires = 3_000
	text := `{"edges":[` + strings.Repeat(`{"to":"a"},`, wires) + `{}]}`
	edits := format.Edits(schema.Parse("board.bgl.json", text), jsontree.Span{End: len(text)}, format.Options{})
	want := "{\n  \"edges\": [\n" + strings.Repeat("    { \"to\": \"a\" },\n", wires) + "    {}\n  ]\n}"
	if len(edits) != 1 || edit.Apply(text, edits) != want {
		t.Errorf("%d edits give %.200s", len(edits), edit.Apply(text, edits))
	}
}
