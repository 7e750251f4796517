package main

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"time"

	"bgltools/analysis"
	"bgltools/cmd/internal/cli"
	"bgltools/runtime/host"
	"bgltools/runtime/serve"
	"bgltools/schema/lists"
)

const usage = `Usage: bglserve [flags] PATH ...

Serves boards over HTTP, and as MCP tools. A PATH is a board or a folder.
Callers need a key from BGLSERVE_KEY, which may hold several with commas. If it is not set, one is made up and printed.`

const examples = `  bglserve boards                          serve a folder at http://127.0.0.1:8080
  bglserve --mcp boards                    the command to give an assistant
  bglserve --store postgres://db/bgl boards    share the waiting runs with other servers`

type commandLine struct {
	flags                       *cli.Flags
	listen, store, config       *string
	mcp                         *bool
	keep, timeout               *time.Duration
	maxSteps, maxRuns, maxStore *int
	origins, kits               *[]string
	grants                      cli.Grants
}

func newCommandLine() *commandLine {
	f := cli.NewFlags("bglserve", usage, examples)
	return &commandLine{
		flags:    f,
		listen:   f.String("listen", "127.0.0.1:8080", "listen at `HOST:PORT`; port 0 takes a free one"),
		mcp:      f.Bool("mcp", false, "speak MCP on standard input and output, and do not listen"),
		store:    f.String("store", "", "keep waiting runs in a SQLite `FILE`, or at postgres://... (default .bgl/runs.db in the first PATH's folder)"),
		keep:     f.Duration("keep", 30*24*time.Hour, "keep a waiting run for this `DURATION` after its last turn, as in 48h"),
		timeout:  f.Duration("timeout", 5*time.Minute, "stop a request's run after this `DURATION`"),
		maxSteps: f.Int("max-steps", 1_000_000, "stop a request's run after `N` visits"),
		maxRuns:  f.Int("max-runs", 2_000, "refuse a request while `N` others are running"),
		maxStore: f.Int("max-store", 10_000, "refuse a new conversation while the kept ones take `MB` megabytes"),
		origins:  f.StringArray("allow-origin", nil, "let web pages from `ORIGIN` call, as in https://example.com; repeatable"),
		grants:   f.Grants(),
		kits:     f.StringArray("kit", nil, "load the kit manifest `FILE`; repeatable"),
		config:   f.String("config", "", "use this `FILE` in place of the nearest bgl.config.json"),
	}
}

func (c *commandLine) paths() []string { return lists.Map(c.flags.Args(), cli.Absolute) }

func (c *commandLine) checking() analysis.Options {
	options := analysis.Options{Kits: lists.Map(*c.kits, cli.Absolute)}
	if *c.config != "" {
		options.Config = cli.Absolute(*c.config)
	}
	return options
}

// options returns what the flags alone say.
func (c *commandLine) options() (serve.Options, error) {
	granted, err := c.grants.Options()
	if err == nil {
		_, err = host.New(granted)
	}
	return serve.Options{
		Snapshot: serve.Snapshot{Config: c.checking().Config, Kits: c.checking().Kits, Model: c.grants.Model()},
		Grants:   serve.Grants{Secrets: granted.Secrets, AllowHosts: granted.AllowHosts, TrustHosts: granted.TrustHosts},
		Timeout:  *c.timeout, MaxSteps: *c.maxSteps, Keep: *c.keep, MaxRuns: *c.maxRuns, Version: cli.Version(),
	}, errors.Join(err, c.mistake(granted))
}

func (c *commandLine) mistake(granted host.Options) error {
	switch {
	case c.flags.NArg() == 0:
		return errors.New("name a board or a folder; see bglserve --help")
	case *c.mcp && c.flags.Changed("listen"):
		return errors.New("--mcp does not listen; without it, MCP is served at /mcp")
	case slices.Contains(granted.Secrets, keyVariable):
		return fmt.Errorf("%s cannot be granted to a board", keyVariable)
	case *c.keep <= 0 || *c.timeout <= 0 || *c.maxSteps <= 0 || *c.maxRuns <= 0 || *c.maxStore <= 0:
		return errors.New("--keep, --timeout, --max-steps, --max-runs and --max-store must be more than 0")
	}
	for _, origin := range *c.origins {
		if parsed, err := url.Parse(origin); origin != "*" && (err != nil || origin != parsed.Scheme+"://"+parsed.Host) {
			return fmt.Errorf("--allow-origin takes a scheme and a host with no path, as in https://example.com, and not %q", origin)
		}
	}
	return nil
}
