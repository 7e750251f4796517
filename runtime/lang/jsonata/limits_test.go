package jsonata

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"
)

// doubled is small in memory, but has 2^60 leaves.
const doubled = `$reduce([1..60], function($half, $_) { {"a": $half, "b": $half} }, $pad("", 1e4))`

func TestLimits(t *testing.T) {
	checkFailures(t, []example{
		{strings.Repeat(" ", maxExpressionBytes) + "1", "limit of 16 MB"},
		{strings.Repeat("[", 1e6), "limit of 1000 levels"},
		{strings.Repeat("-", 1e6), "limit of 1000 levels"},
		{strings.Repeat("1+", 1e6), "limit of 10000 operators"},
		{`($f := function() { 1 + $f() }; $f())`, "limit of 50000 levels"},
		{`($e := "$eval($e)"; $eval($e))`, "limit of 50000 levels"},
		{`$count(($ ~> |$|{"self": $}|).**)`, "limit of 50000 levels"},
		{`$reduce([1..2000], function($inner, $_) { {"a": $inner} })`, "limit of 1000 levels"},
		{`[0..1e7]`, "limit of 10000000 items"},
		{`[-1e300..1e300]`, "limit of 10000000 items"},
		{`$pad("", 1e300, "😀")`, "limit of 128 MB"},
		{`($f := function($s) { $f($s & $s) }; $f("a"))`, "limit of 128 MB"},
		{`$string(` + doubled + `)`, "limit of 128 MB"},
		{doubled, "limit of 256 MB"},
		{`$reduce([1..40], function($half, $_) { [[$half], [$half]] }, 1)`, "limit of 256 MB"},
		{`$string($reduce([1..40], function($half, $_) { {"a": $half, "b": $half} }, 1), true)`, "limit of 128 MB"},
		{`$count([1..100].$pad("", 1e8))`, "limit of 512 MB"},
		{`$formatInteger(1, $pad("", 1e5, "0"))`, "limit of 10000 bytes"},
	})
}

func TestLongWorkWithinTheLimits(t *testing.T) {
	checkExamples(t, `{}`, []example{
		{`($f := function($n) { $n = 0 ? "done" : ($m := $n - 1; $f($m)) }; $f(100000))`, `"done"`},
		{`($f := function($n) { $n = 0 ? 0 : 1 + $f($n - 1) }; $f(10000))`, `10000`},
		{`($all := [1..100000]; $sum($map($all, function($_, $i) { $all[$i] })))`, `5000050000`},
		{`($part := [1..1000].{"n": [$]}; $eval($string({"a": $part, "b": $part})).b[-1])`, `{"n":[1000]}`},
		{`$count($distinct([1..100000].{"n": $}))`, `100000`},
	})
}

func TestCancellationEndsEndlessWork(t *testing.T) {
	cause := errors.New("enough")
	for _, text := range []string{
		`($f := function() { $f() }; $f())`,
		doubled + " = " + doubled,
		`$distinct([1, ` + doubled + `])`,
		`$contains($pad("", 60, "a") & "!", /^(a+)+$/)`,
		`function($a)<` + strings.Repeat("n+", 30) + `s> { 1 }(` + strings.Repeat("1,", 90) + `1)`,
	} {
		ctx, cancel := context.WithTimeoutCause(t.Context(), 20*time.Millisecond, cause)
		if _, err := run(ctx, text, nil); !errors.Is(err, cause) {
			t.Errorf("%s: got %v", text, err)
		}
		cancel()
	}
}
