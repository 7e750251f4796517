//go:build unix

package main

import (
	"bufio"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
)

const (
	chat    = "../../testdata/chat.bgl.json"
	endless = `{"nodes": [{"id": "o", "type": "output", "metadata": {"tags": ["start"]}}], "edges": [{"from": "o", "to": "o"}]}`
)

func boardFile(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "b.bgl.json")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func wantExit(t *testing.T, command *exec.Cmd, want int) {
	t.Helper()
	if err := command.Wait(); command.ProcessState.ExitCode() != want {
		t.Errorf("got %v, want exit code %d", err, want)
	}
}

// terminal is bglrun on a pseudo-terminal.
type terminal struct {
	t       *testing.T
	command *exec.Cmd
	file    *os.File
	shown   string
	read    int // how much of shown has been expected
}

func onTerminal(t *testing.T, args ...string) *terminal {
	command := exec.CommandContext(t.Context(), "bglrun", args...)
	command.Env = append(os.Environ(), "NO_COLOR=1")
	file, err := pty.StartWithSize(command, &pty.Winsize{Rows: 40, Cols: 200})
	if err != nil {
		t.Fatal(err)
	}
	watchdog := time.AfterFunc(2*time.Minute, func() { _ = command.Process.Kill() })
	t.Cleanup(func() { watchdog.Stop(); file.Close() })
	return &terminal{t: t, command: command, file: file}
}

// answer waits until expected is shown, and then types keys.
func (term *terminal) answer(expected, keys string) {
	term.t.Helper()
	buffer := make([]byte, 4096)
	for !strings.Contains(term.shown[term.read:], expected) {
		n, err := term.file.Read(buffer)
		if term.shown += string(buffer[:n]); err != nil {
			term.t.Fatalf("never shown: %q\n%s", expected, term.shown)
		}
	}
	term.read += strings.Index(term.shown[term.read:], expected) + len(expected)
	if keys != "" {
		go func() { _, _ = term.file.WriteString(keys) }() // Typing must not wait for its echo to be read.
	}
}

func TestPrompts(t *testing.T) {
	const prompt = "You [Hello there]: "
	term := onTerminal(t, chat)
	term.answer(prompt, "\r")
	term.answer(`Turn 1: you said "Hello there"`, "")
	term.answer(prompt, "@gone.txt\r")
	term.answer("no such file", "")
	term.answer(prompt, "\"\"\"\rone\rtwo\r\"\"\"\r")
	term.answer("you said \"one\r\n    two\"", "")
	term.answer(prompt, "\x1b[200~pasted\rlines\x1b[201~\r")
	term.answer("you said \"pasted\r\n    lines\"", "")
	term.answer(prompt, strings.Repeat("x", longestLine+10)+"\r")
	term.answer("give long text as @FILE", "")
	term.answer(prompt, "\x04")
	term.answer("waiting for input", "")
	rest, _ := io.ReadAll(term.file) // On Linux, a terminal's end is an error.
	if shown := term.shown + string(rest); strings.Contains(shown, "run on a terminal") {
		t.Errorf("a user at a terminal is told to use one:\n%s", shown)
	}
	wantExit(t, term.command, 3)
}

func TestAnAnswerGrowsAndAQuestionShowsItsValues(t *testing.T) {
	term := onTerminal(t, "--replay", "../../testdata/cookbook/assistant.har", "../../testdata/cookbook/assistant.bgl.json")
	term.answer("message: ", "Order A17 came broken. I paid 40.\r")
	term.answer("input Refund this?\r\n  order: A17\r\n  amount: 40\r\n", "")
	term.answer("approved", "true\r")
	term.answer("answer assistant\r\n| I have refunded 40 for order A17.\r\noutput say", "")
	wantExit(t, term.command, 0)
}

func TestCtrlCAtAPrompt(t *testing.T) {
	term := onTerminal(t, chat)
	term.answer("You [Hello there]: ", "half\x03")
	term.answer("cancelled", "")
	wantExit(t, term.command, 130)
}

func TestSignalAtAPromptLeavesWholeLines(t *testing.T) {
	term := onTerminal(t, chat)
	term.answer("You [Hello there]: ", "")
	if err := term.command.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	term.answer("\r\nThe run was cancelled.\r\n", "")
	wantExit(t, term.command, 130)
}

func TestSecretIsAskedWithoutEcho(t *testing.T) {
	term := onTerminal(t, boardFile(t, `{"edges": [{"from": "s", "out": "*", "to": "o"}],
		"nodes": [{"id": "s", "type": "secrets", "configuration": {"keys": ["BGL_TEST_KEY"]}}, {"id": "o", "type": "output"}]}`))
	term.answer("press Enter to refuse: ", "open-sesame\r")
	term.answer("BGL_TEST_KEY: ***", "")
	if wantExit(t, term.command, 0); strings.Contains(term.shown, "sesame") {
		t.Error(term.shown)
	}
}

func TestPasswordIsNeitherEchoedNorRecalled(t *testing.T) {
	term := onTerminal(t, "--trace", boardFile(t, `{"edges": [{"from": "ask", "out": "*", "to": "js"}, {"from": "js", "out": "*", "to": "o"}], "nodes": [
		{"id": "ask", "type": "input", "configuration": {"schema": {"properties": {"pin": {"format": "password"}, "note": {"type": "string"}}}}},
		{"id": "js", "type": "runJavascript", "configuration": {"code": "({pin}) => { console.log(pin); return pin.length }"}}, {"id": "o", "type": "output"}]}`))
	term.answer("pin (not shown): ", "@open-sesame\r")
	term.answer("note: ", "\x1b[A\r")
	term.answer("  result: 12\r\n", "")
	if wantExit(t, term.command, 0); strings.Contains(term.shown, "sesame") {
		t.Error(term.shown)
	}
}

func TestCtrlCEndsAStuckScript(t *testing.T) {
	term := onTerminal(t, boardFile(t, `{"edges": [], "nodes": [{"id": "js", "type": "runJavascript",
		"configuration": {"code": "() => { for (;;) new Array(4e9).join('') }"}}]}`))
	term.answer("Running for", "\x03")
	term.answer("cancelled", "")
	wantExit(t, term.command, 130)
}

func TestClosedPipe(t *testing.T) {
	command := exec.CommandContext(t.Context(), "bglrun", boardFile(t, endless))
	var stderr strings.Builder
	command.Stderr = &stderr
	stdout, err := command.StdoutPipe()
	if err = errors.Join(err, command.Start()); err != nil {
		t.Fatal(err)
	}
	bufio.NewScanner(stdout).Scan()
	stdout.Close()
	if wantExit(t, command, 1); !strings.Contains(stderr.String(), "its results cannot be written: broken pipe") {
		t.Error(stderr.String())
	}
}

func TestTimeoutWhileNothingReadsThePipe(t *testing.T) {
	command := exec.CommandContext(t.Context(), "bglrun", "--timeout", "500ms", boardFile(t, endless))
	if _, err := command.StdoutPipe(); errors.Join(err, command.Start()) != nil {
		t.Fatal(err)
	}
	wantExit(t, command, 3)
}
