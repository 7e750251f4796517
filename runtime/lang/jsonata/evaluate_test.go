package jsonata

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"

	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

const harbour = `{
	"port": "Tórshavn",
	"quays": [
		{"id": "north", "boats": [{"name": "Ada", "tons": 40, "flag": "fo"}, {"name": "Bris", "tons": 12, "flag": "no"}]},
		{"id": "south", "boats": [{"name": "Cleo", "tons": 25, "flag": "fo"}]}
	],
	"flags": [{"code": "fo", "land": "Faroes"}, {"code": "no", "land": "Norway"}],
	"tides": [[1, 2], [3]],
	"one": [7],
	"pilot": null,
	"odd name": {"z": 1, "a": 2}
}`

// example is an expression with its result as JSON, which is "" for no match.
type example struct{ expression, want string }

func decode(t testing.TB, text string) value.Value {
	t.Helper()
	v, err := jsontree.Decode(text)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func run(ctx context.Context, text string, input value.Value) (string, error) {
	expression, err := Parse(text)
	if err != nil {
		return "", err
	}
	result, found, err := expression.Evaluate(ctx, newHost(), input)
	if !found {
		return "", err
	}
	return value.JSON(result), err
}

func checkExamples(t *testing.T, document string, examples []example) {
	t.Helper()
	input := decode(t, document)
	before := value.JSON(input)
	for _, e := range examples {
		if got, err := run(t.Context(), e.expression, input); err != nil || got != e.want {
			t.Errorf("%s\n got %s, %v\nwant %s", e.expression, got, err, e.want)
		}
		if value.JSON(input) != before {
			t.Fatalf("%s changed its input", e.expression)
		}
	}
}

// checkFailures takes a part of each message in place of a result.
func checkFailures(t *testing.T, examples []example) {
	t.Helper()
	input := decode(t, harbour)
	for _, e := range examples {
		if got, err := run(t.Context(), e.expression, input); err == nil || !strings.Contains(err.Error(), e.want) {
			t.Errorf("%.100s\n got %.100s, %v\nwant an error with %q", e.expression, got, err, e.want)
		}
	}
}

var pathExamples = []example{
	{`port`, `"Tórshavn"`},
	{`pilot`, `null`},
	{`pilot.name`, ``},
	{"`odd name`", `{"z":1,"a":2}`},
	{`$."odd name".a`, `2`},
	{`one`, `[7]`},
	{`one[0]`, `7`},
	{`quays.boats.name`, `["Ada","Bris","Cleo"]`},
	{`quays.boats[0].name`, `["Ada","Cleo"]`},
	{`(quays.boats)[-1].name`, `"Cleo"`},
	{`(quays.boats)[[2, 0]].name`, `["Ada","Cleo"]`},
	{`quays.missing[[0, 1]]`, ``},
	{`quays.boats[tons > 30].name`, `"Ada"`},
	{`quays.boats[tons > 30][].name`, `["Ada"]`},
	{`quays.boats[tons > 99].name[]`, ``},
	{`tides[0][1]`, `2`},
	{`tides.$count($)`, `[2,1]`},
	{`quays.[boats.tons]`, `[[40,12],[25]]`},
	{`quays[1].[id][]`, `[["south"]]`},
	{`[missing].name`, `[]`},
	{`[quays][-1].id`, `"south"`},
	{"`odd name`.*", `[1,2]`},
	{`{"k": one}.*`, `[7]`},
	{`**.land`, `["Faroes","Norway"]`},
	{`quays.boats^(>tons).name`, `["Ada","Cleo","Bris"]`},
	{`quays.boats^(flag, tons).name`, `["Cleo","Ada","Bris"]`},
	{`[{"n": 2}, {}, {"n": 1}]^(>n)`, `[{"n":2},{"n":1},{}]`},
	{`quays.boats{flag: $sum(tons)}`, `{"fo":65,"no":12}`},
	{`quays.boats{flag: name[]}`, `{"fo":["Ada","Cleo"],"no":["Bris"]}`},
	{`quays.boats.(name & "@" & %.id)`, `["Ada@north","Bris@north","Cleo@south"]`},
	{`quays.boats[%.id = "south"].%.%.port`, `"Tórshavn"`},
	{`(quays.boats)[%.id = "north"].name`, `["Ada","Bris"]`},
	{`quays.boats.name^(>%.tons)`, `["Ada","Cleo","Bris"]`},
	{`quays.boats{%.id: $count(name)}`, `{"north":2,"south":1}`},
	{`quays#$q.boats#$b.($q * 10 + $b)`, `[0,1,10]`},
	{`quays.boats^(tons)#$rank[$rank = 0].name`, `"Bris"`},
	{`quays#$q.boats{flag: $q}`, `{"fo":[0,1],"no":0}`},
	{`missing#$i{"k": 1}`, `{"k":1}`},
	{`(quays.boats)@$b.flags[code = $b.flag].land`, `["Faroes","Norway","Faroes"]`},
}

func TestPaths(t *testing.T) { checkExamples(t, harbour, pathExamples) }

func TestAnArrayAsTheInputIsOneItem(t *testing.T) {
	checkExamples(t, `[{"a": [1, 2]}, {"a": [3]}]`, []example{
		{`a`, `[1,2,3]`},
		{`a[0]`, `1`},
		{`$.a[0]`, `[1,3]`},
		{`$[1]`, `{"a":[3]}`},
		{`{"n": $count($)}`, `{"n":2}`},
		{`$string()`, `"[{\"a\":[1,2]},{\"a\":[3]}]"`},
	})
}

var operatorExamples = []example{
	{`1 + 2 * 3 - -4 / 8`, `7.5`},
	{`[7 % 4, -7 % 4, 7.5 % 2]`, `[3,-3,1.5]`},
	{`missing + 1`, ``},
	{`{"n": 1 / 0}`, `{"n":null}`},
	{`0.1 + 0.2 & missing & true & [1]`, `"0.3true[1]"`},
	{`[{"a": 1, "b": [2]} = {"b": [2], "a": 1}, 1 != "1", missing = missing, missing != 1]`, `[true,true,false,false]`},
	{`[1 < 2, 2 <= 2, "a" > "b", "\uffff" > "😀", missing < 1]`, `[true,true,false,true]`},
	{`["fo" in flags.code, 7 in 7, missing in one]`, `[true,true,false]`},
	{`[false and $error(), true or $error(), [0] or {}]`, `[false,true,false]`},
	{`pilot ? 1`, ``},
	{`"" ? 1 : 0 ? 2 : 3`, `3`},
	{`[1..3, [4], 6..5, one]`, `[1,2,3,[4],7]`},
	{`{"z": 1, "10": 2, "a": missing, "2": 3}`, `{"2":3,"10":2,"z":1}`},
	{`/* a note */ '\u00e9\ud83d\ude00\n'`, `"é😀\n"`},
	{`{"and": 1}.and`, `1`},
	{`($a := 1; ($a := 2); $a)`, `1`},
	{`($even := function($n) { $n = 0 or $odd($n - 1) }; $odd := λ($n) { $n > 0 and $even($n - 1) }; $even(10))`, `true`},
	{`($adder := function($n) { function($m) { $n + $m } }; $adder(2)(3))`, `5`},
	{`port ~> $substring(0, 3) ~> $uppercase`, `"TÓR"`},
	{`($shout := $pad(?, 3, "!") ~> $uppercase; $shout("a"))`, `"A!!"`},
	{`one ~> $map(function($n) { $n })[]`, `[7]`},
	{`port.function($s, $n)<s-n:s> { $s & $n }(2)`, `"Tórshavn2"`},
	{`function($list)<a<n>> { $list }(1)`, `[1]`},
	{`flags ~> |$[code = "no"]|{"land": "Noreg", "eu": false}, "code"|`, `[{"code":"fo","land":"Faroes"},{"land":"Noreg","eu":false}]`},
	{`one ~> |$$.flags|{"shared": "is not changed"}|`, `[7]`},
}

func TestOperators(t *testing.T) { checkExamples(t, harbour, operatorExamples) }

func TestFailuresNameTheirPlace(t *testing.T) {
	for _, e := range []example{
		{`1 + 2 ‸* port`, `the right side of "*" must be a number, not a string`},
		{`‸-one`, `only a number can be negated, not an array`},
		{`1 ‸< port`, `cannot compare a number with a string`},
		{`[1‸..1.5]`, `the right side of ".." must be a whole number, not 1.5`},
		{`{"a": 1, ‸"a": 2}`, `the object has the key "a" twice`},
		{`{‸1: 2}`, `the key of an object must be a string, not a number`},
		{`quays^(‸boats)`, `only numbers and strings can be compared, not an array`},
		{`1 + ‸$nope(1)`, `there is no function $nope`},
		{`‸count(one)`, `count is not a function: did you mean $count?`},
		{`1 ‸~> 2`, `the right side of "~>" must be a function, not a number`},
		{`$map(one, function($n) { ‸$length($n) })`, `argument 1 of $length must be a string, not a number`},
		{`‸$sum(flags.code)`, `argument 1 of $sum must hold only numbers, not a string`},
		{`‸$count()`, `argument 1 of $count is missing`},
		{`‸$abs(1, 2)`, `$abs has too many arguments: it takes 1`},
		{`‸$trim()`, `$trim lacks an argument, and the context cannot stand in for it: that is an object, not a string`},
		{`‸$replace("a", /a/, function($m) { 1 + 1 })`, `the function given to $replace must return a string, not a number`},
		{`[‸$eval("1 + 2 + 3 + true")]`, `the right side of "+" must be a number, not a boolean`},
		{`‸{"f": $sum}`, `the result holds a function, which is not a JSON value: call it, with its arguments in parentheses`},
	} {
		before, after, _ := strings.Cut(e.expression, "‸")
		_, err := run(t.Context(), before+after, decode(t, harbour))
		if failure, ok := errors.AsType[*EvaluationError](err); !ok || failure.Offset != len(before) || failure.Error() != e.want {
			t.Errorf("%s\n got %#v: %v\nwant %s", e.expression, failure, err, e.want)
		}
	}
}

func TestAnExpressionIsSafeForConcurrentUse(t *testing.T) {
	expression, err := Parse(`$ ~> |quays.boats|{"name": $replace(name, /[aeiou]/, "_")}| ~> $lookup("quays") ~> $map(function($q) { $q.boats.name })`)
	if err != nil {
		t.Fatal(err)
	}
	input := decode(t, harbour)
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			if result, _, err := expression.Evaluate(t.Context(), newHost(), input); err != nil || value.JSON(result) != `[["Ad_","Br_s"],"Cl__"]` {
				t.Errorf("got %s, %v", value.JSON(result), err)
			}
		})
	}
	group.Wait()
}

func BenchmarkParse(b *testing.B) {
	for b.Loop() {
		if _, err := Parse(`$append(context ? context : [], [{"role": "user", "parts": [{"text": text}]}])`); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkEvaluate(b *testing.B) {
	input := decode(b, harbour)
	for name, text := range map[string]string{
		"path":      `quays.boats[tons > 20].name`,
		"reshape":   `{"port": $uppercase(port), "tons": quays.boats{flag: $sum(tons)}, "order": quays.boats^(>tons).name}`,
		"functions": `[1..100] ~> $map(function($n) { $n * $n }) ~> $reduce(function($a, $b) { $a + $b })`,
	} {
		b.Run(name, func(b *testing.B) {
			expression, err := Parse(text)
			for err == nil && b.Loop() {
				_, _, err = expression.Evaluate(b.Context(), newHost(), input)
			}
			if err != nil {
				b.Fatal(err)
			}
		})
	}
}

func TestALongIntegerIsAnIDUnlessItIsComputedWith(t *testing.T) {
	checkExamples(t, `[{"id": 8123456789012345679, "n": 1}, {"id": 8123456789012345681, "n": 2}]`, []example{
		{`$[id = 8123456789012345679].n`, `1`},
		{`$[id in [8123456789012345681]].n`, `2`},
		{`{"id": -8123456789012345679}`, `{"id":"-8123456789012345679"}`},
		{`8123456789012345679 * 1`, `8123456789012346000`},
	})
}
