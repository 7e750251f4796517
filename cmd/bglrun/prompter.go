package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/term"

	"bgltools/runtime"
	"bgltools/runtime/host/disk"
	"bgltools/runtime/prompt"
	"bgltools/runtime/session"
	"bgltools/schema/printable"
	"bgltools/schema/value"
)

// prompter asks on a terminal, with line editing and history.
type prompter struct {
	screen     *screen
	keys       *keyboard
	editor     *term.Terminal
	cancel     func()
	hasShown   bool // the help on typing
	overflowed bool // the editor has cut a line of this text

	mutex sync.Mutex
	saved *term.State
}

// keyboard notes Ctrl-C, which the line editor reports just as it does the end of input.
type keyboard struct {
	*os.File
	interrupted bool
}

func (k *keyboard) Read(buffer []byte) (int, error) {
	n, err := k.File.Read(buffer)
	k.interrupted = k.interrupted || strings.Contains(string(buffer[:n]), "\x03")
	return n, err
}

func newPrompter(stdin *os.File, screen *screen, cancel func()) *prompter {
	keys := &keyboard{File: stdin}
	connection := struct {
		io.Reader
		io.Writer
	}{keys, screen.stderr}
	return &prompter{screen: screen, keys: keys, editor: term.NewTerminal(connection, ""), cancel: cancel}
}

const (
	fence = `"""`
	// The line editor drops what is typed past this many characters.
	longestLine = 4096
)

var errLongLine = errors.New("a typed line is longer than the limit of 4,095 characters: give long text as @FILE")

func (p *prompter) askForm(_ context.Context, form session.Form) (*value.Object, error) {
	p.screen.setQuiet(true)
	defer p.screen.setQuiet(false)
	if !p.hasShown {
		p.hasShown = true
		p.hint(`Enter takes the value in brackets. @FILE reads a file, ` + fence + ` opens and closes several lines, and Ctrl-D ends the run.`)
	}
	p.screen.note(paint(p.screen.stderr, bold, "input "+printable.Line(form.Title)) + partLines(form.WiredParts()))
	answer := value.NewObject(len(form.Fields))
	for _, field := range form.Fields {
		if field.Description != "" {
			p.hint("  " + field.Description)
		}
		if field.Kind == prompt.Choice {
			p.hint("  One of: " + strings.Join(field.Choices, ", "))
		}
		for {
			text, err := p.readText(field)
			if err == nil {
				err = field.Fill(answer, text, disk.Read)
			} else if !errors.Is(err, errLongLine) {
				return nil, err
			}
			if err == nil {
				break
			}
			p.screen.note(paint(p.screen.stderr, red, "  "+printable.Line(err.Error())))
		}
	}
	return answer, nil
}

func (p *prompter) hint(text string) {
	p.screen.note(paint(p.screen.stderr, dim, printable.Line(text)))
}

func (p *prompter) readText(field prompt.Field) (string, error) {
	label := "  " + printable.Line(field.Title)
	if field.Prefill != "" {
		label += " [" + printable.Line(printable.Cut(strings.Join(strings.Fields(field.Prefill), " "), 60)) + "]"
	}
	if err := p.enterRawMode(); err != nil {
		return "", err
	}
	defer p.restore()
	if field.Password {
		return p.readPassword(label + " (not shown): ")
	}
	p.overflowed = false
	text, err := p.readLine(label + ": ")
	switch text {
	case fence:
		var lines []string
		for text, err = p.readLine("  | "); err == nil && text != fence; text, err = p.readLine("  | ") {
			lines = append(lines, text)
		}
		text = strings.Join(lines, "\n")
	case "":
		text = field.Prefill
	}
	if err == nil && p.overflowed {
		err = errLongLine
	}
	return text, err
}

// readLine takes pasted lines, up to the next Enter that is typed, as one.
func (p *prompter) readLine(label string) (string, error) {
	p.editor.SetPrompt(label)
	var lines []string
	for {
		line, err := p.editor.ReadLine()
		p.overflowed = p.overflowed || utf8.RuneCountInString(line) >= longestLine
		if lines = append(lines, line); !errors.Is(err, term.ErrPasteIndicator) {
			return strings.Join(lines, "\n"), p.translate(err)
		}
		p.editor.SetPrompt("  | ")
	}
}

// readPassword echoes nothing, and leaves nothing in the history of lines.
func (p *prompter) readPassword(label string) (string, error) {
	text, err := p.editor.ReadPassword(label)
	if errors.Is(err, term.ErrPasteIndicator) {
		err = nil
	}
	return text, p.translate(err)
}

func (p *prompter) askSecret(_ context.Context, name string) (string, bool, error) {
	p.screen.setQuiet(true)
	defer p.screen.setQuiet(false)
	if err := p.enterRawMode(); err != nil {
		return "", false, err
	}
	defer p.restore()
	secret, err := p.readPassword(fmt.Sprintf("The board asks for the secret %q. Type it, or press Enter to refuse: ", name))
	if errors.Is(err, runtime.ErrNoAnswer) {
		err = nil
	}
	return secret, secret != "", err
}

func (p *prompter) translate(err error) error {
	if !errors.Is(err, io.EOF) {
		return err
	}
	fmt.Fprint(p.screen.stderr, "\r\n")
	if p.keys.interrupted {
		p.cancel()
		return context.Canceled
	}
	return runtime.ErrNoAnswer
}

func (p *prompter) enterRawMode() (err error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if width, height, err := term.GetSize(int(os.Stderr.Fd())); err == nil && width > 0 {
		_ = p.editor.SetSize(width, height)
	}
	if p.saved, err = term.MakeRaw(int(p.keys.Fd())); err == nil {
		p.editor.SetBracketedPasteMode(true)
	}
	return err
}

// close leaves a prompt that a timeout or a signal has overtaken.
func (p *prompter) close() {
	if p.restore() {
		p.screen.note("")
	}
}

func (p *prompter) restore() (wasRaw bool) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if wasRaw = p.saved != nil; wasRaw {
		p.editor.SetBracketedPasteMode(false)
		_ = term.Restore(int(p.keys.Fd()), p.saved)
		p.saved = nil
	}
	return wasRaw
}
