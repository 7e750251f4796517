// Package suite runs test files for bgltest and the server: it finds and checks them, runs their
// cases side by side, and keeps their recordings and expected outputs up to date.
package suite

import (
	"context"
	"slices"
	"sync"

	"bgltools/analysis/boardtests"
	"bgltools/analysis/project"
	"bgltools/runtime/host/disk"
	"bgltools/runtime/loader"
	"bgltools/runtime/testrun"
	"bgltools/schema/testfile"
)

// Job says what to run. Paths are absolute.
type Job struct {
	// Files gives the files as they are now. Unsaved has the texts in which it differs from the disk.
	Files   loader.Files
	Unsaved map[string]string
	// Paths are the test files.
	Paths []string
	// Selects, if set, picks the cases to run.
	Selects func(*testfile.File, *testfile.Case) bool
	// Workers is how many cases may run at once.
	Workers int
	// Record, if set, sends the requests that the recordings lack, and adds them.
	Record *testrun.Grants
	// Model, if set, replaces the model of every node.
	Model string
	// Update rewrites the expected outputs that differ.
	Update bool
	// OnResult gets each case's result, in the order of the files and their cases.
	OnResult func(*Result)
	// OnVerdict, if set, gets each case as soon as it has ended, from any goroutine.
	OnVerdict func(*Result)
}

// File is one test file in a run.
type File struct {
	Path string
	// Subject is nil if the file cannot be read.
	*boardtests.Subject
	// Mistakes keep its cases from running. Problems are other reasons why its job could not be done.
	Mistakes []boardtests.Mistake
	Problems []error
	// Results are those of the cases that ran.
	Results []*Result
	// Read holds the paths on which those results depend.
	Read map[string]bool
	// updated is its text after Update has changed it, or "".
	updated string
}

// Result is how one case went.
type Result struct {
	File *File
	Case *testfile.Case
	*testrun.Verdict
	// Recorded counts the entries that were added to its recording.
	Recorded int
	// RecordedAnew is set if it sent all its requests, since it needed a credential that the recording hides.
	RecordedAnew bool
	// Updated is the JSON of the outputs that Update writes in place of the expected ones, or "".
	Updated string
}

// Outcome is what a run came to.
type Outcome struct {
	Files    []*File
	Coverage Coverage
}

// A task is at most this many cases, so that the workers share a long file.
const taskSize = 64

// watchedTasks is about how many tasks a file has for OnVerdict. A slow case holds back those in its task, and a task costs more than a case.
const watchedTasks = 200

// task is cases that one worker runs in turn.
type task struct {
	file    *File
	cases   []int
	results chan *Result
}

type run struct {
	Job
	pool *testrun.Pool
	// mutex guards each file's Read and Problems while its cases run.
	mutex sync.Mutex
}

// Run does the job. When ctx ends, it returns with the results so far.
func Run(ctx context.Context, job Job) *Outcome {
	job.Files = loader.Cached(job.Files)
	r := &run{Job: job, pool: testrun.NewPool(job.Workers, job.Unsaved)}
	r.pool.Model = job.Model
	defer r.pool.Close()
	outcome, boards := &Outcome{Coverage: Coverage{map[string]*FileCoverage{}}}, &project.Project{Files: job.Files}
	for _, path := range job.Paths {
		outcome.Files = append(outcome.Files, load(boards, path))
	}
	tasks := r.plan(outcome.Files)
	var working sync.WaitGroup
	lanes := make(chan []*task, len(tasks))
	for _, lane := range r.lanes(tasks) {
		lanes <- lane
	}
	close(lanes)
	for range job.Workers {
		working.Go(func() {
			for lane := range lanes {
				for _, t := range lane {
					r.do(ctx, t)
				}
			}
		})
	}
	for _, t := range tasks {
		for result := range t.results {
			r.accept(outcome, result)
		}
	}
	working.Wait()
	for _, file := range outcome.Files {
		file.writeUpdates()
	}
	return outcome
}

func load(boards *project.Project, path string) *File {
	file := &File{Path: path, Read: map[string]bool{path: true}}
	doc, err := boards.Files.Open(path)
	if err != nil {
		file.Problems = []error{err}
		return file
	}
	file.Subject = boardtests.Open(boards, doc)
	file.Mistakes = slices.DeleteFunc(file.Check(), func(m boardtests.Mistake) bool { return !m.Blocks() })
	board, _ := loader.TestedBoard(boards.Files, file.File)
	file.Read[board] = true
	if file.Graph != nil && boards.Setup(board).Err != nil {
		file.Problems = []error{boards.Setup(board).Err}
	}
	for i := range file.Cases {
		if replay := file.Cases[i].Replay; replay != "" {
			file.Read[replay] = true
		}
	}
	return file
}

// Blocked reports whether the file's job could not be done.
func (f *File) Blocked() bool { return len(f.Mistakes)+len(f.Problems) > 0 }

func (r *run) plan(files []*File) (tasks []*task) {
	for _, file := range files {
		if file.Blocked() {
			continue
		}
		var chosen []int
		for i := range file.Cases {
			if r.Selects == nil || r.Selects(file.File, &file.Cases[i]) {
				chosen = append(chosen, i)
			}
		}
		size := min(taskSize, 1+len(chosen)/(4*r.Workers))
		if r.OnVerdict != nil {
			size = min(size, 1+len(chosen)/watchedTasks)
		}
		if r.Record != nil {
			size = 1
		}
		for cases := range slices.Chunk(chosen, size) {
			tasks = append(tasks, &task{file, cases, make(chan *Result, len(cases))})
		}
	}
	return tasks
}

// lanes groups the tasks that must run one after the other: those that add to one recording, since each may use what the earlier ones added.
func (r *run) lanes(tasks []*task) (lanes [][]*task) {
	laneOf := map[string]int{}
	for _, t := range tasks {
		if replay := t.file.Cases[t.cases[0]].Replay; r.Record != nil && replay != "" {
			if lane, shared := laneOf[disk.RealPath(replay)]; shared {
				lanes[lane] = append(lanes[lane], t)
				continue
			}
			laneOf[disk.RealPath(replay)] = len(lanes)
		}
		lanes = append(lanes, []*task{t})
	}
	return lanes
}

func (r *run) do(ctx context.Context, t *task) {
	defer close(t.results)
	if r.Record != nil {
		if result := r.record(ctx, t); result != nil {
			t.results <- result
		}
		return
	}
	r.runCases(ctx, t, nil, func(result *Result) {
		if !result.EndedWell && ctx.Err() != nil {
			return // A case that was interrupted has no result.
		}
		if r.OnVerdict != nil {
			r.OnVerdict(result)
		}
		t.results <- result
	})
}

func (r *run) runCases(ctx context.Context, t *task, record *testrun.Grants, report func(*Result)) {
	r.pool.Run(ctx, t.file.File, t.cases, record, func(index int, v *testrun.Verdict, read []string) {
		r.mutex.Lock()
		for _, path := range read {
			t.file.Read[path] = true
		}
		r.mutex.Unlock()
		report(&Result{File: t.file, Case: &t.file.Cases[index], Verdict: v})
	})
}

func (r *run) accept(outcome *Outcome, result *Result) {
	if r.Update {
		result.takeUpdate()
	}
	outcome.Coverage.add(r.Files, result)
	result.Coverage = nil
	result.File.Results = append(result.File.Results, result)
	r.OnResult(result)
}

// Wrote reports whether the run itself changed the file at path.
func (f *File) Wrote(path string) bool {
	return slices.ContainsFunc(f.Results, func(r *Result) bool {
		return r.Updated != "" && path == f.Path || r.Recorded > 0 && path == r.Case.Replay
	})
}
