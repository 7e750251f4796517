package lsp_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
	"pgregory.net/rapid"

	"bgltools/lsp/internal/custom"
	"bgltools/lsp/internal/lsptest"
)

const (
	editsStrings = `{"workspace": {"applyEdit": true, "workspaceEdit": {"documentChanges": true}},
		"textDocument": {"codeAction": {"codeActionLiteralSupport": {}}}, "experimental": {"bgl": true}}`
	firstScript = `() => 'caf\u00e9'`
)

func scripted(code string) string {
	return graphOf("code.result>say.text", nodeOf("code", "runJavascript", `"code": "`+code+`"`), nodeOf("say", "output", ""))
}

// stringEditor has a board open, and one of its strings.
type stringEditor struct {
	*lsptest.Client
	t        *testing.T
	document string
}

func editString(t *testing.T, capabilities, board, at string) *stringEditor {
	t.Helper()
	e := &stringEditor{Client: lsptest.Start(t, capabilities, lsptest.Files{here: board}), t: t}
	lsptest.Answer(e.Client, protocol.MethodWorkspaceApplyEdit, func(context.Context, *struct{}) any { return &protocol.ApplyWorkspaceEditResult{Applied: true} })
	e.Open(here)
	e.document = e.Name(e.openAt(e.Find(here, at).Start).URI)
	e.Open(e.document)
	return e
}

func (e *stringEditor) openAt(at protocol.Position) (opened custom.StringDocument) {
	argument, _ := protocol.Marshal(custom.StringParams{URI: e.URI(here), Position: &at})
	e.Call(protocol.MethodWorkspaceExecuteCommand, &protocol.ExecuteCommandParams{Command: custom.CommandOpenString, Arguments: []protocol.LSPAny{argument}}, &opened)
	return opened
}

// expectBoard makes the server's next edit, which must be a single one.
func (e *stringEditor) expectBoard(want string) {
	e.t.Helper()
	edit := lsptest.Wait[protocol.ApplyWorkspaceEditParams](e.Client, protocol.MethodWorkspaceApplyEdit, nil).Edit
	if e.Apply(&edit); e.Text(here) != want || len(edit.DocumentChanges[0].(*protocol.TextDocumentEdit).Edits) != 1 {
		e.t.Fatalf("the board is\n%s\nwant, in one edit,\n%s", e.Text(here), want)
	}
}

func (e *stringEditor) awaitWarning(code string) protocol.Diagnostic {
	e.t.Helper()
	has := func(d protocol.Diagnostic) bool { return d.Code == protocol.String(code) }
	published := lsptest.Wait(e.Client, protocol.MethodTextDocumentPublishDiagnostics, func(p *protocol.PublishDiagnosticsParams) bool {
		return p.URI == e.URI(e.document) && slices.ContainsFunc(p.Diagnostics, has)
	})
	return published.Diagnostics[slices.IndexFunc(published.Diagnostics, has)]
}

func TestALensAndAnActionOpenAString(t *testing.T) {
	e := editString(t, editsStrings, scripted(`() =>\n  'caf\u00e9'`), "caf")
	shown := lsptest.Wait[custom.StringDocument](e.Client, custom.MethodShowString, nil)
	if !strings.HasSuffix(e.document, "/code.code.js") || e.Text(e.document) != "() =>\n  'café'\n" || shown.Position != (protocol.Position{Line: 1, Character: 3}) {
		t.Errorf("%s holds %q, with the cursor at %v", e.document, e.Text(e.document), shown.Position)
	}
	lenses := lensesOf(e.Client, here)
	i := slices.IndexFunc(lenses, func(lens protocol.CodeLens) bool { return lens.Command.Title == "Edit script" })
	actions := e.Actions(here, e.Find(here, "caf"), "bgl.open")
	if i < 0 || len(actions) != 1 {
		t.Fatalf("the lenses are %v, and the actions %v", lenses, actions)
	}
	for _, command := range []protocol.Command{lenses[i].Command, actions[0].Command} {
		var again custom.StringDocument
		if e.Call(protocol.MethodWorkspaceExecuteCommand, &protocol.ExecuteCommandParams{Command: command.Command, Arguments: command.Arguments}, &again); again.URI != shown.URI {
			t.Errorf("%s opens %s", command.Title, again.URI)
		}
	}
}

func TestSavingWritesTheStringBack(t *testing.T) {
	e := editString(t, editsStrings, scripted(firstScript), "caf")
	e.Save(e.document) // With no change, this brings no edit.
	e.Replace(e.document, "() => ", "() =>\r\n\t\"😀\\\\\" + ")
	e.Save(e.document)
	e.expectBoard(scripted(`() =>\n\t\"😀\\\\\" + 'caf\u00e9'`))
	expectReply(t, func() (reply custom.Reply) {
		params := commandParams(e.Client, custom.CommandRun, custom.Argument{URI: e.URI(here)})
		e.Call(protocol.MethodWorkspaceExecuteCommand, params, &reply)
		return reply
	}(), `done {"text":"😀\\café"}`)
}

func TestASecondSaveWaitsForTheFirstToArrive(t *testing.T) {
	e := editString(t, editsStrings, scripted(firstScript), "caf")
	e.Replace(e.document, "caf", "one caf")
	e.Save(e.document)
	first := lsptest.Wait[protocol.ApplyWorkspaceEditParams](e.Client, protocol.MethodWorkspaceApplyEdit, nil)
	e.Replace(e.document, "é", "é two")
	e.Save(e.document)
	e.Apply(&first.Edit)
	e.expectBoard(scripted(`() => 'one caf\u00e9 two'`))
}

func TestTheDocumentFollowsItsNode(t *testing.T) {
	e := editString(t, editsStrings, scripted(firstScript), "caf")
	e.Replace(e.document, "caf", "my caf")
	moved := func(code string) string {
		return graphOf("", scriptNode("code2", "return 1"), nodeOf("renamed", "runJavascript", `"code": "`+code+`"`))
	}
	e.Replace(here, e.Text(here), moved(firstScript))
	e.Save(e.document)
	e.expectBoard(moved(`() => 'my caf\u00e9'`))
}

func TestAnUneditedDocumentTakesTheBoardsChange(t *testing.T) {
	e := editString(t, editsStrings, scripted(firstScript), "caf")
	e.Replace(here, "caf", `t\\h`)
	lsptest.Wait[custom.StringDocument](e.Client, custom.MethodReloadString, nil)
	if got := contentOf(t, e.Path(e.document)); got != "() => 't\\hé'\n" {
		t.Errorf("the file holds %q", got)
	}
}

func TestAConflictLosesNeitherText(t *testing.T) {
	e := editString(t, editsStrings, scripted(firstScript), "caf")
	e.Replace(e.document, "caf", "mine")
	e.Replace(here, "caf", "theirs")
	e.awaitWarning("string-changed")
	answer := make(chan string)
	lsptest.Answer(e.Client, protocol.MethodWindowShowMessageRequest, func(context.Context, *struct{}) any { return &protocol.MessageActionItem{Title: <-answer} })
	e.Save(e.document)
	lsptest.Wait[struct{}](e.Client, protocol.MethodWindowShowMessageRequest, nil)
	if edits := lsptest.Unread[json.RawMessage](e.Client, protocol.MethodWorkspaceApplyEdit); len(edits) > 0 || !strings.Contains(contentOf(t, e.Path(e.document)), "mine") {
		t.Fatalf("before the answer, the edits are %v, and the file holds %q", edits, contentOf(t, e.Path(e.document)))
	}
	answer <- "Replace it"
	e.expectBoard(scripted(`() => 'mine\u00e9'`))
}

func TestTextThatCannotReachItsNodeIsKept(t *testing.T) {
	e := editString(t, editsStrings, scripted(firstScript), "caf")
	e.Replace(here, e.Text(here), graphOf("", nodeOf("say", "output", "")))
	e.awaitWarning("string-gone")
	e.Replace(e.document, "caf", "mine")
	e.Save(e.document)
	awaitMessage(e.Client, "Your text is kept in "+e.Path(e.document))

	// A later server finds it again, with the board as it is on disk.
	later := &stringEditor{Client: lsptest.StartIn(t, e.Path(""), uri.File(e.Path("")), editsStrings, nil), t: t, document: e.document}
	later.Open(here)
	if opened := later.openAt(later.Find(here, "caf").Start); later.Name(opened.URI) != e.document {
		t.Fatalf("it opens %s", opened.URI)
	}
	later.Open(e.document)
	later.awaitWarning("string-not-sent")
	later.Save(e.document)
	later.expectBoard(scripted(`() => 'mine\u00e9'`))
}

func TestARestoredDocumentStillStandsForItsString(t *testing.T) {
	e := editString(t, editsStrings, scripted(firstScript), "caf")
	later := &stringEditor{Client: lsptest.StartIn(t, e.Path(""), uri.File(e.Path("")), editsStrings, nil), t: t, document: e.document}
	later.Replace(e.document, "caf", "th")
	later.Save(e.document)
	later.expectBoard(scripted(`() => 'th\u00e9'`))
}

func TestAnEditorWithoutAPluginNeedNotReportTheSave(t *testing.T) {
	e := editString(t, `{"workspace": {"applyEdit": true, "workspaceEdit": {"documentChanges": true}}}`, scripted(firstScript), "caf")
	e.Close(e.document)
	shown := lsptest.Wait[protocol.ShowDocumentParams](e.Client, protocol.MethodWindowShowDocument, nil)
	if err := os.WriteFile(shown.URI.FsPath()+".new", []byte("\uFEFF() => 2"), 0o600); err != nil || os.Rename(shown.URI.FsPath()+".new", shown.URI.FsPath()) != nil {
		t.Fatal(err)
	}
	e.expectBoard(scripted("() => 2"))
}

// The finding's place comes from the board, so this maps positions one way. The cursor's place maps them the other.
func TestPositionsMapBothWaysInEachEncoding(t *testing.T) {
	for _, encoding := range []string{"utf-8", "utf-16"} {
		capabilities := fmt.Sprintf(`{"general": {"positionEncodings": [%q]}, "workspace": {"applyEdit": true}, "textDocument": {"diagnostic": {}}}`, encoding)
		template := func(raw string) string {
			return strings.ReplaceAll(graphOf("fill.text>say.text", nodeOf("fill", "promptTemplate", `"template": "`+raw+`"`), nodeOf("say", "output", "")), "\n", "\r\n")
		}
		e := editString(t, capabilities, template("first"), "first")
		rapid.Check(t, func(t *rapid.T) {
			before := rapid.StringOf(rapid.RuneFrom([]rune("a é😀\"\\\n\t\u2028"))).Draw(t, "before")
			lineEnd := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "line end")
			const key = "AIzaSyA1234567890abcdefghijklmnopqrstuv"
			text := strings.ReplaceAll(before+" "+key+"\n", "\n", lineEnd)
			e.Edit(e.document, protocol.TextEdit{Range: e.Whole(e.document), NewText: text})
			if found := pull(e.Client, e.document); !slices.ContainsFunc(found, func(d protocol.Diagnostic) bool { return d.Range == e.Find(e.document, key) }) {
				t.Fatalf("in %q, the findings are %+v", text, found)
			}

			quoted, _ := json.Marshal(text)
			e.Replace(here, e.Text(here), template(string(quoted[1:len(quoted)-1])))
			if got, want := e.openAt(e.Find(here, key).Start).Position, e.Find(e.document, key).Start; got != want {
				t.Fatalf("in %q, the cursor is at %v, want %v", text, got, want)
			}
		})
	}
}

func TestRequestsInADocumentAreAnsweredFromItsBoard(t *testing.T) {
	board := `{"modules": {"a": {"code": "export default () => ({});"}, "b": {"code": "export const b = 1;"}}, "main": "a", "nodes": [], "edges": []}`
	e := editString(t, editsStrings, board, "export default")
	e.Replace(e.document, "export", "// \"é\"\nimport { b } from \"./b\";\nexport")
	at := protocol.TextDocumentPositionParams{TextDocument: e.Document(e.document), Position: e.Find(e.document, `b";`).Start}
	var found []protocol.Location
	e.Call(protocol.MethodTextDocumentReferences, &protocol.ReferenceParams{TextDocumentPositionParams: at, Context: protocol.ReferenceContext{IncludeDeclaration: true}}, &found)
	var got []string
	for _, location := range found {
		got = append(got, e.Name(location.URI)+" "+e.TextIn(e.Name(location.URI), location.Range))
	}
	if want := []string{e.document + " b", here + " b"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if edits := formatEdits(e.Client, e.document, protocol.FormattingOptions{TabSize: 2}); len(edits) > 0 {
		t.Errorf("the document is formatted as a board: %v", edits)
	}
}

func TestAFailureOpensItsCodeAtTheLine(t *testing.T) {
	const thrower = `() => {\n  throw new Error('no tea');\n}`
	for _, board := range []string{
		scripted(thrower),
		`{"main": "a b", "modules": {"a b": {"code": "export default ` + thrower + `"}}, "nodes": [], "edges": []}`,
	} {
		e := editString(t, editsStrings, board, "throw")
		e.Call(protocol.MethodWorkspaceExecuteCommand, commandParams(e.Client, custom.CommandRun, custom.Argument{URI: e.URI(here), Inputs: []json.RawMessage{[]byte("{}")}}), nil)
		open, want := awaitEvent(e.Client, custom.EventEnd).Open, e.Find(e.document, "throw new Error('no tea');")
		if open == nil {
			t.Fatalf("the failure of %s has no link", board)
		}
		var opened custom.StringDocument
		e.Call(protocol.MethodWorkspaceExecuteCommand, &protocol.ExecuteCommandParams{Command: open.Command, Arguments: open.Arguments}, &opened)
		if marked := e.awaitWarning("run-failed").Range; e.Name(opened.URI) != e.document || opened.Position != want.Start || marked != want {
			t.Errorf("the link leads to %+v, and %v is marked", opened, marked)
		}
	}
}

func TestAFailuresLineDoesNotComeFromItsMessage(t *testing.T) {
	for code, want := range map[string]string{
		`() => {\n  throw new Error('tea'.repeat(5000));\n}`:              "line 2",
		`() => {\n  return {$error: 'thrown (line 3 of the script)'};\n}`: "",
	} {
		e := editString(t, editsStrings, scripted(code), "throw")
		e.Call(protocol.MethodWorkspaceExecuteCommand, commandParams(e.Client, custom.CommandRun, custom.Argument{URI: e.URI(here), Inputs: []json.RawMessage{[]byte("{}")}}), nil)
		end, got := awaitEvent(e.Client, custom.EventEnd), ""
		if end.Open != nil {
			got = end.Open.Title
		}
		if got != want {
			t.Errorf("%s ended as %s with the link %q, want %q", code, end.Reason, got, want)
		}
	}
}

func TestAScriptsArgumentIsDeclaredBesideIt(t *testing.T) {
	for _, board := range []string{
		graphOf("", nodeOf("code", "runJavascript", `"code": "({ guest }) => guest", "guest": {"age": 36}`)),
		withMembers(graphOf("", nodeOf("code", "runModule", `"$module": "m", "guest": {"age": 36}`)), `"modules": {"m": {"code": "export default ({ guest }) => guest"}}`),
	} {
		e := editString(t, editsStrings, board, "=> guest")
		declared := filepath.Join(filepath.Dir(e.Path(e.document)), "inputs.d.ts")
		expectText(t, contentOf(t, declared), "type Inputs = { guest: { age: number } };")
		e.Replace(here, "36", "true")
		e.openAt(e.Find(here, "=> guest").Start)
		expectText(t, contentOf(t, declared), "age: boolean")
	}
}

// saveMine puts a text of the document's in the board, which stays unsaved.
func saveMine(t *testing.T, capabilities string) *stringEditor {
	e := editString(t, capabilities, scripted(firstScript), "caf")
	e.Replace(e.document, "caf", "mine")
	e.Save(e.document)
	e.expectBoard(scripted(`() => 'mine\u00e9'`))
	e.openAt(e.Find(here, "mine").Start) // The server has seen the edit when this replies.
	return e
}

func TestTextThatTheBoardsFileNeverGotIsKept(t *testing.T) {
	for name, lose := range map[string]func(*testing.T, *stringEditor) *stringEditor{
		"reverted": func(_ *testing.T, e *stringEditor) *stringEditor {
			e.Replace(here, "mine", "caf")
			return e
		},
		"closed": func(_ *testing.T, e *stringEditor) *stringEditor {
			e.Close(here)
			return e
		},
		"restarted": func(t *testing.T, e *stringEditor) *stringEditor {
			later := &stringEditor{Client: lsptest.StartIn(t, e.Path(""), uri.File(e.Path("")), editsStrings, nil), t: t, document: e.document}
			later.Open(e.document)
			return later
		},
	} {
		t.Run(name, func(t *testing.T) {
			e := lose(t, saveMine(t, editsStrings))
			lsptest.Unread[json.RawMessage](e.Client, protocol.MethodTextDocumentPublishDiagnostics)
			e.Replace(e.document, "mine", "mine") // This brings its diagnostics again.
			e.awaitWarning("string-not-sent")
			expectText(t, contentOf(t, e.Path(e.document)), "mine")

			e.Apply(e.Actions(e.document, protocol.Range{}, "bgl.open")[0].Edit)
			if got := e.Text(e.document); got != "() => 'café'\n" {
				t.Errorf("after taking the board's text, the document holds %q", got)
			}
		})
	}
}

func TestASavedDocumentHasItsBoardSaved(t *testing.T) {
	e := saveMine(t, editsStrings)
	if asked := lsptest.Wait[custom.StringDocument](e.Client, custom.MethodSaveBoard, nil); asked.Board != e.URI(here) {
		t.Errorf("%s is to be saved", asked.Board)
	}
	plain := saveMine(t, `{"workspace": {"applyEdit": true, "workspaceEdit": {"documentChanges": true}}}`)
	plain.awaitWarning("string-not-saved")
}

func TestADocumentFollowsItsBoardsFile(t *testing.T) {
	const renamed = "renamed.bgl.json"
	for _, isTold := range []bool{true, false} {
		e := editString(t, editsStrings, scripted(firstScript), "caf")
		e.Close(here)
		if err := os.Rename(e.Path(here), e.Path(renamed)); err != nil {
			t.Fatal(err)
		}
		if isTold {
			e.Notify(protocol.MethodWorkspaceDidRenameFiles, &protocol.RenameFilesParams{Files: []protocol.FileRename{{OldURI: string(e.URI(here)), NewURI: string(e.URI(renamed))}}})
		} else {
			e.Open(renamed)
		}
		e.Replace(e.document, "() =>", "() => +;")
		e.awaitWarning("script-syntax")
		e.Save(e.document)
		e.Apply(&lsptest.Wait[protocol.ApplyWorkspaceEditParams](e.Client, protocol.MethodWorkspaceApplyEdit, nil).Edit)
		expectText(t, e.Text(renamed), "+;")
	}
}

func TestARenameDoesNotPassOverAChangedDocument(t *testing.T) {
	e := editString(t, editsStrings, graphOf("", nodeOf("code", "runJavascript", `"code": "(inputs) => 1", "guest": 1`)), "=> 1")
	e.Replace(e.document, "=> 1", "=> inputs.guest")
	at := protocol.TextDocumentPositionParams{TextDocument: e.Document(here), Position: e.Find(here, "uest").Start}
	err := e.Try(t.Context(), protocol.MethodTextDocumentRename, &protocol.RenameParams{TextDocumentPositionParams: at, NewName: "visitor"}, nil)
	expectText(t, fmt.Sprint(err), "save code.code.js first")
}
