package runtime_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"

	"bgltools/runtime"
	"bgltools/runtime/component"
	"bgltools/schema"
	"bgltools/schema/value"
)

// network is a host whose replies take a time that depends on the URL. It fails or refuses some, also by the URL.
type network struct {
	salt string
	// gate, if set, is called in place of the delay.
	gate func()

	mutex sync.Mutex
	// recorded holds the requests as a recording would, and posted those that change something, as the server got them.
	recorded, posted []string
	now, most        int
}

func (n *network) Fetch(ctx context.Context, request *component.Request) (*component.Response, error) {
	line := request.Method + " " + request.URL.Path
	luck := crc32.ChecksumIEEE([]byte(n.salt + line))
	n.mutex.Lock()
	n.now++
	if n.most = max(n.most, n.now); request.Method != http.MethodGet {
		n.posted = append(n.posted, line)
	}
	n.mutex.Unlock()
	if n.gate != nil {
		n.gate()
	} else {
		time.Sleep(time.Duration(luck%4) * 200 * time.Microsecond)
	}
	n.mutex.Lock()
	n.now--
	n.mutex.Unlock()
	if n.salt != "" && luck%97 == 0 {
		return nil, &component.Fatal{Err: errors.New("refused " + line)}
	}
	component.OrderOf(ctx).InOrder(func() { n.recorded = append(n.recorded, line) })
	reply := &component.Response{Status: http.StatusOK, Header: http.Header{}, Body: []byte(line), URL: request.URL}
	if n.salt != "" && luck%11 == 0 {
		reply.Status = http.StatusServiceUnavailable
	}
	return reply, nil
}

func (*network) Secret(_ context.Context, name string) (string, error) { return name + "-value", nil }
func (*network) AdmitBoard(context.Context, *url.URL) error            { return nil }
func (*network) RejectSecret(string)                                   {}

// itemBoard is a chain of steps for one item. Each step wakes the next, and the output gets what each gave.
func itemBoard(steps []string) string {
	specs, wires, last := nodes("i:input"), "", "i"
	for n, step := range steps {
		id := fmt.Sprint("s", n)
		wires += fmt.Sprintf(" %s.item>%s.item", last, id+"next")
		specs = append(specs, id+"next")
		last = id + "next"
		kind, caught := strings.CutSuffix(step, "?")
		after := func(spec, in, out string) {
			specs = append(specs, id+":"+spec, id+"done")
			wires += fmt.Sprintf(" %s%s %s.%s>o.%[3]s? %[3]s>%[3]sdone %[1]s.item>%[3]sdone.item", last, in, id, out)
			if caught {
				wires += fmt.Sprintf(" %s.$error>o.%[1]serror?", id)
			}
			last = id + "done"
		}
		const stored = `{"properties": {"item": {}}}`
		switch kind {
		case "GET", "POST":
			specs = append(specs, fmt.Sprintf(`%surl:urlTemplate {"template": "https://api.test/%[1]s/{item}"}`, id))
			wires += fmt.Sprintf(" %s.item>%surl.item %[2]surl.url>%[2]s.url", last, id)
			after(fmt.Sprintf(`fetch {"method": %q}`, kind), ">"+id, "response")
		case "store":
			after(`storeData {"$schema": `+stored+`}`, ".item>"+id+".item", "item")
		case "retrieve":
			after(`retrieveData {"schema": `+stored+`}`, ">"+id, "item")
		case "tell":
			after(`output {"schema": {"behavior": ["bubble"]}}`, ".item>"+id+".item", "none")
		case "ask":
			after(`input {"schema": {"properties": {"answer": {}}}}`, ">"+id, "answer")
		case "askAgain":
			after(`input {"schema": {"properties": {"answer": {"behavior": ["transient"]}}}}`, ">"+id, "answer")
		case "secret":
			after(`secrets {"keys": ["KEY"]}`, ">"+id, "KEY")
		case "map":
			after(`map {"list": ["a", "b", "c"], "board": "#inner"}`, ">"+id, "list")
		}
	}
	return board(append(specs, "o:output"), wires+" "+last+".item>o.item")
}

// observe returns all that can be seen of a run from outside.
func observe(top *schema.Graph, runner runtime.Runner, host *network, mode string, answers int) []string {
	var seen []string
	note := func(what ...any) { seen = append(seen, fmt.Sprintln(what...)) }
	runner.Host = host
	runner.OnVisit = func(at runtime.Place) { note("visit", at.Path, at.Item) }
	runner.OnOutput = func(at runtime.Place, values, _ *value.Object) { note("output", at.Path, value.JSON(values)) }
	runner.OnInput = func(_ context.Context, at runtime.Place, _ *value.Object) (*value.Object, error) {
		if note("question", at.Path, at.Item); answers == 0 {
			return nil, runtime.ErrNoAnswer
		}
		answers--
		return value.ObjectOf("answer", float64(answers)), nil
	}
	runner.Around = func(_ context.Context, visit *runtime.Visit, next func() *value.Object) *value.Object {
		results := next()
		if results != nil {
			visit.InOrder(func() { note("result", visit.Path, value.JSON(results)) })
		}
		return results
	}
	onEnd := func(end runtime.End) { note(describeEnd(end)) }
	given, lines := value.ObjectOf("answer", "given"), 0
	switch mode {
	case "run":
		onEnd(runner.Run(context.Background(), top))
	case "invoke":
		onEnd(runner.Invoke(context.Background(), top, given))
	default:
		runner.InvokeEach(context.Background(), top, func() (*value.Object, error) {
			if lines++; lines > 3 {
				return nil, io.EOF
			}
			return given, nil
		}, onEnd)
	}
	return slices.Concat(seen, host.recorded, host.posted)
}

func TestConcurrentRunGivesWhatOneAtATimeWould(t *testing.T) {
	kinds := []string{"GET", "GET", "GET?", "GET?", "POST?", "store", "retrieve", "tell", "ask", "askAgain", "secret"}
	overlapped := false
	rapid.Check(t, func(t *rapid.T) {
		outer := rapid.SliceOfN(rapid.SampledFrom(append(kinds, "map", "map?")), 1, 5).Draw(t, "outer")
		inner := rapid.SliceOfN(rapid.SampledFrom(kinds), 1, 3).Draw(t, "inner")
		text := calling(`c:map {"list": [1, 2, 3, 4, 5, 2], "board": "#outer"}`, graphs("outer", itemBoard(outer), "inner", itemBoard(inner)))
		top := schema.Parse("top.json", text).Board
		runner := runtime.Runner{MaxSteps: rapid.Ptr(rapid.IntRange(0, 300), true).Draw(t, "steps")}
		salt, answers := fmt.Sprint(rapid.Int().Draw(t, "salt")), rapid.IntRange(0, 30).Draw(t, "answers")
		mode := rapid.SampledFrom([]string{"run", "invoke", "batch"}).Draw(t, "mode")

		want := observe(top, runner, &network{salt: salt}, mode, answers)
		runner.Concurrency = rapid.IntRange(2, 8).Draw(t, "concurrency")
		host := &network{salt: salt}
		got := observe(top, runner, host, mode, answers)
		for i := range max(len(got), len(want)) {
			if i >= min(len(got), len(want)) || got[i] != want[i] {
				t.Fatalf("from event %d on, got\n%.600s\nwant\n%.600s", i, strings.Join(got[i:], "\n"), strings.Join(want[i:], "\n"))
			}
		}
		if overlapped = overlapped || host.most > 1; host.most > runner.Concurrency {
			t.Fatalf("%d requests at once", host.most)
		}
	})
	if !overlapped {
		t.Error("no two requests ever overlapped")
	}
}

// meeting returns a function that holds its callers until that many have come, and then lets all pass.
func meeting(t *testing.T, wanted int) func() {
	var mutex sync.Mutex
	met := make(chan struct{})
	return func() {
		mutex.Lock()
		if wanted--; wanted == 0 {
			close(met)
		}
		mutex.Unlock()
		select {
		case <-met:
		case <-time.After(20 * time.Second):
			t.Error("too few requests overlapped")
		}
	}
}

func TestWhichRequestsOverlap(t *testing.T) {
	for name, c := range map[string]struct {
		step       string
		overlapAll bool
		most       int
	}{
		"GETs": {"GET", false, 4}, "POSTs": {"POST", false, 1}, "POSTs, when asked to": {"POST", true, 4}, "inner maps share the limit": {"map", false, 4},
	} {
		t.Run(name, func(t *testing.T) {
			text := calling(`c:map {"list": [1, 2, 3, 4, 5, 6], "board": "#outer"}`, graphs("outer", itemBoard([]string{c.step}), "inner", itemBoard([]string{"GET"})))
			host := &network{gate: meeting(t, c.most)}
			observe(schema.Parse("top.json", text).Board, runtime.Runner{Concurrency: 4, OverlapAll: c.overlapAll}, host, "run", 0)
			if host.most != c.most {
				t.Errorf("%d requests at once, want %d", host.most, c.most)
			}
		})
	}
}

// counter is a host with one number, which a GET reads and any other request replaces with its body.
type counter struct {
	network
	count string
}

func (c *counter) Fetch(_ context.Context, request *component.Request) (*component.Response, error) {
	time.Sleep(time.Millisecond)
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if request.Method != http.MethodGet {
		c.count = string(request.Body)
	}
	return &component.Response{Status: http.StatusOK, Header: http.Header{}, Body: []byte(c.count)}, nil
}

func TestGETWaitsForItemsThatMayChangeSomething(t *testing.T) {
	const url, module = `"url": "https://api.test/"`, `import fetch from '@fetch'; export default ({body}) => fetch({url: 'https://api.test/', method: 'PUT', body})`
	post := board(nodes("i:input", `put:fetch {"method": "POST", `+url+`}`, "o:output"), "i.body>put.body put.status>o.status")
	for name, write := range map[string]struct{ node, wire string }{
		"a POST":          {node: `w:fetch {"method": "post", ` + url + `}`},
		"a wired method":  {`w:fetch {` + url + `}`, "add.method>w.method add.body>w.body"},
		"a method by *":   {`w:fetch {` + url + `}`, "add.*>w"},
		"a module":        {node: `w:runModule {"$module": "m"}`},
		"a subgraph":      {node: `w:invoke {"$board": "#post"}`},
		"a type":          {node: `w:#post`},
		"an inline board": {node: `w:invoke {"$board": {"kind": "board", "board": ` + post + `}}`},
		"a wired board":   {"w:invoke", "add.to>w.$board add.body>w.body"},
	} {
		t.Run(name, func(t *testing.T) {
			add := `add:jsonata {"raw": true, "expression": "{'body': n & '|', 'method': 'PUT', 'to': '#post'}"}`
			item := board(nodes(`get:fetch {`+url+`}`, add, write.node), "get.response>add.n "+cmp.Or(write.wire, "add.body>w.body"))
			text := calling(`c:map {"list": [1, 2, 3, 4, 5], "board": "#item"}`, graphs("item", item, "post", post), fmt.Sprintf(`"modules": {"m": {"code": %q}}`, module))
			host := &counter{count: "|"}
			runner := runtime.Runner{Concurrency: 8, Host: host}
			if end := runner.Run(t.Context(), schema.Parse("top.json", text).Board); host.count != "||||||" {
				t.Errorf("the count is %q, and the end %s", host.count, describeEnd(end))
			}
		})
	}
}

func TestManyRunsShareOneRunnerAndBoard(t *testing.T) {
	text := calling(`c:map {"list": [1, 2], "board": "#outer"}`, graphs("outer", itemBoard([]string{"GET", "store", "map"}), "inner", itemBoard([]string{"retrieve"})))
	top := schema.Parse("top.json", text).Board
	runner := runtime.Runner{Concurrency: 2, Host: &counter{}}
	var runs sync.WaitGroup
	for range 100 {
		runs.Go(func() {
			if end := runner.Run(t.Context(), top); end.Reason != runtime.Done {
				t.Error(describeEnd(end))
			}
		})
	}
	runs.Wait()
}

func TestItemThatLoopsAheadWaitsForItsTurn(t *testing.T) {
	item := board(
		nodes("i:input@default", `q:jsonata {"raw": true, "expression": "item = 1 ? {'url': 'https://api.test/'} : {'spin': true}"}`, "get:fetch", "spin", "o:output"),
		"i.item>q.item q.url>get.url get.response>o.r q.spin>spin.spin spin.spin>spin.spin")
	runner := runtime.Runner{Concurrency: 2, MaxSteps: new(50_000), Host: &network{}}
	scenario{board: calling(`c:map {"list": [1, 2], "board": ` + item + `}`), runner: runner, end: "step-limit"}.play(t)
}
