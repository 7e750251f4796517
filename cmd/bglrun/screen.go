package main

import (
	"context"
	"fmt"
	"io"
	"sync"
	"time"

	"bgltools/cmd/internal/cli"
	"bgltools/schema/printable"
	"bgltools/schema/value"
)

// screen writes results to standard output and the rest to standard error,
// keeping a progress line on a terminal out of their way.
type screen struct {
	stdout, stderr io.Writer
	stop           func() // stops the run
	// sharesTerminal is set when results appear where the progress line does.
	sharesTerminal bool

	mutex     sync.Mutex
	lastWrite time.Time
	progress  bool // the progress line is showing
	growing   bool // a model's answer is arriving, and its last line is open
	quiet     bool // a prompt is open, or the run has ended
	err       error
}

func newScreen(stdout, stderr io.Writer, stop func()) *screen {
	return &screen{stdout: stdout, stderr: stderr, stop: stop, sharesTerminal: cli.IsTerminal(stdout), lastWrite: time.Now()}
}

func (s *screen) result(text string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.sharesTerminal {
		s.makeRoom()
	}
	if s.err == nil {
		if _, s.err = io.WriteString(s.stdout, text); s.err != nil {
			s.stop()
		}
	}
}

func (s *screen) resultLine(line *value.Object) {
	s.result(printable.JSON(string(append(value.AppendJSON(nil, line), '\n'))))
}

func (s *screen) note(line string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.makeRoom()
	fmt.Fprintln(s.stderr, line)
}

func (s *screen) setQuiet(quiet bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.makeRoom()
	s.quiet = quiet
}

// close returns the error that kept a result from being written, if one did.
func (s *screen) close() error {
	s.setQuiet(true)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.err
}

const clearLine = "\r\x1b[K"

func (s *screen) makeRoom() {
	if s.progress {
		fmt.Fprint(s.stderr, clearLine)
	}
	if s.growing {
		fmt.Fprintln(s.stderr)
	}
	s.progress, s.growing, s.lastWrite = false, false, time.Now()
}

// showProgress keeps a line on a terminal, with what status says, while the run has shown nothing there for a while.
func (s *screen) showProgress(ctx context.Context, status func() string) {
	if !cli.IsTerminal(s.stderr) {
		return
	}
	started, ticker := time.Now(), time.NewTicker(time.Second)
	go func() {
		defer ticker.Stop()
		for ; ctx.Err() == nil; <-ticker.C {
			s.mutex.Lock()
			if !s.quiet && !s.growing && time.Since(s.lastWrite) > 1500*time.Millisecond {
				fmt.Fprintf(s.stderr, "%sRunning for %s%s. Ctrl-C stops it.", clearLine, time.Since(started).Round(time.Second), status())
				s.progress = true
			}
			s.mutex.Unlock()
		}
	}()
}
