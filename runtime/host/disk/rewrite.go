package disk

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/text/encoding/unicode"

	"bgltools/runtime/loader"
)

// Rewrite gives a file the text that change makes of its own, in the encoding that it had.
// An absent file has the text "", and is created with its folders. An unchanged one is not written.
// Two programs that rewrite one file take turns, so neither loses the other's change.
func Rewrite(path string, change func(text string) (string, error)) error {
	folder := filepath.Dir(RealPath(path))
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	unlock := Lock(folder) // A lock on the file would stay with the old one.
	defer unlock()
	old, err := Read(path)
	absent := errors.Is(err, fs.ErrNotExist)
	if err != nil && !absent {
		return err
	}
	text, err := loader.Text(old)
	if err != nil {
		return err
	}
	changed, err := change(text)
	if err != nil || changed == text {
		return err
	}
	if !bytes.Equal(Encode(text, old), old) { // Decoding has replaced something, which writing would lose.
		return errors.New("it is not valid UTF-16")
	}
	content := Encode(changed, old)
	if absent {
		return Replace(path, content)
	}
	return Swap(path, old, content)
}

// Encode returns text in the encoding that a file's content has.
func Encode(text string, content []byte) []byte {
	const utf8Mark = "\uFEFF"
	if IsUTF16(content) {
		order := unicode.BigEndian
		if content[0] == 0xFF {
			order = unicode.LittleEndian
		}
		encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().Bytes([]byte(text)) // It replaces, and never fails.
		return encoded
	}
	if bytes.HasPrefix(content, []byte(utf8Mark)) {
		text = utf8Mark + text
	}
	return []byte(text)
}

// IsUTF16 reports whether a file's content starts with a byte-order mark of UTF-16.
func IsUTF16(content []byte) bool {
	return bytes.HasPrefix(content, []byte{0xFF, 0xFE}) || bytes.HasPrefix(content, []byte{0xFE, 0xFF})
}
