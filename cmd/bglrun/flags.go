package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"bgltools/cmd/internal/cli"
	"bgltools/runtime/host/disk"
	"bgltools/runtime/loader"
	"bgltools/runtime/session"
	"bgltools/schema/jsontree"
	"bgltools/schema/printable"
	"bgltools/schema/value"
)

const usage = `bglrun runs a board. On a terminal it asks for the inputs that --input does not give.

Usage: bglrun [flags] FILE[#subgraph]

Exit codes: 0 done; 1 error; 2 bad usage or not a board; 3 waiting, step limit, timeout, or an invoked
board that reached no output; 130 cancelled.`

const examples = `  bglrun chat.bgl.json
  bglrun --mode invoke --input '{"name": "Ada"}' greet.bgl.json
  bglrun --start describe --trace 'tools.bgl.json#search'
  bglrun --secret GEMINI_KEY --record poem.har --input @topic.json poem.bgl.json
  bglrun --replay poem.har --input @topic.json --format jsonl poem.bgl.json`

type commandLine struct {
	flags                                       *cli.Flags
	mode, start, format, config, record, replay *string
	inputs, kits                                *[]string
	grants                                      cli.Grants
	trace                                       *bool
	maxSteps                                    *int
	timeout                                     *time.Duration
}

func newCommandLine() commandLine {
	f := cli.NewFlags("bglrun", usage, examples)
	return commandLine{
		flags:    f,
		mode:     f.Choice("mode", "run until nothing is left to visit, or invoke as a component", "run", "invoke"),
		start:    f.String("start", "default", "the `LABEL` of the entry points"),
		inputs:   f.StringArray("input", nil, "a `JSON` object, @FILE, or @- for standard input; in run mode each answers one request"),
		format:   f.Choice("format", "how events are printed", "text", "jsonl"),
		trace:    f.Bool("trace", false, "print the visits too"),
		maxSteps: f.Int("max-steps", 0, "stop after `N` visits"),
		timeout:  f.Duration("timeout", 0, "stop after a `DURATION`, such as 30s or 5m"),
		kits:     f.StringArray("kit", nil, "a kit manifest `FILE` whose components the board may use; repeatable"),
		config:   f.String("config", "", "the config `FILE`, in place of the nearest "+loader.ConfigName),
		grants:   f.Grants(),
		record:   f.String("record", "", "write the HTTP traffic to a HAR `FILE`"),
		replay:   f.String("replay", "", "answer requests from a HAR `FILE`, with no network and no keys"),
	}
}

func (c commandLine) options(stdin io.Reader) (session.Options, error) {
	granted, err := c.grants.Options()
	granted.Record, granted.Replay = *c.record, *c.replay
	options := session.Options{Files: disk.Files{}, Invoke: *c.mode == "invoke", Start: *c.start, Visits: *c.trace, Host: granted, Advise: cli.Advise}
	switch {
	case err != nil:
		return options, err
	case c.flags.NArg() != 1:
		return options, errors.New("give one board to run; see bglrun --help")
	case loader.IsRemote(c.flags.Arg(0)):
		return options, errors.New("the board must be a file: download it, or call its URL from an invoke node")
	case *c.maxSteps < 0 || *c.timeout < 0:
		return options, errors.New("--max-steps and --timeout cannot be negative")
	}
	options.Path, options.Fragment = splitFragment(c.flags.Arg(0))
	if c.flags.Changed("max-steps") {
		options.MaxSteps = c.maxSteps
	}
	if *c.config != "" {
		options.Config = cli.Absolute(*c.config)
	}
	for _, kit := range *c.kits {
		options.Kits = append(options.Kits, cli.Absolute(kit))
	}
	for _, argument := range *c.inputs {
		values, err := readInput(argument, stdin)
		if err != nil {
			if !strings.HasPrefix(argument, "@") {
				argument = printable.Cut(argument, 60)
			}
			return options, fmt.Errorf("--input %s: %w", argument, err)
		}
		options.Inputs = append(options.Inputs, values)
	}
	return options, nil
}

// splitFragment allows for a "#" in the name of a file or a folder.
func splitFragment(argument string) (path, fragment string) {
	for end := len(argument); end > 0; end = strings.LastIndexByte(argument[:end], '#') {
		if info, err := os.Stat(argument[:end]); err == nil && !info.IsDir() {
			return cli.Absolute(argument[:end]), strings.TrimPrefix(argument[end:], "#")
		}
	}
	return cli.Absolute(argument), ""
}

func readInput(argument string, stdin io.Reader) (*value.Object, error) {
	text := argument
	if path, isFile := strings.CutPrefix(argument, "@"); isFile {
		content, err := readNamed(path, stdin)
		if err != nil {
			return nil, err
		}
		if text, err = loader.Text(content); err != nil {
			return nil, err
		}
	}
	parsed, err := jsontree.Decode(text)
	if err != nil {
		return nil, fmt.Errorf("not valid JSON: %w", err)
	}
	values, ok := parsed.(*value.Object)
	if !ok {
		return nil, errors.New(`it must be a JSON object of values by port name, such as {"text": "hi"}`)
	}
	return values, nil
}

// readNamed takes a pipe too, since it is the user who names it.
func readNamed(path string, stdin io.Reader) ([]byte, error) {
	if path == "-" {
		return disk.ReadStream("standard input", stdin)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer file.Close()
	return disk.ReadStream(path, file)
}
