package main

import (
	"errors"
	"fmt"
	"regexp"
	"runtime"

	"bgltools/analysis/boardtests/results"
	"bgltools/analysis/boardtests/suite"
	"bgltools/cmd/internal/cli"
	"bgltools/runtime/host"
	"bgltools/runtime/host/disk"
	"bgltools/runtime/testrun"
	"bgltools/schema/lists"
	"bgltools/schema/testfile"
)

const usage = `bgltest runs the *.bgltest.json files under its paths, or under the current folder.
Unless it is recording, it opens no connection, and every secret is a placeholder.

Usage: bgltest [flags] [PATH ...]

Exit codes: 0 all passed; 1 a case failed; 2 bad usage, a mistake in a test file, or no test found; 130 interrupted.`

const examples = `  bgltest
  bgltest --run 'urgent|down' triage.bgltest.json
  bgltest --record --update --secret GEMINI_KEY
  bgltest --format junit --coverage lcov.info > report.xml
  bgltest --watch`

type commandLine struct {
	flags                                 *cli.Flags
	format, pattern, coverage             *string
	update, record, prune, watch, verbose *bool
	jobs                                  *int
	grants                                cli.Grants
}

func newCommandLine() commandLine {
	f := cli.NewFlags("bgltest", usage, examples)
	return commandLine{
		flags:    f,
		format:   f.Choice("format", "text for a person, json or junit for a program, or github for annotations", results.Formats...),
		pattern:  f.String("run", "", "run only the cases whose name holds a match of the regular expression `PATTERN`"),
		verbose:  f.BoolP("verbose", "v", false, "list the cases that pass too"),
		update:   f.Bool("update", false, "rewrite expect.outputs where a case has it and it differs"),
		record:   f.Bool("record", false, "send the requests that a recording lacks, and add them to it; only then do the three grants apply"),
		grants:   f.Grants(),
		prune:    f.Bool("prune", false, "drop the entries that no case uses from each recording whose cases all ran and passed"),
		coverage: f.String("coverage", "", "write the coverage of nodes and wires to `FILE`, as LCOV"),
		watch:    f.Bool("watch", false, "keep running, and run again the tests that a saved file affects"),
		jobs:     f.Int("jobs", 0, "run at most `N` cases at once, in place of one for each processor"),
	}
}

// job returns all of the job but its paths and its printer.
func (c commandLine) job() (suite.Job, error) {
	job := suite.Job{Files: disk.Files{}, Update: *c.update, Model: c.grants.Model(), Workers: runtime.GOMAXPROCS(0)}
	granted, err := c.grants.Options()
	if err != nil {
		return job, err
	}
	if _, err := host.New(granted); err != nil {
		return job, err
	}
	if *c.record {
		job.Record = &testrun.Grants{Secrets: granted.Secrets, AllowHosts: granted.AllowHosts, TrustHosts: granted.TrustHosts}
	}
	if c.flags.Changed("jobs") {
		if *c.jobs < 1 {
			return job, errors.New("--jobs must be at least 1")
		}
		job.Workers = min(*c.jobs, 256)
	}
	pattern, err := regexp.Compile(*c.pattern)
	if err != nil {
		return job, fmt.Errorf("--run: %w", err)
	}
	job.Selects = func(_ *testfile.File, one *testfile.Case) bool {
		return one.Name == *c.pattern || pattern.MatchString(one.Name)
	}
	return job, nil
}

func (c commandLine) paths() []string {
	if c.flags.NArg() == 0 {
		return []string{cli.Absolute(".")}
	}
	return lists.Map(c.flags.Args(), cli.Absolute)
}
