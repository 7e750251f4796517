package batch

import (
	"bytes"
	"context"
	"fmt"

	"golang.org/x/text/encoding/unicode"

	"bgltools/analysis"
	"bgltools/analysis/report"
)

const utf8Mark = "\uFEFF"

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
	if _, isUTF16 := b.byteOrder(); isUTF16 {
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
func (b *board) encode(text string) []byte {
	if order, isUTF16 := b.byteOrder(); isUTF16 {
		content, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().Bytes([]byte(text)) // It replaces, and never fails.
		return content
	}
	if bytes.HasPrefix(b.content, []byte(utf8Mark)) {
		text = utf8Mark + text
	}
	return []byte(text)
}

func (b *board) byteOrder() (order unicode.Endianness, isUTF16 bool) {
	if bytes.HasPrefix(b.content, []byte{0xFF, 0xFE}) {
		return unicode.LittleEndian, true
	}
	return unicode.BigEndian, bytes.HasPrefix(b.content, []byte{0xFE, 0xFF})
}
