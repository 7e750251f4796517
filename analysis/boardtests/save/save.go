// Package save adds a run to its board's tests, as a case.
package save

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"bgltools/analysis/edit"
	"bgltools/runtime/host/disk"
	"bgltools/runtime/host/har"
	"bgltools/runtime/loader"
	"bgltools/runtime/testrun"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/printable"
	"bgltools/schema/testfile"
	"bgltools/schema/value"
)

// Plan is how a case is added. Nothing is written until its methods are called.
type Plan struct {
	// Doc is the test file as it is, or as a new one starts. Edits add the case to it.
	Doc   *schema.Document
	Edits []edit.Edit
	// Name is the case's.
	Name string

	isNew     bool
	recording string
	traffic   []har.Entry
}

// OnDisk adds the case to the files as they are on disk. Programs that save runs of one board take turns.
func OnDisk(run *testrun.Captured, name string) (*Plan, error) {
	unlock := disk.Lock(run.Board)
	defer unlock()
	plan, err := NewPlan(disk.Files{}, run, name)
	if err != nil {
		return nil, err
	}
	if err := plan.WriteTraffic(); err != nil {
		return nil, err
	}
	return plan, plan.WriteCase()
}

// NewPlan returns the plan for the test file beside the run's board. With no name, the case is named after its first answer.
func NewPlan(files loader.Files, run *testrun.Captured, name string) (*Plan, error) {
	if run.Refusal != "" {
		return nil, errors.New("the run cannot be saved as a test: " + run.Refusal)
	}
	keys, err := jsontree.Decode(run.Case)
	if err != nil {
		return nil, fmt.Errorf("the run cannot be saved as a test: %w", err)
	}
	p := &Plan{traffic: run.Traffic}
	file, err := p.open(files, run)
	if err != nil {
		return nil, err
	}
	root, given := p.Doc.Root, keys.(*value.Object)
	p.Name = unusedName(file, cmp.Or(name, nameAfter(given)))
	added := value.ObjectOf("name", p.Name)
	if (root.Get("mode").Str() == "invoke") != run.Invoke {
		added.Set("mode", mode(run))
	}
	if start := cmp.Or(run.Start, schema.DefaultLabel); start != cmp.Or(root.Get("start").Str(), schema.DefaultLabel) {
		added.Set("start", start)
	}
	if err := p.chooseRecording(file, added); err != nil {
		return nil, err
	}
	p.Edits = append(p.Edits, edit.AppendSpread(p.Doc.Text, root.Get("cases"), added.Overlay(given)))
	return p, nil
}

func mode(run *testrun.Captured) string {
	if run.Invoke {
		return "invoke"
	}
	return "run"
}

// open finds or starts the test file, and makes sure that it tests the run's board.
func (p *Plan) open(files loader.Files, run *testrun.Captured) (*testfile.File, error) {
	board, err := boardAt(files, run.Board, run.Fragment)
	if err != nil {
		return nil, err
	}
	reference, stem := filepath.Base(run.Board), strings.TrimSuffix(strings.TrimSuffix(run.Board, ".json"), ".bgl")
	if twin := stem + ".bgl.json"; twin != run.Board && exists(twin) { // That one's tests have the short name.
		stem = run.Board
	}
	if fragment := run.Fragment; fragment != "" {
		if named, _ := loader.Select(board.Doc, board.Name, ""); named == board {
			fragment = board.Name
		}
		reference, stem = reference+"#"+fragment, stem+"."+regexp.MustCompile(`[^\pL\pN_-]+`).ReplaceAllString(strings.TrimLeft(fragment, "/"), "-")
	}
	path := stem + schema.TestSuffix
	p.Doc, err = files.Open(path)
	if p.isNew = errors.Is(err, fs.ErrNotExist); p.isNew {
		p.Doc = schema.Parse(path, value.IndentedJSON(value.ObjectOf("board", reference, "mode", mode(run), "cases", []value.Value{}))+"\n")
	} else if err != nil {
		return nil, err
	}
	file := testfile.Read(p.Doc)
	if len(p.Doc.Errors) > 0 || !p.Doc.Root.Get("cases").Is(jsontree.Array) {
		return nil, fmt.Errorf("%s is not a valid test file: mend it first", filepath.Base(path))
	}
	testedPath, fragment := loader.TestedBoard(files, file)
	if tested, _ := boardAt(files, testedPath, fragment); tested == nil || testedPath != run.Board || tested.Source.Span() != board.Source.Span() {
		return nil, fmt.Errorf("%s tests %q, and not this board", filepath.Base(path), file.Board.Str())
	}
	return file, nil
}

func boardAt(files loader.Files, path, fragment string) (*schema.Graph, error) {
	doc, err := files.Open(path)
	if err != nil {
		return nil, err
	}
	return loader.Select(doc, fragment, filepath.Base(path))
}

// chooseRecording takes the file's recording, unless that already answers one of the requests, perhaps differently. The case then gets its own.
func (p *Plan) chooseRecording(file *testfile.File, added *value.Object) error {
	if len(p.traffic) == 0 {
		return nil
	}
	shared := p.Doc.Root.Get("replay").Str()
	if shared != "" {
		p.recording = file.Path(shared)
		if overlaps, err := (&har.Recording{Path: p.recording}).Overlaps(p.traffic); err != nil || !overlaps {
			return err
		}
	}
	stem := strings.TrimSuffix(p.Doc.Location, ".json")
	p.recording = stem + ".har"
	for n := 2; exists(p.recording); n++ {
		p.recording = fmt.Sprintf("%s.%d.har", stem, n)
	}
	if root, name := p.Doc.Root, filepath.Base(p.recording); root.Get("replay") != nil {
		added.Set("replay", name)
	} else {
		before := slices.IndexFunc(root.Children(), func(member jsontree.Node) bool { return member.Key == "cases" })
		p.Edits = append(p.Edits, edit.InsertMember(p.Doc.Text, root, before, "replay", name))
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func nameAfter(keys *value.Object) string {
	var parts []string
	if inputs := keys.List("inputs"); len(inputs) > 0 {
		for port, v := range inputs[0].(*value.Object).All() {
			parts = append(parts, port+": "+strings.Join(strings.Fields(value.Text(v)), " "))
		}
	}
	return cmp.Or(printable.Cut(strings.ToValidUTF8(strings.Join(parts, ", "), "\uFFFD"), 50), "no inputs")
}

func unusedName(file *testfile.File, wanted string) string {
	taken := map[string]bool{}
	for i := range file.Cases {
		taken[file.Cases[i].Name] = true
	}
	name := wanted
	for n := 2; taken[name]; n++ {
		name = fmt.Sprintf("%s (%d)", wanted, n)
	}
	return name
}

// WriteTraffic adds the run's traffic to the case's recording. It comes first: entries without a case do no harm.
func (p *Plan) WriteTraffic() error {
	if len(p.traffic) == 0 {
		return nil
	}
	return AddEntries(p.recording, p.traffic)
}

// WriteCase makes the edits on disk.
func (p *Plan) WriteCase() error {
	return disk.Rewrite(p.Doc.Location, func(text string) (string, error) {
		if text != p.Doc.Text && (!p.isNew || text != "") {
			return "", fmt.Errorf("%s changed meanwhile", filepath.Base(p.Doc.Location))
		}
		return edit.Apply(p.Doc.Text, p.Edits), nil
	})
}
