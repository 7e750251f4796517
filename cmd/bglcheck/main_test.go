package main

import (
	"errors"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"bglcheck": main}) }

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:       "testdata",
		Cmds:      map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
		Condition: func(name string) (bool, error) { return name == "root" && os.Getuid() == 0, nil },
	})
}

// exits is the script command "exits CODE PROGRAM ARG...".
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		exit, ok := errors.AsType[*exec.ExitError](err)
		if !ok {
			ts.Fatalf("%v", err)
		}
		code = exit.ExitCode()
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit %d, want %s", code, args[0])
	}
}

func TestClosedPipe(t *testing.T) {
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	reader.Close()
	defer writer.Close()
	var stderr strings.Builder
	program := exec.Command("bglcheck", "-")
	program.Stdin, program.Stdout, program.Stderr = strings.NewReader("{}"), writer, &stderr
	err = program.Run()
	if program.ProcessState.ExitCode() != 2 || !strings.HasPrefix(stderr.String(), "bglcheck: cannot write the results: ") {
		t.Errorf("it ended with %v, and said %q", err, stderr.String())
	}
}

func TestProgressGivesWayToResults(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var terminal strings.Builder
		screen := newConsole(&terminal, &terminal, true)
		screen.progress("checking", 1, 9)
		screen.notify("early")
		time.Sleep(progressInterval)
		synctest.Wait()
		if _, err := screen.results().Write([]byte("found\n")); err != nil {
			t.Fatal(err)
		}
		screen.progress("checking", 2, 9)
		time.Sleep(progressInterval)
		synctest.Wait()
		screen.close()
		time.Sleep(progressInterval)
		synctest.Wait()

		erased := "\r" + strings.Repeat(" ", 32) + "\r"
		want := "bglcheck: early\nchecking: 1 of 9 files done, 0 s" + erased + "found\nchecking: 2 of 9 files done, 1 s" + erased
		if terminal.String() != want {
			t.Errorf("got %q, want %q", terminal.String(), want)
		}
	})
}
