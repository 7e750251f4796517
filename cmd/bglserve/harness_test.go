package main

import (
	"bufio"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

const (
	testKey = "made-up-key-for-tests"
	// asProgram makes the test program act as bglserve, and so as its workers.
	asProgram = "BGLSERVE_TEST_AS_PROGRAM"
)

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) == "" {
		os.Exit(m.Run())
	}
	reportUsageOnRequest()
	main()
}

type object = map[string]any

func program(folder string, args ...string) *exec.Cmd {
	self, _ := os.Executable()
	command := exec.Command(self, args...)
	command.Dir = folder
	command.Env = append(os.Environ(), asProgram+"=1", keyVariable+"=other, "+testKey, "GORACE=atexit_sleep_ms=0")
	return command
}

// server is a bglserve in a process of its own.
type server struct {
	t       *testing.T
	url     string
	command *exec.Cmd
	exited  chan struct{}

	mu  sync.Mutex
	log strings.Builder
}

func start(t *testing.T, folder string, args ...string) *server {
	t.Helper()
	return startCommand(t, program(folder, append([]string{"--listen", "127.0.0.1:0", "."}, args...)...))
}

func startCommand(t *testing.T, command *exec.Cmd) *server {
	t.Helper()
	s := &server{t: t, command: command, exited: make(chan struct{})}
	stderr, _ := command.StderrPipe()
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		s.kill()
		if strings.Contains(s.said(), "DATA RACE") || strings.Contains(s.said(), "panic") {
			t.Errorf("the server said:\n%s", s.said())
		}
	})
	listening := make(chan string, 1)
	go func() {
		defer close(s.exited)
		for lines := bufio.NewScanner(stderr); lines.Scan(); {
			s.mu.Lock()
			fmt.Fprintln(&s.log, lines.Text())
			s.mu.Unlock()
			if address, found := strings.CutPrefix(lines.Text(), "Listening on "); found {
				listening <- address
			}
		}
		_ = command.Wait()
	}()
	select {
	case s.url = <-listening:
	case <-s.exited:
		t.Fatalf("it did not start:\n%s", s.said())
	}
	return s
}

func (s *server) kill() {
	_ = s.command.Process.Kill()
	<-s.exited
}

func (s *server) said() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.log.String()
}

type response struct {
	status int
	header http.Header
	text   string
}

// send posts a body, or gets the path if body is "". headers are names and values in turn.
func send(ctx context.Context, url, body string, headers ...string) (response, error) {
	method := http.MethodPost
	if body == "" {
		method = http.MethodGet
	}
	request, err := http.NewRequestWithContext(ctx, method, url, strings.NewReader(body))
	if err != nil {
		return response{}, err
	}
	request.Header.Set("Authorization", "Bearer "+testKey)
	for pair := range slices.Chunk(headers, 2) {
		if pair[0] == ":method" {
			request.Method = pair[1]
		} else {
			request.Header.Set(pair[0], pair[1])
		}
	}
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		return response{}, err
	}
	defer reply.Body.Close()
	text, err := io.ReadAll(reply.Body)
	return response{reply.StatusCode, reply.Header, string(text)}, err
}

func (s *server) send(path, body string, headers ...string) response {
	s.t.Helper()
	got, err := send(s.t.Context(), s.url+path, body, headers...)
	if err != nil {
		s.t.Errorf("%s: %v", path, err)
	}
	return got
}

// expect checks the status, and that the reply has each of those parts.
func (s *server) expect(path, body string, status int, parts ...string) response {
	s.t.Helper()
	got := s.send(path, body)
	if got.status != status || slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(got.text, part) }) {
		s.t.Errorf("%s %.200s\n got %d %.500s\nwant %d with %q", path, body, got.status, got.text, status, parts)
	}
	return got
}

// token returns that of a stream's last event, or "".
func (r response) token() string {
	events := strings.Split(strings.TrimSpace(r.text), "\n\n")
	var last []any
	_ = json.Unmarshal([]byte(strings.TrimPrefix(events[len(events)-1], "data: ")), &last)
	if len(last) != 3 {
		return ""
	}
	return last[2].(string)
}

// next returns the body that answers a stream's question with those members.
func (r response) next(members string) string {
	return fmt.Sprintf(`{"$next": %q, %s}`, r.token(), members)
}

// boards returns a new folder with the boards of testdata that have those names. SERVICE in them stands for a stand-in's URL.
func boards(t *testing.T, service *standIn, names ...string) string {
	folder := t.TempDir()
	for _, name := range names {
		text, err := os.ReadFile(filepath.Join("testdata", name+".bgl.json"))
		if err != nil {
			t.Fatal(err)
		}
		if service != nil {
			text = []byte(strings.ReplaceAll(string(text), "SERVICE", service.URL))
		}
		write(t, folder, name+".bgl.json", string(text))
	}
	return folder
}

func write(t *testing.T, folder, name, text string) {
	path := filepath.Join(folder, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

// standIn is a service on loopback, which answers each request with its path. It counts them.
type standIn struct {
	*httptest.Server
	mu    sync.Mutex
	seen  map[string]int
	gates map[string]chan struct{}
	// delay is how long each reply takes. Set it before the first request.
	delay time.Duration
}

func newStandIn(t *testing.T) *standIn {
	s := &standIn{seen: map[string]int{}, gates: map[string]chan struct{}{}}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		s.mu.Lock()
		s.seen[r.URL.Path]++
		gate, delay := s.gates[r.URL.Path], s.delay
		s.mu.Unlock()
		time.Sleep(delay)
		if gate != nil {
			select {
			case <-gate:
			case <-r.Context().Done():
			case <-t.Context().Done():
			}
		}
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, "%q", r.URL.Path)
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *standIn) grant() string { return "--allow-host=" + strings.TrimPrefix(s.URL, "http://") }

// hold keeps the requests for a path waiting, until release is called.
func (s *standIn) hold(path string) (release func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	gate := make(chan struct{})
	s.gates[path] = gate
	return func() { close(gate) }
}

func (s *standIn) count(path string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.seen[path]
}

func (s *standIn) await(t *testing.T, path string, count int) {
	t.Helper()
	eventually(t, "a request for "+path, func() bool { return s.count(path) >= count })
}

func eventually(t *testing.T, what string, isSo func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !isSo(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain for %s", what)
		}
	}
}

// onEachStore runs a test with the flag for a new SQLite file, and for a new schema in PostgreSQL.
func onEachStore(t *testing.T, test func(t *testing.T, store string)) {
	t.Parallel()
	t.Run("SQLite", func(t *testing.T) {
		t.Parallel()
		test(t, "--store="+filepath.Join(t.TempDir(), "runs.db"))
	})
	t.Run("PostgreSQL", func(t *testing.T) {
		t.Parallel()
		test(t, "--store="+newSchema(t))
	})
}

func newSchema(t *testing.T) (address string) {
	address = os.Getenv("BGL_TEST_POSTGRES")
	if address == "" {
		t.Skip("BGL_TEST_POSTGRES gives no address; .ci/postgres sets it")
	}
	name := "test_" + strings.ToLower(rand.Text())
	run := func(statement string) {
		db, err := openPostgres(address)
		if err != nil {
			t.Fatal(err)
		}
		defer db.Close()
		if _, err := db.Exec(statement); err != nil {
			t.Fatal(err)
		}
	}
	run("CREATE SCHEMA " + name)
	t.Cleanup(func() { run("DROP SCHEMA " + name + " CASCADE") })
	if strings.Contains(address, "?") {
		return address + "&search_path=" + name
	}
	return address + "?search_path=" + name
}
