// Command bglcheck checks boards from a terminal or in CI.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"syscall"

	"bgltools/analysis/batch"
	"bgltools/analysis/report"
	"bgltools/analysis/revision"
	"bgltools/cmd/internal/cli"
)

const (
	exitFindings    = 1
	exitInterrupted = 130
)

func main() {
	putOffCollection()
	// A closed pipe then fails a write, rather than ending the program without a word.
	signal.Ignore(syscall.SIGPIPE)
	os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// putOffCollection lets the heap reach 64 MB before the first collection, which a few hundred boards never need.
func putOffCollection() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetMemoryLimit(2 << 30)
	debug.SetGCPercent(1600)
	// This runs once the first collection has freed the array.
	runtime.AddCleanup(new([32]byte), func(percent int) { debug.SetGCPercent(percent) }, 400)
}

func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	s := newSettings()
	if code, done := s.Read(args, stdout, stderr); done {
		return code
	}
	screen := newConsole(stdout, stderr, cli.IsTerminal(stderr) && os.Getenv("TERM") != "dumb")
	defer screen.close()
	code, err := s.run(stdin, screen)
	if failed := screen.flush(); failed != nil {
		err = fmt.Errorf("cannot write the results: %w", cmp.Or(errors.Unwrap(failed), failed))
	}
	switch {
	case errors.Is(err, context.Canceled):
		screen.notify("interrupted; each file is either fixed or as it was")
		return exitInterrupted
	case err != nil:
		screen.notify(err.Error())
		return cli.ExitUsage
	}
	return code
}

func (s *settings) run(stdin io.Reader, screen *console) (code int, err error) {
	job, err := s.job()
	if err != nil {
		return 0, err
	}
	if job.Folder, err = os.Getwd(); err != nil {
		return 0, fmt.Errorf("cannot find the current folder: %w", err)
	}
	if s.Changed("explain") {
		return 0, explain(s.explain, job, screen.results())
	}
	defer func() { err = errors.Join(err, job.Since.Close(), job.CompatibleWith.Close()) }()
	if job.Since, err = s.openRevision("since", job); err != nil {
		return 0, err
	}
	if job.CompatibleWith, err = s.openRevision("compatible-with", job); err != nil {
		return 0, err
	}
	readsStdin := slices.Contains(job.Paths, batch.Stdin)
	job.Disk, job.Stdin, job.Output, job.Notify = batch.System{}, stdin, screen.results(), screen.notify
	job.Progress = screen.progress
	job.Report = s.newReport(job.Folder, screen, s.diff || s.fix && readsStdin)

	ctx := context.Background()
	if s.fix && !readsStdin {
		// A write that has begun is finished, so that no temporary file stays. A second signal ends the program at once.
		var stop func()
		ctx, stop = signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
		context.AfterFunc(ctx, stop)
		defer stop()
	}
	switch err := job.Run(ctx); {
	case err != nil:
		return 0, err
	case job.Report.Totals.Incomplete:
		return cli.ExitUsage, nil
	case job.Report.Totals.Reaches(severity(s.failOn)):
		return exitFindings, nil
	}
	return 0, nil
}

// newReport prints on standard output, unless a patch or a fixed board takes that.
func (s *settings) newReport(folder string, screen *console, outputTaken bool) *report.Report {
	options := report.Options{Format: *s.format, Show: severity(s.show), Color: cli.UseColor(screen.stdout), Folder: folder}
	if options.Format == "sarif" || options.Format == "github" {
		options.Version, options.Repository = cli.Version(), batch.Repository(folder)
	}
	out := screen.results()
	if outputTaken {
		out, options.Color = screen.remarks(), cli.UseColor(screen.stderr)
	}
	return report.New(out, screen.notify, options)
}

// openRevision returns nil if the flag was not given. The repository is that of the first path.
func (s *settings) openRevision(flag string, job *batch.Job) (*revision.Revision, error) {
	if !s.Changed(flag) {
		return nil, nil
	}
	folder := cli.Absolute(job.Paths[0])
	for !(batch.System{}).IsFolder(folder) && folder != filepath.Dir(folder) {
		folder = filepath.Dir(folder)
	}
	opened, err := revision.Open(folder, s.Lookup(flag).Value.String())
	if err != nil {
		return nil, fmt.Errorf("--%s: %w", flag, err)
	}
	return opened, nil
}
