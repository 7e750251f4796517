package main

import (
	"errors"
	"slices"

	"bgltools/analysis"
	"bgltools/analysis/batch"
	"bgltools/analysis/recorded"
	"bgltools/cmd/internal/cli"
	"bgltools/schema/lists"
)

const usage = `Usage: bglcheck [flags] [PATH ...]

Checks boards and kit manifests, without running their code or using the network.
A PATH is a file, a folder to search, or - for standard input. The default is the current folder.

Exit codes: 0 nothing at or above --fail-on, 1 findings, 2 the job could not be done.`

const examples = `  bglcheck                                 check every board in and below this folder
  bglcheck --show info chat.bgl.json       also show the entry points
  bglcheck --kit agent.kit.json boards     let the boards use a kit's components
  bglcheck --fix                           apply the safe fixes, and report what remains
  bglcheck --format sarif > bgl.sarif      write a report for code scanning
  bglcheck --since origin/main             report only what is new
  bglcheck --compatible-with v1.2.0        also report what would break that release's callers
  bglcheck --explain never-runs            describe a rule, or a component such as fetch`

// settings are what the command line asks for.
type settings struct {
	*cli.Flags
	format, show, failOn       *string
	starts, kits               []string
	config, stdinName, explain string
	fix, diff, onlyBoards      bool
}

func newSettings() *settings {
	s := &settings{Flags: cli.NewFlags("bglcheck", usage, examples)}
	s.format = s.Choice("format", "how findings are printed", "text", "json", "sarif", "github")
	s.show = s.Choice("show", "the lowest severity printed; info shows the entry points", "warning", "error", "info")
	s.failOn = s.Choice("fail-on", "the lowest severity that gives exit 1", "warning", "error")
	s.StringArrayVar(&s.starts, "start", nil, "also require an entry point for this `LABEL`; repeatable")
	s.StringArrayVar(&s.kits, "kit", nil, "a kit manifest `FILE` whose components the boards may use; repeatable")
	s.StringVar(&s.config, "config", "", "use this `FILE` in place of the nearest bgl.config.json")
	s.BoolVar(&s.fix, "fix", false, "apply the safe fixes")
	s.BoolVar(&s.diff, "diff", false, "print the safe fixes as a patch, and change nothing")
	s.BoolVar(&s.onlyBoards, "only-boards", false, "treat named files as if found in a folder; finding none exits 0")
	s.StringVar(&s.stdinName, "stdin-filename", "", "check standard input as the file at this `PATH`")
	s.String("since", "", "leave out the findings that the boards had at this Git `REVISION`")
	s.String("compatible-with", "", "report what would break a caller of the boards at this Git `REVISION`")
	s.StringVar(&s.explain, "explain", "", "describe the rule or the component of this `NAME`, and check nothing")
	return s
}

// job returns the part of the job that the command line decides.
func (s *settings) job() (*batch.Job, error) {
	job := &batch.Job{Paths: s.Args(), OnlyBoards: s.onlyBoards, StdinName: s.stdinName, Options: analysis.Options{Recordings: new(recorded.Library).Waiting(), Starts: s.starts}}
	switch {
	case len(job.Paths) == 0 && s.stdinName != "":
		job.Paths = []string{batch.Stdin}
	case len(job.Paths) == 0:
		job.Paths = []string{"."}
	case slices.Contains(job.Paths, ""):
		return nil, errors.New("a path is empty")
	case s.stdinName != "" && !slices.Contains(job.Paths, batch.Stdin):
		return nil, errors.New("--stdin-filename names standard input, so give - as a path")
	}
	switch {
	case s.fix && s.diff:
		return nil, errors.New("--fix applies the fixes and --diff only prints them: give one of the two")
	case s.fix:
		job.Mode = batch.Fix
	case s.diff:
		job.Mode = batch.Diff
	}
	job.Options.Kits = lists.Map(s.kits, cli.Absolute)
	if s.config != "" {
		job.Options.Config = cli.Absolute(s.config)
	}
	return job, nil
}

// severity reads a name that its flag has already checked.
func severity(name *string) analysis.Severity {
	level, _ := analysis.ParseSeverity(*name)
	return level
}
