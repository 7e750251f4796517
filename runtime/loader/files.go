package loader

import (
	"fmt"
	"sync"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"bgltools/schema"
)

// MaxFileSize is the most bytes that a board, kit, config or input file may have.
const MaxFileSize = 128 << 20

// ErrTooLarge is the refusal of a file past MaxFileSize.
var ErrTooLarge = fmt.Errorf("larger than the limit of %d MB for a file", MaxFileSize>>20)

// Text decodes a file's bytes by their byte-order mark. With none they are kept
// as they are, so that the parser reports what is not UTF-8 at its place.
// The text may share memory with content, which must not be changed afterwards.
func Text(content []byte) (text string, err error) {
	if len(content) > 0 && content[0] >= utf8.RuneSelf {
		content, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	}
	return unsafe.String(unsafe.SliceData(content), len(content)), err
}

// WithOpener returns files that are listed as before, and opened by open.
func WithOpener(files Files, open Opener) Files { return &reopened{files, open} }

type reopened struct {
	Files
	open Opener
}

func (r *reopened) Open(path string) (*schema.Document, error) { return r.open(path) }

// Cached returns Files that open each path once. They are safe for concurrent use.
func Cached(files Files) Files {
	var opened sync.Map // path to func() (*schema.Document, error)
	return WithOpener(files, func(path string) (*schema.Document, error) {
		open, ok := opened.Load(path)
		if !ok {
			open, _ = opened.LoadOrStore(path, sync.OnceValues(func() (*schema.Document, error) { return files.Open(path) }))
		}
		return open.(func() (*schema.Document, error))()
	})
}
