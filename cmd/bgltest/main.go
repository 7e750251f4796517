// Command bgltest runs the tests of boards.
package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	"bgltools/analysis/batch"
	"bgltools/analysis/boardtests/results"
	"bgltools/analysis/boardtests/suite"
	"bgltools/analysis/project"
	"bgltools/analysis/report"
	"bgltools/cmd/internal/cli"
	"bgltools/runtime/host/disk"
	"bgltools/runtime/testrun"
	"bgltools/runtime/worker"
	"bgltools/schema"
	"bgltools/schema/words"
)

const exitFailed, exitInterrupted = 1, 130

func main() {
	debug.SetGCPercent(400)
	// A closed pipe becomes a write error, so that recordings and updates are still written.
	signal.Ignore(syscall.SIGPIPE)
	if len(os.Args) == 2 && os.Args[1] == worker.Flag {
		serveWorker()
		return
	}
	os.Exit(run(os.Args[1:], os.Stdout, os.Stderr))
}

func serveWorker() {
	cases := &testrun.Worker{Advise: cli.GrantAdvice.For}
	worker.Serve(cli.LimitMemory(context.Background()), os.Stdin, os.Stdout, func(ctx context.Context, parent *worker.Parent, job *testrun.Job) *testrun.Reply {
		return cases.Do(ctx, parent, job.Tests)
	})
}

// program is bgltest with its command line read.
type program struct {
	commandLine
	results.Options
	job            suite.Job
	stdout, stderr io.Writer
}

func run(args []string, stdout, stderr io.Writer) int {
	p := &program{commandLine: newCommandLine(), stdout: stdout, stderr: stderr}
	if code, done := p.flags.Read(args, stdout, stderr); done {
		return code
	}
	p.Options = results.Options{Folder: cli.Absolute("."), Color: cli.UseColor(stdout), Verbose: *p.verbose}
	if *p.format == "github" {
		p.Repository = batch.Repository(p.Folder)
	}
	var err error
	if p.job, err = p.commandLine.job(); err != nil {
		return p.refuse(err.Error())
	}
	paths, err := p.find()
	if err != nil {
		return p.refuse(err.Error())
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	if *p.watch {
		p.keepWatching(ctx)
		return exitInterrupted
	}
	if len(paths) == 0 {
		return p.refuse("no test found: the name of a test file ends in " + schema.TestSuffix)
	}
	_, code := p.test(ctx, paths)
	return code
}

func (p *program) find() ([]string, error) {
	return suite.Find(project.Finder{Files: disk.Files{}}, p.paths())
}

// test runs those files and reports on them. It returns the exit code too.
func (p *program) test(ctx context.Context, paths []string) (*suite.Outcome, int) {
	out, started := bufio.NewWriter(p.stdout), time.Now()
	printer, job := results.New(*p.format, out, p.Options), p.job
	job.Paths, job.OnResult = paths, func(result *suite.Result) {
		printer.Add(result)
		_ = out.Flush() // The error stays, for the last Flush.
		if result.RecordedAnew {
			p.note(fmt.Sprintf("%s: %q was recorded anew from its start, since it needs a credential that the recording hides", p.Name(result.File.Path), result.Case.Name))
		}
	}
	outcome := suite.Run(ctx, job)
	for _, file := range outcome.Files {
		for _, line := range p.Obstacles(file) {
			p.note(line)
		}
	}
	totals, code := results.Count(outcome.Files...), 0
	printer.End(outcome, time.Since(started))
	switch err := out.Flush(); {
	case ctx.Err() != nil:
		p.note("interrupted")
		return outcome, exitInterrupted
	case err != nil:
		code = p.refuse("cannot write the report: " + err.Error())
	case totals.Blocked > 0:
		code = cli.ExitUsage
	case totals.Failed > 0:
		code = exitFailed
	case totals.Passed == 0 && *p.pattern != "":
		code = p.refuse(fmt.Sprintf("no test found: no case's name matches %q", *p.pattern))
	case totals.Passed == 0:
		code = p.refuse("no test found: the test files have no cases")
	}
	return outcome, max(code, p.writeCoverage(outcome), p.pruneRecordings(outcome))
}

func (p *program) writeCoverage(outcome *suite.Outcome) int {
	if *p.coverage == "" {
		return 0
	}
	err := disk.Rewrite(cli.Absolute(*p.coverage), func(old string) (string, error) {
		// "bgltest --coverage a.bgltest.json" is an easy slip.
		if strings.HasPrefix(strings.TrimSpace(old), "{") {
			return "", fmt.Errorf("%s is not an LCOV file, and would be lost", *p.coverage)
		}
		return p.LCOV(&outcome.Coverage), nil
	})
	if err != nil {
		return p.refuse("cannot write the coverage: " + err.Error())
	}
	return 0
}

func (p *program) pruneRecordings(outcome *suite.Outcome) (code int) {
	if !*p.prune {
		return 0
	}
	for _, pruning := range suite.Prune(outcome) {
		switch name := p.Name(pruning.Path); {
		case pruning.Err != nil:
			code = p.refuse(pruning.Err.Error())
		case pruning.KeptFor != "":
			p.note(fmt.Sprintf("%s is not pruned, since not every case of %s ran and passed", name, p.Name(pruning.KeptFor)))
		case pruning.Dropped > 0:
			p.note(fmt.Sprintf("dropped %d unused %s from %s", pruning.Dropped, words.Plural(pruning.Dropped, "entry", "entries"), name))
		}
	}
	return code
}

func (p *program) note(message string) {
	for line := range strings.SplitSeq(p.Shorten(message), "\n") {
		fmt.Fprintln(p.stderr, "bgltest:", report.Inert(line))
	}
}

func (p *program) refuse(message string) int {
	p.note(message)
	return cli.ExitUsage
}
