// Command bglget downloads the kits and remote boards that a project's boards need.
package main

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"bgltools/analysis/download"
	"bgltools/cmd/internal/cli"
	"bgltools/runtime/host"
	"bgltools/runtime/host/disk"
	"bgltools/runtime/loader"
	"bgltools/schema/printable"
	"bgltools/schema/words"
)

const usage = `bglget downloads what boards need and lack: Breadboard's agent kit, and the remote boards that they name.
It saves them under third_party/ beside bgl.config.json, and lists them there, so that checks and runs download nothing.

Usage: bglget [flags] [PATH ...]

Exit codes: 0 done; 1 a download failed, and no file was changed; 2 bad usage.`

const examples = `  bglget                                     for all boards in and below this folder
  bglget --dry-run boards/agent.bgl.json     only list what that board lacks
  bglget --kit https://kits.example/my.kit.json`

func main() { os.Exit(run(os.Args[1:], os.Stdout, os.Stderr)) }

func run(args []string, stdout, stderr io.Writer) int {
	flags := cli.NewFlags("bglget", usage, examples)
	kits := flags.StringArray("kit", nil, "also download the kit manifest at `URL`; repeatable")
	dryRun := flags.Bool("dry-run", false, "only list what is lacking, without downloading or writing")
	update := flags.Bool("update", false, "download again what was downloaded before")
	hosts := flags.StringArray("allow-host", nil, "allow downloads from a loopback, private or link-local `HOST`; repeatable")
	if code, done := flags.Read(args, stdout, stderr); done {
		return code
	}
	fail := func(code int, err error) int {
		if advice := cli.Advise(err); advice != "" {
			err = fmt.Errorf("%w; %s", err, advice)
		}
		fmt.Fprintln(stderr, "bglget:", printable.Text(err.Error()))
		return code
	}
	files := loader.Cached(disk.Files{})
	byConfig, err := findBoards(files, flags.Args(), len(*kits) > 0)
	if err != nil {
		return fail(cli.ExitUsage, err)
	}
	network, err := host.New(host.Options{AllowHosts: *hosts})
	if err != nil {
		return fail(cli.ExitUsage, err)
	}
	defer network.Close()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	var plans []*download.Plan
	for _, config := range slices.Sorted(maps.Keys(byConfig)) {
		request := download.Request{Files: files, ConfigPath: config, Boards: byConfig[config], Kits: *kits, Update: *update}
		if !*dryRun {
			request.Fetch = network.Fetch
		}
		plan, err := download.NewPlan(ctx, request)
		if err != nil {
			defer fmt.Fprintln(stderr, "No file was changed. If a board cannot be had, name the others: bglget PATH ...")
			return fail(1, err)
		}
		plans = append(plans, plan)
	}
	if !*dryRun {
		if err := download.Apply(plans...); err != nil {
			return fail(1, err)
		}
	}
	report(plans, *dryRun, stdout, stderr)
	return 0
}

func report(plans []*download.Plan, dryRun bool, stdout, stderr io.Writer) {
	count := 0
	for _, plan := range plans {
		for _, file := range plan.Files {
			count++
			fmt.Fprintln(stdout, printable.Line(file.URL+" -> "+cli.ShortPath(file.Path)))
		}
		for _, note := range words.Distinct(plan.Notes) {
			fmt.Fprintln(stderr, printable.Line(note))
		}
	}
	switch {
	case !slices.ContainsFunc(plans, func(plan *download.Plan) bool { return !plan.IsEmpty() }):
		fmt.Fprintln(stderr, "Nothing is lacking.")
	case dryRun:
		fmt.Fprintf(stderr, "Would download %s, and what those name in turn, and list them in %s.\n", words.Count(count, "file"), loader.ConfigName)
	default:
		fmt.Fprintf(stderr, "Downloaded %s; %s points to the copies. %s\n", words.Count(count, "file"), loader.ConfigName, download.Warning)
	}
}
