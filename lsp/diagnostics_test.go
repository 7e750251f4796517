package lsp_test

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"bgltools/lsp/internal/lsptest"
)

const (
	config = "bgl.config.json"
	typo   = `{"title": "🍞é", "nodes": [{"id": "a", "type": "output", "metadata": {"tags": [«"Start"»]}}], "edges": []}`
)

func caller() string {
	return boardOf([]string{nodeOf("call", "invoke", `"$board": "b.bgl.json"`), nodeOf("say", "output", "")}, "call.text>say.text")
}

func callee() string { return boardOf([]string{nodeOf("say", "output", `"text": "hi"`)}) }

func TestPositionsCountInTheClientsUnits(t *testing.T) {
	for encodings, column := range map[string]uint32{`["utf-16"]`: 79, `["utf-8", "utf-16"]`: 82, `["utf-32"]`: 79} {
		c := editing(t, `{"general": {"positionEncodings": `+encodings+`}}`, typo)
		diagnostics := awaitCodes(c, board, "start-tag-typo")
		if got := diagnostics[len(diagnostics)-1].Range; got != c.Marks(board)[0] || got.Start.Character != column {
			t.Errorf("%s: got %v, want column %d", encodings, got, column)
		}
		c.Replace(board, "Start", "start")
		if got := awaitCodes(c, board, ""); len(got) != 1 || got[0].Code != protocol.String("entry-point") || got[0].Severity != protocol.DiagnosticSeverityInformation {
			t.Errorf("%s: got %v", encodings, got)
		}
	}
}

func TestOnlyBoardsAreCheckedAndTheyStayBoards(t *testing.T) {
	c := lsptest.Start(t, lsptest.Pulling, nil)
	c.OpenText("data.json", `{"nodes": [,`)
	c.OpenText("old.json", callee())
	c.Edit("old.json", protocol.TextEdit{Range: c.Whole("old.json"), NewText: "{"})
	if data, old := pull(c, "data.json"), codesOf(pull(c, "old.json")); len(data) > 0 || old != "json-syntax" {
		t.Errorf("got %v and %q", data, old)
	}
}

func TestCallerFollowsItsCalleeSavedOrNot(t *testing.T) {
	c := editing(t, lsptest.Plain, caller())
	awaitCodes(c, board, "missing-board")
	// This client watches no files.
	c.Write("b.bgl.json", callee())
	awaitCodes(c, board, "")
	c.Replace("b.bgl.json", `"text"`, `"words"`)
	awaitCodes(c, board, "unknown-port")
	lsptest.Unread[struct{}](c, protocol.MethodTextDocumentPublishDiagnostics)
	c.Close("b.bgl.json")
	awaitCodes(c, board, "")
}

func TestAClientThatAlsoTakesPushesGetsThem(t *testing.T) {
	c := lsptest.Start(t, `{"textDocument": {"diagnostic": {}, "publishDiagnostics": {}}}`, lsptest.Files{"typo.bgl.json": typo})
	closed := lsptest.Wait[protocol.PublishDiagnosticsParams](c, protocol.MethodTextDocumentPublishDiagnostics, nil)
	if closed.URI != c.URI("typo.bgl.json") || c.Server.DiagnosticProvider != nil {
		t.Errorf("%s was published, and pulling is offered as %v", closed.URI, c.Server.DiagnosticProvider)
	}
}

func TestPullingClientIsToldToPullAgainAndNeverPushed(t *testing.T) {
	c := lsptest.Start(t, `{"textDocument": {"diagnostic": {}}, "workspace": {"diagnostics": {"refreshSupport": true}}}`,
		lsptest.Files{"b.bgl.json": callee(), "typo.bgl.json": typo})
	c.OpenText(board, caller())
	if got := codesOf(pull(c, board)); got != "" {
		t.Errorf("got %s", got)
	}
	c.Replace("b.bgl.json", `"text"`, `"words"`)
	lsptest.Wait[struct{}](c, protocol.MethodWorkspaceDiagnosticRefresh, nil)
	if got := codesOf(pull(c, board)); got != "unknown-port" {
		t.Errorf("got %s", got)
	}
	if pushed := lsptest.Unread[struct{}](c, protocol.MethodTextDocumentPublishDiagnostics); len(pushed) > 0 {
		t.Error("diagnostics were pushed too")
	}
}

func TestConfigAndKitsApplyAsTheyAreTyped(t *testing.T) {
	c := lsptest.Start(t, lsptest.Pulling, lsptest.Files{
		config:       `{}`,
		"k.kit.json": `{"url": "k", "nodes": {"greet": ` + callee() + `}}`,
		board:        boardOf([]string{nodeOf("a", "greet", "")}),
	})
	c.Open(board)
	for _, step := range []struct{ file, old, typed, codes string }{
		{config, `{}`, `{ }`, "unknown-type"},
		{config, `{ }`, `{"kits": ["k.kit.json"]}`, ""},
		{"k.kit.json", "greet", "wave", "unknown-type"},
		{config, `]}`, `], "types": ["greet"]}`, ""},
		{config, `"types": ["greet"]`, `"rules": {"unknown-type": "off"}`, ""},
		{config, `"rules": {"unknown-type": "off"}`, `"ignore": [{"node": "b"}]`, "unknown-type"},
		{config, `"b"`, `"a"`, ""},
		{config, `"ignore": [{"node": "a"}]`, `"exclude": ["*.bgl.json"]`, ""},
	} {
		c.Replace(step.file, step.old, step.typed)
		if got := codesOf(pull(c, board)); got != step.codes {
			t.Errorf("after %s got %q, want %q", step.typed, got, step.codes)
		}
	}
}

func TestMistakeInTheConfigIsShownThere(t *testing.T) {
	c := lsptest.Start(t, lsptest.Plain, lsptest.Files{config: `{"rules": {«"duplicate-wires"»: "off"}}`, "deep/" + board: callee()})
	mistake := awaitCodes(c, config, "config")[0]
	expectText(t, fmt.Sprint(mistake.Message), `"duplicate-wire"`)
	if mistake.Range != c.Marks(config)[0] {
		t.Errorf("got %v", mistake.Range)
	}
	c.Replace(config, "wires", "wire")
	awaitCodes(c, config, "")
}

func TestBoardsThatAreNotOpenArePushed(t *testing.T) {
	files := lsptest.Files{
		board: caller(), "b.bgl.json": callee(), "é x/typo.json": typo,
		config: `{"exclude": ["old"]}`, "old/typo.bgl.json": typo, "node_modules/typo.bgl.json": typo,
	}
	for i := range 30 {
		files[fmt.Sprintf("clean/%d.bgl.json", i)] = callee()
	}
	c := lsptest.Start(t, `{"window": {"workDoneProgress": true}, "workspace": {"didChangeWatchedFiles": {"dynamicRegistration": true}}}`, files)
	lsptest.Wait[protocol.RegistrationParams](c, protocol.MethodClientRegisterCapability, nil)
	awaitProgress(c, "Checking boards")
	awaitProgress(c, `"end"`)
	pushed := lsptest.Unread[protocol.PublishDiagnosticsParams](c, protocol.MethodTextDocumentPublishDiagnostics)
	if len(pushed) != 1 || pushed[0].URI != c.URI("é x/typo.json") || len(pushed[0].Diagnostics) != 1 {
		t.Errorf("got %+v, want one warning in one file", pushed)
	}

	c.Replace("b.bgl.json", `"text"`, `"words"`)
	awaitCodes(c, board, "unknown-port")
	c.Close("b.bgl.json")
	awaitCodes(c, board, "")

	c.Replace("é x/typo.json", "Start", "start")
	awaitCodes(c, "é x/typo.json", "")
	lsptest.Unread[struct{}](c, protocol.MethodTextDocumentPublishDiagnostics)
	c.Close("é x/typo.json")
	awaitCodes(c, "é x/typo.json", "start-tag-typo")
	lsptest.Unread[struct{}](c, protocol.MethodTextDocumentPublishDiagnostics)
	if err := os.Rename(c.Path("é x"), c.Path("moved")); err != nil {
		t.Fatal(err)
	}
	awaitCodes(c, "moved/typo.json", "start-tag-typo")
	awaitCodes(c, "é x/typo.json", "")
}

func TestBoardsThatAreNotOpenArePulled(t *testing.T) {
	c := lsptest.Start(t, lsptest.Pulling, lsptest.Files{board: typo, "b.bgl.json": callee()})
	params := &protocol.WorkspaceDiagnosticParams{}
	expect := func(want ...string) {
		t.Helper()
		var report protocol.WorkspaceDiagnosticReport
		c.Call(protocol.MethodWorkspaceDiagnostic, params, &report)
		var got []string
		for _, item := range report.Items {
			if full, ok := item.(*protocol.WorkspaceFullDocumentDiagnosticReport); ok {
				got = append(got, c.Name(full.URI)+" "+codesOf(full.Items))
				params.PreviousResultIds = []protocol.PreviousResultId{{URI: full.URI, Value: *full.ResultID}}
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	expect("a.bgl.json start-tag-typo")
	expect()
	c.Write(board, callee())
	expect("a.bgl.json ")
	expect()
}

func TestQuickFixMendsItsFinding(t *testing.T) {
	c := editing(t, `{"textDocument": {"diagnostic": {}, "codeAction": {"codeActionLiteralSupport": {}}}, "workspace": {"workspaceEdit": {"documentChanges": true}}}`, typo)
	fixes := c.Actions(board, protocol.Range{}, protocol.CodeActionKindQuickFix)
	if len(fixes) == 0 || codesOf(fixes[0].Diagnostics) != "start-tag-typo" || len(fixes[0].Edit.DocumentChanges) != 1 {
		t.Fatalf("got %+v", fixes)
	}
	c.Apply(fixes[0].Edit)
	expectText(t, c.Text(board), `"tags": ["start"]`)
}

func TestFixAllTakesOnlyTheSafeFixes(t *testing.T) {
	lines := []string{`{"nodes": [`, `{"id": "🍞", "type": "input", "metadata": {"tags": ["start", "start"]}},`, `{"id": "b", "type": "output"},`, `],`,
		`"edges": [{"from": "🍞", "to": "b"}, {"from": "🍞", "to": "b"}]}`}
	c := editing(t, lsptest.Pulling, strings.Join(lines, "\r\n"))
	c.Apply(c.Actions(board, protocol.Range{}, protocol.CodeActionKindSourceFixAll)[0].Edit)
	lines[1], lines[2] = strings.Replace(lines[1], `, "start"`, "", 1), strings.TrimSuffix(lines[2], ",")
	if got, want := c.Text(board), strings.Join(lines, "\r\n"); got != want {
		t.Errorf("got %q\nwant %q", got, want)
	}
	if left := c.Actions(board, protocol.Range{}, protocol.CodeActionKindSourceFixAll); len(left) > 0 || codesOf(pull(c, board)) != "duplicate-wire" {
		t.Errorf("got %v and %s", left, codesOf(pull(c, board)))
	}
}

func TestMemoryIsFlatOverManyEdits(t *testing.T) {
	c := editing(t, lsptest.Pulling, doubler())
	heapAfter := func(edits int) int64 {
		for i := range edits {
			c.Replace(board, "doubles", fmt.Sprint("doubles", i%10))
			c.Replace(board, fmt.Sprint("doubles", i%10), "doubles")
			if i%5 == 0 {
				pull(c, board)
			}
		}
		pull(c, board)
		runtime.GC()
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	if before, after := heapAfter(100), heapAfter(5_000); after-before > 1<<20 {
		t.Errorf("the heap grew from %d to %d bytes", before, after)
	}
}

func TestLimitsOfAFileAreNamed(t *testing.T) {
	var nodes []string
	for i := range 10_005 {
		nodes = append(nodes, fmt.Sprintf(`{"id": "n%d", "type": "output"}`, i))
	}
	c := editing(t, lsptest.Pulling, boardOf(nodes, "n0>absent"))
	diagnostics := pull(c, board)
	if len(diagnostics) != 10_001 || codesOf(diagnostics) != "unknown-node" {
		t.Errorf("got %d diagnostics, with %q", len(diagnostics), codesOf(diagnostics))
	}
	expectText(t, fmt.Sprint(diagnostics[0].Message), "limit of 10000")

	c.Write("huge.bgl.json", "")
	if err := os.Truncate(c.Path("huge.bgl.json"), 129<<20); err != nil {
		t.Fatal(err)
	}
	expectText(t, fmt.Sprint(pull(c, "huge.bgl.json")), "not-checked", "limit of 128 MB")
}
