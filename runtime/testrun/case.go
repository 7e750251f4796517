// Package testrun runs the cases of test files, and judges them. A Pool runs many, each
// in a child process that it may lose; Prepare gives one to a caller that runs it itself.
package testrun

import (
	"context"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"sync"

	"bgltools/runtime"
	"bgltools/runtime/host"
	"bgltools/runtime/host/har"
	"bgltools/runtime/loader"
	"bgltools/runtime/session"
	"bgltools/schema/testfile"
	"bgltools/schema/value"
)

// Case is one case, ready for one run.
type Case struct {
	// Options are those of its session, but for the timeout. A caller that adds hooks must still call these.
	Options session.Options

	file   *testfile.File
	source *testfile.Case
	player *har.Player

	// mutex guards the rest, since a run that was left behind may still visit nodes.
	mutex    sync.Mutex
	outputs  []value.Value
	nodes    map[string]*namedNode
	calls    calls
	coverage counters
}

// Prepare returns the case of that name in the test file at an absolute path.
func Prepare(files loader.Files, path, name string) (*Case, error) {
	doc, err := files.Open(path)
	if err != nil {
		return nil, err
	}
	if len(doc.Errors) > 0 {
		return nil, fmt.Errorf("%s: %w", filepath.Base(path), doc.Errors[0].Explain(doc.Text))
	}
	file := testfile.Read(doc)
	if faults := file.Faults(); len(faults) > 0 {
		return nil, fmt.Errorf("%s:%d: %s", filepath.Base(path), doc.Lines().Line(faults[0].Span().Start)+1, faults[0].Message)
	}
	index := slices.IndexFunc(file.Cases, func(c testfile.Case) bool { return c.Name == name })
	if index < 0 {
		return nil, fmt.Errorf("%s has no case named %q", filepath.Base(path), name)
	}
	source := &file.Cases[index]
	return newCase(files, file, source, &har.Player{Recording: &har.Recording{Path: source.Replay}}), nil
}

func newCase(files loader.Files, file *testfile.File, source *testfile.Case, player *har.Player) *Case {
	c := &Case{file: file, source: source, player: player, outputs: []value.Value{}, nodes: namedNodes(source), coverage: counters{}}
	c.calls = callsFor(source.Expect.Assert.Items())
	c.Options = session.Options{
		Source: session.Source{Files: files}, Invoke: source.Invoke, Start: source.Start.Str(), MaxSteps: &source.MaxSteps, Inputs: source.Answers(),
		Host: host.Options{Player: player}, Emit: c.event, Around: c.visit,
		// Recordings hold requests that were made from these numbers, so the seed must never change.
		Clock: &runtime.SkippingClock{Start: source.Now}, Random: rand.NewPCG(1, 2),
	}
	c.Options.Path, c.Options.Fragment = loader.TestedBoard(files, file)
	return c
}

func (c *Case) event(e session.Event) {
	if e.Kind == session.Output {
		c.mutex.Lock()
		defer c.mutex.Unlock()
		c.outputs = append(c.outputs, e.Values)
	}
}

// Try runs one case in this process, and returns its verdict.
func Try(ctx context.Context, files loader.Files, path, name string) (*Verdict, error) {
	c, err := Prepare(files, path, name)
	if err != nil {
		return nil, err
	}
	s, err := session.New(c.Options)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, c.source.Timeout)
	defer cancel()
	return c.Judge(ctx, s, s.Run(ctx)), nil
}
