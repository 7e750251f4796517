package script

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"bgltools/runtime/lang/script/internal/engine"
)

// unmark removes the ‸ that marks the expected place of an error.
func unmark(marked string) (code string, offset int) {
	return strings.Replace(marked, "‸", "", 1), strings.Index(marked, "‸")
}

func expectFault(t *testing.T, marked string, check func(string) *SyntaxError) {
	t.Helper()
	code, want := unmark(marked)
	got := -1
	fault := check(code)
	if fault != nil {
		got = fault.Offset
	}
	if got != want {
		t.Errorf("%q: got %+v, want offset %d", marked, fault, want)
	}
}

func TestCheckFunctionPointsIntoTheCodeAsWritten(t *testing.T) {
	for _, marked := range []string{
		"function (a) { return a }",
		"async function(a) { await a }",
		"a => b => a + b;",
		"function run() { while (true) {} }; run()",
		"function run() { undeclared = 010; with ({}) {} }",
		"function (a) { return a + ‸; }",
		"function (a) {\r\n  return 'é😀' + ‸* 2 }",
		"  (a) => a + ‸)",
		"```js\n(a) => {\n  a +‸* 1 }\n```",
		"function run() {‸",
		"const run = 1;\n‸return run",
		"function run() { return ‸/(/ }",
		"‸export const run = () => 1",
	} {
		expectFault(t, marked, CheckFunction)
	}
}

func TestCheckModuleIgnoresWhatIsImported(t *testing.T) {
	for _, marked := range []string{
		"import a, {b} from './nowhere'; import f from '@fetch'; await f(); export default () => a + b",
		"for (;;) {}",
		"import a from 'a';\nexport default () => a +‸;",
		"‸with ({}) {}",
	} {
		expectFault(t, marked, CheckModule)
	}
}

func TestDeepNestingNamesTheLimit(t *testing.T) {
	skipUnderRace(t)
	const depth = 200_000
	codes := []string{"run = /" + strings.Repeat("(?:", depth) + "/", "run = /" + strings.Repeat("[", depth) + "]/v"}
	for _, opening := range []string{
		"(", "[", "{", "!", "- ", "new ", "a=", "a=>", "a?b:", "a**", "if(a)", "if(a);else ", "`${", "x={a:", "f(",
		"class a extends ", "typeof ", "do ", "for(;;)", "[...", "a&&(", "try{",
	} {
		codes = append(codes, "run;"+strings.Repeat(opening, depth)+"a")
	}
	for _, code := range codes {
		if fault := CheckFunction(code); fault == nil || !strings.Contains(fault.Message, "stack limit of 10000") {
			t.Errorf("%.30q: got %+v", code, fault)
		}
	}
}

func listOfNames(count int) string {
	var list strings.Builder
	for i := range count {
		fmt.Fprintf(&list, "n%d,", i)
	}
	return list.String()
}

func TestTooManyNamesNameTheLimit(t *testing.T) {
	skipUnderRace(t)
	const want = "limit of 40000 variables"
	names, most := listOfNames(70_000), listOfNames(engine.MaxNames)
	for _, code := range []string{"[" + names + "]", "function run() { var " + listOfNames(65_533) + "last; return [this, arguments] }"} {
		if fault := CheckFunction(code); fault == nil || !strings.Contains(fault.Message, want) {
			t.Errorf("%.20s: got %+v", code, fault)
		}
	}
	if _, err := (Function{Code: "(code) => eval(code)"}).Call(t.Context(), "["+names+"]"); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("eval gave %v", err)
	}
	for _, code := range []string{"[" + most + "]", "() => { var " + most + "n0 }", "'" + names + "'", "({" + strings.ReplaceAll(names, ",", ":1,") + "})"} {
		if fault := CheckFunction(code); fault != nil {
			t.Errorf("%.20s: got %+v", code, fault)
		}
	}
}

func TestChecksRunSideBySide(t *testing.T) {
	var group sync.WaitGroup
	for worker := range 2 * maxIdle {
		group.Go(func() {
			for i := range 20 {
				expectFault(t, fmt.Sprintf("export default %d%d", worker+1, i), CheckModule)
				expectFault(t, fmt.Sprintf("const run = %d%d +‸;", worker+1, i), CheckFunction)
			}
		})
	}
	group.Wait()
}

func BenchmarkCheckFunction(b *testing.B) {
	i := 0
	for b.Loop() {
		i++
		if fault := CheckFunction(fmt.Sprintf("function run({list}) { return list.filter((n) => n %% %d).map(String) }", i)); fault != nil {
			b.Fatal(fault)
		}
	}
}

// A compiler is not restored after a script that compiles, so none may leave anything that the next one meets.
func TestCheckingLeavesNothingBehind(t *testing.T) {
	compiler, err := startCompiler()
	if err != nil {
		t.Fatal(err)
	}
	defer compiler.Close()
	var held [2]int
	for round := range held {
		for i := range 500 {
			compiled, err := compiler.Compile(engine.Unit{File: scriptFile, Source: fmt.Sprintf("const same = /a%d/, name%[1]d = (v) => v`%[1]d`", round*500+i)})
			if err != nil {
				t.Fatal(err)
			}
			compiler.Free(compiled)
		}
		held[round] = compiler.Memory()
	}
	if held[1] > held[0] {
		t.Errorf("the engine grew from %d to %d bytes", held[0], held[1])
	}
}
