package main

import (
	"context"
	"fmt"
	"strings"

	"bgltools/analysis/boardtests/save"
	"bgltools/cmd/internal/cli"
	"bgltools/runtime/host/disk"
	"bgltools/runtime/testrun"
	"bgltools/schema/lists"
	"bgltools/schema/printable"
)

// saveTest adds a run to its board's tests, and tries the new case. It returns what to tell the user.
func saveTest(ctx context.Context, run *testrun.Captured, name string) (lines []string, err error) {
	plan, err := save.OnDisk(run, name)
	if err != nil {
		return nil, err
	}
	saved := fmt.Sprintf("Saved the case %q in %s.", plan.Name, cli.ShortPath(plan.Doc.Location))
	if ctx.Err() != nil { // The program is about to exit.
		return []string{printable.Line(saved)}, nil
	}
	switch verdict, err := testrun.Try(ctx, disk.Files{}, plan.Doc.Location, plan.Name); {
	case err != nil:
		lines = []string{saved + " It cannot run: " + err.Error()}
	case verdict.Passed():
		lines = []string{saved + " It passes."}
	default:
		lines = strings.Split(strings.ReplaceAll(saved+" It does not pass yet:\n"+verdict.Message(), "\n", "\n  | "), "\n")
	}
	return lists.Map(lines, printable.Line), nil
}
