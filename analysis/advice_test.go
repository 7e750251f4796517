package analysis

import (
	"slices"
	"strings"
	"testing"

	"bgltools/runtime"
	"bgltools/schema/value"
)

// TestAdviceGivesABoardThatEnds follows, by hand, the advice of findings that have no quick fix.
func TestAdviceGivesABoardThatEnds(t *testing.T) {
	const (
		judge = `{"id": "judge", "type": "runJavascript", "configuration": {"raw": true, "code": "({n}) => n > 0 ? {done: n} : {again: true}"}},`
		try   = `{"id": "try", "type": "passthrough"},`
		gate  = `{"id": "gate", "type": "passthrough"},`
		retry = `{"from": "ask", "out": "n", "to": "try", "in": "n", "constant": true}, {"from": "try", "out": "n", "to": "judge", "in": "n"},
			{"from": "judge", "out": "done", "to": "say", "in": "n"},`
		again = `{"from": "judge", "out": "again", "to": "try", "in": "again"`
		plain = `{"from": "ask", "out": "n", "to": "try", "in": "n"}, {"from": "try", "out": "n", "to": "gate", "in": "n"}, {"from": "gate", "out": "n", "to": "say", "in": "n"}`
	)
	for _, c := range []struct{ advice, before, after string }{
		{
			"wire a first value into that port from outside the loop",
			example(ask+try+judge+say, retry+again+"}"),
			example(ask+try+judge+say, retry+again+`}, {"from": "ask", "out": "n", "to": "try", "in": "again"}`),
		},
		{
			"remove that wire",
			example(ask+try+gate+say, plain+`, {"from": "gate", "out": "n", "to": "try", "in": "m"}`),
			example(ask+try+gate+say, plain),
		},
		{
			`wire "again" into a "passthrough", and let that wake "try"`,
			example(ask+try+judge+say, retry+again+`, "optional": true}`),
			example(ask+try+judge+gate+say, retry+`{"from": "judge", "out": "again", "to": "gate", "in": "again"}, {"from": "gate", "to": "try"}`),
		},
	} {
		problems := slices.DeleteFunc(findingsIn(t, c.before), func(f Finding) bool { return f.Severity == Info })
		if len(problems) != 1 || !strings.Contains(problems[0].Message, c.advice) {
			t.Errorf("want the advice %q, got %+v", c.advice, problems)
		}
		run := observe(parse(c.after).Board, "", false, value.ObjectOf("n", 1.0))
		if left := brief(findingsIn(t, c.after)); left != nil || run.reason != runtime.Done || len(run.outputs) != 1 {
			t.Errorf("after %q: %q, and the run %+v", c.advice, left, run)
		}
	}
}
