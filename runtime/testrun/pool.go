package testrun

import (
	"context"
	"maps"
	"time"

	"bgltools/runtime/worker"
	"bgltools/schema/testfile"
)

// Pool runs cases in child processes of this program, which must hand each Job to a Worker.
// Its children keep what they have read, so a pool serves one pass over the tests. It is safe for concurrent use.
type Pool struct {
	texts map[string]string
	// idle has a slot for each child. One that is nil has yet to be started.
	idle chan *child
}

type child struct {
	*worker.Process
	// has holds the test files that it was sent.
	has map[string]bool
}

// NewPool returns a pool of at most that many children. texts stand in for the files at those paths.
func NewPool(size int, texts map[string]string) *Pool {
	p := &Pool{texts: texts, idle: make(chan *child, size)}
	for range size {
		p.idle <- nil
	}
	return p
}

// Close ends the children. No Run may be going on.
func (p *Pool) Close() {
	for range cap(p.idle) {
		if c := <-p.idle; c != nil {
			c.Close()
		}
	}
}

// Run runs those cases of a file in turn, and reports each with the paths that were read. With record they send what
// their recordings lack. A case that hangs or kills its process fails alone. Once ctx ends, no further case starts.
func (p *Pool) Run(ctx context.Context, file *testfile.File, cases []int, record *Grants, report func(index int, v *Verdict, read []string)) {
	c := <-p.idle
	defer func() { p.idle <- c }()
	// After a crash, cases go one at a time until the culprit is found. A request must never be sent twice.
	singly := record != nil
	for len(cases) > 0 && ctx.Err() == nil {
		batch := &Batch{Path: file.Doc.Location, Cases: cases, Record: record}
		if singly {
			batch.Cases = cases[:1]
		}
		var reply *Reply
		var err error
		c, reply, err = p.do(ctx, c, file, batch)
		switch {
		case err != nil && ctx.Err() != nil:
			return
		case err != nil && len(batch.Cases) > 1:
			singly = true
			continue
		case err != nil:
			singly, reply = record != nil, &Reply{Verdicts: []*Verdict{failed(&file.Cases[cases[0]], "The run failed: "+err.Error())}}
		}
		for i, v := range reply.Verdicts {
			report(cases[i], v, reply.Read)
			reply.Read = nil
		}
		cases = cases[len(reply.Verdicts):]
	}
}

// do returns the child if it can take another batch, and otherwise nil.
func (p *Pool) do(ctx context.Context, c *child, file *testfile.File, batch *Batch) (*child, *Reply, error) {
	batch.Texts = map[string]string{}
	if c == nil {
		process, err := worker.Start(nil)
		if err != nil {
			return nil, nil, err
		}
		c = &child{process, map[string]bool{}}
		maps.Copy(batch.Texts, p.texts)
	}
	if !c.has[batch.Path] {
		c.has[batch.Path], batch.Texts[batch.Path] = true, file.Doc.Text
	}
	// The child keeps each timeout itself. This is for one that cannot: it allows for reading files, the run and the assertions.
	var longest time.Duration
	for _, index := range batch.Cases {
		longest = max(longest, min(file.Cases[index].Timeout, 1000*time.Hour))
	}
	ctx, cancel := context.WithTimeout(ctx, time.Minute+2*longest)
	defer cancel()
	var reply Reply
	err := c.Do(ctx, Job{batch}, &reply)
	if err != nil || reply.Spent || ctx.Err() != nil {
		c.Close()
		c = nil
	}
	return c, &reply, err
}
