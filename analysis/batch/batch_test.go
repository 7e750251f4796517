package batch_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"bgltools/analysis"
	"bgltools/analysis/batch"
	"bgltools/analysis/report"
	"bgltools/runtime/loader"
	"bgltools/schema"
)

const (
	sound   = "{\n\t\"title\": \"é😀\",\n\t\"nodes\": [{\"id\": \"a\", \"type\": \"output\"}],\n\t\"edges\": []\n}\n"
	fixable = "{\n\t\"title\": \"é😀\",\n\t\"nodes\": [{\"id\": \"a\", \"type\": \"output\"},],\n\t\"edges\": [],\n}\n"
)

// trial is a job on a folder of its own.
type trial struct {
	batch.Job
	t       *testing.T
	out     strings.Builder
	notices []string
}

func newTrial(t *testing.T, files map[string]string) *trial {
	x := &trial{t: t}
	x.Job = batch.Job{Paths: []string{"."}, Folder: t.TempDir(), Disk: batch.System{}, Output: &x.out, Progress: func(string, int, int) {}}
	x.Notify = func(notice string) { x.notices = append(x.notices, notice) }
	x.Report = report.New(&x.out, x.Notify, report.Options{Show: analysis.Warning})
	for name, text := range files {
		x.write(name, text)
	}
	return x
}

func (x *trial) path(name string) string { return filepath.Join(x.Folder, name) }

func (x *trial) write(name, text string) {
	if err := os.WriteFile(x.path(name), []byte(text), 0o644); err != nil {
		x.t.Error(err)
	}
}

func (x *trial) run() {
	x.t.Helper()
	if err := x.Run(x.t.Context()); err != nil {
		x.t.Fatal(err)
	}
}

func (x *trial) wantFile(name, want string) {
	x.t.Helper()
	if got, err := os.ReadFile(x.path(name)); err != nil || string(got) != want {
		x.t.Errorf("%s holds %q, want %q (%v)", name, got, want, err)
	}
	if left, _ := filepath.Glob(x.path(".bgl-*")); left != nil {
		x.t.Errorf("temporary files are left: %s", left)
	}
}

// wantFailure requires one notice that starts so, and that many boards checked in spite of it.
func (x *trial) wantFailure(start string, boards int) {
	x.t.Helper()
	if len(x.notices) != 1 || !strings.HasPrefix(x.notices[0], start) {
		x.t.Errorf("the notices are %q, want %q", x.notices, start)
	}
	if totals := x.Report.Totals; !totals.Incomplete || totals.Boards != boards {
		x.t.Errorf("the totals are %+v, want %d boards and incomplete", totals, boards)
	}
}

// meddler is a disk on which something happens before each read or swap.
type meddler struct {
	batch.System
	beforeRead, beforeOpen, beforeSwap func(name string)
}

func meddle(hook func(string), path string) {
	if hook != nil {
		hook(filepath.Base(path))
	}
}

func (m meddler) Read(path string) ([]byte, error) {
	meddle(m.beforeRead, path)
	return m.System.Read(path)
}

func (m meddler) Open(path string) (*schema.Document, error) {
	meddle(m.beforeOpen, path)
	return m.System.Open(path)
}

func (m meddler) Swap(path string, old, content []byte) error {
	meddle(m.beforeSwap, path)
	return m.System.Swap(path, old, content)
}

func inUTF16(text string, bigEndian bool) string {
	var content []byte
	for _, unit := range utf16.Encode([]rune("\uFEFF" + text)) {
		if bigEndian {
			unit = unit<<8 | unit>>8
		}
		content = append(content, byte(unit), byte(unit>>8))
	}
	return string(content)
}

func TestFixKeepsEncodingLineEndsAndMode(t *testing.T) {
	for name, save := range map[string]func(string) string{
		"UTF-8":    func(text string) string { return text },
		"BOM":      func(text string) string { return "\uFEFF" + text },
		"CRLF":     func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
		"UTF-16LE": func(text string) string { return inUTF16(text, false) },
		"UTF-16BE": func(text string) string { return inUTF16(text, true) },
	} {
		t.Run(name, func(t *testing.T) {
			x := newTrial(t, map[string]string{"a.json": save(fixable)})
			if err := os.Chmod(x.path("a.json"), 0o750); err != nil {
				t.Fatal(err)
			}
			before, _ := os.Stat(x.path("a.json"))
			x.Mode = batch.Fix
			x.run()
			x.wantFile("a.json", save(sound))
			if after, _ := os.Stat(x.path("a.json")); after.Mode() != before.Mode() {
				t.Errorf("the mode went from %s to %s", before.Mode(), after.Mode())
			}
			if !slices.Equal(x.notices, []string{"a.json: fixed 2 findings"}) || x.out.String() != "No problems in 1 file.\n" {
				t.Errorf("it said %q and %q", x.notices, x.out.String())
			}
		})
	}
}

func TestFixLeavesBrokenUTF16(t *testing.T) {
	loneSurrogate := strings.Replace(inUTF16(fixable, false), "\xe9\x00", "\x00\xd8", 1)
	x := newTrial(t, map[string]string{"a.json": loneSurrogate})
	x.Mode = batch.Fix
	x.run()
	x.wantFailure("a.json was not fixed: it is not valid UTF-16", 1)
	x.wantFile("a.json", loneSurrogate)
}

func TestFixLeavesAFileThatChangedMeanwhile(t *testing.T) {
	saved := strings.Replace(fixable, "é", "e", 1)
	x := newTrial(t, map[string]string{"a.json": fixable})
	x.Mode, x.Disk = batch.Fix, meddler{beforeSwap: func(name string) { x.write(name, saved) }}
	x.run()
	x.wantFailure("left unfixed: a.json changed meanwhile", 1)
	x.wantFile("a.json", saved)
}

func TestFixDoesNotBringBackADeletedFile(t *testing.T) {
	x := newTrial(t, map[string]string{"a.json": fixable})
	x.Mode, x.Disk = batch.Fix, meddler{beforeSwap: func(name string) { os.Remove(x.path(name)) }}
	x.run()
	x.wantFailure("left unfixed: a.json: ", 0)
	if left, _ := os.ReadDir(x.Folder); len(left) > 0 {
		t.Errorf("the folder holds %v", left)
	}
}

func TestFileDeletedDuringTheCheck(t *testing.T) {
	x := newTrial(t, map[string]string{"a.bgl.json": sound, "b.bgl.json": sound})
	x.Disk = meddler{beforeRead: func(string) { os.Remove(x.path("a.bgl.json")) }}
	x.run()
	x.wantFailure("a.bgl.json: ", 1)
}

func TestFilePastTheSizeLimit(t *testing.T) {
	x := newTrial(t, map[string]string{"a.bgl.json": "", "data.json": "", "b.json": sound})
	if err := errors.Join(os.Truncate(x.path("a.bgl.json"), loader.MaxFileSize+1), os.Truncate(x.path("data.json"), loader.MaxFileSize+1)); err != nil {
		t.Fatal(err)
	}
	x.run()
	x.wantFailure("a.bgl.json is larger than the limit of 128 MB", 1)
}

type endless struct{}

func (endless) Read(into []byte) (int, error) { return len(into), nil }

func TestEndlessStandardInput(t *testing.T) {
	x := newTrial(t, nil)
	x.Paths, x.Stdin = []string{batch.Stdin}, endless{}
	x.run()
	x.wantFailure("standard input is larger than the limit of 128 MB", 0)
}

func TestCrashInARuleCostsOneFile(t *testing.T) {
	caller := `{"nodes": [{"id": "a", "type": "invoke", "configuration": {"$board": "cursed.txt"}}], "edges": []}`
	x := newTrial(t, map[string]string{"a.json": caller, "b.json": fixable})
	x.Disk = meddler{beforeOpen: func(name string) {
		if name == "cursed.txt" {
			panic("out of luck")
		}
	}}
	x.run()
	if len(x.notices) == 0 || !strings.HasPrefix(x.notices[0], "a.json: the rule ") || !strings.Contains(x.notices[0], "out of luck") {
		t.Errorf("the notices are %q", x.notices)
	}
	if !x.Report.Totals.Incomplete || !strings.Contains(x.out.String(), "b.json:3:") {
		t.Errorf("it printed %s", x.out.String())
	}
}

func TestCrashOutsideTheRulesCostsOneFile(t *testing.T) {
	x := newTrial(t, map[string]string{"a.json": sound, "b.json": sound})
	x.Disk = meddler{beforeRead: func(name string) {
		if name == "a.json" {
			panic("out of luck")
		}
	}}
	x.run()
	x.wantFailure("a.json: the checker crashed", 1)
}

func manyFiles(count int, text string) (map[string]string, []string) {
	files, names := map[string]string{}, make([]string, count)
	for i := range names {
		names[i] = fmt.Sprintf("%04d.json", i)
		files[names[i]] = text
	}
	return files, names
}

func TestManyFilesComeInOrder(t *testing.T) {
	files, want := manyFiles(1100, strings.Replace(fixable, "},]", "}]", 1))
	x := newTrial(t, files)
	var progress []int
	x.Progress = func(_ string, done, _ int) { progress = append(progress, done) }
	x.run()
	var got []string
	for line := range strings.Lines(x.out.String()) {
		if name, _, found := strings.Cut(line, ":4:"); found {
			got = append(got, name)
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("the order is %q", got)
	}
	if len(progress) != len(want)+1 || !slices.IsSorted(progress) {
		t.Errorf("the progress is %v", progress)
	}
}

func TestFailedWriteEndsTheJob(t *testing.T) {
	files, _ := manyFiles(200, fixable)
	x := newTrial(t, files)
	reader, writer := io.Pipe()
	reader.Close()
	x.Report = report.New(writer, x.Notify, report.Options{Show: analysis.Warning})
	if err := x.Run(t.Context()); !errors.Is(err, io.ErrClosedPipe) || x.Report.Totals.Boards != 1 {
		t.Errorf("it ended with %v after %d boards", err, x.Report.Totals.Boards)
	}
}

func TestInterruptedFixLeavesWholeFiles(t *testing.T) {
	files, names := manyFiles(100, fixable)
	x := newTrial(t, files)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	x.Mode, x.Disk = batch.Fix, meddler{beforeSwap: func(string) { interrupt() }}
	if err := x.Run(ctx); !errors.Is(err, context.Canceled) {
		t.Fatalf("it ended with %v", err)
	}
	for _, name := range names {
		if got, _ := os.ReadFile(x.path(name)); string(got) != sound {
			x.wantFile(name, fixable)
		}
	}
}

func TestFixMendsMoreCommasThanOneParseShows(t *testing.T) {
	items := strings.Repeat(`{"a long enough key": "and a long enough value",},`, 110_000)
	x := newTrial(t, map[string]string{"a.bgl.json": `{"nodes": [], "edges": [], "metadata": {"x": [` + items + `0]}}`})
	x.Mode = batch.Fix
	x.run()
	if want := []string{"a.bgl.json: fixed 110000 findings"}; !slices.Equal(x.notices, want) {
		t.Errorf("the notices are %q", x.notices)
	}
}

func TestAFileGetsTheFindingsThatItGetsAlone(t *testing.T) {
	files := map[string]string{}
	for i := range 40 {
		wires := strings.Repeat(`{"from": "call", "out": "txet", "to": "say", "in": "text"},`, i*i)
		files[fmt.Sprintf("%02d.bgl.json", i)] = fmt.Sprintf(`{"edges": [%s {"from": "ask", "out": "text", "to": "call", "in": "text"}], "nodes": [
			{"id": "ask", "type": "input"}, {"id": "say", "type": "output", "configuration": {"text": %d}},
			{"id": "call", "type": "invoke", "configuration": {"$board": "%02d.bgl.json"}}]}`, wires, i, (i+7)%40)
	}
	x := newTrial(t, files)
	x.run()
	var alone strings.Builder
	expected := report.New(&alone, x.Notify, report.Options{Show: analysis.Warning})
	for _, name := range slices.Sorted(maps.Keys(files)) {
		doc := schema.Parse(x.path(name), files[name])
		findings, err := analysis.NewChecker(batch.System{}, analysis.Options{}).Check(t.Context(), doc)
		if err := errors.Join(err, expected.Add(expected.Render(report.File{Name: name, Doc: doc, Findings: findings}))); err != nil {
			t.Fatal(err)
		}
	}
	if err := expected.Close(); err != nil || alone.String() != x.out.String() || !strings.Contains(alone.String(), "txet") {
		t.Errorf("together the report has %d bytes, and one by one %d (%v)", x.out.Len(), alone.Len(), err)
	}
}
