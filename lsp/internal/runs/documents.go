package runs

import (
	"os"
	"path/filepath"
	"strconv"
	"sync"

	"bgltools/lsp/internal/private"

	"go.lsp.dev/uri"

	"bgltools/lsp/internal/runs/history"
	"bgltools/schema/printable"
	"bgltools/schema/value"
)

// valueDocuments are the files in which whole values are shown. Any editor can open a file, from a link too.
// They are in a temporary folder that only the user can read, and go with their run or with the server.
type valueDocuments struct {
	mu     sync.Mutex
	folder string
	closed bool
}

// write saves the masked value that show returns. A text is saved as it is, and any other value as JSON.
func (d *valueDocuments) write(run int, name string, show func() value.Value) (_ uri.URI, err error) {
	// The value is masked under the lock, so that remove cannot miss a file that was masked too early.
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.closed {
		return "", os.ErrClosed
	}
	if d.folder == "" {
		if d.folder, err = os.MkdirTemp("", "bglls-values-"); err != nil {
			return "", err
		}
	}
	path, content := filepath.Join(d.folderOf(run), name), ""
	switch v := show().(type) {
	case string:
		path, content = path+".txt", printable.Text(v)
	default:
		path, content = path+".json", history.Document(v)
	}
	return uri.File(path), private.Write(path, []byte(content))
}

func (d *valueDocuments) folderOf(run int) string {
	return filepath.Join(d.folder, "run-"+strconv.Itoa(run))
}

func (d *valueDocuments) remove(run int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.folder != "" {
		_ = os.RemoveAll(d.folderOf(run))
	}
}

func (d *valueDocuments) close() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.closed = true
	if d.folder != "" {
		_ = os.RemoveAll(d.folder)
	}
}
