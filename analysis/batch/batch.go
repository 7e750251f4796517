// Package batch checks and mends many files at once: it is bglcheck without its flags and its terminal.
package batch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"bgltools/analysis"
	"bgltools/analysis/project"
	"bgltools/analysis/report"
	"bgltools/analysis/revision"
	"bgltools/schema/jsontree"
	"bgltools/schema/lists"
)

const (
	// A checker keeps the called boards that it has read, so it is replaced after this many files.
	filesPerChecker = 500
	// Files of more bytes than this are parsed and checked one at a time.
	largeFile = 8 << 20
)

// Mode says what is done with safe fixes.
type Mode uint8

const (
	// Check leaves them.
	Check Mode = iota
	// Fix applies them, and then checks what remains. Standard input is copied to Output with its fixes.
	Fix
	// Diff writes them to Output as a patch, and checks the files as they are.
	Diff
)

// Job is one run of the checker.
type Job struct {
	// Paths are files, folders and Stdin, as the user gave them. Folder is the one that they are relative to.
	Paths  []string
	Folder string
	// OnlyBoards treats named files as if they were found in Folder.
	OnlyBoards bool
	Mode       Mode
	Options    analysis.Options
	// Since, if set, is the revision whose findings are left out. CompatibleWith is the one whose callers must go on working.
	Since, CompatibleWith *revision.Revision

	Disk  Disk
	Stdin io.Reader
	// StdinName is the path that standard input is checked as, or "".
	StdinName string

	Report *report.Report
	Output io.Writer
	// Notify is told of each failure and each mended file, in one line that may hold any character.
	Notify func(message string)
	// Progress is told how far the work is. The verb is "fixing" or "checking".
	Progress func(verb string, done, total int)
}

// run is a Job under way.
type run struct {
	*Job
	// folders has each path that is a folder, and the folder of each other one.
	folders []string
	// input is standard input, once it was read.
	input    *[]byte
	notified map[string]bool
	large    sync.Mutex
	// earlier checks the revision Since. Each part of the targets has a new one.
	earlier *analysis.Checker
}

// Run does the job. What could not be done goes to Notify and marks the report's totals as
// incomplete, and the rest is still done. The error is that of ctx, or of writing the results.
func (j *Job) Run(ctx context.Context) error {
	go analysis.Prepare()
	r := &run{Job: j, notified: map[string]bool{}}
	targets := r.findTargets()
	kits := sync.OnceValue(func() *project.KitSearch { return project.NewKitSearch(j.Disk, r.workspace()...) })
	j.Options.LocalKit = func(nodeType string) string { return kits().Find(nodeType) }
	// Every file is mended before any is checked, since one may call another.
	if j.Mode != Check {
		if err := r.each(ctx, "fixing", targets, r.fix); err != nil {
			return err
		}
	}
	if j.Mode == Fix && r.input != nil {
		if _, err := j.Output.Write(*r.input); err != nil {
			return err
		}
	}
	targets = r.addEarlier(targets)
	if err := r.each(ctx, "checking", targets, r.check); err != nil {
		return err
	}
	totals := &j.Report.Totals
	if totals.Boards == 0 && !totals.Incomplete && !j.OnlyBoards {
		r.fail(fmt.Errorf("no board found in %s (hidden folders, node_modules and the config's \"exclude\" are skipped)", strings.Join(j.Paths, ", ")))
	}
	if totals.Boards == 0 && totals.Incomplete {
		return nil // An empty report would read as a clean one.
	}
	return j.Report.Close()
}

// outcome is what the work on one file leaves to report. Any of it may be absent.
type outcome struct {
	section *report.Section
	patch   string
	notice  string
	err     error
}

type work func(context.Context, *analysis.Checker, *board) outcome

// each works on the targets in parallel, and reports the outcomes in order.
func (r *run) each(ctx context.Context, verb string, targets []target, do work) error {
	done := 0
	r.Progress(verb, done, len(targets))
	for part := range slices.Chunk(targets, filesPerChecker) {
		checker := r.newChecker()
		for result := range inOrder(len(part), runtime.GOMAXPROCS(0), func(i int) outcome { return r.attempt(ctx, checker, part[i], do) }) {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			if err := r.report(result); err != nil {
				return err
			}
			done++
			r.Progress(verb, done, len(targets))
		}
	}
	return nil
}

func (r *run) newChecker() *analysis.Checker {
	options := r.Options
	if r.Since != nil {
		r.earlier = analysis.NewChecker(r.Since, options)
	}
	if r.CompatibleWith != nil {
		options.Earlier = r.CompatibleWith
	}
	return analysis.NewChecker(r.Disk, options)
}

// scratches spares each file fresh memory for its tree. Nothing keeps a tree past its outcome, which is only text.
var scratches = sync.Pool{New: func() any { return new(jsontree.Scratch) }}

func (r *run) attempt(ctx context.Context, checker *analysis.Checker, t target, do work) (result outcome) {
	defer func() {
		if cause := recover(); cause != nil {
			result.err = fmt.Errorf("%s: the checker crashed, which is a fault in it: %v", t.name, cause)
		}
	}()
	content, err := r.read(t)
	if errors.Is(err, fs.ErrNotExist) && t.wasThere {
		return r.reportGone(ctx, checker, t)
	} else if err != nil && t.mayPassOver(err) {
		return outcome{}
	} else if err != nil {
		return outcome{err: err}
	}
	scratch := scratches.Get().(*jsontree.Scratch)
	if len(content) > largeFile {
		r.large.Lock()
		defer r.large.Unlock()
	} else {
		defer scratches.Put(scratch) // It keeps the file's text alive, so that of a large file is dropped.
	}
	b, err := t.parse(content, scratch)
	if b == nil && err == nil && t.wasThere {
		return r.reportGone(ctx, checker, t)
	} else if b == nil {
		return outcome{err: err}
	}
	// Without its config or its kits, a board would get findings that are not true.
	if err := checker.Setup(t.path).Err; err != nil {
		return outcome{err: err}
	}
	return do(ctx, checker, b)
}

func (r *run) check(ctx context.Context, checker *analysis.Checker, b *board) outcome {
	findings, err := checker.Check(ctx, b.doc)
	file := report.File{Name: b.name, Doc: b.doc, Findings: findings}
	if r.Since != nil {
		file.Findings, file.Old = r.newFindings(ctx, b.doc, findings)
	}
	return outcome{section: r.Report.Render(file), err: b.blame(err)}
}

// reportGone is for a file of the revision CompatibleWith that is no board now.
func (r *run) reportGone(ctx context.Context, checker *analysis.Checker, t target) outcome {
	doc, err := r.CompatibleWith.Open(t.path)
	if err != nil || !doc.IsBoard() {
		return outcome{}
	}
	findings, err := checker.CheckGone(ctx, doc)
	return outcome{section: r.Report.Render(report.File{Name: t.name, Doc: doc, Findings: findings}), err: t.blame(err)}
}

// blame puts the file's name before each of the errors that err joins.
func (t target) blame(err error) error {
	return errors.Join(lists.Map(causes(err), func(cause error) error { return fmt.Errorf("%s: %w", t.name, cause) })...)
}

func causes(err error) (all []error) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, cause := range joined.Unwrap() {
			all = append(all, causes(cause)...)
		}
	} else if err != nil {
		all = []error{err}
	}
	return all
}

func (r *run) report(result outcome) (err error) {
	if result.patch != "" {
		_, err = io.WriteString(r.Output, result.patch)
	}
	if result.section != nil {
		err = r.Report.Add(result.section)
	}
	if result.notice != "" {
		r.Notify(result.notice)
	}
	r.fail(result.err)
	return err
}

// fail reports each failure once, however many files meet it.
func (r *run) fail(err error) {
	for _, cause := range causes(err) {
		r.Report.Totals.Incomplete = true
		if message := cause.Error(); !r.notified[message] {
			r.notified[message] = true
			r.Notify(r.shorten(message))
		}
	}
}

// shorten makes the first absolute path in a message relative to the job's folder.
func (r *run) shorten(message string) string {
	return strings.TrimPrefix(strings.Replace(" "+message, " "+r.Folder+string(filepath.Separator), " ", 1), " ")
}
