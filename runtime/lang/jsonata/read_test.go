package jsonata

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"bgltools/runtime/lang/reading"
	"bgltools/schema/jsontree"
	"bgltools/schema/shape"
	"bgltools/schema/value"
)

func shapeOf(literal string) *shape.Shape {
	root, _ := jsontree.Parse(literal)
	return shape.OfLiteral(root)
}

func mustParse(t *testing.T, text string) *Expression {
	t.Helper()
	expression, err := Parse(text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return expression
}

const order = `{"name": "", "lines": [{"price": 1, "item": {"title": ""}}]}`

// A summary has the reads (* for the whole document), the result, and each fault as word>near.
func TestReadings(t *testing.T) {
	for text, want := range map[string]string{
		`name & $$.other`:                       "name other -> string",
		"$.`name`":                              "name -> string",
		`lines[price > 1].item.title`:           "lines -> string | string[]",
		`{"total": $sum(lines.price), "n": 1}`:  "lines -> { total?: number; n: number }",
		`name ? [name] : undefined`:             "name name -> string[]",
		`$`:                                     "* -> { name: string; lines: { price: number; item: { title: string } }[] }",
		`$keys()`:                               "* -> string | string[]",
		`**.title`:                              "* -> any",
		`lines.{"cost": prise, "id": other}`:    "lines -> { cost?: never; id?: never } | { cost?: never; id?: never }[] prise>price other>",
		`$map(lines, function($l) { $l.itme })`: "lines -> never[] itme>item",
		`$upperCase(name) & lowercase(name)`:    "name name -> string lowercase>$lowercase $upperCase>$uppercase",
		`($total := 1; $totl)`:                  "-> any $totl>$total",
		`($even := function($n) { $odd($n) }; $odd := $even; 1)`: "-> number",
		`lines@$l#$i.[$l, $i, $other]`:                           "lines -> any $other>",
		`$substring() & $count(1, 2)`:                            "* -> string $substring> $count>",
		`name ~> $substring(1) ~> $trim`:                         "name -> any",
	} {
		found := mustParse(t, text).Read(shapeOf(order))
		var got []string
		spelt := func(word reading.Word) string { return text[word.Span.Start:word.Span.End] }
		for _, read := range found.Reads {
			got = append(got, spelt(read.Word))
		}
		if found.Whole {
			got = append(got, "*")
		}
		got = append(got, "->", found.Result.String())
		for _, fault := range found.Faults {
			got = append(got, spelt(fault.Word)+">"+fault.Near)
		}
		if got := strings.Join(got, " "); got != want {
			t.Errorf("%s:\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestBranchesDoNotMultiply(t *testing.T) {
	var text strings.Builder
	for i := range 100 {
		fmt.Fprintf(&text, "$v%d := name ? $v%d : $v%[2]d; ", i+1, i)
	}
	found := mustParse(t, `($v0 := {"a": 1}; `+text.String()+"$v100)").Read(nil)
	if len(found.Branches) > 64 || found.Result.String() != "{ a: number }" {
		t.Errorf("got %d branches of %s", len(found.Branches), found.Result)
	}
}

func TestNameAtAnOffset(t *testing.T) {
	const text = `($all := lines; $count($all.price))`
	found := mustParse(t, text).Inspect(shapeOf(order))
	for at, want := range map[string]reading.Role{"lines": reading.Argument, "$count": reading.BuiltIn, "$all.": reading.Variable, "price": reading.Member} {
		if name := found.NameAt(strings.Index(text, at) + 1); name == nil || name.Role != want {
			t.Errorf("at %s: got %+v", at, name)
		}
	}
	if price := found.NameAt(strings.Index(text, "price")); price.Shape.String() != "number" || !slices.Equal(price.Owner.Names(), []string{"price", "item"}) {
		t.Errorf("got %+v", price)
	}
}

// randomExpression fills in forms in which E stands for an expression and K for a key.
func randomExpression(random *rand.Rand, depth int) string {
	forms := []string{
		"K", "K", "K", "K.K", "K.K", "$", "$$", "$v", "1", `"s"`, "null", "[]",
		"E.K", "K.(E)", "(E).K", "(E).(E)", "K.[E]", "[E].K", "(E).$", `E.{"K": E}`, `(E){"K": E}`, `K{"K": E}`, "(E)[0]", "K[0]", "K.K[0]", "K[0][0]", "K[E]", "(E)[]", "K[].K", "K^(K)",
		"[E, E]", "[[E], E]", "[1..2]", `{"K": E}`, `{"K": E, "d": E}`, `{$string(E): E}`, "(E ? E : E)", "(E ? E)", "(E & E)", "(E = E)", "(1 + E)", "(E < 2)", "($v := E; E)", "($v := E; $v := E; $v)",
		"K@$v.(E)", "K#$v.(E)", "K.K.%", "*", "$append(E, E)", "$map(E, function($v) { E })", "$filter(E, function($v) { E })", "$reverse(E)", "$distinct(E)", "$keys(E)", "$count(E)",
		"$string(E)", "$split(E, '')", "$single(E)", "$boolean(E)", "function($v) { E }(E)",
	}
	if depth == 0 {
		forms = forms[:12]
	}
	var out strings.Builder
	for _, c := range forms[random.IntN(len(forms))] {
		switch c {
		case 'E':
			out.WriteString(randomExpression(random, depth-1))
		case 'K':
			out.WriteByte("abc"[random.IntN(3)])
		default:
			out.WriteRune(c)
		}
	}
	return out.String()
}

func TestReadingsHoldForRandomExpressions(t *testing.T) {
	documents := []string{
		`{"a": {"a": 1, "b": ["x"], "c": {"a": "y"}}, "b": [{"a": [1, 2], "c": true}, {"a": 3}], "c": "text"}`,
		`{"a": [[1], [], [{"b": [[2]]}]], "b": {"c": null, "a": []}, "c": [{"a": {"b": 1}}]}`,
		`[{"a": 1, "b": {"c": ["x"]}}, {"a": 2}]`,
	}
	evaluated := 0
	for seed := range uint64(30_000) {
		text, literal := randomExpression(rand.New(rand.NewPCG(seed, 0)), 1+int(seed%3)), documents[seed/3%3]
		expression, err := Parse(text)
		if err != nil {
			continue
		}
		document, _ := jsontree.Decode(literal)
		result, found, err := expression.Evaluate(t.Context(), newHost(), document)
		if err != nil || !found {
			continue
		}
		evaluated++
		read := expression.Read(shapeOf(literal).Cut([]int{9, 9, 9, 2, 1}[seed%5]))
		if !read.Result.Fits(result) {
			t.Fatalf("seed %d: %s gives %s for %s, which does not fit %s", seed, text, value.JSON(result), literal, read.Result)
		}
		object, isObject := result.(*value.Object)
		if isObject && !slices.ContainsFunc(read.Branches, func(branch reading.Branch) bool {
			extra := object
			for _, key := range branch.Keys {
				if extra = extra.Without(key.Text); key.Always && object.Get(key.Text) == nil {
					return false
				}
			}
			return branch.Open || extra.Len() == 0
		}) {
			t.Fatalf("seed %d: %s gives %s, which no branch covers: %v", seed, text, value.JSON(result), read.Branches)
		}
	}
	if evaluated < 5000 {
		t.Errorf("only %d expressions had a result", evaluated)
	}
}

// TestTypeFaultsHoldForRandomExpressions applies one operator or function, marked «so», to random operands. Where that has a fault, the run must bear it out.
func TestTypeFaultsHoldForRandomExpressions(t *testing.T) {
	const literal = `{"a": {"a": 1, "b": ["x"], "c": {"a": "y"}}, "b": [{"a": [1, 2], "c": true}, {"a": 3}], "c": "text"}`
	forms := []string{
		"(E) «+ (E)", "«-(E)", "(E) «< (E)", "(E) «= (E)", "(E) «in (E)", "(E).«mood", "(E).«a",
		"«$length(E)", "«$substring(E, E)", "«$contains(E, E)", "«$number(E)", "«$sum(E)", "«$join(E, E)", "«$round(E, E)",
	}
	document, _ := jsontree.Decode(literal)
	held := map[string]int{}
	for seed := range uint64(20_000) {
		random, form := rand.New(rand.NewPCG(seed, 1)), forms[int(seed)%len(forms)]
		marked := form
		for range strings.Count(form, "E") {
			marked = strings.Replace(marked, "E", randomExpression(random, int(seed%3)), 1)
		}
		text := strings.Replace(marked, "«", "", 1)
		expression, err := Parse(text)
		if err != nil {
			continue
		}
		for _, fault := range expression.Read(shapeOf(literal)).Faults {
			if fault.Span.Start != strings.Index(marked, "«") || fault.Kind != reading.WrongType && fault.Kind != reading.NeverTrue {
				continue
			}
			if !fault.Fails && strings.Contains(fault.Detail, "argument 2") {
				continue // It may have no value, and the function may do without.
			}
			result, found, err := expression.Evaluate(t.Context(), newHost(), document)
			isEmptyList := result == 0.0 || result == "" // Of that, $sum and $join have a value.
			holds := err != nil || !fault.Fails && (!found || fault.Kind == reading.NeverTrue && result == false || strings.Contains(fault.Detail, "a list of") && isEmptyList)
			if !holds {
				t.Fatalf("seed %d: %s %s, but gives %s", seed, text, fault.Detail, value.JSON(result))
			}
			held[form]++
		}
	}
	for _, form := range forms {
		if held[form] < 10 {
			t.Errorf("only %d faults of %s were put to the test", held[form], form)
		}
	}
}
