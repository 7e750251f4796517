package batch_test

import (
	"io"
	"path/filepath"
	"testing"

	"bgltools/analysis"
	"bgltools/analysis/batch"
	"bgltools/analysis/report"
)

func BenchmarkCheckTheExamples(b *testing.B) {
	folder, err := filepath.Abs("../../testdata")
	if err != nil {
		b.Fatal(err)
	}
	notify := func(notice string) { b.Error(notice) }
	b.ReportAllocs()
	for b.Loop() {
		job := batch.Job{
			Paths: []string{"."}, Folder: folder, Disk: batch.System{}, Notify: notify, Progress: func(string, int, int) {},
			Report: report.New(io.Discard, notify, report.Options{Format: "json", Show: analysis.Info}),
		}
		if err := job.Run(b.Context()); err != nil {
			b.Fatal(err)
		}
	}
}
