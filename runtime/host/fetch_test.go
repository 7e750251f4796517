package host

import (
	"compress/gzip"
	"compress/zlib"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"bgltools/runtime/component"
)

// server is a loopback server that counts its requests.
type server struct {
	*httptest.Server
	host     string
	requests atomic.Int32
}

func serve(t *testing.T, handler http.HandlerFunc) *server {
	s := &server{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.requests.Add(1)
		handler(w, r)
	}))
	s.host = s.Listener.Addr().String()
	t.Cleanup(s.Close)
	return s
}

// echo redirects when the query has "status" and "to", and otherwise describes the request.
func echo(w http.ResponseWriter, r *http.Request) {
	var status int
	if _, err := fmt.Sscan(r.URL.Query().Get("status"), &status); err == nil {
		w.Header().Set("Location", r.URL.Query().Get("to"))
		w.WriteHeader(status)
		return
	}
	body, _ := io.ReadAll(r.Body)
	w.Header().Set("Set-Cookie", "visit=1")
	fmt.Fprintf(w, "%s %s [%s]", r.Method, r.RequestURI, body)
	for _, name := range []string{"Authorization", "Cookie", "X-Note", "X-Plain"} {
		if text := r.Header.Get(name); text != "" {
			fmt.Fprintf(w, " %s=%s", name, text)
		}
	}
}

func (s *server) redirecting(status int, to string) string {
	return fmt.Sprintf("%s/?status=%d&to=%s", s.URL, status, url.QueryEscape(to))
}

// newHost returns a host whose whole environment is these names and values.
func newHost(t *testing.T, options Options, environment ...string) *Host {
	t.Helper()
	options.LookupEnv = func(name string) (string, bool) {
		for i := 0; i < len(environment); i += 2 {
			if environment[i] == name {
				return environment[i+1], true
			}
		}
		return "", false
	}
	h, err := New(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { h.Close() })
	return h
}

func requestTo(address string) *component.Request {
	target, _ := url.Parse(address)
	return &component.Request{Method: "GET", URL: target, Header: http.Header{}}
}

// outcome returns the body of the reply, or "error: " and the message.
func outcome(h *Host, request *component.Request) string {
	response, err := h.Fetch(context.Background(), request)
	if err != nil {
		return "error: " + err.Error()
	}
	return string(response.Body)
}

func wantEnding(t *testing.T, got, want string) {
	t.Helper()
	if !strings.HasSuffix(got, want) {
		t.Errorf("got %q, want it to end in %q", got, want)
	}
}

func TestLoopbackNeedsAGrant(t *testing.T) {
	open, closed := serve(t, echo), serve(t, echo)
	byName := strings.Replace(closed.URL, "127.0.0.1", "localhost", 1)
	h := newHost(t, Options{AllowHosts: []string{open.host}})
	for address, want := range map[string]string{
		closed.URL: "127.0.0.1 is a loopback address, and is not granted",
		byName:     "which is a loopback address, and is not granted",
		strings.Replace(closed.URL, "127.0.0.1", "0x7f.1", 1): "a loopback address, and is not granted",
	} {
		wantEnding(t, outcome(h, requestTo(address)), want)
		wantEnding(t, outcome(h, requestTo(open.redirecting(302, address))), want)
	}
	if open.requests.Load() != 3 || closed.requests.Load() != 0 {
		t.Errorf("the granted server got %d requests and the other %d", open.requests.Load(), closed.requests.Load())
	}
}

func TestHostIsAskedForOnce(t *testing.T) {
	s := serve(t, echo)
	for granted, want := range map[bool]string{true: "GET / []", false: "a loopback address, and is not granted"} {
		var asked []string
		h := newHost(t, Options{AskHost: func(_ context.Context, host string) (bool, error) {
			asked = append(asked, host)
			return granted, nil
		}})
		wantEnding(t, outcome(h, requestTo(s.URL)), want)
		wantEnding(t, outcome(h, requestTo(s.URL)), want)
		if len(asked) != 1 || asked[0] != "127.0.0.1" {
			t.Errorf("asked for %q", asked)
		}
	}
}

func TestRedirects(t *testing.T) {
	first, second := serve(t, echo), serve(t, echo)
	h := newHost(t, Options{AllowHosts: []string{"127.0.0.1"}, Secrets: []string{"KEY"}}, "KEY", "sesame")
	for _, c := range []struct {
		status                 int
		method, body, to, want string
	}{
		{301, "POST", "b", "/é", "GET /%C3%A9 [] Authorization=a Cookie=c X-Note=is sesame X-Plain=p"},
		{302, "PUT", "b", second.URL, "PUT / [b] X-Plain=p"},
		{303, "PUT", "sesame", second.URL, "GET / [] X-Plain=p"},
		{307, "POST", "sesame", "/", "POST / [sesame] Authorization=a Cookie=c X-Note=is sesame X-Plain=p"},
		{308, "POST", "sesame", second.URL, "not sent on to another host; if that host should have it, request it directly"},
		{302, "GET", "", "file:///absent.json", "redirected to file:///absent.json: only http and https URLs can be requested"},
		{302, "GET", "", "#again", "more redirects than the limit of 20"},
	} {
		request := requestTo(first.redirecting(c.status, c.to))
		request.Method, request.Body = c.method, []byte(c.body)
		request.Header = http.Header{"Authorization": {"a"}, "Cookie": {"c"}, "X-Note": {"is sesame"}, "X-Plain": {"p"}}
		wantEnding(t, outcome(h, request), c.want)
	}
}

func TestHeadersCannotBeForged(t *testing.T) {
	s := serve(t, echo)
	h := newHost(t, Options{AllowHosts: []string{s.host}})
	for want, header := range map[string]http.Header{
		"holds a line break or another control character": {"X-Plain": {"a\r\nCookie: b"}},
		"is not a valid header name":                      {"A B": {"c"}},
		"GET / [] X-Plain=p":                              {"X-Plain": {" p\n"}, "Content-Length": {"9"}},
	} {
		request := requestTo(s.URL)
		request.Header = header
		wantEnding(t, outcome(h, request), want)
	}
}

func TestRepliesAreDecompressedAndLimited(t *testing.T) {
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		var size int
		fmt.Sscan(r.URL.Query().Get("size"), &size) //nolint:errcheck // No size is 0.
		out := io.Writer(w)
		w.Header().Set("Content-Encoding", r.URL.Path[1:])
		switch r.URL.Path {
		case "/gzip":
			out = gzip.NewWriter(w)
		case "/deflate":
			out = zlib.NewWriter(w)
		case "/cut":
			w.Header().Set("Content-Length", "99")
		}
		fmt.Fprint(out, strings.Repeat("x", size))
		if packed, ok := out.(io.Closer); ok {
			packed.Close()
		}
	})
	h := newHost(t, Options{AllowHosts: []string{s.host}})
	h.network.sizeLimit = 1 << 20
	for _, encoding := range []string{"/gzip", "/deflate", "/identity"} {
		if got := outcome(h, requestTo(s.URL+encoding+"?size=1048576")); got != strings.Repeat("x", 1<<20) {
			t.Errorf("%s: got %.80q", encoding, got)
		}
		wantEnding(t, outcome(h, requestTo(s.URL+encoding+"?size=1048577")), "the reply is larger than the size limit of 1 MB")
	}
	wantEnding(t, outcome(h, requestTo(s.URL+"/br?size=3")), "encoded as br, which was not asked for")
	wantEnding(t, outcome(h, requestTo(s.URL+"/cut?size=3")), "the connection closed before the reply had ended")
}

func TestStalledReply(t *testing.T) {
	arrived := make(chan struct{}, 3)
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/midway" {
			fmt.Fprint(w, "a start")
			w.(http.Flusher).Flush()
		}
		arrived <- struct{}{}
		<-r.Context().Done()
	})
	h := newHost(t, Options{AllowHosts: []string{s.host}})
	ctx, stop := context.WithCancel(t.Context())
	go func() { <-arrived; stop() }()
	if _, err := h.Fetch(ctx, requestTo(s.URL)); !errors.Is(err, context.Canceled) {
		t.Errorf("a stopped run gives %v", err)
	}
	h.network.timeLimit = 100 * time.Millisecond
	for _, path := range []string{"/", "/midway"} {
		wantEnding(t, outcome(h, requestTo(s.URL+path)), "the reply did not end within the time limit of 0.1 seconds")
	}
}

func TestProxy(t *testing.T) {
	proxy, direct := serve(t, echo), serve(t, echo)
	h := newHost(t, Options{AllowHosts: []string{"granted.test"}}, "http_proxy", proxy.URL, "NO_PROXY", "near.test")
	h.network.lookup = func(_ context.Context, _, host string) ([]netip.Addr, error) {
		if host == "unknown.test" {
			return nil, errors.New("no such host")
		}
		return []netip.Addr{netip.MustParseAddr("127.0.0.1")}, nil
	}
	for address, want := range map[string]string{
		"http://unknown.test/a":                                "GET http://unknown.test/a []",
		"http://granted.test/a":                                "GET http://granted.test/a []",
		"http://inner.test/a":                                  "inner.test resolves to 127.0.0.1, which is a loopback address, and is not granted",
		"http://app.localhost/":                                "a loopback address, and is not granted",
		"http://unknown.test/?status=302&to=http://inner.test": "a loopback address, and is not granted",
		proxy.URL:  "a loopback address, and is not granted",
		direct.URL: "a loopback address, and is not granted",
	} {
		wantEnding(t, outcome(h, requestTo(address)), want)
	}
	if proxy.requests.Load() != 3 || direct.requests.Load() != 0 {
		t.Errorf("the proxy got %d requests and the server %d", proxy.requests.Load(), direct.requests.Load())
	}
	if chosen, err := h.network.transportFor(t.Context(), requestTo("http://near.test/").URL, false); chosen != h.network.guarded || err != nil {
		t.Errorf("a host in NO_PROXY is not dialled under the guard: %v", err)
	}
}

func TestSecureConnections(t *testing.T) {
	secure := httptest.NewUnstartedServer(http.HandlerFunc(echo))
	secure.EnableHTTP2, secure.Config.ErrorLog = true, log.New(io.Discard, "", 0)
	secure.StartTLS()
	defer secure.Close()
	proxy := serve(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusProxyAuthRequired) })
	options := Options{AllowHosts: []string{"127.0.0.1", "far.test"}}

	h := newHost(t, options, "HTTPS_PROXY", proxy.URL)
	wantEnding(t, outcome(h, requestTo("https://far.test/")), "the proxy answered HTTP 407 Proxy Authentication Required")
	if got := outcome(h, requestTo(secure.URL)); !strings.Contains(got, "failed to verify certificate") {
		t.Errorf("an unknown certificate gives %q", got)
	}
	h = newHost(t, options)
	h.network.trusting.TLSClientConfig = secure.Client().Transport.(*http.Transport).TLSClientConfig
	wantEnding(t, outcome(h, requestTo(secure.URL)), "GET / []")
}

func TestRecordThenReplayWithNoServerAndNoKey(t *testing.T) {
	s, path := serve(t, echo), filepath.Join(t.TempDir(), "run.har")
	run := func(h *Host) (results []string) {
		key, _ := h.Secret(t.Context(), "KEY")
		hook, _ := h.Secret(t.Context(), "HOOK_URL")
		for _, address := range []string{s.redirecting(307, "/next?key="+url.QueryEscape(key)), hook, hook + "/more"} {
			request := requestTo(address)
			request.Method, request.Body = "POST", fmt.Appendf(nil, `{"key":%q}`, key)
			response, err := h.Fetch(t.Context(), request)
			if err != nil {
				t.Fatal(err)
			}
			results = append(results, h.Masker().Text(fmt.Sprint(response.Status, response.StatusText, response.Header, string(response.Body))))
		}
		if err := h.Close(); err != nil {
			t.Fatal(err)
		}
		return results
	}
	live := run(newHost(t, Options{AllowHosts: []string{s.host}, Secrets: []string{"KEY", "HOOK_URL"}, Record: path}, "KEY", `open "sesame"/1`, "HOOK_URL", s.URL+"/T0/B1"))
	s.Close()
	replayed := run(newHost(t, Options{Replay: path}))
	wantEnding(t, live[0], `POST /next?key=*** [{"key":"***"}]`)
	if fmt.Sprint(live) != fmt.Sprint(replayed) {
		t.Errorf("live %q\nreplayed %q", live, replayed)
	}
}
