package javascript

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"bgltools/runtime/lang/script"
)

var plainScripts = []string{
	"({a, b: [c, ...d] = [], e = 1, ...f}) => ({a, 'b': c, [d]: e, ...f, 1: 2})",
	"async function run(a, ...b) { const c = await a?.b?.[0]?.(1) ?? [(b) || a && 1]; return `x${c}y` }",
	"function (a) { for (const b of a) { if (!b) continue; else break } for (let i = 0; i < 1; i++) ; for (const k in a) a[k] += -1.5 }",
	"const run = async (a = 1) => { try { throw new Error('a\\n') } catch ({message}) { let b; return b } finally { a-- } };",
	"a => { var b = /[a-z]+(?<c>d)/gi, c = function d() {}; switch (a) { case 1: let e; break; default: do a = a / 2; while (a) } }",
	"function run(a) {\n let b = a\n while (b) b = typeof b.c === \"d\" ? void 0 : [, b]\n delete a.b // c\n return new a.B /* d */\n}",
}

var (
	tokenPattern = regexp.MustCompile(`\w+|=>|\.\.\.|\?[.?]|[-+&|=]+|\s+|.`)
	insertions   = append(strings.Fields(`( ) [ ] { } , ; : . ... ?. ?? || && => = += ??= ++ -- ** * / ! - ? # @ \ ' " ${ () [] {} /* */ // a b c 0 1 08 1n 1_ 0x 1e .5 '\u' '\x' '\1' \u0061 \u \8 é ‿ · (a) a.b
		async await yield let const var function class new this super import export return break continue case default else catch finally if for of in do while
		get set static enum null true typeof delete void eval arguments undefined with throw debugger target`), "`", "\n", " ", "\r")
)

// spoil changes a few tokens of a script.
func spoil(random *rand.Rand, code string) string {
	tokens := tokenPattern.FindAllString(code, -1)
	at := random.IntN(len(tokens))
	for range 1 + random.IntN(3) {
		at = min(max(at+random.IntN(5)-2, 0), len(tokens)-1)
		inserted := insertions[random.IntN(len(insertions))]
		if random.IntN(2) == 0 {
			inserted = " " + inserted + " "
		}
		switch other := random.IntN(len(tokens)); random.IntN(5) {
		case 0:
			tokens[at] = ""
		case 1:
			tokens[at] = inserted
		case 2:
			tokens[at] = tokens[other]
		default:
			tokens = slices.Insert(tokens, at, inserted)
		}
	}
	return strings.Join(tokens, "")
}

func TestTheEngineIsSparedOnlyValidScripts(t *testing.T) {
	for _, code := range plainScripts {
		if p := Script(code); !p.Parsed() || p.doubtful {
			t.Errorf("the engine is needed for %s", code)
		}
	}
	for _, code := range []string{
		"((a)) => a", "((a), b) => a", "({a: (b)}) => b", "({...a,}) => a", "a => new a?.b()", "a => a ?? (a) && a", "a => { let b; { var b } }", "(a, a) => a",
		"a => { const b }", "a => { if (a) let b }", "a => ({b = 1})", "a => /(/", "a => /a/gg", "a => /a/in a", "a => { const [(b)] = a }", "function run() { 'use strict'; with (a) {} }",
	} {
		if Script(code).SyntaxError() == nil {
			t.Errorf("%s passes", code)
		}
	}
	spared := 0
	for seed := range uint64(40_000) {
		code := spoil(rand.New(rand.NewPCG(seed, 0)), plainScripts[int(seed)%len(plainScripts)])
		if p := Script(code); p.Parsed() && !p.doubtful && p.SyntaxError() == nil {
			if spared++; script.CheckFunction(code) != nil {
				t.Errorf("%q: %s", code, script.CheckFunction(code).Message)
			}
		}
	}
	if spared < 1000 {
		t.Errorf("only %d spoilt scripts were spared", spared)
	}
}
