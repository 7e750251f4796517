// Package networktest runs boards as users do, in a session, against HTTP servers on loopback.
package networktest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"bgltools/runtime"
	"bgltools/runtime/host"
	"bgltools/runtime/host/disk"
	"bgltools/runtime/session"
	"bgltools/schema/value"
)

// TestMain puts a resolver in place that asks no DNS server, so that .test names are left to the tests' proxy.
func TestMain(m *testing.M) {
	net.DefaultResolver = &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) {
		return nil, errors.New("the tests have no DNS")
	}}
	m.Run()
}

// server keeps the requests that it got.
type server struct {
	*httptest.Server
	mutex    sync.Mutex
	requests []request
}

type request struct {
	line, body string
	header     http.Header
}

func serve(t *testing.T, handler http.HandlerFunc) *server {
	s := &server{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		s.mutex.Lock()
		s.requests = append(s.requests, request{r.Method + " " + r.RequestURI, string(body), r.Header})
		s.mutex.Unlock()
		handler(w, r)
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *server) got() []request {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Clone(s.requests)
}

func (s *server) only(t *testing.T) request {
	t.Helper()
	if got := s.got(); len(got) != 1 {
		t.Fatalf("the server got %d requests: %v", len(got), got)
	}
	return s.got()[0]
}

func replying(status int, contentType, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header()["Content-Type"] = slices.DeleteFunc([]string{contentType}, func(text string) bool { return text == "" })
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

// node returns a node's JSON. Its configuration is the members of an object, with a format's verbs.
func node(kind, configuration string, arguments ...any) string {
	return fmt.Sprintf(`"type": %q, "configuration": {%s}`, kind, fmt.Sprintf(configuration, arguments...))
}

// chain returns a board in which each node hands all its results to the next, and the last to an output.
func chain(nodes ...string) string {
	var written, wires []string
	for i, members := range append(nodes, node("output", "")) {
		written = append(written, fmt.Sprintf(`{"id": "n%d", %s}`, i, members))
		if i > 0 {
			wires = append(wires, fmt.Sprintf(`{"from": "n%d", "to": "n%d", "out": "*"}`, i-1, i))
		}
	}
	return `{"nodes": [` + strings.Join(written, ",\n") + `], "edges": [` + strings.Join(wires, ",") + `]}`
}

// caught returns a board that outputs the error value of a node.
func caught(members string) string {
	return strings.Replace(chain(members), `"out": "*"`, `"out": "$error", "in": "failure"`, 1)
}

// trial is a board with all that its run is given. The environment holds nothing else.
type trial struct {
	board       string
	files       map[string]string
	environment map[string]string
	options     host.Options
	ctx         context.Context
	adjust      func(*session.Options)
}

// outcome is what a run showed.
type outcome struct {
	reason  runtime.Reason
	output  *value.Object
	summary string
	// shown holds the text of every event, and of the end.
	shown string
}

func loopback() host.Options { return host.Options{AllowHosts: []string{"127.0.0.1"}} }

func runAllowed(t *testing.T, board string) outcome {
	t.Helper()
	return trial{board: board, options: loopback()}.run(t)
}

func (tr trial) run(t *testing.T) (o outcome) {
	t.Helper()
	folder := t.TempDir()
	write := func(name, text string) {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write("top.bgl.json", tr.board)
	for name, text := range tr.files {
		write(name, text)
	}
	tr.options.LookupEnv = func(name string) (string, bool) {
		text, ok := tr.environment[name]
		return text, ok
	}
	options := session.Options{
		Source: session.Source{Files: disk.Files{}, Path: filepath.Join(folder, "top.bgl.json")}, Host: tr.options, Visits: true,
		Emit: func(e session.Event) {
			o.shown += fmt.Sprintln(e.Path, e.Graph.Doc.Location, e.Text, value.JSON(e.Values), value.JSON(e.Schema), e.Parts())
			if e.Kind == session.Output {
				o.output = e.Values
			}
		},
	}
	if tr.adjust != nil {
		tr.adjust(&options)
	}
	s, err := session.New(options)
	if err != nil {
		t.Fatal(err)
	}
	result := s.Run(cmp.Or(tr.ctx, t.Context()))
	o.reason, o.summary = result.Reason, result.Summary(func(location string) string { return strings.TrimPrefix(location, folder+string(filepath.Separator)) })
	o.shown += o.summary
	return o
}

// gives checks the JSON of one port of the last output, or of all of it if port is "".
func (o outcome) gives(t *testing.T, port, want string) {
	t.Helper()
	got := value.JSON(o.output)
	if port != "" {
		got = value.JSON(o.output.Get(port))
	}
	if o.reason != runtime.Done || got != want {
		t.Errorf("got %s, want %s. %s", got, want, o.summary)
	}
}

func (o outcome) fails(t *testing.T, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if o.reason != runtime.Failed || !strings.Contains(o.summary, want) {
			t.Errorf("want a failure with %q, got: %s", want, o.summary)
		}
	}
}

func equal(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
