package testrun

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bgltools/runtime/session"
	"bgltools/runtime/worker"
	"bgltools/schema"
	"bgltools/schema/testfile"
)

// TestMain serves as a worker in which a board's lack of the type "crash" kills the process, and that of "hog" passes the memory limit.
func TestMain(m *testing.M) {
	if !slices.Contains(os.Args, worker.Flag) {
		os.Exit(m.Run())
	}
	ctx, abort := context.WithCancelCause(context.Background())
	cases := &Worker{Advise: func(err error) string {
		if strings.Contains(err.Error(), "crash") {
			os.Exit(9)
		}
		abort(session.Abort("too much memory"))
		return ""
	}}
	worker.Serve(ctx, os.Stdin, os.Stdout, func(ctx context.Context, parent *worker.Parent, job *Job) *Reply {
		return cases.Do(ctx, parent, job.Tests)
	})
}

func TestACaseThatLosesItsProcessFailsAlone(t *testing.T) {
	folder := t.TempDir()
	board := map[string]string{filepath.Join(folder, "b.json"): `{"edges": [], "nodes": [
		{"id": "a", "type": "output", "metadata": {"tags": ["start"]}},
		{"id": "b", "type": "crash", "metadata": {"tags": [{"type": "start", "label": "crash"}]}},
		{"id": "c", "type": "hog", "metadata": {"tags": [{"type": "start", "label": "hog"}]}}]}`}
	file := testfile.Read(schema.Parse(filepath.Join(folder, "b.bgltest.json"), `{"board": "b.json", "cases": [
		{"name": "1"}, {"name": "2", "start": "crash"}, {"name": "3"}, {"name": "4", "start": "hog", "expect": {"end": "error"}}, {"name": "5"}]}`))
	pool := NewPool(1, board)
	defer pool.Close()
	var got []string
	pool.Run(t.Context(), file, []int{0, 1, 2, 3, 4}, nil, func(index int, v *Verdict, _ []string) {
		got = append(got, file.Cases[index].Name+" "+v.Message())
	})
	want := []string{"1 ", "2 The run failed: its process ended unexpectedly (exit status 9)", "3 ", "4 The run failed: too much memory", "5 "}
	if !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}
