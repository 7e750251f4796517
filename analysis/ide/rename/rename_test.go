package rename_test

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"bgltools/analysis/edit"
	"bgltools/analysis/ide/navigate"
	"bgltools/analysis/ide/rename"
	"bgltools/analysis/project/xref"
	"bgltools/runtime"
	"bgltools/runtime/loader"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// TestMain seeds the property test. The flags -rapid.seed and -rapid.checks still choose other boards, and more.
func TestMain(m *testing.M) {
	for name, setting := range map[string]string{"rapid.seed": "1", "rapid.checks": "150", "rapid.nofailfile": "true", "rapid.shrinktime": "5s"} {
		if err := flag.Set(name, setting); err != nil {
			panic(err)
		}
	}
	m.Run()
}

// files is a folder in memory, by name.
type files map[string]*schema.Document

func parseAll(texts map[string]string) files {
	parsed := files{}
	for name, text := range texts {
		parsed[name] = schema.Parse(filepath.Join(os.TempDir(), name), text)
	}
	return parsed
}

func (f files) Open(path string) (*schema.Document, error) {
	if doc := f[filepath.Base(path)]; doc != nil {
		return doc, nil
	}
	return nil, fs.ErrNotExist
}

func (files) List(string) ([]fs.DirEntry, error) { return nil, nil }

func (f files) boards() []*schema.Document {
	return []*schema.Document{f["caller.json"], f["callee.json"], f["the.kit.json"]}
}

func (f files) with(changes rename.Changes) files {
	changed := maps.Clone(f)
	for doc, edits := range changes {
		changed[filepath.Base(doc.Location)] = schema.Parse(doc.Location, edit.Apply(doc.Text, edits))
	}
	return changed
}

func (f files) String() string {
	var text strings.Builder
	for _, doc := range f.boards() {
		fmt.Fprintf(&text, "%s: %s\n", filepath.Base(doc.Location), doc.Text)
	}
	return text.String()
}

// symbolsOf returns a symbol for each key and string that is a declaration.
func symbolsOf(w *xref.Workspace, doc *schema.Document, v *jsontree.Node) (symbols []navigate.Symbol) {
	for _, offset := range slices.Compact([]int{v.Extent().Start, v.Span().Start}) {
		if s := navigate.At(w, doc, offset+1); s.At.Span.Start == offset+1 && slices.Contains(s.Declarations(w), s.At) {
			symbols = append(symbols, s)
		}
	}
	for i := range v.Children() {
		symbols = append(symbols, symbolsOf(w, doc, &v.Children()[i])...)
	}
	return symbols
}

// symbolsInCode returns a symbol for each place where a wire or code names a port of a node that has code or a template.
func symbolsInCode(w *xref.Workspace, doc *schema.Document) (symbols []navigate.Symbol) {
	for _, at := range portName.FindAllStringIndex(doc.Text, -1) {
		if s := navigate.At(w, doc, at[0]); s.Kind == navigate.Port && s.At.Span.Start == at[0] && (s.Port.Node.Code() != nil || s.Port.Node.Configured("template") != nil) {
			symbols = append(symbols, s)
		}
	}
	return symbols
}

var portName = regexp.MustCompile(`\b(` + strings.Join(portNames, "|") + `)\b`)

// event is a visit, an output or the end of a run.
type event struct {
	kind, node string
	depth      int
	values     *value.Object
}

// transcript shows the two names as one.
func transcript(events []event, oldName, newName string) []string {
	blur := func(name string) string {
		if name == newName {
			return oldName
		}
		return name
	}
	lines := make([]string, len(events))
	for i, e := range events {
		var shown []string
		for name, v := range e.values.All() {
			shown = append(shown, blur(name)+"="+value.JSON(v))
		}
		slices.Sort(shown)
		lines[i] = fmt.Sprint(e.kind, e.depth, blur(e.node), shown)
	}
	return lines
}

// play runs both boards from each label, and invokes them.
func play(t *rapid.T, f files) []event {
	kits, err := loader.LoadKits(f, []string{f["the.kit.json"].Location})
	if err != nil {
		t.Fatal(err)
	}
	var events []event
	note := func(kind string, at runtime.Place, values *value.Object) {
		events = append(events, event{kind, at.ID(), len(at.Path), values})
	}
	for _, doc := range f.boards()[:2] {
		for _, label := range append(runtime.EntryPoints(doc.Board).Labels, "") {
			runner := runtime.Runner{
				Start: label, MaxSteps: new(60), Files: f, Kits: kits,
				OnVisit:  func(at runtime.Place) { note("visit", at, nil) },
				OnOutput: func(at runtime.Place, values, _ *value.Object) { note("output", at, values) },
				OnInput: func(_ context.Context, _ runtime.Place, wanted *value.Object) (*value.Object, error) {
					return answer(wanted.Object("properties"), len(events)), nil
				},
			}
			var end runtime.End
			if label != "" {
				end = runner.Run(t.Context(), doc.Board)
			} else {
				end = runner.Invoke(t.Context(), doc.Board, answer(declaredInputs(doc.Board), 0))
			}
			events = append(events, event{kind: string(end.Reason)})
		}
	}
	return events
}

// answer tells ports apart by their order, which a rename keeps.
func answer(ports *value.Object, turn int) *value.Object {
	values := value.NewObject(0)
	for i, name := range ports.Keys() {
		values.Set(name, fmt.Sprintf("answer %d.%d", turn, i))
	}
	return values
}

func declaredInputs(board *schema.Graph) *value.Object {
	ports := value.NewObject(0)
	for _, node := range board.Nodes {
		if node.Type == "input" {
			ports = ports.Overlay(node.Config.Get("schema").Get("properties").ObjectValue())
		}
	}
	return ports
}

// mendsACall holds for the one rename that may change a run: that of a required port, which map or reduce never gave, to one that it gives.
func mendsACall(name string, was, is []string) bool {
	same := 0
	for same < min(len(was), len(is)) && was[same] == is[same] {
		same++
	}
	// Other items of a map may begin before the first one's failure ends the run.
	next := slices.IndexFunc(was[same:], func(line string) bool { return !strings.HasPrefix(line, "visit") })
	return (name == "item" || name == "accumulator") && next >= 0 && strings.HasPrefix(was[same+next], string(runtime.Failed))
}

func TestAnAcceptedRenameKeepsTheRun(t *testing.T) {
	kinds := [...]string{navigate.Node: "node", navigate.Label: "label", navigate.Board: "board", navigate.Port: "port"}
	names := [...][]string{navigate.Node: nodeIDs, navigate.Label: labels, navigate.Board: graphNames, navigate.Port: portNames}
	tally := map[string]int{}
	rapid.Check(t, func(t *rapid.T) {
		m := maker{t}
		before := m.workspace()
		w, played := xref.New(before, before.boards()...), play(t, before)
		for _, doc := range before.boards() {
			for _, s := range append(symbolsOf(w, doc, doc.Root), symbolsInCode(w, doc)...) {
				if s.Kind == navigate.Variable || s.Kind == navigate.Node && !m.oneIn(8) {
					continue
				}
				name := cmp.Or(pick(m, append([]string{"", "p-q", `é "50%" #1`}, names[s.Kind]...)...), "fresh")
				changes, err := rename.Symbol(w, s, name)
				if err != nil || name == s.Name {
					tally[kinds[s.Kind]+" refused"]++
					continue
				}
				tally[kinds[s.Kind]+[...]string{" in one file", " across files"}[min(len(changes), 2)-1]]++
				if s.Kind == navigate.Port && s.Port.Node.Code() != nil {
					tally["port of "+s.Port.Node.Type]++
				}
				after := before.with(changes)
				if was, is := transcript(played, s.Name, name), transcript(play(t, after), s.Name, name); !slices.Equal(was, is) && !mendsACall(name, was, is) {
					t.Fatalf("renaming %q to %q makes\n%s%q\ninto\n%s%q", s.Name, name, before, was, after, is)
				}
			}
		}
	})
	t.Log(tally)
	for _, wanted := range []string{"node in one file", "label in one file", "board in one file", "board across files", "port in one file", "port across files", "port refused",
		"port of runJavascript", "port of runModule", "port of jsonata"} {
		if tally[wanted] == 0 {
			t.Errorf("no case was a %s", wanted)
		}
	}
}
