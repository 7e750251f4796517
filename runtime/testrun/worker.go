package testrun

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"bgltools/runtime"
	"bgltools/runtime/component"
	"bgltools/runtime/host/disk"
	"bgltools/runtime/host/har"
	"bgltools/runtime/loader"
	"bgltools/runtime/session"
	"bgltools/runtime/worker"
	"bgltools/schema"
	"bgltools/schema/testfile"
	"bgltools/schema/value"
)

// Job is what a Pool sends to a worker. Its one field tells it from a program's other jobs.
type Job struct{ Tests *Batch }

// Batch is some cases of one file.
type Batch struct {
	Path  string
	Cases []int
	// Record, if set, lets the cases send what their recordings lack.
	Record *Grants `json:",omitempty"`
	// Model is that of session.Options.
	Model string `json:",omitempty"`
}

// Grants are those of host.Options.
type Grants struct {
	Secrets, AllowHosts, TrustHosts []string
	// Anew sends even the requests that the recording has.
	Anew bool
}

// Reply has the verdicts on the first cases of a batch: at least one.
type Reply struct {
	Verdicts []*Verdict
	// Read lists the paths that the cases tried to open.
	Read []string
}

// A worker asks once for the texts that stand in for files on disk, and once for the text of each test file.
const methodTexts, methodTestFile = "texts", "testFile"

// A worker replies after this long, even if cases are left, so that the report keeps moving.
const timeSlice = 100 * time.Millisecond

// Worker is the child's side of a Pool. It reads each file once, and runs one case at a time.
type Worker struct {
	// Advise and Components are those of session.Options.
	Advise     func(error) string
	Components *component.Registry

	// given holds the texts that the parent gave, which stand in for those on disk.
	given      map[string]*schema.Document
	disk       loader.Files
	tests      map[string]*testfile.File
	recordings map[recordingUse]*har.Recording
}

// recordingUse keeps apart the readings of a recording that were made with secrets and without.
type recordingUse struct {
	path    string
	records bool
}

// Do runs a batch.
func (w *Worker) Do(ctx context.Context, parent *worker.Parent, batch *Batch) *Reply {
	reply := &Reply{}
	file, err := w.open(ctx, parent, batch.Path)
	if err != nil { // The job was stopped.
		parent.Retire()
		return reply
	}
	var opened sync.Map // A path counts even if it is looked for in vain.
	files := loader.WithOpener(w.disk, func(path string) (*schema.Document, error) {
		opened.LoadOrStore(path, true)
		if doc := w.given[path]; doc != nil {
			return doc, nil
		}
		return w.disk.Open(path)
	})
	started := time.Now()
	for _, index := range batch.Cases {
		verdict, spent := w.run(ctx, files, file, &file.Cases[index], batch)
		reply.Verdicts = append(reply.Verdicts, verdict)
		if spent {
			parent.Retire()
		}
		if spent || time.Since(started) > timeSlice {
			break
		}
	}
	for path := range opened.Range {
		reply.Read = append(reply.Read, path.(string))
	}
	return reply
}

func (w *Worker) open(ctx context.Context, parent *worker.Parent, path string) (*testfile.File, error) {
	if w.tests == nil {
		var texts map[string]string
		if err := parent.Ask(ctx, methodTexts, nil, &texts); err != nil {
			return nil, err
		}
		w.disk, w.given = loader.Cached(disk.Files{}), map[string]*schema.Document{}
		w.tests, w.recordings = map[string]*testfile.File{}, map[recordingUse]*har.Recording{}
		for path, text := range texts {
			w.given[path] = schema.Parse(path, text)
		}
	}
	if w.tests[path] == nil {
		var text string
		if err := parent.Ask(ctx, methodTestFile, nil, &text); err != nil {
			return nil, err
		}
		w.given[path] = schema.Parse(path, text)
		w.tests[path] = testfile.Read(w.given[path])
	}
	return w.tests[path], nil
}

func (w *Worker) run(process context.Context, files loader.Files, file *testfile.File, source *testfile.Case, batch *Batch) (v *Verdict, spent bool) {
	record := batch.Record
	defer func(started time.Time) {
		switch fault := recover().(type) {
		case nil:
		case value.Unprintable:
			v, spent = failed(source, "The outputs cannot be compared: "+fault.Error()), true
		default:
			v, spent = failed(source, fmt.Sprintf("The case crashed, which is a fault of ours: %v", fault)), true
		}
		v.Seconds = time.Since(started).Seconds()
	}(time.Now())

	use := recordingUse{source.Replay, record != nil}
	if w.recordings[use] == nil {
		w.recordings[use] = &har.Recording{Path: source.Replay}
	}
	c := newCase(files, file, source, &har.Player{Recording: w.recordings[use], Records: record != nil, Anew: record != nil && record.Anew})
	c.Options.Advise, c.Options.Components, c.Options.Model = w.Advise, w.Components, batch.Model
	if granted := &c.Options.Host; record != nil {
		granted.Secrets, granted.AllowHosts, granted.TrustHosts = record.Secrets, record.AllowHosts, record.TrustHosts
	}
	s, err := session.New(c.Options)
	if err != nil {
		v = failed(source, "The case cannot start: "+err.Error())
		v.Mistaken = true
		return v, false
	}
	running, cancel := context.WithTimeout(process, source.Timeout)
	defer cancel()
	result := s.Run(running)
	spent = running.Err() != nil

	if abort, aborted := errors.AsType[session.Abort](context.Cause(process)); aborted && result.Reason == runtime.Failed {
		v = failed(source, "The run failed: "+abort.Error()) // No case can expect this error.
	} else {
		judging, cancel := context.WithTimeout(process, source.Timeout)
		defer cancel()
		v = c.Judge(judging, s, result)
		spent = spent || judging.Err() != nil
	}
	v.NeedsLive = c.player.NeedsLive()
	if v.Sent, err = c.player.Sent.Entries(s.Masker()); err != nil {
		v.fail(source.Source.Get("name"), "The case cannot be recorded: "+err.Error())
	}
	for i := range v.Failures {
		v.Failures[i].Message = s.MaskText(v.Failures[i].Message)
	}
	return v, spent
}
