package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync/atomic"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"bgltools/cmd/internal/cli"
	"bgltools/runtime"
	"bgltools/runtime/component"
	"bgltools/runtime/loader"
	"bgltools/runtime/session"
	"bgltools/schema"
	"bgltools/schema/value"
	"bgltools/schema/words"
)

// batch reads the lines of --batch, and prints a line for each one that gives no output.
type batch struct {
	screen  *screen
	lines   *bufio.Scanner
	line    int
	stopped bool

	done, failed atomic.Int64
}

func newBatch(source io.Reader, screen *screen) *batch {
	lines := bufio.NewScanner(transform.NewReader(source, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, loader.MaxFileSize)
	return &batch{screen: screen, lines: lines}
}

func (b *batch) next() (*value.Object, error) {
	for !b.stopped && b.lines.Scan() {
		b.line++
		if strings.TrimSpace(b.lines.Text()) == "" {
			continue
		}
		values, err := decodeInput(b.lines.Text())
		if err != nil {
			return nil, fmt.Errorf("line %d of the batch: %w", b.line, err)
		}
		return values, nil
	}
	err := b.lines.Err()
	if b.stopped || err == nil {
		return nil, io.EOF
	}
	if b.stopped = true; errors.Is(err, bufio.ErrTooLong) {
		err = loader.ErrTooLarge
	}
	return nil, fmt.Errorf("the batch cannot be read from line %d on: %w", b.line+1, err)
}

// event counts an output that holds a "$error" as a failed line, as a calling board would take it.
func (b *batch) event(e session.Event) {
	if e.Kind == session.Output && !value.Empty(e.Values.Get(schema.ErrorPort)) {
		b.failed.Add(1)
	}
	jsonPrinter{textPrinter{screen: b.screen}}.event(e)
}

func (b *batch) lineEnded(result session.Result) {
	b.done.Add(1)
	remarks := result.Explain(cli.ShortPath)
	if result.Outputs > 0 {
		if len(remarks) > 0 {
			b.screen.note(fmt.Sprintf("In result %d:%s", b.done.Load(), remarks.Indented("  ")))
		}
		return
	}
	b.failed.Add(1)
	message := result.Message
	if result.Reason != runtime.Failed {
		message = result.Summary(cli.ShortPath) + strings.ReplaceAll(remarks.Indented(""), "\n", " ")
	}
	failure := component.ErrorValue(message)
	if len(result.Trace) > 0 {
		failure = failure.Overlay(placeFields(result.Trace[0]))
	}
	b.screen.resultLine(value.ObjectOf(schema.ErrorPort, failure))
}

func (b *batch) progress() string {
	return fmt.Sprintf(": %s done, %d failed", words.Count(int(b.done.Load()), "line"), b.failed.Load())
}
