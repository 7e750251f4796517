package loader

import (
	"fmt"
	"sync"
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
func Text(content []byte) (string, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	return unsafe.String(unsafe.SliceData(text), len(text)), err // Nothing else holds text, so it need not be copied again.
}

// Cached returns Files that open each path once. They are safe for concurrent use.
func Cached(files Files) Files { return &cache{Files: files} }

type cache struct {
	Files
	opened sync.Map // path to func() (*schema.Document, error)
}

func (c *cache) Open(path string) (*schema.Document, error) {
	open, ok := c.opened.Load(path)
	if !ok {
		open, _ = c.opened.LoadOrStore(path, sync.OnceValues(func() (*schema.Document, error) { return c.Files.Open(path) }))
	}
	return open.(func() (*schema.Document, error))()
}
