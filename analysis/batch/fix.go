package batch

import (
	"bytes"
	"context"
	"fmt"

	"bgltools/analysis"
	"bgltools/analysis/report"
	"bgltools/runtime/host/disk"
)

func (r *run) fix(ctx context.Context, checker *analysis.Checker, b *board) outcome {
	mended, fixes, err := checker.FixAll(ctx, b.doc)
	if err != nil || fixes == 0 {
		return outcome{err: b.blame(err)}
	}
	// Decoding replaces what is not valid UTF-16, and writing that back would lose it.
	if !bytes.Equal(b.encode(b.doc.Text), b.content) {
		return outcome{err: fmt.Errorf("%s was not fixed: it is not valid UTF-16", b.name)}
	}
	if r.Mode == Diff {
		return b.diff(r.shorten(b.path), mended.Text)
	}
	if b.input != nil {
		*b.input = b.encode(mended.Text)
	} else if err := r.Disk.Swap(b.path, b.content, b.encode(mended.Text)); err != nil {
		return outcome{err: fmt.Errorf("left unfixed: %w", err)}
	}
	return outcome{notice: report.Fixed(b.name, fixes)}
}

func (b *board) diff(path, mended string) outcome {
	if disk.IsUTF16(b.content) {
		patch, _ := report.Diff(path, b.doc.Text, mended)
		return outcome{patch: patch, notice: b.name + " is UTF-16, so its patch is only for reading: use --fix"}
	}
	patch, exact := report.Diff(path, string(b.content), string(b.encode(mended)))
	if !exact {
		return outcome{patch: patch, notice: b.name + ": its patch hides a key or escapes text, so it is only for reading: use --fix"}
	}
	return outcome{patch: patch}
}

// encode returns text in the encoding that the file has.
func (b *board) encode(text string) []byte { return disk.Encode(text, b.content) }
