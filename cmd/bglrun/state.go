package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"regexp"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/pflag"

	"bgltools/cmd/internal/cli"
	"bgltools/runtime"
	"bgltools/runtime/journal"
	"bgltools/runtime/journal/sqlite"
	"bgltools/runtime/session"
	"bgltools/schema/printable"
	"bgltools/schema/words"
)

// state is the journal of --state or --resume.
type state struct {
	command commandLine
	file    *sqlite.File
	journal *journal.Journal
}

// openState makes or opens the journal that the flags name, and sets up options for it. It returns nil if they name none.
func openState(command commandLine, options *session.Options) (*state, error) {
	s := &state{command: command}
	flag, open := "--state", sqlite.Create
	switch {
	case command.flags.Changed("state") && command.flags.Changed("resume"):
		return nil, errors.New("give --state to begin a run, or --resume to go on with one; that adds to the same file")
	case *command.resend && !command.flags.Changed("resume"):
		return nil, errors.New("--resend goes with --resume")
	case command.flags.Changed("resume") && (*command.record != "" || *command.saveTest != ""):
		return nil, errors.New("--resume takes no --record or --save-test: they would lack the requests that the journal answers")
	case command.flags.Changed("resume"):
		flag, open = "--resume", sqlite.Open
	case !command.flags.Changed("state"):
		return nil, nil
	}
	var err error
	if s.file, err = open(s.path()); errors.Is(err, fs.ErrExist) {
		err = errors.New("the file exists; go on with its run by --resume, or name a new file")
	} else if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	} else if err == nil {
		err = s.attach(options)
	}
	if err != nil {
		s.discard()
		return nil, fmt.Errorf("%s %s: %w", flag, s.path(), err)
	}
	return s, nil
}

func (s *state) path() string { return cmp.Or(*s.command.state, *s.command.resume) }

func (s *state) attach(options *session.Options) error {
	past, err := s.file.ReadLine(0)
	if err != nil {
		return err
	}
	s.journal, err = journal.New(journal.Options{Past: past, ReadLine: s.file.ReadLine, Write: s.file.Write, Resend: *s.command.resend})
	if err != nil {
		return err
	}
	options.Journal, options.Advise = s.journal, s.advise
	asked := journal.Mode{Invoke: options.Invoke, Batch: *s.command.batch != "", Start: options.Start}
	if *s.command.state != "" {
		return s.journal.SetMode(asked)
	}
	begun, known := s.journal.Mode()
	switch flags := s.command.flags; {
	case !known:
		return errors.New("the journal holds no run of bglrun")
	case begun.Batch && !asked.Batch:
		return errors.New("its run is a batch: give it the same lines again, with --batch")
	case !begun.Batch && asked.Batch:
		return errors.New("its run is no batch")
	case flags.Changed("mode") && asked.Invoke != begun.Invoke, flags.Changed("start") && asked.Start != begun.Start:
		return errors.New("its run has another mode or label: leave out --mode and --start")
	}
	options.Invoke, options.Start = begun.Invoke, begun.Start
	return nil
}

func (s *state) advise(err error) string {
	if _, isRefusal := errors.AsType[*journal.Refusal](err); isRefusal {
		return "if it is safe to send, add --resend"
	}
	return cli.Advise(err)
}

// discard closes the file of a run that cannot start, and removes it if it is new. s may be nil.
func (s *state) discard() {
	if s == nil || s.file == nil {
		return
	}
	_ = s.file.Close()
	if *s.command.state != "" {
		_ = os.Remove(s.path())
	}
}

// progress adds to the progress line. s may be nil.
func (s *state) progress() string {
	if s == nil || s.journal.Reused() == 0 {
		return ""
	}
	return ", " + s.reused()
}

func (s *state) reused() string {
	count := s.journal.Reused()
	return fmt.Sprintf("%d %s reused", count, words.Plural(count, "reply", "replies"))
}

// awaitAnotherSignal tells the user why a stopped run has not ended, and lets one more signal end it at once.
func (s *state) awaitAnotherSignal(screen *screen) {
	if !s.journal.Sending() {
		return
	}
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	time.AfterFunc(200*time.Millisecond, func() { // Most replies come sooner.
		if s.journal.Sending() {
			screen.note("Waiting for the reply to a request that changes something. Ctrl-C now leaves its outcome unknown.")
		}
	})
	<-signals
	os.Exit(session.Result{End: runtime.End{Reason: runtime.Cancelled}}.ExitCode())
}

// close closes the file, and tells a person how to go on with a run that has not finished.
func (s *state) close(screen *screen, result session.Result, linesFailed bool) error {
	if *s.command.format == "text" || *s.command.batch != "" {
		if s.journal.Reused() > 0 {
			screen.note(fmt.Sprintf("From the journal: %s.", s.reused()))
		}
		if result.Reason != runtime.Done || linesFailed {
			screen.note("To go on: " + printable.Line(s.nextCommand(result.Reason)))
		}
	}
	return s.file.Close()
}

// nextCommand returns this command as it must be to go on. It leaves out the answers, which are in the journal or are passwords.
func (s *state) nextCommand(reason runtime.Reason) string {
	command := []string{"bglrun", "--resume", shellWord(s.path())}
	s.command.flags.Visit(func(flag *pflag.Flag) {
		switch flag.Name {
		case "state", "resume", "resend", "input", "mode", "start", "record", "save-test":
			return
		case "max-steps":
			if reason == runtime.StepLimit { // The replay would use up the same steps.
				return
			}
		}
		if list, repeats := flag.Value.(pflag.SliceValue); repeats {
			for _, item := range list.GetSlice() {
				command = append(command, "--"+flag.Name, shellWord(item))
			}
		} else if flag.NoOptDefVal == flag.Value.String() {
			command = append(command, "--"+flag.Name)
		} else {
			command = append(command, "--"+flag.Name+"="+shellWord(flag.Value.String()))
		}
	})
	return strings.Join(append(command, shellWord(s.command.flags.Arg(0))), " ")
}

func shellWord(text string) string {
	if isPlain, _ := regexp.MatchString(`^[\w./:@=,+-]+$`, text); isPlain {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
