package main

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
)

const asProgram = "BGLLS_TEST_AS_PROGRAM"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		main()
	}
	m.Run()
}

func program(t *testing.T, args ...string) *exec.Cmd {
	command := exec.CommandContext(t.Context(), os.Args[0], args...)
	command.Env = append(os.Environ(), asProgram+"=1")
	return command
}

func frames(bodies ...string) (input string) {
	for _, body := range bodies {
		body = `{"jsonrpc": "2.0", ` + body + `}`
		input += fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body)
	}
	return input
}

func TestExitCodesAndMessages(t *testing.T) {
	const initialize, shutdown, exit = `"id": 1, "method": "initialize", "params": {}`, `"id": 2, "method": "shutdown"`, `"method": "exit"`
	for _, test := range []struct {
		argument, input string
		code            int
		output          string
	}{
		{"--help", "", 0, "Examples:"},
		{"--version", "", 0, "bglls "},
		{"--studio", "", 2, `"--stdio"`},
		{"a.bgl.json", "", 2, "use bglcheck"},
		{"--stdio", frames(initialize, shutdown, exit), 0, `"name":"bglls"`},
		{"--clientProcessId=1", frames(initialize, shutdown, initialize), 0, "has shut down"},
		{"--stdio", frames(initialize, exit), 1, "exit without shutdown"},
		{"--stdio", frames(initialize, initialize), 1, "initialized already"},
		{"--stdio", frames(shutdown), 1, "must be initialize"},
		{"--stdio", frames(initialize), 1, "closed the connection"},
		{"--stdio", "Content-Length: 1073741824\r\n\r\n", 1, "bglls stops: a protocol message is larger than the limit of 256 MB"},
		{"--stdio", "{}\n", 1, "not LSP"},
	} {
		command := program(t, test.argument)
		command.Stdin = strings.NewReader(test.input)
		output, _ := command.CombinedOutput()
		if code := command.ProcessState.ExitCode(); code != test.code || !strings.Contains(string(output), test.output) {
			t.Errorf("%s with %q: got %d and %s\nwant %d and %s", test.argument, test.input, code, output, test.code, test.output)
		}
	}
}
