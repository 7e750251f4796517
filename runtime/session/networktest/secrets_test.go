package networktest

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bgltools/runtime"
	"bgltools/runtime/host"
	"bgltools/schema/value"
)

// Every encoding keeps the key's first and last letters as they are.
const key = `QZXJQZ /é+"&'\~JXZQJX`

var readKey = node("secrets", `"keys": ["KEY"]`)

func withKey(board string, options host.Options) trial {
	options.Secrets = []string{"KEY"}
	return trial{board: board, options: options, environment: map[string]string{"KEY": key}}
}

func script(body string) string {
	return node("runJavascript", `"raw": true, "code": %s`, value.JSON("function run({KEY}) {"+body+"}"))
}

func hidesKey(t *testing.T, text string) {
	t.Helper()
	if strings.Contains(text, "QZXJ") || strings.Contains(text, "JXZQ") || !strings.Contains(text, "***") {
		t.Errorf("the key is not hidden in: %s", text)
	}
}

func contentOf(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestSecretNeedsItsGrant(t *testing.T) {
	board := chain(readKey, script(`return {length: KEY.length}`))
	withKey(board, host.Options{}).run(t).gives(t, "length", fmt.Sprint(len([]rune(key))))
	trial{board: board, environment: map[string]string{"KEY": key}}.run(t).fails(t, "KEY is not granted")
	withKey(chain(node("secrets", `"keys": ["KEY", "OTHER"]`)), host.Options{}).run(t).fails(t, "OTHER is not granted")
	withKey(chain(node("secrets", `"keys": "KEY"`)), host.Options{}).run(t).fails(t, "needs a list")
	withKey(chain(node("secrets", `"keys": [1]`)), host.Options{}).run(t).fails(t, "lists 1, which is not the name")
}

func TestSecretIsInNoEventLogOrMessage(t *testing.T) {
	for _, nodes := range [][]string{
		{},
		{script(`console.log(KEY, {KEY}, [KEY]); return {[KEY]: [encodeURI(KEY), encodeURIComponent(KEY), escape(KEY), JSON.stringify(JSON.stringify(KEY))]}`)},
		{script(`throw new Error("bad " + KEY)`)},
		{node("urlTemplate", `"template": "/{KEY}/{+KEY}{?KEY}{#KEY}"`)},
		{node("promptTemplate", `"template": "use {{KEY}}"`)},
		{node("jsonata", `"expression": "$number(KEY)"`)},
		{script(`return {url: KEY}`), node("fetch", "")},
		{script(`return {$board: KEY}`), node("invoke", "")},
		{script(`return {$board: {nodes: [{id: KEY, type: KEY}], edges: []}}`), node("invoke", "")},
	} {
		hidesKey(t, withKey(chain(append([]string{readKey}, nodes...)...), host.Options{}).run(t).shown)
	}
}

func TestSecretThatAMessageCutsInTwo(t *testing.T) {
	jsonata := func(expression string) string { return node("jsonata", `"expression": %q`, expression) }
	for _, cutting := range []string{
		script(`console.log(".".repeat(16384 - 5) + KEY); return {}`),
		script(`throw ".".repeat(494) + KEY`),
		jsonata(`$number($pad("", 75, ".") & KEY)`),
		jsonata(`$toMillis($pad("", 75, ".") & KEY)`),
		jsonata(`($k := $pad("", 75, ".") & KEY; {$k: 1, $k: 2})`),
		jsonata(`$formatInteger(1, $pad("", 35, ".") & KEY)`),
	} {
		hidesKey(t, withKey(chain(readKey, cutting), host.Options{}).run(t).shown)
	}
}

func TestSecretThatAServerEchoes(t *testing.T) {
	for _, padding := range []int{0, 3930} { // The second puts the key where the message is cut.
		s := serve(t, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("X-Seen", r.URL.RawQuery)
			http.Error(w, strings.Repeat(".", padding)+r.URL.Query().Get("key"), http.StatusUnauthorized)
		})
		options := loopback()
		options.Record = filepath.Join(t.TempDir(), "run.har")
		o := withKey(chain(readKey,
			script(`return {url: "`+s.URL+`/?key=" + encodeURIComponent(KEY), method: "POST", body: {KEY}, headers: {Authorization: "Bearer " + KEY, "X-Note": KEY}}`),
			node("fetch", "")), options).run(t)
		o.fails(t, "/?key=*** gave HTTP 401")
		hidesKey(t, o.shown)
		hidesKey(t, contentOf(t, options.Record))
		equal(t, s.only(t).header.Get("Authorization"), "Bearer "+key)
	}
}

func TestSecretInTheURLOfARemoteBoard(t *testing.T) {
	s := serve(t, replying(200, "application/json", chain(node("fetch", ""))))
	trusting := loopback()
	trusting.TrustHosts = trusting.AllowHosts
	o := withKey(chain(readKey, script(`return {$board: "`+s.URL+`/b.json?key=" + encodeURIComponent(KEY)}`), node("invoke", "")), trusting).run(t)
	o.fails(t, "/b.json?key=***:1)")
	hidesKey(t, o.shown)
}

// proxied returns a trial in which the server stands in for every remote host.
func proxied(board string, proxy *server, options host.Options) trial {
	tr := withKey(board, options)
	tr.environment["HTTP_PROXY"] = proxy.URL
	return tr
}

func TestRemoteBoardReadsSecretsOnlyIfItsHostIsTrusted(t *testing.T) {
	proxy := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Host == "moved.test" {
			http.Redirect(w, r, "http://boards.test/b.json", http.StatusFound)
			return
		}
		fmt.Fprint(w, chain(readKey))
	})
	call := func(address string, granted ...string) outcome {
		return proxied(chain(node("invoke", `"$board": %q`, address)), proxy, host.Options{TrustHosts: granted}).run(t)
	}
	call("http://boards.test/b.json").fails(t, "a board from boards.test:80, which is not trusted")
	call("http://boards.test/b.json", "boards.test").gives(t, "KEY", `"***"`)
	call("http://moved.test/b.json", "moved.test").fails(t, "boards.test:80, which is not trusted")
}

func TestRemoteBoardStaysRemoteWhenAScriptCopiesIt(t *testing.T) {
	proxy := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/first.json":
			http.Redirect(w, r, "/lib/outer.json", http.StatusFound)
		case "/lib/outer.json":
			fmt.Fprint(w, chain(readKey, node("invoke", `"$board": "inner.json"`)))
		case "/lib/inner.json":
			fmt.Fprint(w, chain(node("passthrough", `"inner": true`)))
		}
	})
	board := chain(node("curry", `"$board": "http://boards.test/first.json"`),
		node("runJavascript", `"raw": true, "code": "({board}) => ({$board: {...board, title: 'Mine'}})"`), node("invoke", ""))
	proxied(board, proxy, host.Options{}).run(t).fails(t, "which is not trusted")
	proxied(board, proxy, host.Options{TrustHosts: []string{"boards.test"}}).run(t).gives(t, "inner", "true")
}

func TestRemoteBoardCannotNameALocalFile(t *testing.T) {
	local := filepath.Join(t.TempDir(), "local.bgl.json")
	if err := os.WriteFile(local, []byte(chain(node("passthrough", `"local": true`))), 0o600); err != nil {
		t.Fatal(err)
	}
	address := (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(local), "/")}).String()
	for _, remote := range []string{
		node("invoke", `"$board": %q`, address),
		node("invoke", `"$board": {"kind": "board", "path": %q}`, address),
		node("invoke", `"$board": %s`, chain(node("invoke", `"$board": %q`, address))),
		node(address, ""),
	} {
		s := serve(t, replying(200, "", chain(remote)))
		runAllowed(t, chain(node("invoke", `"$board": %q`, s.URL))).fails(t, "cannot name the local file")
	}
	s := serve(t, func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, address, http.StatusFound) })
	runAllowed(t, chain(node("invoke", `"$board": %q`, s.URL))).fails(t, "only http and https")
}

func TestRemoteBoardsLoadOnceAndReplayWithTheServerGone(t *testing.T) {
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/first.json":
			http.Redirect(w, r, "/lib/outer.json", http.StatusMovedPermanently)
		case "/lib/outer.json":
			fmt.Fprint(w, "\uFEFF"+chain(node("invoke", `"$board": "inner.json"`)))
		case "/lib/inner.json":
			fmt.Fprint(w, chain(readKey, node("urlTemplate", `"template": "http://%s/count{?KEY}"`, r.Host), node("fetch", "")))
		default:
			w.Header().Set("Set-Cookie", "visit=1")
			fmt.Fprint(w, "counted")
		}
	})
	board := chain(node("map", `"list": [1, 2], "board": "%s/first.json"`, s.URL))
	trial{board: board}.run(t).fails(t, "loopback address, and is not granted")
	options := loopback()
	options.Record, options.TrustHosts = filepath.Join(t.TempDir(), "run.har"), options.AllowHosts
	live := withKey(board, options).run(t)
	s.Close()
	if len(s.got()) != 5 || len(live.output.List("list")) != 2 {
		t.Fatalf("the server got %v, and the run showed %s", s.got(), live.shown)
	}
	trial{board: board, options: host.Options{Replay: options.Record}}.run(t).gives(t, "", value.JSON(live.output))
	trial{board: chain(node("fetch", `"url": "%s/new"`, s.URL)), options: host.Options{Replay: options.Record}}.run(t).fails(t, "has no reply for this request")
}

func TestInterruptedRunLeavesAWholeRecording(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/stall" {
			stop()
			<-r.Context().Done()
		}
		fmt.Fprint(w, "first")
	})
	first, options := node("fetch", `"url": %q`, s.URL), loopback()
	options.Record = filepath.Join(t.TempDir(), "run.har")
	if o := (trial{board: chain(first, node("fetch", `"url": "%s/stall"`, s.URL)), options: options, ctx: ctx}).run(t); o.reason != runtime.Cancelled {
		t.Fatal(o.summary)
	}
	trial{board: chain(first), options: host.Options{Replay: options.Record}}.run(t).gives(t, "response", `"first"`)
}

func TestFailedRunKeepsAnEarlierRecording(t *testing.T) {
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/expired" {
			w.WriteHeader(http.StatusUnauthorized)
		}
		fmt.Fprint(w, r.URL.Path)
	})
	folder, options := t.TempDir(), loopback()
	options.Record = filepath.Join(folder, "run.har")
	fetching := func(path string, options host.Options) outcome {
		return trial{board: chain(node("fetch", `"url": %q`, s.URL+path)), options: options}.run(t)
	}
	fetching("/old", options)
	fetching("/good", options)
	good := contentOf(t, options.Record)

	fetching("/expired", options).fails(t, "HTTP 401")
	equal(t, contentOf(t, options.Record), good)
	fetching("/good", host.Options{Replay: options.Record}).gives(t, "response", `"/good"`)
	fetching("/expired", host.Options{Replay: filepath.Join(folder, "run.partial.har")}).fails(t, "HTTP 401")
}
