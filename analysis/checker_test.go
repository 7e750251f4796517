package analysis

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"bgltools/runtime/component"
	"bgltools/runtime/standard"
	"bgltools/schema"
)

// brief lists the findings above info as "severity rule node".
func brief(findings []Finding) []string {
	var lines []string
	for _, f := range findings {
		if f.Severity > Info {
			lines = append(lines, strings.TrimSpace(fmt.Sprint(f.Severity, " ", f.Rule, " ", f.Node)))
		}
	}
	return lines
}

func TestConfigChangesFindings(t *testing.T) {
	board := example(ask+`{"id": "odd", "type": "mine"},`+"\n"+say, askToSay+",\n"+askToSay)
	const unknown, repeated = "warning unknown-type odd", "warning duplicate-wire say"
	for config, want := range map[string][]string{
		`{}`:                  {unknown, repeated},
		`{"types": ["mine"]}`: {repeated},
		`{"rules": {"duplicate-wire": "off", "unknown-type": "error"}}`:       {"error unknown-type odd"},
		`{"rules": {"duplicate-wire": "info"}}`:                               {unknown},
		`{"ignore": [{"node": "odd"}]}`:                                       {repeated},
		`{"ignore": [{"rule": "duplicate-wire", "node": "ask"}]}`:             {unknown},
		`{"ignore": [{"rule": "duplicate-wire", "node": "odd"}]}`:             {unknown, repeated},
		`{"ignore": [{"files": "demo/*.json", "rule": "unknown-type"}]}`:      {repeated},
		`{"ignore": [{"files": "demo"}]}`:                                     nil,
		`{"ignore": [{"files": "other/*.json"}, {"rule": "duplicate-wire"}]}`: {unknown},
	} {
		checker := NewChecker(memory{"bgl.config.json": config}, Options{})
		if got := brief(findingsWith(t, checker, schema.Parse(pathOf("demo/a.bgl.json"), board))); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", config, got, want)
		}
	}
}

func TestConfigMistakesHavePlaces(t *testing.T) {
	files := memory{
		"good.kit.json": `{"url": "k", "nodes": {"mine": {"nodes": [], "edges": []}}}`,
		"bgl.config.json": `{"kits": ["https://kits.example/k", "gone.kit.json", "good.kit.json"],
"rules": {"nevr-runs": "off"},
"ignore": [{"rule": "half-wires"}]}`,
	}
	setup := NewChecker(files, Options{}).Setup(pathOf("deep/a.bgl.json"))
	var got []string
	for _, f := range ConfigFindings(setup) {
		got = append(got, f.Pointer+" "+f.Message)
	}
	want := []string{
		"/kits/0 a kit cannot be a URL: download it with bglget --kit, which lists its file here",
		"/kits/1 cannot read the kit: file does not exist",
		`/rules/nevr-runs there is no rule "nevr-runs"; did you mean "never-runs"?`,
		`/ignore/0/rule there is no rule "half-wires"; did you mean "half-wire"?`,
	}
	if !slices.Equal(got, want) || !strings.Contains(setup.Err.Error(), "bgl.config.json:2:11: there is no rule") || setup.Kits["mine"] == nil {
		t.Errorf("got %q, %v, %v", got, setup.Err, setup.Kits)
	}
}

func TestOptionsComeBeforeTheConfig(t *testing.T) {
	const kit = `{"url": "k", "nodes": {"mine": {"nodes": [], "edges": []}}}`
	files := memory{"a.kit.json": kit, "b.kit.json": kit, "bgl.config.json": "not read", "ci/strict.json": `{"kits": ["../b.kit.json"]}`}
	setup := NewChecker(files, Options{Kits: []string{pathOf("a.kit.json")}, Config: pathOf("ci/strict.json")}).Setup(pathOf("a.bgl.json"))
	if setup.Err != nil || nameOf(setup.Kits["mine"].Doc.Location) != "a.kit.json" {
		t.Errorf("got %v, %v", setup.Kits, setup.Err)
	}
}

func TestRequiredLabels(t *testing.T) {
	nightly := example(tagged("ask", "input", `[{"type": "start", "label": "nightly"}]`)+say, askToSay)
	for _, c := range []struct {
		board  string
		starts []string
		want   []string
	}{
		{example(ask+say, askToSay), []string{"any"}, nil},
		{nightly, []string{"nightly"}, []string{"warning no-default-start ask"}},
		{nightly, []string{"default", "weekly", "weekly"}, []string{"error no-entry-point", "error no-entry-point"}},
		{example("", ""), []string{"default"}, []string{"error no-entry-point"}},
	} {
		if got := brief(findingsWith(t, NewChecker(memory{}, Options{Starts: c.starts}), parse(c.board))); !slices.Equal(got, c.want) {
			t.Errorf("%q: got %q, want %q", c.starts, got, c.want)
		}
	}
}

func TestCancelledCheck(t *testing.T) {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	if findings, err := NewChecker(memory{}, Options{}).Check(ctx, parse(example(ask+say, askToSay))); findings != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, %v", findings, err)
	}
}

func TestComponentsComeFromTheRegistry(t *testing.T) {
	shout := &component.Definition{Name: "shout", Ports: component.Ports{Inputs: []component.Port{{Name: "text", Required: true}}}}
	doc := parse(example(`{"id": "work", "type": "shout"}`, ""))
	for components, want := range map[*component.Registry]string{nil: "warning unknown-type work", standard.Registry().With(shout): "error missing-port work"} {
		if got := brief(findingsWith(t, NewChecker(memory{}, Options{Components: components}), doc)); !slices.Equal(got, []string{want}) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestConcurrentChecksAgree(t *testing.T) {
	files := memory{"bgl.config.json": `{"kits": ["k.kit.json"]}`, "k.kit.json": `{"url": "k", "nodes": {"echo": ` + example(ask+say, askToSay) + "}}"}
	checker, doc := NewChecker(files, Options{}), parse(example(ask+`{"id": "work", "type": "echo"},`+say,
		`{"from": "ask", "out": "text", "to": "work", "in": "text"}, {"from": "work", "out": "txet", "to": "say", "in": "text"}`))
	var checks sync.WaitGroup
	for range 8 {
		checks.Go(func() {
			if findings, err := checker.Check(context.Background(), doc); err != nil || !slices.Equal(brief(findings), []string{"error unknown-port work"}) {
				t.Errorf("got %v, %v", findings, err)
			}
		})
	}
	checks.Wait()
}

func TestNoFindingRepeatsAKeyOrAControlCharacter(t *testing.T) {
	body := strings.Repeat("n0t-a-k", 5)
	long := strings.Repeat("x", 60) + " AIza" + body
	board := example(`{"id": "AIza`+body+`", "type": "`+long+`", "AIza`+body+`": 1},`+"\n"+
		`{"id": "\u001b[2J", "type": "jsonata", "configuration": {"expression": "a \u001b\n b c"}}`, "")
	findings := findingsWith(t, NewChecker(memory{"bgl.config.json": `{"rules": {"hardcoded-secret": "off"}}`}, Options{}), parse(board))
	for _, f := range findings {
		shown := f.Message + f.Pointer + f.Label
		for _, fix := range f.Fixes {
			shown += fix.Title
		}
		if strings.Contains(shown+f.Node, body[:7]) || strings.ContainsAny(shown, "\x1b\n") {
			t.Errorf("%s shows %q", f.Rule, shown)
		}
	}
	if len(brief(findings)) != 3 {
		t.Errorf("got %q", brief(findings))
	}
}

func TestFaultyKitOptionLeavesTheKitsOfTheConfig(t *testing.T) {
	files := memory{
		"bgl.config.json": `{"kits": ["our.kit.json"]}`,
		"our.kit.json":    `{"url": "ours", "nodes": {"echo": {"nodes": [], "edges": []}}}`,
	}
	setup := NewChecker(files, Options{Kits: []string{pathOf("gone.kit.json")}}).Setup(pathOf("a.bgl.json"))
	if setup.Err == nil || setup.Kits["echo"] == nil {
		t.Errorf("got the kits %v and the error %v", setup.Kits, setup.Err)
	}
}
