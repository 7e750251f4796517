package save

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"bgltools/runtime/host"
	"bgltools/runtime/host/disk"
	"bgltools/runtime/session"
	"bgltools/runtime/testrun"
	"bgltools/schema/value"
)

const login = `{"nodes": [
	{"id": "ask", "type": "input", "configuration": {"schema": {"properties": {"user": {}, "pin": {"format": "password"}}}}},
	{"id": "key", "type": "secrets", "configuration": {"keys": ["KEY"]}},
	{"id": "url", "type": "urlTemplate", "configuration": {"template": "%s/{user}?p={pin}&k={key}"}},
	{"id": "get", "type": "fetch"}, {"id": "say", "type": "output"}],
"edges": [{"from": "ask", "out": "*", "to": "url"}, {"from": "key", "out": "KEY", "to": "url", "in": "key"}, {"from": "ask", "out": "user", "to": "url", "in": "user"},
	{"from": "url", "out": "url", "to": "get", "in": "url"}, {"from": "get", "out": "response", "to": "say", "in": "reply"}]}`

func TestSavedRunsPassAndHoldNoSecret(t *testing.T) {
	var count atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, value.JSON(value.ObjectOf("n", float64(count.Add(1)), "echo", r.URL.RawQuery, "access_token", "t0k3n-9f8e7d6c5b4a")))
	}))
	defer server.Close()
	folder := t.TempDir()
	board := filepath.Join(folder, "login.bgl.json")
	if err := os.WriteFile(board, fmt.Appendf(nil, login, server.URL), 0o666); err != nil {
		t.Fatal(err)
	}
	// The third run repeats the first one's request, and gets another reply.
	for i, user := range []string{"ada", "bob", "ada"} {
		options := session.Options{
			Source: session.Source{Files: disk.Files{}, Path: board}, Invoke: i == 1, Emit: func(session.Event) {}, Inputs: []*value.Object{value.ObjectOf("user", user, "pin", "hunter2")},
			Host: host.Options{Secrets: []string{"KEY"}, AllowHosts: []string{server.URL}, LookupEnv: func(name string) (string, bool) {
				return map[string]string{"KEY": "sesame-street"}[name], name == "KEY"
			}},
		}
		capture := testrun.NewCapture(&options)
		s, err := session.New(options)
		if err != nil {
			t.Fatal(err)
		}
		plan, err := NewPlan(disk.Files{}, capture.End(s, s.Run(t.Context())), "")
		if err != nil || plan.WriteTraffic() != nil || plan.WriteCase() != nil {
			t.Fatalf("run %d was not saved: %v", i, err)
		}
	}
	for _, name := range []string{"user: ada, pin: ***", "user: bob, pin: ***", "user: ada, pin: *** (2)"} {
		if verdict, err := testrun.Try(t.Context(), disk.Files{}, filepath.Join(folder, "login.bgltest.json"), name); err != nil {
			t.Error(err)
		} else if !verdict.Passed() {
			t.Errorf("%s: %s", name, verdict.Message())
		}
	}
	for _, name := range []string{"login.bgltest.json", "login.bgltest.har", "login.bgltest.2.har"} {
		text, err := disk.ReadText(filepath.Join(folder, name))
		if err != nil || strings.Contains(text, "hunter2") || strings.Contains(text, "sesame") || strings.Contains(text, "t0k3n") {
			t.Errorf("%s: %v\n%s", name, err, text)
		}
	}
	if count.Load() != 3 {
		t.Errorf("the server got %d requests", count.Load())
	}
}

func TestRunsThatAreSavedAtOnceAllStay(t *testing.T) {
	const runs = 6
	var count atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, count.Add(1)) }))
	defer server.Close()
	folder := t.TempDir()
	board := filepath.Join(folder, "get.bgl.json")
	text := fmt.Sprintf(`{"nodes": [{"id": "get", "type": "fetch", "configuration": {"url": %q}}, {"id": "say", "type": "output"}],
		"edges": [{"from": "get", "out": "response", "to": "say", "in": "reply"}]}`, server.URL)
	if err := os.WriteFile(board, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	var saving sync.WaitGroup
	for i := range runs {
		options := session.Options{
			Source: session.Source{Files: disk.Files{}, Path: board}, Emit: func(session.Event) {}, Host: host.Options{AllowHosts: []string{server.URL}},
		}
		capture := testrun.NewCapture(&options)
		s, err := session.New(options)
		if err != nil {
			t.Fatal(err)
		}
		saving.Go(func() {
			if _, err := OnDisk(capture.End(s, s.Run(t.Context())), fmt.Sprint(i)); err != nil {
				t.Error(err)
			}
		})
	}
	saving.Wait()
	for i := range runs {
		verdict, err := testrun.Try(t.Context(), disk.Files{}, filepath.Join(folder, "get.bgltest.json"), fmt.Sprint(i))
		if err != nil || !verdict.Passed() {
			t.Errorf("case %d: %+v, %v", i, verdict, err)
		}
	}
}
