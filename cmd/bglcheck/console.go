package main

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"bgltools/analysis/report"
)

// Work that ends sooner than this shows no progress.
const progressInterval = 400 * time.Millisecond

// console keeps results, remarks and a line of progress from writing over each other.
type console struct {
	stdout, stderr io.Writer
	// live is set when standard error is a terminal.
	live bool

	mu       sync.Mutex
	buffered *bufio.Writer
	timer    *time.Timer
	started  time.Time
	// status is the progress to show, and drawn the width of what is on the screen.
	status struct {
		verb        string
		done, total int
	}
	drawn  int
	closed bool
}

func newConsole(stdout, stderr io.Writer, live bool) *console {
	return &console{stdout: stdout, stderr: stderr, live: live, buffered: bufio.NewWriterSize(stdout, 32<<10)}
}

type writerFunc func([]byte) (int, error)

func (w writerFunc) Write(text []byte) (int, error) { return w(text) }

// results returns standard output. Each write to it ends with a whole line.
func (c *console) results() io.Writer {
	return writerFunc(func(text []byte) (int, error) {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.erase()
		n, err := c.buffered.Write(text)
		if c.live {
			err = c.buffered.Flush()
		}
		return n, err
	})
}

// remarks returns standard error. What is written to it follows the results so far.
func (c *console) remarks() io.Writer {
	return writerFunc(func(text []byte) (int, error) {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.erase()
		_ = c.buffered.Flush() // The writer keeps its error for flush.
		return c.stderr.Write(text)
	})
}

func (c *console) notify(message string) {
	fmt.Fprintf(c.remarks(), "bglcheck: %s\n", report.Inert(message))
}

// flush returns the first error in writing the results.
func (c *console) flush() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.buffered.Flush()
}

func (c *console) progress(verb string, done, total int) {
	if !c.live {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.status.verb, c.status.done, c.status.total = verb, done, total
	if c.timer == nil {
		c.started, c.timer = time.Now(), time.AfterFunc(progressInterval, c.draw)
	}
}

func (c *console) draw() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed {
		return
	}
	c.erase()
	line := fmt.Sprintf("%s: %d of %d files done, %.0f s", c.status.verb, c.status.done, c.status.total, time.Since(c.started).Seconds())
	c.drawn, _ = io.WriteString(c.stderr, line)
	c.timer.Reset(progressInterval)
}

func (c *console) erase() {
	if c.drawn > 0 {
		fmt.Fprintf(c.stderr, "\r%s\r", strings.Repeat(" ", c.drawn))
		c.drawn = 0
	}
}

// close takes the progress off the screen for good.
func (c *console) close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.erase()
	c.closed = true
}
