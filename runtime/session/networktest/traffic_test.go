package networktest

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bgltools/runtime/host"
	"bgltools/schema/value"
)

func TestFailedFetchGivesItsStatus(t *testing.T) {
	for _, body := range []string{"", "Down", `{"error": "down"}`, `{"kind": "error", "status": "own"}`} {
		s := serve(t, replying(503, "", body))
		failure := runAllowed(t, caught(node("fetch", `"url": %q`, s.URL))).output.Object("failure")
		equal(t, failure.Text("kind")+" "+value.JSON(failure.Get("status")), "error 503")
	}
}

func TestReplyKeepsItsCharsetInAReplay(t *testing.T) {
	s := serve(t, replying(200, "application/json; charset=windows-1252", "[\"caf\xe9 \x80\"]"))
	board, options := chain(node("fetch", `"url": %q`, s.URL)), loopback()
	options.Record = filepath.Join(t.TempDir(), "run.har")
	trial{board: board, options: options}.run(t).gives(t, "response", `["café €"]`)
	trial{board: board, options: host.Options{Replay: options.Record}}.run(t).gives(t, "response", `["café €"]`)
}

func TestEntryNamesItsNode(t *testing.T) {
	s, options := serve(t, replying(200, "", "")), loopback()
	options.Record = filepath.Join(t.TempDir(), "run.har")
	board := fmt.Sprintf(`{"nodes": [{"id": "call", "type": "#sub"}], "edges": [],
		"graphs": {"sub": {"nodes": [{"id": "get", "type": "fetch", "configuration": {"url": %q}}], "edges": []}}}`, s.URL)
	trial{board: board, options: options}.run(t)
	if text, _ := os.ReadFile(options.Record); !strings.Contains(string(text), `"_node": "top.bgl.json#sub/get"`) {
		t.Errorf("got %s", text)
	}
}

func TestSecretInAStoredImage(t *testing.T) {
	o := withKey(chain(readKey, script(`return {url: "data:image/svg+xml," + encodeURIComponent("<svg>" + KEY)}`),
		node("fetch", "")), host.Options{}).run(t)
	if want := base64.StdEncoding.EncodeToString([]byte("<svg>***")); !strings.Contains(o.shown, want) {
		t.Errorf("no image %s in %s", want, o.shown)
	}
}

func TestSecretThatIsNotJSON(t *testing.T) {
	if o := withKey(chain(readKey, script(`return JSON.parse(KEY)`)), host.Options{}).run(t); strings.Contains(o.shown, "QZXJ") {
		t.Error(o.shown)
	}
}
