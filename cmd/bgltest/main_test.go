package main

import (
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"bgltools/runtime/worker"
	"bgltools/schema"
)

func TestMain(m *testing.M) {
	if slices.Contains(os.Args, worker.Flag) {
		serveWorker()
		return
	}
	testscript.Main(m, map[string]func(){"bgltest": main})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:   "testdata",
		Setup: func(env *testscript.Env) error { env.Values["service"] = &service{}; return nil },
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "timeless": timeless, "serve": serve, "requests": requests, "expand": expand,
		},
	})
}

func TestEachExampleHasTestsThatPass(t *testing.T) {
	const examples = "../../testdata"
	var out strings.Builder
	lcov := filepath.Join(t.TempDir(), "lcov.info")
	if code := run([]string{"--coverage", lcov, examples}, &out, &out); code != 0 {
		t.Fatalf("exit code %d:\n%s", code, &out)
	}
	covered, err := os.ReadFile(lcov)
	err = errors.Join(err, filepath.WalkDir(examples, func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".bgl.json") && !strings.Contains(string(covered), "SF:"+filepath.ToSlash(path)+"\n") {
			t.Errorf("no *%s file runs %s", schema.TestSuffix, path)
		}
		return err
	}))
	if err != nil {
		t.Fatal(err)
	}
}

// exits runs a command that must end with a given code: exits CODE COMMAND [ARGUMENT ...].
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		exit, exited := errors.AsType[*exec.ExitError](err)
		if !exited {
			ts.Fatalf("%v", err)
		}
		code = exit.ExitCode()
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// timeless takes the duration out of the last report.
func timeless(ts *testscript.TestScript, _ bool, _ []string) {
	report := regexp.MustCompile(` in \d+\.\d+s`).ReplaceAllString(ts.ReadFile("stdout"), "")
	fmt.Fprint(ts.Stdout(), report)
}

// service numbers its replies, and wants a key.
type service struct {
	sync.Mutex
	paths []string
}

func (s *service) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.Lock()
	defer s.Unlock()
	s.paths = append(s.paths, r.URL.Path)
	w.Header().Set("Content-Type", "application/json")
	if r.URL.Query().Get("k") != "sesame-street-42" {
		w.WriteHeader(http.StatusUnauthorized)
	}
	fmt.Fprintf(w, `{"count": %d, "access_token": "t0k3n-9f8e7d6c5b4a"}`, len(s.paths))
}

// serve starts the service at $HOST.
func serve(ts *testscript.TestScript, _ bool, _ []string) {
	server := httptest.NewServer(ts.Value("service").(*service))
	ts.Defer(server.Close)
	ts.Setenv("HOST", server.Listener.Addr().String())
}

// requests lists the paths that the service must have got since the last time.
func requests(ts *testscript.TestScript, _ bool, want []string) {
	s := ts.Value("service").(*service)
	s.Lock()
	defer s.Unlock()
	if !slices.Equal(s.paths, want) {
		ts.Fatalf("the service got %q", s.paths)
	}
	s.paths = nil
}

// expand fills in $HOST in a file.
func expand(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(ts.ReadFile(args[0]), "$HOST", ts.Getenv("HOST"))), 0o666))
}
