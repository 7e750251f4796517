package rename_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bgltools/analysis/edit"
	"bgltools/analysis/ide/navigate"
	"bgltools/analysis/ide/refactor"
	"bgltools/analysis/ide/rename"
	"bgltools/analysis/project/xref"
	"bgltools/schema"
)

const variedBoard = `{"edges": [{"from": "a", "to": 7, "out": "p", "in": "p"}, {"from": 7, "to": "b", "out": "*"}],
"graphs": {"g": {"main": "m", "modules": {"m": {"code": "import 'm'"}}}}, "exports": ["g"], "nodes": [
{"id": "a", "type": "input", "configuration": {"schema": {"properties": {"p": {"default": "[\"#g\"]"}}, "required": ["p"]}},
 "metadata": {"tags": [{"type": "start", "label": "x"}]}},
{"id": 7, "type": "invoke", "configuration": {"$board": "callee.json#/graphs/h", "p": {"kind": "board", "path": "#g"}}}, {"id": "b", "type": "#g"}]}`

const pointedBoard = `{"nodes": [], "edges": [], "graphs": {"h": {"nodes": [], "edges": []}}}`

func TestHalfTypedTextGainsNoSyntaxError(t *testing.T) {
	accepted := 0
	for cut := range len(variedBoard) {
		for _, text := range []string{variedBoard[:cut], variedBoard[:cut] + variedBoard[cut+1:]} {
			f := parseAll(map[string]string{"caller.json": text, "callee.json": pointedBoard})
			doc, w := f["caller.json"], xref.New(f, f["caller.json"], f["callee.json"])
			expectNoWorse := func(what string, edits []edit.Edit) {
				if edited := edit.Apply(text, edits); len(schema.Parse(doc.Location, edited).Errors) > len(doc.Errors) {
					t.Errorf("%s makes\n%s\ninto\n%s", what, text, edited)
				}
				accepted += len(edits)
			}
			navigate.Links(w, doc)
			expectNoWorse("a move", rename.Files(w, rename.Moves{doc.Location: filepath.Join(doc.Location+".d", "moved.json")})[doc])
			for offset := cut % 7; offset <= len(text); offset += 7 {
				s := navigate.At(w, doc, offset)
				s.Occurrences(w)
				changes, _ := rename.Symbol(w, s, "fresh")
				expectNoWorse("renaming "+s.Name, changes[doc])
			}
			for _, offer := range refactor.At(w.Resolver(doc), doc, min(cut, len(text))) {
				expectNoWorse(offer.Title, offer.Edits)
			}
		}
	}
	if accepted == 0 {
		t.Error("nothing was edited")
	}
}

func TestAPointerFollowsItsSubgraph(t *testing.T) {
	f := parseAll(map[string]string{"caller.json": variedBoard, "callee.json": pointedBoard})
	w := xref.New(f, f["caller.json"], f["callee.json"])
	changes, err := rename.Symbol(w, navigate.At(w, f["callee.json"], strings.Index(pointedBoard, `"h"`)+1), "a/b%")
	if text := f.with(changes)["caller.json"].Text; err != nil || !strings.Contains(text, `"callee.json#/graphs/a~1b%25"`) {
		t.Errorf("the caller is %s, with the error %v", text, err)
	}
}

func TestAPortIsFollowedDownALongChain(t *testing.T) {
	const length = 30_000
	var nodes, edges strings.Builder
	for i := 1; i < length; i++ {
		fmt.Fprintf(&nodes, `{"id": "%d", "type": "passthrough"},`, i)
		fmt.Fprintf(&edges, `{"from": "%d", "to": "%d", "out": "*"},`, i, i+1)
	}
	const declared = `"configuration": {"schema": {"properties": {"p": {}}}}`
	text := fmt.Sprintf(`{"nodes": [{"id": "0", "type": "input", %s}, %s {"id": "%d", "type": "output", %[1]s}], "edges": [%[4]s {"from": "0", "to": "1", "out": "*"}]}`,
		declared, &nodes, length, &edges)
	f := parseAll(map[string]string{"caller.json": text})
	w := xref.New(f, f["caller.json"])
	changes, err := rename.Symbol(w, navigate.At(w, f["caller.json"], strings.LastIndex(text, `"p"`)+1), "fresh")
	if len(changes[f["caller.json"]]) != 2 {
		t.Errorf("the changes are %v, with the error %v", changes[f["caller.json"]], err)
	}
}

// ring returns boards that each hand their port p to the next, and to a board that only a run can tell.
func ring(size int) (*xref.Workspace, navigate.Symbol) {
	texts := map[string]string{}
	for i := range size {
		texts[fmt.Sprintf("b%d.json", i)] = fmt.Sprintf(`{"nodes": [{"id": "in", "type": "input", "configuration": {"schema": {"properties": {"p": {}}}}},
			{"id": "call", "type": "invoke", "configuration": {"$board": "b%d.json", "note": "see the.json"}}, {"id": "any", "type": "invoke"}, {"id": "out", "type": "output"}],
			"edges": [{"from": "in", "to": "call", "out": "*"}, {"from": "call", "to": "out", "out": "*"}]}`, (i+1)%size)
	}
	f := parseAll(texts)
	w := xref.New(f, slices.Collect(maps.Values(f))...)
	return w, navigate.At(w, f["b0.json"], strings.Index(texts["b0.json"], `"p"`)+1)
}

func TestRenameOnARingGrowsLinearly(t *testing.T) {
	allocations := func(size int) float64 {
		return testing.AllocsPerRun(1, func() {
			w, symbol := ring(size)
			if changes, err := rename.Symbol(w, symbol, "fresh"); len(changes) != size {
				t.Errorf("%d of %d boards change, with the error %v", len(changes), size, err)
			}
		})
	}
	if small, large := allocations(100), allocations(800); large > 10*small {
		t.Errorf("8 times the boards take %.1f times the allocations", large/small)
	}
}

func TestRenameCanBeCancelled(t *testing.T) {
	w, symbol := ring(100)
	asked := 0
	w.Err = func() error {
		if asked++; asked > 150 {
			return context.Canceled
		}
		return nil
	}
	if changes, err := rename.Symbol(w, symbol, "fresh"); changes != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("got %d changes, with the error %v", len(changes), err)
	}
}
