package disk

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"bgltools/runtime/loader"
)

// Rewrite gives a file the text that change makes of its own, in the encoding that it had.
// An absent file has the text "", and is created with its folders. An unchanged one is not written.
func Rewrite(path string, change func(text string) (string, error)) error {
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
	content, err := encodingOf(old).NewEncoder().Bytes([]byte(changed))
	if err != nil {
		return err
	}
	if !absent {
		return Swap(path, old, content)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return Replace(path, content)
}

func encodingOf(content []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(content, []byte("\xef\xbb\xbf")):
		return unicode.UTF8BOM
	case bytes.HasPrefix(content, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(content, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return encoding.Nop
}
