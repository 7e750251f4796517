package dap_test

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	godap "github.com/google/go-dap"

	"bgltools/lsp"
	"bgltools/lsp/internal/dap"
	"bgltools/lsp/internal/runs/job"
	"bgltools/runtime/worker"
)

func TestMain(m *testing.M) {
	if slices.Contains(os.Args, worker.Flag) {
		lsp.ServeWorker(context.Background(), os.Stdin, os.Stdout, nil)
		os.Exit(0)
	}
	m.Run()
}

type object = map[string]any

// message has the fields of any response or event.
type message struct {
	Seq        int
	Event      string
	RequestSeq int `json:"request_seq"`
	Success    bool
	Message    string
	Body       json.RawMessage
}

// client is an editor, with a folder of files.
type client struct {
	*testing.T
	folder string
	to     io.WriteCloser
	seq    int
	served chan error

	mu      sync.Mutex
	arrived chan struct{}
	unread  []message
	// transcript is all that the adapter has sent.
	transcript strings.Builder
}

const mainFile = "main.bgl.json"

// connect writes the files, indented so that each key has a line, and starts an adapter.
func connect(t *testing.T, files map[string]string) *client {
	t.Helper()
	c := &client{T: t, folder: t.TempDir(), arrived: make(chan struct{}, 1), served: make(chan error, 1)}
	for name, text := range files {
		indented, err := json.MarshalIndent(json.RawMessage(text), "", "  ")
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		c.write(name, string(indented))
	}
	in, toAdapter := io.Pipe()
	fromAdapter, out := io.Pipe()
	c.to = toAdapter
	go func() {
		c.served <- dap.Serve(context.Background(), in, out, job.Standing{})
		close(c.served)
		out.Close()
	}()
	go c.listen(bufio.NewReader(fromAdapter))
	t.Cleanup(func() {
		toAdapter.Close()
		<-c.served
	})
	return c
}

// launch returns a client that may now set breakpoints, and must then call start.
func launch(t *testing.T, files map[string]string, arguments object) *client {
	t.Helper()
	c := connect(t, files)
	c.call("initialize", object{"adapterID": "bgl"}, nil)
	c.launch(arguments)
	return c
}

func launchBoard(t *testing.T, board string, arguments object) *client {
	t.Helper()
	return launch(t, map[string]string{mainFile: board}, arguments)
}

func (c *client) launch(arguments object) {
	c.Helper()
	all := object{"program": mainFile, "cwd": c.folder}
	for name, v := range arguments {
		all[name] = v
	}
	c.call("launch", all, nil)
	c.await("initialized")
}

func (c *client) path(name string) string { return filepath.Join(c.folder, name) }

func (c *client) write(name, text string) {
	if err := os.WriteFile(c.path(name), []byte(text), 0o600); err != nil {
		c.Fatal(err)
	}
}

func (c *client) read(name string) string {
	text, err := os.ReadFile(c.path(name))
	if err != nil {
		c.Fatal(err)
	}
	return string(text)
}

func (c *client) listen(from *bufio.Reader) {
	for last := 0; ; last++ {
		text, err := godap.ReadBaseMessage(from)
		if err != nil {
			return
		}
		var m message
		if _, err := godap.DecodeProtocolMessage(text); err != nil || json.Unmarshal(text, &m) != nil || m.Seq != last+1 || strings.Contains(string(text), `":null`) {
			c.Errorf("a bad message (%v): %s", err, text)
		}
		c.mu.Lock()
		c.unread = append(c.unread, m)
		c.transcript.Write(text)
		c.mu.Unlock()
		select {
		case c.arrived <- struct{}{}:
		default:
		}
	}
}

func (c *client) take(what string, wanted func(message) bool) message {
	c.Helper()
	for patience := time.After(time.Minute); ; {
		c.mu.Lock()
		if i := slices.IndexFunc(c.unread, wanted); i >= 0 {
			defer c.mu.Unlock()
			m := c.unread[i]
			c.unread = slices.Delete(c.unread, i, i+1)
			return m
		}
		c.mu.Unlock()
		select {
		case <-c.arrived:
		case <-patience:
			c.Fatalf("no %s came, after %s", what, c.everything())
		}
	}
}

func (c *client) everything() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.transcript.String()
}

func (c *client) await(events ...string) message {
	c.Helper()
	return c.take(strings.Join(events, " or "), func(m message) bool { return slices.Contains(events, m.Event) })
}

func (c *client) send(command string, arguments any) int {
	c.seq++
	text, _ := json.Marshal(object{"seq": c.seq, "type": "request", "command": command, "arguments": arguments})
	if err := godap.WriteBaseMessage(c.to, text); err != nil {
		c.Fatal(err)
	}
	return c.seq
}

func (c *client) response(seq int) message {
	c.Helper()
	return c.take("response", func(m message) bool { return m.RequestSeq == seq })
}

func (c *client) call(command string, arguments, body any) {
	c.Helper()
	response := c.response(c.send(command, arguments))
	if !response.Success {
		c.Fatalf("%s: %s", command, response.Message)
	}
	if body != nil {
		c.decode(response, body)
	}
}

func (c *client) decode(m message, body any) {
	c.Helper()
	if err := json.Unmarshal(m.Body, body); err != nil {
		c.Fatal(err)
	}
}

func (c *client) wantRefusal(command string, arguments any, want string) {
	c.Helper()
	if response := c.response(c.send(command, arguments)); response.Success || !strings.Contains(response.Message, want) {
		c.Errorf("%s %v: got %v %q, want a refusal with %q", command, arguments, response.Success, response.Message, want)
	}
}

// lineOf returns the line, from 1, on which a text first stands.
func (c *client) lineOf(name, text string) int {
	c.Helper()
	before, _, found := strings.Cut(c.read(name), text)
	if !found {
		c.Fatalf("%s has no %s", name, text)
	}
	return strings.Count(before, "\n") + 1
}

func (c *client) idLine(name, id string) int { return c.lineOf(name, fmt.Sprintf(`"id": %q`, id)) }

func (c *client) setBreakpoints(name string, wanted ...godap.SourceBreakpoint) []godap.Breakpoint {
	c.Helper()
	var body godap.SetBreakpointsResponseBody
	c.call("setBreakpoints", godap.SetBreakpointsArguments{Source: godap.Source{Path: c.path(name)}, Breakpoints: wanted}, &body)
	return body.Breakpoints
}

// at is a breakpoint on a node of the main file.
func (c *client) at(id string) godap.SourceBreakpoint {
	return godap.SourceBreakpoint{Line: c.idLine(mainFile, id)}
}

// step sends a request that lets the run go on. It returns the next stop, or nil if the run ends.
func (c *client) step(command string) *godap.StoppedEventBody {
	c.Helper()
	c.call(command, object{"threadId": 1}, nil)
	return c.halt()
}

func (c *client) start() *godap.StoppedEventBody { return c.step("configurationDone") }

func (c *client) halt() (stop *godap.StoppedEventBody) {
	c.Helper()
	if event := c.await("stopped", "terminated"); event.Event == "stopped" {
		c.decode(event, &stop)
	}
	return stop
}

func (c *client) frames() []godap.StackFrame {
	c.Helper()
	var body godap.StackTraceResponseBody
	c.call("stackTrace", object{"threadId": 1}, &body)
	return body.StackFrames
}

// where describes a stop as "reason: frame < caller", and the run's end as "end".
func (c *client) where(stop *godap.StoppedEventBody) string {
	c.Helper()
	if stop == nil {
		return "end"
	}
	var names []string
	for _, frame := range c.frames() {
		names = append(names, frame.Name)
	}
	return stop.Reason + ": " + strings.Join(names, " < ")
}

// stops starts the run, and continues it to its end.
func (c *client) stops() (all []string) {
	c.Helper()
	for stop := c.start(); stop != nil; stop = c.step("continue") {
		all = append(all, c.where(stop))
	}
	return all
}

func (c *client) scope(frame int, name string) int {
	c.Helper()
	var body godap.ScopesResponseBody
	c.call("scopes", object{"frameId": c.frames()[frame].Id}, &body)
	return body.Scopes[slices.IndexFunc(body.Scopes, func(scope godap.Scope) bool { return scope.Name == name })].VariablesReference
}

func (c *client) variables(arguments godap.VariablesArguments) []godap.Variable {
	c.Helper()
	var body godap.VariablesResponseBody
	c.call("variables", arguments, &body)
	return body.Variables
}

func (c *client) unfold(reference int) []godap.Variable {
	c.Helper()
	return c.variables(godap.VariablesArguments{VariablesReference: reference})
}

// listed describes variables as "name=value".
func listed(variables []godap.Variable) (all []string) {
	for _, v := range variables {
		all = append(all, v.Name+"="+v.Value)
	}
	return all
}

func (c *client) evaluate(expression string) (body godap.EvaluateResponseBody) {
	c.Helper()
	c.call("evaluate", object{"expression": expression, "frameId": c.frames()[0].Id, "context": "repl"}, &body)
	return body
}

// outputs returns the output events that have come so far.
func (c *client) outputs() (all []godap.OutputEventBody) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, m := range c.unread {
		if m.Event == "output" {
			all = append(all, godap.OutputEventBody{})
			c.decode(m, &all[len(all)-1])
		}
	}
	return all
}

// printed returns the text of the output events, with all white space made single spaces.
func (c *client) printed() string {
	var words []string
	for _, output := range c.outputs() {
		words = append(words, strings.Fields(output.Output)...)
	}
	return strings.Join(words, " ")
}

func (c *client) wantPrinted(want string) {
	c.Helper()
	if got := c.printed(); !strings.Contains(got, want) {
		c.Errorf("printed %q, want %q in it", got, want)
	}
}

func (c *client) exitCode() int {
	c.Helper()
	var body godap.ExitedEventBody
	c.decode(c.await("exited"), &body)
	return body.ExitCode
}

func want[T any](t testing.TB, got, want T) {
	t.Helper()
	if got, want := fmt.Sprintf("%#v", got), fmt.Sprintf("%#v", want); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
