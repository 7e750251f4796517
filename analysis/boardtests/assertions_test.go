package boardtests

import (
	"testing"

	"bgltools/schema/jsontree"
)

func TestReadsAreRenamed(t *testing.T) {
	for _, c := range []struct{ assertion, name, want string }{
		{`outputs[0].old > 1;`, "sum", `outputs[0].sum > 1;`},
		{`outputs.every((o) => o.old)`, "a b", `outputs.every((o) => o["a b"])`},
		{`outputs.at(-1)?.old`, "a b", `outputs.at(-1)?.["a b"]`},
		{`inputs[0]['old'] != 'inputs[0].old'`, "sum", `inputs[0]["sum"] != 'inputs[0].old'`},
		{`outputs.some(({old}) => old)`, "sum", `outputs.some(({sum: old}) => old)`},
		{`calls.old[0].old`, "a/b", `calls["a/b"][0].old`},
		{`[[1]].every((calls) => calls.old)`, "sum", `[[1]].every((calls) => calls.old)`},
	} {
		got := c.assertion
		for _, read := range readsOf(new(jsontree.Node).AsObject("", c.assertion).Get("")) {
			span, written := read.Rename(c.name)
			got = c.assertion[:span.Start] + written + c.assertion[span.End:]
		}
		if got != c.want {
			t.Errorf("%s became %s, want %s", c.assertion, got, c.want)
		}
	}
}
