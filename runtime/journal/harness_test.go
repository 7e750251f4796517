package journal_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"bgltools/runtime"
	"bgltools/runtime/host/disk"
	"bgltools/runtime/journal"
	"bgltools/runtime/session"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// world is a server, and the journal of one run that talks to it.
type world struct {
	address, folder string
	// reply answers a request. Nil gives its path.
	reply func(w http.ResponseWriter, r *http.Request)

	mutex    sync.Mutex
	requests []string
	entries  []journal.Entry
	// durable counts the entries that would outlast a power cut.
	durable int
}

func newWorld(t testing.TB) *world {
	w := &world{folder: t.TempDir()}
	server := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		w.mutex.Lock()
		w.requests = append(w.requests, r.Method+" "+r.URL.Path)
		reply := w.reply
		w.mutex.Unlock()
		if reply == nil {
			fmt.Fprint(out, r.URL.Path)
		} else {
			reply(out, r)
		}
	}))
	t.Cleanup(server.Close)
	w.address = server.Listener.Addr().String()
	return w
}

func (w *world) serve(reply func(http.ResponseWriter, *http.Request)) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.reply = reply
}

// statuses has the server give each path these statuses in turn, and then 200.
func (w *world) statuses(byPath map[string][]int) {
	w.serve(func(out http.ResponseWriter, r *http.Request) {
		w.mutex.Lock()
		defer w.mutex.Unlock()
		if left := byPath[r.URL.Path]; len(left) > 0 {
			out.WriteHeader(left[0])
			byPath[r.URL.Path] = left[1:]
		}
		fmt.Fprint(out, r.URL.Path)
	})
}

// sent returns the requests since the last call.
func (w *world) sent() []string {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	sent := w.requests
	w.requests = nil
	return sent
}

func (w *world) write(entries []journal.Entry, durable bool) error {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.entries = append(w.entries, entries...)
	if durable {
		w.durable = len(w.entries)
	}
	return nil
}

func (w *world) readLine(line int) ([]journal.Entry, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return slices.DeleteFunc(slices.Clone(w.entries), func(entry journal.Entry) bool { return entry.Line != line }), nil
}

// attempt is one start of the run.
type attempt struct {
	board string
	// lines make it a batch.
	lines, inputs []string
	secret        string
	journal       journal.Options
	session       session.Options
}

type outcome struct {
	session.Result
	// shown has the outputs, and the failures of a batch's lines.
	shown    []string
	refusals []*journal.Refusal
	reused   int
}

// run starts a board, in whose text SERVER stands for the server's URL.
func (w *world) run(ctx context.Context, a attempt) (o outcome) {
	options := a.session
	options.Files, options.Path = disk.Files{}, filepath.Join(w.folder, "top.bgl.json")
	check(os.WriteFile(options.Path, []byte(strings.ReplaceAll(a.board, "SERVER", "http://"+w.address)), 0o666))
	a.journal.Past, _ = w.readLine(0)
	a.journal.ReadLine = w.readLine
	if a.journal.Write == nil {
		a.journal.Write = w.write
	}
	var err error
	options.Journal, err = journal.New(a.journal)
	check(err)
	options.Host.AllowHosts = []string{w.address}
	if a.secret != "" {
		options.Host.Secrets = []string{"KEY"}
	}
	environment := map[string]string{"KEY": a.secret, "OPENAI_BASE_URL": "http://" + w.address}
	options.Host.LookupEnv = func(name string) (string, bool) { return environment[name], environment[name] != "" }
	for _, input := range a.inputs {
		options.Inputs = append(options.Inputs, object(input))
	}
	options.Emit = func(e session.Event) {
		if e.Kind == session.Output {
			o.shown = append(o.shown, value.JSON(e.Values))
		}
	}
	options.Advise = func(err error) string {
		if refusal, ok := errors.AsType[*journal.Refusal](err); ok {
			o.refusals = append(o.refusals, refusal)
		}
		return ""
	}
	if a.lines != nil {
		options.Invoke, options.Batch = true, batchOf(a.lines, &o)
	}
	s, err := session.New(options)
	check(err)
	o.Result = s.Run(ctx)
	o.reused = options.Journal.Reused()
	return o
}

func batchOf(lines []string, o *outcome) *session.Batch {
	next := func() (*value.Object, error) {
		if len(lines) == 0 {
			return nil, io.EOF
		}
		line := lines[0]
		lines = lines[1:]
		return object(line), nil
	}
	return &session.Batch{Next: next, OnEnd: func(result session.Result) {
		if result.Reason != runtime.Done {
			o.shown = append(o.shown, string(result.Reason))
		}
	}}
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func object(text string) *value.Object {
	v, err := jsontree.Decode(text)
	check(err)
	return v.(*value.Object)
}

// graph writes nodes, each as "id type [configuration]", and wires, each as "from.out>to.in".
func graph(nodes []string, wires string, more ...string) string {
	var written, edges []string
	for _, node := range nodes {
		parts := append(strings.SplitN(node, " ", 3), "{}")
		written = append(written, fmt.Sprintf(`{"id": %q, "type": %q, "configuration": %s}`, parts[0], parts[1], parts[2]))
	}
	for _, wire := range strings.Fields(wires) {
		source, target, _ := strings.Cut(wire, ">")
		from, out, _ := strings.Cut(source, ".")
		to, in, _ := strings.Cut(target, ".")
		edges = append(edges, fmt.Sprintf(`{"from": %q, "out": %q, "to": %q, "in": %q}`, from, out, to, in))
	}
	fields := append([]string{`"nodes": [` + strings.Join(written, ", ") + "]", `"edges": [` + strings.Join(edges, ", ") + "]"}, more...)
	return "{" + strings.Join(fields, ", ") + "}"
}

// modules writes the one module "m", whose default export has that body. It can get and post paths, and sleep.
func modules(body string) string {
	return fmt.Sprintf(`"modules": {"m": {"code": %q}}`, `import fetch from '@fetch'; import invoke from '@invoke'; import secrets from '@secrets';
		const get = (path, headers) => fetch({url: 'SERVER/' + path, headers});
		const post = (path, body) => fetch({url: 'SERVER/' + path, method: 'POST', body});
		const must = async (call) => { const reply = await call; if (reply.$error) throw new Error(reply.$error); return reply.response; };
		const sleep = (ms) => new Promise((done) => setTimeout(done, ms));
		export default async (given) => { `+body+`; return {}; };`)
}

// moduleBoard gives what a module with that body returns for the board's inputs.
func moduleBoard(body string) string {
	return graph([]string{"in input", `work runModule {"$module": "m"}`, "out output"}, "in.*>work work.*>out", modules(body))
}
