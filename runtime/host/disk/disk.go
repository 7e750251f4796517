// Package disk reads and replaces the user's files.
package disk

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"

	"bgltools/runtime/loader"
	"bgltools/schema"
)

// Files reads from disk each time. It implements loader.Files.
type Files struct{}

// Open returns the parsed file at an absolute path.
func (Files) Open(path string) (*schema.Document, error) {
	text, err := ReadText(path)
	if err != nil {
		return nil, err
	}
	return schema.Parse(path, text), nil
}

// List returns the entries of a folder, sorted by name.
func (Files) List(folder string) ([]fs.DirEntry, error) { return os.ReadDir(folder) }

// ReadText returns the text of a regular file within the size limit.
func ReadText(path string) (string, error) {
	content, err := Read(path)
	if err != nil {
		return "", err
	}
	return loader.Text(content)
}

// Read returns the bytes of a regular file within the size limit.
func Read(path string) ([]byte, error) {
	// Opening a pipe would block, so the kind of file is tested first.
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, plain(path, err)
	case info.IsDir():
		return nil, fmt.Errorf("%s is a folder, not a file", path)
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", path)
	case info.Size() > loader.MaxFileSize:
		return nil, fmt.Errorf("%s is %w", path, loader.ErrTooLarge)
	}
	// Without this flag Go sets and clears it again, in four more system calls.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, plain(path, err)
	}
	defer file.Close()
	return readLimited(path, file, int(info.Size()))
}

// ReadStream returns the bytes of a stream, such as standard input, within the size limit.
func ReadStream(name string, stream io.Reader) ([]byte, error) { return readLimited(name, stream, 0) }

func readLimited(name string, stream io.Reader, expected int) ([]byte, error) {
	content := bytes.NewBuffer(make([]byte, 0, expected+bytes.MinRead))
	if _, err := content.ReadFrom(io.LimitReader(stream, loader.MaxFileSize+1)); err != nil {
		return nil, plain(name, err)
	}
	if content.Len() > loader.MaxFileSize {
		return nil, fmt.Errorf("%s is %w", name, loader.ErrTooLarge)
	}
	return content.Bytes(), nil
}

// plain names the user's path and the cause, without the system call or a temporary file.
func plain(path string, err error) error {
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return fmt.Errorf("%s: %w", path, err)
}
