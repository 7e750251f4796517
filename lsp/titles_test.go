package lsp_test

import (
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"bgltools/lsp/internal/lsptest"
)

func titledBoard(wire string) string {
	return `{"nodes": [{"id": "ask-27a1", "type": "input", "metadata": {"title": "Chief Interviewer"}},
		{"id": "fill-9c", "type": "promptTemplate", "metadata": {"title": "Greeting\nmaker"}, "configuration": {"template": "{{name}}"}}],
		"edges": [{` + wire + `}]}`
}

func TestANodeIsCompletedByItsTitle(t *testing.T) {
	const showsDetails = `{"textDocument": {"completion": {"completionItem": {"labelDetailsSupport": true}}}}`
	for typed, wantedFilter := range map[string]string{"": "ask-27a1", "as": "ask-27a1", "chi": "chief Interviewer", "Inter": "Interviewer"} {
		c := startEditing(t, showsDetails, editedBoard, titledBoard(`"from": "`+typed+`‸"`))
		list := completionsAt(c, editedBoard)
		item := completionNamed(t, list, "ask-27a1")
		filter, _ := item.FilterText.Get()
		detail, _ := item.Detail.Get()
		if filter != wantedFilter || detail != "Chief Interviewer · input" || *item.LabelDetails.Description != "Chief Interviewer" || !list.IsIncomplete {
			t.Errorf("after %q the item is %+v", typed, item)
		}
		if c.Edit(editedBoard, *item.TextEdit.(*protocol.TextEdit)); c.Text(editedBoard) != titledBoard(`"from": "ask-27a1"`) {
			t.Errorf("after %q the board is %s", typed, c.Text(editedBoard))
		}
	}
}

func TestANodeIsFoundByItsTitleOrItsID(t *testing.T) {
	c := startEditing(t, lsptest.Plain, editedBoard, titledBoard(""))
	for _, query := range []string{"interviewer", "ask-27a1"} {
		var symbols []protocol.SymbolInformation
		if c.Call(protocol.MethodWorkspaceSymbol, &protocol.WorkspaceSymbolParams{Query: query}, &symbols); len(symbols) != 1 || symbols[0].Name != "ask-27a1 (Chief Interviewer)" {
			t.Errorf("%s finds %+v", query, symbols)
		}
	}
}

func TestHoversAndFindingsGiveTitles(t *testing.T) {
	const wire = `"from": "ask-27a1", "out": "name", "to": "fill-9c", "in": "name"`
	for marked, want := range map[string]string{
		strings.Replace(wire, "fill", "fi‸ll", 1): "`name` from `ask-27a1`.`name` (Chief Interviewer)",
		strings.Replace(wire, "name", "na‸me", 1): "output of `ask-27a1` (Chief Interviewer)",
	} {
		if got := hoverText(t, richEditor, editedBoard, titledBoard(marked)); !strings.Contains(got, want) {
			t.Errorf("the hover lacks %s:\n%s", want, got)
		}
	}
	c := startEditing(t, lsptest.Plain, editedBoard, titledBoard(wire+"}, {"+wire))
	published := lsptest.Wait(c, protocol.MethodTextDocumentPublishDiagnostics, func(p *protocol.PublishDiagnosticsParams) bool { return p.URI == c.URI(editedBoard) })
	if got, _ := protocol.Marshal(published); !strings.Contains(string(got), `from \"ask-27a1\" (Chief Interviewer) to \"fill-9c\" (Greeting\\nmaker)`) {
		t.Errorf("the findings are %s", got)
	}
}
