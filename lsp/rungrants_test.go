package lsp_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"go.lsp.dev/protocol"

	"bgltools/lsp/internal/custom"
	"bgltools/lsp/internal/lsptest"
)

const secretValue = "correct/horse+battery staple, and a long tail that no inlay hint has room for"

// leaker puts the secret in a log, an output, a node's results and a failure.
func leaker() string {
	return boardOf([]string{
		nodeOf("keys", "secrets", `"keys": ["BGL_TEST_KEY"]`),
		scriptNode("tell", `console.log(values.key); return [values.key.length, encodeURIComponent(values.key)]`),
		nodeOf("say", "output", ""),
		scriptNode("fail", `throw new Error(values.told[1])`),
	}, "keys.BGL_TEST_KEY>tell.key", "tell.result>say.told", "tell.result>fail.told")
}

func choosing(c *lsptest.Client, title string) {
	lsptest.Answer(c, protocol.MethodWindowShowMessageRequest, func(context.Context, *struct{}) any { return &protocol.MessageActionItem{Title: title} })
}

func questions(c *lsptest.Client) int {
	return len(lsptest.Unread[struct{}](c, protocol.MethodWindowShowMessageRequest))
}

// expectNoSecret looks at everything that the client has been sent or can ask for.
func expectNoSecret(t *testing.T, c *lsptest.Client, reply custom.Reply) {
	t.Helper()
	seen := []any{reply, c.Hints(board), pull(c, board)}
	for _, method := range []string{custom.MethodRunEvents, protocol.MethodWindowShowMessage, protocol.MethodProgress} {
		seen = append(seen, lsptest.Unread[json.RawMessage](c, method))
	}
	text, err := protocol.Marshal(seen)
	if err != nil || strings.Contains(string(text), "horse") || !strings.Contains(string(text), "***") {
		t.Errorf("%v in %s", err, text)
	}
}

func TestPlainClientGrantsASecretUntilTheServerEnds(t *testing.T) {
	c := editing(t, lsptest.Pulling, leaker())
	expectText(t, execute(t, c, custom.CommandRun).Message, "BGL_TEST_KEY", "not in the server's environment")
	t.Setenv("BGL_TEST_KEY", secretValue)
	expectText(t, execute(t, c, custom.CommandRun).Message, "BGL_TEST_KEY", "not granted")
	if asked := questions(c); asked != 1 {
		t.Errorf("asked %d times, want once", asked)
	}

	choosing(c, "Allow")
	for range 2 {
		reply := execute(t, c, custom.CommandRun)
		expectReply(t, reply, fmt.Sprintf(`error {"told":[%d,"***"]}`, len(secretValue)))
		expectNoSecret(t, c, reply)
	}
	if asked := questions(c); asked != 1 {
		t.Errorf("asked %d times, want once", asked)
	}
	shown := lsptest.Unread[protocol.ShowDocumentParams](c, protocol.MethodWindowShowDocument)
	expectText(t, contentOf(t, shown[len(shown)-1].URI.FsPath()), "log tell (log): ***")
	cache, _ := os.UserCacheDir()
	_ = filepath.WalkDir(cache, func(path string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() && strings.Contains(contentOf(t, path), "horse") {
			t.Errorf("the secret is in %s", path)
		}
		return nil
	})
}

func TestPluginIsAskedForASecretUnlessItIsRemembered(t *testing.T) {
	c := editing(t, withPlugin, leaker())
	expectText(t, execute(t, c, custom.CommandRun).Message, "not granted")
	for _, remember := range []bool{false, true, true} {
		lsptest.Answer(c, custom.MethodSecret, func(context.Context, *struct{}) any {
			return custom.SecretAnswer{Value: secretValue, Remember: remember}
		})
		expectNoSecret(t, c, execute(t, c, custom.CommandRun))
	}
	asked := lsptest.Unread[custom.SecretRequest](c, custom.MethodSecret)
	if len(asked) != 3 || asked[0].Name != "BGL_TEST_KEY" || asked[0].Node != "keys" || asked[0].InEnvironment {
		t.Errorf("got %d questions, the first %+v", len(asked), asked[0])
	}
}

func TestLoopbackHostNeedsItsGrant(t *testing.T) {
	var requests atomic.Int32
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, requests.Add(1))
	}))
	defer site.Close()
	fetcher := boardOf([]string{nodeOf("get", "fetch", `"url": "`+site.URL+`"`), nodeOf("say", "output", "")}, "get.response>say.n")

	plain := editing(t, lsptest.Pulling, fetcher)
	choosing(plain, "Refuse")
	expectText(t, execute(t, plain, custom.CommandRun).Message, "127.0.0.1", "not granted")
	choosing(plain, "Allow")
	expectReply(t, execute(t, plain, custom.CommandRun), `done {"n":1}`)
	expectReply(t, execute(t, plain, custom.CommandRun), `done {"n":2}`)
	if asked := questions(plain); asked != 2 {
		t.Errorf("asked %d times, want twice", asked)
	}

	plugin := editing(t, withPlugin, fetcher)
	expectReply(t, execute(t, plugin, custom.CommandRun), "error")
	lsptest.Answer(plugin, custom.MethodHost, func(_ context.Context, question *custom.HostRequest) any {
		return custom.HostAnswer{Allow: question.Host == "127.0.0.1"}
	})
	expectReply(t, execute(t, plugin, custom.CommandRun), `done {"n":3}`)
}

func TestRejectedSecretIsAskedForAgain(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) }))
	defer site.Close()
	c := editing(t, withPlugin, boardOf([]string{
		nodeOf("keys", "secrets", `"keys": ["BGL_TEST_KEY"]`), nodeOf("post", "fetch", `"method": "POST", "url": "`+site.URL+`"`),
	}, "keys.BGL_TEST_KEY>post.body"))
	lsptest.Answer(c, custom.MethodHost, func(context.Context, *struct{}) any { return custom.HostAnswer{Allow: true} })
	lsptest.Answer(c, custom.MethodSecret, func(context.Context, *struct{}) any { return custom.SecretAnswer{Value: secretValue, Remember: true} })
	execute(t, c, custom.CommandRun)
	execute(t, c, custom.CommandRun)
	if asked := lsptest.Unread[custom.SecretRequest](c, custom.MethodSecret); len(asked) != 2 || asked[0].Rejected || !asked[1].Rejected {
		t.Errorf("asked %+v", asked)
	}
}

func TestReachingAHostIsNotTrustingIt(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, leaker()) }))
	defer site.Close()
	c := editing(t, withPlugin, boardOf([]string{nodeOf("far", site.URL, "")}))
	lsptest.Answer(c, custom.MethodHost, func(_ context.Context, question *custom.HostRequest) any {
		return custom.HostAnswer{Allow: !question.Trust, Remember: true}
	})
	message := execute(t, c, custom.CommandRun).Message
	expectText(t, message, "which is not trusted")
	if asked := lsptest.Unread[custom.HostRequest](c, custom.MethodHost); len(asked) != 2 || strings.Contains(message, "--") {
		t.Errorf("asked %+v, and ended with %q", asked, message)
	}
}
