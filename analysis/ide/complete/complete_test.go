package complete_test

import (
	"path/filepath"
	"slices"
	"testing"

	"bgltools/analysis"
	"bgltools/analysis/edit"
	"bgltools/analysis/ide/complete"
	"bgltools/analysis/ide/hover"
	"bgltools/analysis/ide/outline"
	"bgltools/analysis/sema"
	"bgltools/runtime/host/disk"
	"bgltools/runtime/standard"
	"bgltools/schema"
	"bgltools/schema/jsontree"
)

const board = `{"main": "", "exports": ["#g"],
"nodes": [
	{"id": "a", "type": "input", "metadata": {"tags": ["start", {"type": "start", "label": "l"}]},
		"configuration": {"schema": {"properties": {"p": {"type": "string"}}, "required": ["p"]}}},
	{"id": "b", "type": "invoke", "configuration": {"$board": {"kind": "board", "path": "#g"}}},
	{"id": "c", "type": "map", "configuration": {"board": {"nodes": [{"id": "d", "type": "#g"}], "edges": []}}}],
"edges": [{"from": "a", "to": "b", "out": "p", "in": "q", "optional": true}],
"graphs": {"g": {"nodes": [], "edges": []}}, "modules": {"m": {"code": "1"}}}`

func choicesAt(location, text string, offset int) complete.List {
	return complete.At(sema.NewResolver(disk.Files{}, nil, nil), disk.Files{}, schema.Parse(location, text), offset, "")
}

func TestEveryChoiceLeavesValidJSON(t *testing.T) {
	location := filepath.Join(t.TempDir(), "a.bgl.json")
	accepted := 0
	try := func(before, after string) {
		text := before + after
		list := choicesAt(location, text, len(before))
		for _, item := range list.Items {
			edited := edit.Apply(text, append(item.Also, item.Edit))
			if _, errs := jsontree.Parse(edited); len(errs) > 0 || !item.Edit.Span.Touches(len(before)) {
				t.Fatalf("%s at\n%s‸%s\ngives\n%s", item.Label, before, after, edited)
			}
			accepted++
		}
	}
	var walk func(*jsontree.Node)
	walk = func(n *jsontree.Node) {
		for _, typed := range [][2]string{{"", ""}, {"x", ""}, {`"`, `"`}, {`"`, ""}, {`"x`, ""}} {
			if n.IsMember() {
				try(board[:n.Span().Start]+typed[0], typed[1]+board[n.Span().End:])
			}
			try(board[:n.Extent().Start]+typed[0], typed[1]+board[n.Extent().End:])
			try(board[:n.Extent().Start]+typed[0], typed[1]+" "+board[n.Extent().Start:])
			try(board[:n.Extent().End]+" "+typed[0], typed[1]+board[n.Extent().End:])
		}
		for i := range n.Children() {
			walk(&n.Children()[i])
		}
	}
	root, _ := jsontree.Parse(board)
	walk(root)
	if accepted < 3_000 {
		t.Errorf("only %d choices were offered", accepted)
	}
}

func TestEditsAndHoversStayWithinAnyCutOfABoard(t *testing.T) {
	location := filepath.Join(t.TempDir(), "a.bgl.json")
	for cut := range len(board) {
		for _, text := range []string{board[:cut], board[:cut] + board[cut+1:]} {
			doc := schema.Parse(location, text)
			_, hovered := hover.At(sema.NewResolver(disk.Files{}, nil, nil), doc, cut)
			spans := []jsontree.Span{hovered}
			for _, item := range choicesAt(location, text, cut).Items {
				spans = append(spans, item.Edit.Span)
			}
			for _, symbol := range outline.Flat(standard.Registry(), doc) {
				spans = append(spans, symbol.Span, symbol.Selection)
			}
			for _, span := range spans {
				if span.Start > span.End || span.End > len(text) {
					t.Fatalf("the span %v is not within %s", span, text)
				}
			}
		}
	}
}

func TestANewFileHasNothingToMend(t *testing.T) {
	for name, text := range map[string]string{"a.bgl.json": "", "b.bgl.json": "{}", "a.kit.json": ""} {
		location := filepath.Join(t.TempDir(), name)
		var edited string
		for _, item := range choicesAt(location, text, len(text)/2).Items {
			if item.Kind == complete.Snippet {
				edited = edit.Apply(text, []edit.Edit{item.Edit})
			}
		}
		findings, err := analysis.NewChecker(disk.Files{}, analysis.Options{}).Check(t.Context(), schema.Parse(location, edited))
		if err != nil {
			t.Fatal(err)
		}
		for _, finding := range findings {
			if finding.Severity != analysis.Info {
				t.Errorf("%s: %s in\n%s", name, finding.Message, edited)
			}
		}
	}
}

// A comment is an error, so a text that starts with one is scanned from its start, and parsed again once it is mended.
func TestSoundTextGetsTheSameChoices(t *testing.T) {
	location := filepath.Join(t.TempDir(), "a.bgl.json")
	edits := func(start string, offset int) (all []edit.Edit) {
		for _, item := range choicesAt(location, start+board, len(start)+offset).Items {
			all = append(append(all, item.Edit), item.Also...)
		}
		return all
	}
	for offset := range len(board) {
		if got, want := edits("    ", offset), edits("/**/", offset); !slices.Equal(got, want) {
			t.Fatalf("at %s‸ got %v, want %v", board[:offset], got, want)
		}
	}
}
