package lsp_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"go.lsp.dev/protocol"

	"bgltools/lsp/internal/custom"
	"bgltools/lsp/internal/lsptest"
)

func TestQuickFixDownloadsOnlyWhenAgreedTo(t *testing.T) {
	var requests atomic.Int32
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		fmt.Fprint(w, boardOf([]string{nodeOf("say", "output", `"n": 7`)}))
	}))
	defer site.Close()
	c := editing(t, lsptest.Pulling, boardOf([]string{nodeOf("far", site.URL+"/b.json", ""), nodeOf("say", "output", "")}, "far.n>say.n"))
	actions := c.Actions(board, protocol.Range{End: protocol.Position{Line: 100}}, protocol.CodeActionKindQuickFix)
	i := slices.IndexFunc(actions, func(action protocol.CodeAction) bool {
		return strings.HasPrefix(action.Title, "Download the remote boards")
	})
	if i < 0 {
		t.Fatalf("offered %v", actions)
	}
	take := func() {
		c.Call(protocol.MethodWorkspaceExecuteCommand, &protocol.ExecuteCommandParams{Command: actions[i].Command.Command, Arguments: actions[i].Command.Arguments}, nil)
	}
	choosing(c, "Cancel")
	if take(); requests.Load() != 0 {
		t.Fatal("it downloaded without consent")
	}
	lsptest.Answer(c, protocol.MethodWindowShowMessageRequest, func(_ context.Context, asked *protocol.ShowMessageRequestParams) any { return asked.Actions[1] })
	take()
	awaitMessage(c, "Downloaded 1 file. This is now local code")
	if expectReply(t, execute(t, c, custom.CommandRun), `done {"n":7}`); requests.Load() != 1 {
		t.Errorf("the server got %d requests", requests.Load())
	}
}
