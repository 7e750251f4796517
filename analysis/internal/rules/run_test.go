package rules

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"bgltools/analysis/sema"
	"bgltools/runtime/host/disk"
	"bgltools/schema"
)

func requestFor(text string) Request {
	file := sema.NewResolver(disk.Files{}, nil, nil).File(schema.Parse("board.bgl.json", text))
	return Request{File: file, KitWith: func(string) string { return "" }, Shows: func(*Finding) bool { return true }}
}

func TestTheOrderOfRulesDoesNotMatter(t *testing.T) {
	describe := func(rules []*Rule, text string) []string {
		findings, err := Run(rules, requestFor(text))
		if err != nil {
			t.Fatal(err)
		}
		var lines []string
		for _, f := range findings {
			line := fmt.Sprint(f.Rule, f.Severity, f.Span, f.Message, f.Fixes)
			for _, related := range f.Related {
				line += fmt.Sprint(related.Span, related.Message)
			}
			lines = append(lines, line)
		}
		slices.Sort(lines)
		return lines
	}
	paths, _ := filepath.Glob("../../testdata/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no cases")
	}
	marks, random := regexp.MustCompile(`«\S+ |»`), rand.New(rand.NewPCG(1, 1))
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range archive.Files {
			text, shuffled := marks.ReplaceAllString(string(file.Data), ""), slices.Clone(All())
			random.Shuffle(len(shuffled), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
			if want, got := describe(All(), text), describe(shuffled, text); !slices.Equal(got, want) {
				t.Errorf("%s: got %q, want %q", file.Name, got, want)
			}
		}
	}
}

func TestACrashCostsOneRule(t *testing.T) {
	faulty := &Rule{Name: "faulty", checkGraph: func(g *graphCheck) { g.Node(len(g.Nodes)) }}
	findings, err := Run(append([]*Rule{faulty}, All()...), requestFor(example(ask+say, askToSay).String()))
	if crash, ok := errors.AsType[*Crash](err); !ok || crash.Rule != "faulty" || len(findings) != 1 || findings[0].Rule != "entry-point" {
		t.Errorf("got %v, %v", findings, err)
	}
}

func TestNoRuleRunsAfterCancelling(t *testing.T) {
	request, done := requestFor(example(ask+say, askToSay).String()), make(chan struct{})
	request.File.Resolver.Done = done
	stopping := &Rule{Name: "stopping", checkFile: func(p *fileCheck) { p.report(p.doc.Root, "found"); close(done) }}
	late := &Rule{Name: "late", checkGraph: func(*graphCheck) { t.Error("a rule ran after the check was cancelled") }}
	if findings, _ := Run([]*Rule{stopping, late}, request); findings != nil {
		t.Errorf("got %v", findings)
	}
}

func TestFindingsStopAtTheLimit(t *testing.T) {
	findings, _ := Run(All(), requestFor(`{"nodes": [], "edges": [], "metadata": {`+strings.Repeat(`"k":1,`, mostFindings+10)+`"k":1}}`))
	findings = slices.DeleteFunc(findings, func(f *Finding) bool { return f.Rule != "duplicate-key" })
	if len(findings) != mostFindings+1 || !strings.Contains(findings[mostFindings].Message, "limit of 100,000") {
		t.Errorf("%d findings, ending in %+v", len(findings), findings[len(findings)-1])
	}
}

func TestTooLargeAFileIsRefused(t *testing.T) {
	request := requestFor(example(ask+say, askToSay).String())
	request.File.Doc.Graphs = slices.Repeat(request.File.Doc.Graphs, mostParts/3+1)
	if findings, _ := Run(All(), request); len(findings) != 1 || !strings.Contains(findings[0].Message, "limit of 2 million") {
		t.Errorf("got %v", findings)
	}
}
