package javascript

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode"

	"bgltools/runtime/lang/reading"
	"bgltools/runtime/lang/script"
	"bgltools/schema/jsontree"
	jsonvalue "bgltools/schema/value"
)

// In these, E stands for an expression, S for a statement, V for a variable and K for a key.
var (
	atoms       = []string{"V", "V", "V", "V", "x.K", "x.K", "x", "1", "'s'", "null", "undefined", "true", "[]", "({})"}
	expressions = []string{
		"({K: E, K: E})", "({K: E})", "({...E, K: E})", "({K: E, ...E})", "({[E]: E})", "[E, E]", "[...[E], E]", "[E]", "(E)?.K", "(E)?.K", "(E)?.[0]", "(E)?.[E]", "(E)?.length",
		"(E ? E : E)", "(E || E)", "(E && E)", "(E ?? E)", "(E + E)", "(E * 2)", "(V = E)", "(V ||= E)", "`${E}`", "f(E)", "g(E, E)", "hide(E)", "structuredClone(E)", "await later(E)",
		"[E].map((V) => P)", "[E, E].filter((V) => P)", "[E].flatMap((V) => P)", "[E, E].reduce((V, w) => P, E)", "[E].concat(E)", "[E, [E]].flat()", "[E].find((V) => P)",
		"(E)?.at?.(0)", "(E)?.slice?.(0)", "(E)?.pop?.()", "(E)?.split?.('')", "Object.values(E ?? 1)", "Object.entries(E ?? 1)", "Object.assign({}, E)", "JSON.stringify(E)",
		"(({K: V = P, ...rest}) => [rest, V])(E ?? 1)", "(([V, ...rest]) => rest)([E, E])", "((...rest) => rest)(E, E)", "({K: E, m() { this.K = 1; return this }}).m()",
	}
	statements = []string{
		"V = E;", "V = E;", "try { V.K = E } catch {}", "try { V.K.K = E } catch {}", "try { V[E] = E } catch {}", "V?.push?.(E);", "try { delete V.K } catch {}", "hide(V);",
		"if (E) { S } else { S }", "if (E) return E;", "for (const item of [E, E]) { S V = item; }", "for (const key in E) { V = key; S }", "try { throw E } catch (e) { V = e }",
		"try { ({K: V, K: V = E} = E) } catch {}",
	}
)

type generator struct{ *rand.Rand }

func (g generator) pick(from []string) string { return from[g.IntN(len(from))] }

// expand fills in a form. P stands for an expression in a function that cannot await.
func (g generator) expand(form string, depth int) string {
	var out strings.Builder
	for i, c := range form {
		switch isAlone := i+1 == len(form) || !unicode.IsLetter(rune(form[i+1])); {
		case !isAlone:
			out.WriteRune(c)
		case c == 'V':
			out.WriteString(g.pick([]string{"p", "q"}))
		case c == 'K':
			out.WriteString(g.pick([]string{"a", "b", "c"}))
		case c == 'S':
			out.WriteString(g.expand(g.pick(statements[:len(statements)-6*min(1, max(0, 2-depth))]), depth-1))
		case (c == 'E' || c == 'P') && (depth <= 0 || g.IntN(3) == 0):
			out.WriteString(g.expand(g.pick(atoms), 0))
		case c == 'E':
			out.WriteString(g.expand(g.pick(expressions), depth-1))
		case c == 'P':
			out.WriteString(strings.ReplaceAll(g.expand(g.pick(expressions), depth-1), "await ", ""))
		default:
			out.WriteRune(c)
		}
	}
	return out.String()
}

const helpers = `const hide = new Function("v", "try { v.c = [v.a]; delete v.b; v.a.a = 'changed' } catch {}; return v"), later = async (v) => v;`

func (g generator) script() string {
	return helpers + g.expand("async function run(x) { let p = x.K, q = {K: 1}; const f = (v) => [v?.K, v][1], g = (v, w) => ({K: v, ...w}); S S S return E }", 2)
}

func covers(branch reading.Branch, result *jsonvalue.Object) bool {
	listed := func(name string) bool {
		return slices.ContainsFunc(branch.Keys, func(key reading.Key) bool { return key.Text == name })
	}
	return (branch.Open || !slices.ContainsFunc(result.Keys(), func(name string) bool { return !listed(name) })) &&
		!slices.ContainsFunc(branch.Keys, func(key reading.Key) bool { return key.Always && !result.Has(key.Text) })
}

func TestReadingsHoldForRandomScripts(t *testing.T) {
	arguments := []string{`{"a": {"a": 1, "b": [""]}, "b": [{"c": true}, 2], "c": "text"}`, `{"a": [[1], []], "b": {"c": null}}`}
	const seeds = 1500
	ran, known := 0, 0
	for seed := range uint64(seeds) {
		code := generator{rand.New(rand.NewPCG(seed, 0))}.script()
		literal := arguments[seed%2]
		given, _ := jsontree.Decode(literal)
		result, err := script.Function{Code: code, Name: "run"}.Call(t.Context(), given)
		if err != nil {
			continue
		}
		ran++
		for _, levels := range [...]int{0, 1, 9} {
			found := programOf(t, code).Read("run", argument(literal).Cut(levels))
			fail := func(what string) {
				t.Fatalf("seed %d, %d levels: %s\n%s\ngives %s for %s", seed, levels, what, code, jsonvalue.JSON(result), literal)
			}
			if !found.Result.Fits(result) {
				fail(fmt.Sprint("the result does not fit ", found.Result))
			}
			if object, ok := result.(*jsonvalue.Object); ok && !slices.ContainsFunc(found.Branches, func(b reading.Branch) bool { return covers(b, object) }) {
				fail(fmt.Sprint("no branch covers the result: ", found.Branches))
			}
			if levels == 9 && found.Result != nil {
				known++
			}
		}
	}
	if ran < seeds/2 || known < ran/3 {
		t.Errorf("only %d scripts ran, and %d had a known shape", ran, known)
	}
}

// TestTypeFaultsHoldForRandomScripts ends a random script with one use of two random values. Where that has a fault, the run must bear it out.
func TestTypeFaultsHoldForRandomScripts(t *testing.T) {
	const literal = `{"a": {"a": 1, "b": [""]}, "b": [{"c": true}], "c": "text"}`
	uses := []string{"v.map(String)", "v.trim()", "v.toFixed(1)", "v.c()", "v.length()", "[...v]", "'a' in v", "v === w", "v.mood", "v.length", "v.a", "`${v}`", "v * 2", "v()", "Number(v)", "''.concat(v)"}
	given, _ := jsontree.Decode(literal)
	run := func(code string) (string, error) {
		result, err := script.Function{Code: code, Name: "run"}.Call(t.Context(), given)
		return jsonvalue.JSON(result), err
	}
	held := map[string]int{}
	for seed := range uint64(3200) {
		g, use := generator{rand.New(rand.NewPCG(seed, 1))}, uses[int(seed)%len(uses)]
		head := helpers + g.expand("async function run(x) { let p = x.K, q = {K: 1}; const f = (v) => [v?.K, v][1], g = (v, w) => ({K: v, ...w}); S const v = E, w = E; ", int(seed%3))
		code := head + "return ['end', " + use + "] }"
		faults := programOf(t, code).Read("run", argument(literal)).Faults
		i := slices.IndexFunc(faults, func(f reading.Fault) bool { return f.Span.Start > len(head) && f.Kind >= reading.WrongType })
		if i < 0 {
			continue
		}
		if reached, _ := run(head + "return v == null ? 0 : 'reached' }"); reached != `"reached"` {
			continue
		}
		got, err := run(code)
		var holds bool
		switch fault := faults[i]; {
		case fault.Fails:
			holds = err != nil
		case fault.Kind == reading.NeverTrue:
			holds = got == `["end",false]`
		case strings.Contains(fault.Detail, "[object"):
			holds = strings.Contains(got, "[object ") || strings.Trim(got[len(`["end",`):], `",]`) == "" // A list may be empty.
		case strings.Contains(fault.Detail, "uses an array as a number"), strings.Contains(fault.Detail, "returns a promise"):
			continue // These say what the code does, and nothing of its value.
		default:
			holds = got == `["end",null]`
		}
		if !holds {
			t.Fatalf("seed %d: %s\n%s\ngives %s, %v", seed, faults[i].Detail, code, got, err)
		}
		held[use]++
	}
	for _, use := range uses {
		if held[use] < 10 {
			t.Errorf("only %d faults of %s were put to the test", held[use], use)
		}
	}
}
