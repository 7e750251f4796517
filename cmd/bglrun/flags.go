package main

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"bgltools/cmd/internal/cli"
	"bgltools/runtime/host/disk"
	"bgltools/runtime/loader"
	"bgltools/runtime/session"
	"bgltools/schema/lists"
)

const usage = `bglrun runs a board. On a terminal it asks for the inputs that --input does not give.

Usage: bglrun [flags] FILE[#subgraph]

Exit codes: 0 done; 1 error; 2 bad usage or not a board; 3 waiting, step limit, timeout, or an invoked
board that reached no output; 130 cancelled.`

const examples = `  bglrun chat.bgl.json
  bglrun --mode invoke --input '{"name": "Ada"}' greet.bgl.json
  bglrun --start describe --trace 'tools.bgl.json#search'
  bglrun --secret GEMINI_KEY --record poem.har --input @topic.json poem.bgl.json
  OPENAI_BASE_URL=http://localhost:11434/v1 bglrun --model openai/llama3.2 chat.bgl.json
  bglrun --replay poem.har --input @topic.json --format jsonl poem.bgl.json
  bglrun --save-test 'greets Ada' --input '{"name": "Ada"}' greet.bgl.json
  bglrun --batch tickets.jsonl triage.bgl.json > queues.jsonl
  bglrun --state refund.db refund.bgl.json
  bglrun --resume refund.db --input '{"approved": true}' refund.bgl.json`

type commandLine struct {
	flags                                              *cli.Flags
	mode, start, format, config, record, replay, batch *string
	saveTest, state, resume                            *string
	inputs, kits                                       *[]string
	grants                                             cli.Grants
	trace, stream, resend                              *bool
	maxSteps, concurrency                              *int
	timeout                                            *time.Duration
}

func newCommandLine() commandLine {
	f := cli.NewFlags("bglrun", usage, examples)
	return commandLine{
		flags:       f,
		mode:        f.Choice("mode", "run until nothing is left to visit, or invoke as a component", "run", "invoke"),
		start:       f.String("start", "default", "the `LABEL` of the entry points"),
		inputs:      f.StringArray("input", nil, "a `JSON` object, @FILE, or @- for standard input; in run mode each answers one request"),
		format:      f.Choice("format", "text for a person, jsonl for every event, or json for the outputs alone", "text", "jsonl", "json"),
		batch:       f.String("batch", "", "invoke the board for each line of JSON in `FILE`, or in standard input for -"),
		concurrency: f.Int("concurrency", 0, "let `N` items of a map or lines of a batch work at once, and all their requests overlap; without it 8 do, and only model calls overlap, and GETs where no earlier item may change something"),
		trace:       f.Bool("trace", false, "print each visit too, with its inputs and results"),
		stream:      f.Bool("stream", false, "print a model's answer as it arrives, as is the default for text on a terminal"),
		maxSteps:    f.Int("max-steps", 0, "stop after `N` visits"),
		timeout:     f.Duration("timeout", 0, "stop after a `DURATION`, such as 30s or 5m"),
		kits:        f.StringArray("kit", nil, "a kit manifest `FILE` whose components the board may use; repeatable"),
		config:      f.String("config", "", "the config `FILE`, in place of the nearest "+loader.ConfigName),
		grants:      f.Grants(),
		record:      f.String("record", "", "write the HTTP traffic to a HAR `FILE`"),
		replay:      f.String("replay", "", "answer requests from a HAR `FILE`, with no network and no keys"),
		state:       f.String("state", "", "keep a journal of the run in a new `FILE`, so that it can go on after a question, a failure or a crash"),
		resume:      f.String("resume", "", "go on with the run whose journal is in `FILE`, on the board's current text"),
		resend:      f.Bool("resend", false, "with --resume, send the requests that it refused to send the last time"),
		saveTest:    f.String("save-test", "", "add the run to the board's tests as a case of that `NAME`, with its answers, outputs and traffic"),
	}
}

func (c commandLine) options(stdin io.Reader) (session.Options, error) {
	granted, err := c.grants.Options()
	granted.Record, granted.Replay = *c.record, *c.replay
	options := session.Options{Source: session.Source{Files: disk.Files{}}, Invoke: *c.mode == "invoke", Start: *c.start, Visits: *c.trace, Host: granted, Advise: cli.Advise}
	switch {
	case err != nil:
		return options, err
	case c.flags.NArg() != 1:
		return options, errors.New("give one board to run; see bglrun --help")
	case loader.IsRemote(c.flags.Arg(0)):
		return options, errors.New("the board must be a file: download it, or call its URL from an invoke node")
	case c.flags.Changed("save-test") && (*c.batch != "" || len(*c.kits) > 0 || *c.config != "" || c.grants.Model() != ""):
		return options, errors.New("--save-test takes no --batch, --kit, --config or --model: a case is one run, under the config that is nearest to its board")
	case c.flags.Changed("save-test") && (*c.saveTest == "" || strings.HasPrefix(*c.saveTest, "--")):
		return options, errors.New("--save-test takes the name of the case")
	case *c.maxSteps < 0 || *c.timeout < 0:
		return options, errors.New("--max-steps and --timeout cannot be negative")
	case c.flags.Changed("concurrency") && *c.concurrency < 1:
		return options, errors.New("--concurrency must be at least 1")
	}
	if *c.batch != "" {
		if len(*c.inputs) > 0 || c.flags.Changed("mode") && !options.Invoke || c.flags.Changed("format") && *c.format != "json" {
			return options, errors.New("--batch invokes the board on its own lines and prints json, so it takes no --input, and no other --mode or --format")
		}
		options.Invoke, *c.format = true, "json"
	}
	options.Concurrency, options.Model = *c.concurrency, c.grants.Model()
	options.Path, options.Fragment = disk.SplitFragment(c.flags.Arg(0), cli.Absolute)
	if c.flags.Changed("max-steps") {
		options.MaxSteps = c.maxSteps
	}
	if *c.config != "" {
		options.Config = cli.Absolute(*c.config)
	}
	options.Kits = lists.Map(*c.kits, cli.Absolute)
	for i, argument := range *c.inputs {
		values, err := readInput(argument, stdin)
		if err != nil {
			if !strings.HasPrefix(argument, "@") {
				argument = fmt.Sprint("number ", i+1) // Its text may hold a password.
			}
			return options, fmt.Errorf("--input %s: %w", argument, err)
		}
		options.Inputs = append(options.Inputs, values)
	}
	return options, nil
}
