package analysis

import (
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// repeat joins count copies of a pattern, in which %[1]d is the copy's number and %[2]d the next.
func repeat(count int, pattern string) string {
	parts := make([]string, count)
	for i := range parts {
		parts[i] = fmt.Sprintf(pattern+"%.0[3]s", i, i+1, "")
	}
	return strings.Join(parts, ",")
}

// largeBoards returns, on one line each, boards of about n parts in the shapes that could make a check quadratic.
func largeBoards(n int) map[string]string {
	board := func(nodes, edges string, members ...string) string {
		return `{"nodes":[` + nodes + `],"edges":[` + edges + "]" + strings.Join(append([]string{""}, members...), ",") + "}"
	}
	const (
		step     = `{"id":"n%[1]d","type":"passthrough"}`
		link     = `{"from":"n%[1]d","out":"x","to":"n%[2]d","in":"x"}`
		starLink = `{"from":"n%[1]d","out":"*","to":"n%[2]d"}`
		labelled = `{"id":"e%[1]d","type":"input","metadata":{"tags":[{"type":"start","label":"l%[1]d"}]}}`
		caller   = `{"id":"c%[1]d","type":"invoke","configuration":{"$board":"#%[1]d`
		feed     = `{"from":"ask","out":"x","to":"n0","in":"x"},`
	)
	hub := func(kind, config string) string {
		return `{"id":"hub","type":"` + kind + `","configuration":{` + config + "}}"
	}
	side := 1
	for side*side < n {
		side++
	}
	var dense []string
	for from := range side {
		dense = append(dense, repeat(side, fmt.Sprintf(`{"from":"n%d","out":"x","to":"n%%[1]d","in":"x"}`, from)))
	}
	steps, links := repeat(n+1, step), repeat(n, link)
	subgraphs := `"graphs":{` + repeat(n/4, `"%[1]d-board":`+board(`{"id":"c","type":"#%[2]d-board"},`+say, `{"from":"c","out":"*","to":"say"}`)) + "}"
	return map[string]string{
		"chain":               board(ask+steps, feed+links),
		"starved chain":       board(steps, links),
		"ring":                board(ask+steps, feed+links+fmt.Sprintf(`,{"from":"n%d","out":"x","to":"n0","in":"x"}`, n)),
		"chain of stars":      board(repeat(n+1, `{"id":"n%[1]d","type":"passthrough","configuration":{"k%[1]d":1}}`), repeat(n, starLink)+fmt.Sprintf(`,{"from":"n%d","out":"*","to":"n0"}`, n)),
		"dense cycle":         board(ask+repeat(side, step), feed+strings.Join(dense, ",")),
		"fan-in":              board(ask+hub("promptTemplate", `"template":"`+repeat(n, "{{p%[1]d}}")+`"`), repeat(n, `{"from":"ask","out":"x","to":"hub","in":"p%[1]d"}`)),
		"misnamed fan-in":     board(ask+hub("promptTemplate", `"template":"`+repeat(n, "{{port%[1]d}}")+`"`), repeat(n, `{"from":"ask","out":"x","to":"hub","in":"prot%[1]d"}`)),
		"half-wired fan-in":   board(ask+hub("promptTemplate", `"template":"`+repeat(n, "{{p%[1]d}}")+`"`), repeat(n, `{"from":"ask","out":"x%[1]d","to":"hub"}`)),
		"misnamed fan-out":    board(hub("passthrough", repeat(n, `"port%[1]d":1`))+","+steps, repeat(n, `{"from":"hub","out":"prot%[1]d","to":"n%[1]d","in":"x"}`)),
		"undeclared fan-out":  board(hub("input", `"schema":{"properties":{`+repeat(n, `"port%[1]d":{}`)+"}}")+","+steps, repeat(n, `{"from":"hub","out":"prot%[1]d","to":"n%[1]d","in":"x"}`)),
		"mismatched output":   board(ask+hub("output", `"schema":{"properties":{`+repeat(n, `"port%[1]d":{}`)+"}}"), repeat(n, `{"from":"ask","out":"x","to":"hub","in":"prot%[1]d"}`)),
		"slips at both ends":  board(ask+hub("output", `"schema":{"properties":{`+repeat(n, `"port%[1]d":{}`)+"}}"), repeat(n, `{"from":"ask","out":"word%[1]d","to":"hub","in":"wrod%[1]d"}`)),
		"late fan-in":         board(ask+hub("output", "")+","+steps, `{"from":"ask","out":"x","to":"hub","in":"x"},`+feed+links+","+repeat(n, `{"from":"n%[1]d","out":"*","to":"hub"}`)),
		"rival fan-in":        board(repeat(n, `{"id":"n%[1]d","type":"passthrough","configuration":{"x":1}}`)+","+say, repeat(n, `{"from":"n%[1]d","out":"x","to":"say","in":"x"}`)),
		"chain of failures":   board(ask+steps+","+say, feed+links+","+repeat(n, `{"from":"n%[1]d","out":"$error","to":"say","in":"e%[1]d"}`)),
		"many outputs":        board(ask+repeat(n, `{"id":"n%[1]d","type":"output"}`), repeat(n, `{"from":"ask","out":"x","to":"n%[1]d","in":"x"}`)),
		"many labels":         board(repeat(n, labelled)+","+steps, repeat(n, `{"from":"e%[1]d","out":"x","to":"n%[1]d","in":"x"},{"from":"n%[1]d","to":"e%[1]d"}`)),
		"labels into one":     board(repeat(n, labelled)+","+hub("passthrough", ""), repeat(n, `{"from":"e%[1]d","out":"*","to":"hub"},{"from":"e%[1]d","out":"x","to":"hub","in":"p%[1]d"}`)+`,{"from":"hub","to":"hub"}`),
		"labels into a chain": board(repeat(n, labelled)+","+steps, repeat(n, `{"from":"e%[1]d","out":"x","to":"n0","in":"x"}`)+","+links),
		"chain of calls":      board(repeat(n/4, caller+`-board"}}`), "", subgraphs),
		"misspelt calls":      board(repeat(n/4, caller+`-baord"}}`), "", subgraphs),
		"misspelt ids":        board(steps, repeat(n, `{"from":"m%[1]d","to":"m%[2]d"}`)),
		"one id":              board(repeat(n, `{"id":"same","type":"t%[1]d","k":1,"k":2}`), repeat(n, `{"from":"same","to":"same"}`)),
		"many tags":           board(`{"id":"a","type":"input","metadata":{"tags":[`+repeat(n, `"start","satrt",{"type":"start","label":""}`)+"]}}", ""),
		"ring of scripts":     board(ask+repeat(n+1, `{"id":"n%[1]d","type":"runJavascript","configuration":{"raw":true,"code":"({x}) => ({x: {k%[1]d: x}})"}}`), feed+links+fmt.Sprintf(`,{"from":"n%d","out":"x","to":"n0","in":"x"}`, n)),
		"misnamed script":     board(ask+hub("runJavascript", `"raw":true,"code":"(x) => ({`+repeat(n, "key%[1]d: [x.port%[1]d, name%[1]d, x.a.mehtod%[1]d()]")+`})"`), repeat(n, `{"from":"ask","out":"x","to":"hub","in":"prot%[1]d"}`)),
		"misnamed query":      board(ask+hub("jsonata", `"expression":"[`+repeat(n, "$v%[1]d := port%[1]d + $w%[1]d")+`]"`), repeat(n, `{"from":"ask","out":"x","to":"hub","in":"prot%[1]d"}`)),
		"many keys":           board(ask+say, repeat(n, askToSay), repeat(n, `"key%[1]d":1`)),
	}
}

// TestMemoryGrowsLinearly compares bytes allocated, which do not depend on the machine's load as time does.
func TestMemoryGrowsLinearly(t *testing.T) {
	allocated := func(text string) uint64 {
		doc := parse(text)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		findingsWith(t, NewChecker(memory{}, Options{}), doc)
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	small, large := largeBoards(2_000), largeBoards(8_000)
	for name := range small {
		if a, b := allocated(small[name]), allocated(large[name]); b > 7*a {
			t.Errorf("%s: %d bytes, and %d at four times the size", name, a, b)
		}
	}
}

func TestLabelsFollowedTogetherRaiseNoAlarm(t *testing.T) {
	findings := findingsIn(t, largeBoards(2_000)["labels into a chain"])
	if count := countOf("never-runs", findings); count > 0 || countOf("entry-point", findings) != 2_000 {
		t.Errorf("%d nodes are said never to run, among %d findings", count, len(findings))
	}
}

func TestOneFindingForAStarvedChain(t *testing.T) {
	findings := slices.DeleteFunc(findingsIn(t, largeBoards(100_000)["starved chain"]), func(f Finding) bool { return f.Severity == Info })
	if len(findings) != 1 || len(findings[0].Related) != 100 || !strings.HasSuffix(findings[0].Related[99].Message, "nor do 99900 more") {
		t.Errorf("%.500v", fmt.Sprint(findings))
	}
}

// BenchmarkCheck parses and checks each shape at two sizes.
func BenchmarkCheck(b *testing.B) {
	for _, n := range []int{10_000, 100_000} {
		boards := largeBoards(n)
		for _, name := range slices.Sorted(maps.Keys(boards)) {
			b.Run(fmt.Sprintf("%s/%d", name, n), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if _, err := NewChecker(memory{}, Options{}).Check(context.Background(), parse(boards[name])); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
