// Command bglrun runs a board in a terminal.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	"bgltools/cmd/internal/cli"
	"bgltools/runtime"
	"bgltools/runtime/session"
	"bgltools/runtime/testrun"
	"bgltools/schema/printable"
	"bgltools/schema/words"
)

func main() {
	// Loading a board makes little garbage, so early collections would only cost time.
	debug.SetGCPercent(400)
	// A closed pipe becomes a write error, so that the recording is still finished.
	signal.Ignore(syscall.SIGPIPE)
	os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// A reader that has stopped reading must not keep a stopped run alive.
const finalOutputLimit = 3 * time.Second

func run(args []string, stdin *os.File, stdout, stderr io.Writer) int {
	command := newCommandLine()
	if code, done := command.flags.Read(args, stdout, stderr); done {
		return code
	}
	options, err := command.options(stdin)
	if err != nil {
		return refuse(stderr, err)
	}
	prepareHeap(options.Path)
	ctx, stop := signal.NotifyContext(cli.LimitMemory(context.Background()), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	if *command.timeout > 0 {
		ctx, stop = context.WithTimeout(ctx, *command.timeout)
		defer stop()
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	screen := newScreen(stdout, stderr, cancel)
	asks := *command.batch != "-" && cli.IsTerminal(stdin) && cli.IsTerminal(stderr)
	text := textPrinter{screen: screen, asks: asks}
	format := map[string]printer{"text": text, "jsonl": jsonlPrinter{text, *command.trace}, "json": jsonPrinter{text}}[*command.format]
	options.Emit = format.event
	options.Deltas = *command.stream || !command.flags.Changed("stream") && *command.format == "text" && cli.IsTerminal(stderr)
	var lines *batch
	status := func() string { return "" }
	if *command.batch != "" {
		source, err := openNamed(*command.batch, stdin)
		if err != nil {
			return refuse(stderr, fmt.Errorf("--batch %s: %w", *command.batch, err))
		}
		defer source.Close()
		lines = newBatch(source, screen)
		options.Emit = lines.event
		options.Batch, status = &session.Batch{Next: lines.next, OnEnd: lines.lineEnded}, lines.progress
	}
	prompter := newPrompter(stdin, screen, cancel)
	if asks {
		options.Ask, options.Host.AskSecret = prompter.askForm, prompter.askSecret
	}
	var capture *testrun.Capture
	if *command.saveTest != "" {
		capture = testrun.NewCapture(&options)
	}
	state, err := openState(command, &options)
	if err != nil {
		return refuse(stderr, err)
	}
	s, err := session.New(options)
	if err != nil {
		state.discard()
		return refuse(stderr, err)
	}
	if state != nil {
		stopWatching := context.AfterFunc(ctx, func() { state.awaitAnotherSignal(screen) })
		defer stopWatching()
	}

	screen.showProgress(ctx, func() string { return status() + state.progress() })
	result := s.Run(ctx)
	if ctx.Err() != nil {
		time.AfterFunc(finalOutputLimit, func() { os.Exit(result.ExitCode()) })
	}
	prompter.close()
	if lines == nil || result.Reason != runtime.Done {
		format.end(result)
	}
	for i := len(options.Inputs) - result.UnusedInputs; i < len(options.Inputs); i++ {
		screen.note(printable.Line(s.MaskText(describeUnused(i, options.Inputs[i]))))
	}
	if result.SetAside != "" {
		screen.note(printable.Line(fmt.Sprintf("The run did not finish, so the earlier %s is kept. This run's recording is %s.", *command.record, cli.ShortPath(result.SetAside))))
	}
	var unsaved error
	linesFailed := lines != nil && result.Reason == runtime.Done && lines.failed.Load() > 0
	if linesFailed {
		screen.note(fmt.Sprintf("%d of %s failed.", lines.failed.Load(), words.Count(int(lines.done.Load()), "line")))
	}
	if state != nil {
		unsaved = state.close(screen, result, linesFailed)
	}
	if capture != nil {
		notes, err := saveTest(ctx, capture.End(s, result), *command.saveTest)
		unsaved = errors.Join(unsaved, err)
		for _, note := range notes {
			screen.note(note)
		}
	}
	if err := screen.close(); err != nil {
		fmt.Fprintf(stderr, "bglrun: the run was stopped, since its results cannot be written: %v\n", errors.Unwrap(err))
		return 1
	}
	if unsaved != nil {
		return refuse(stderr, unsaved)
	}
	if linesFailed {
		return 1
	}
	return result.ExitCode()
}

func refuse(stderr io.Writer, err error) int {
	for line := range strings.SplitSeq(err.Error(), "\n") {
		fmt.Fprintf(stderr, "bglrun: %s\n", printable.Line(line))
	}
	return cli.ExitUsage
}
