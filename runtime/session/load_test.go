package session

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"bgltools/runtime"
	"bgltools/runtime/component"
	"bgltools/runtime/host"
	"bgltools/runtime/host/disk"
	"bgltools/runtime/standard"
	"bgltools/schema/value"
)

// gate is a component at which a run waits until all the runs have come. It then lets a few through at a time.
func gate(runs int, passes chan<- struct{}) *component.Definition {
	var arrived sync.WaitGroup
	arrived.Add(runs)
	return &component.Definition{Name: "gate", Run: func(_ context.Context, _ component.Call, inputs *value.Object) (*value.Object, error) {
		arrived.Done()
		arrived.Wait()
		passes <- struct{}{}
		return inputs, nil
	}}
}

func TestAThousandRunsShareConnectionsAndNoState(t *testing.T) {
	const runs, requestsAtOnce = 1000, 8
	var connections atomic.Int64
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.URL.RawQuery) }))
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			connections.Add(1)
		}
	}
	server.Start()
	defer server.Close()

	folder := t.TempDir()
	for name, text := range map[string]string{
		"top.bgl.json": `{"nodes": [
			{"id": "ask", "type": "input"}, {"id": "key", "type": "secrets", "configuration": {"keys": ["KEY"]}},
			{"id": "gate", "type": "gate"}, {"id": "get", "type": "invoke", "configuration": {"$board": "get.bgl.json"}}, {"id": "say", "type": "output"}
		], "edges": [
			{"from": "ask", "out": "url", "to": "gate", "in": "url"}, {"from": "key", "out": "KEY", "to": "gate", "in": "key"},
			{"from": "gate", "out": "url", "to": "get", "in": "url"}, {"from": "gate", "out": "key", "to": "say", "in": "key"},
			{"from": "get", "out": "response", "to": "say", "in": "reply"}]}`,
		"get.bgl.json": `{"nodes": [{"id": "in", "type": "input"}, {"id": "fetch", "type": "fetch"}, {"id": "out", "type": "output"}],
			"edges": [{"from": "in", "out": "*", "to": "fetch"}, {"from": "fetch", "out": "*", "to": "out"}]}`,
	} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	passes := make(chan struct{}, requestsAtOnce)
	loaded, err := Load(Source{Files: disk.Files{}, Path: filepath.Join(folder, "top.bgl.json"), Components: standard.Registry().With(gate(runs, passes))})
	if err != nil {
		t.Fatal(err)
	}
	defer loaded.Close()

	secretOf := func(run int) string { return fmt.Sprintf("secret-%04d", run) }
	var running sync.WaitGroup
	for run := range runs {
		// Each run has the next one's secret echoed, which it must not take for its own. One in ten has no grant.
		echoed, granted := secretOf(run+1), run%10 > 0
		var output *value.Object
		options := Options{
			Invoke: true, Inputs: []*value.Object{value.ObjectOf("url", server.URL+"?"+echoed)}, Emit: func(e Event) { output = e.Values },
			Host: host.Options{Secrets: []string{"KEY"}, LookupEnv: func(name string) (string, bool) { return secretOf(run), name == "KEY" }},
		}
		if granted {
			options.Host.AllowHosts = []string{server.URL}
		}
		running.Go(func() {
			s, err := loaded.Start(options)
			if err != nil {
				panic(err) // The other runs would wait for this one.
			}
			result := s.Run(t.Context())
			<-passes
			if want := value.ObjectOf("key", "***", "reply", echoed); granted && !value.Equal(output, want) {
				t.Errorf("run %d gave %s: %s", run, value.JSON(output), result.Message)
			}
			if !granted && result.Reason != runtime.Failed {
				t.Errorf("run %d reached the host on another run's connection", run)
			}
		})
	}
	running.Wait()
	if opened := connections.Load(); opened > runs/10 {
		t.Errorf("the runs opened %d connections", opened)
	}
}
