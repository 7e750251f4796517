package testrun

import (
	"context"
	"time"

	"bgltools/runtime/worker"
	"bgltools/schema/testfile"
)

// Pool runs cases in child processes of this program, which must hand each Job to a Worker.
// Its children keep what they have read, so a pool serves one pass over the tests. It is safe for concurrent use.
type Pool struct {
	// Model is that of session.Options, for every case.
	Model string

	workers worker.Pool
	texts   map[string]string
}

// NewPool returns a pool for that many calls of Run at once. texts stand in for the files at those paths.
func NewPool(size int, texts map[string]string) *Pool {
	return &Pool{workers: worker.Pool{Size: size}, texts: texts}
}

// Close ends the children.
func (p *Pool) Close() { p.workers.Close() }

// Run runs those cases of a file in turn, and reports each with the paths that were read. With record they send what
// their recordings lack. A case that hangs or kills its process fails alone. Once ctx ends, no further case starts.
func (p *Pool) Run(ctx context.Context, file *testfile.File, cases []int, record *Grants, report func(index int, v *Verdict, read []string)) {
	// After a crash, cases go one at a time until the culprit is found. A request must never be sent twice.
	singly := record != nil
	for len(cases) > 0 && ctx.Err() == nil {
		batch := &Batch{Path: file.Doc.Location, Cases: cases, Record: record, Model: p.Model}
		if singly {
			batch.Cases = cases[:1]
		}
		reply, err := p.do(ctx, file, batch)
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

func (p *Pool) do(ctx context.Context, file *testfile.File, batch *Batch) (*Reply, error) {
	// The child keeps each timeout itself. This is for one that cannot: it allows for reading files, the run and the assertions.
	var longest time.Duration
	for _, index := range batch.Cases {
		longest = max(longest, min(file.Cases[index].Timeout, 1000*time.Hour))
	}
	ctx, cancel := context.WithTimeout(ctx, time.Minute+2*longest)
	defer cancel()
	var reply Reply
	err := p.workers.Do(ctx, Job{batch}, &reply, func(method string, _ []byte) (any, error) {
		if method == methodTexts {
			return p.texts, nil
		}
		return file.Doc.Text, nil
	})
	return &reply, err
}
