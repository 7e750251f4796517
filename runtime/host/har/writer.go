package har

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"bgltools/runtime/host/disk"
	"bgltools/runtime/host/mask"
)

const (
	creatorName = "bglrun"

	opening = `{
  "log": {
    "version": "1.2",
    "creator": {"name": "` + creatorName + `", "version": "1"},
    "entries": [`
	closing = "\n    ]\n  }\n}\n"
	// Empty is the text of a recording with no entries.
	Empty  = opening + closing
	indent = "      "
	// freeRewrites is how many bytes may be rewritten before a rewrite must wait for the file to grow, or for a pause.
	// A server that issues a token with each reply would otherwise make recording quadratic.
	freeRewrites = 4 << 20
	// ownerOnly is the file's mode until it is closed, since a run that is killed may leave a credential in it.
	ownerOnly = 0o600
)

// file is what a writer needs of an *os.File.
type file interface {
	io.WriterAt
	io.Closer
	Name() string
	Truncate(size int64) error
	Sync() error
}

// Writer writes exchanges to a file as they happen. Each entry is written over
// the closing brackets, with new ones after it, so the file is whole between any
// two entries and the cost of one does not grow with their number.
type Writer struct {
	path string

	masker *mask.Masker
	// mode is what the file gets on Close.
	mode fs.FileMode

	mutex sync.Mutex
	// hidden is what the entries have been redacted for. Credentials that came to light later may still be in them.
	hidden *mask.Set
	// rewritten counts the bytes that were written again for that reason, and postponed is a rewrite that has to wait.
	rewritten int64
	postponed *time.Timer
	// target is set if a file was there before. The recording then goes to a file beside it, and is
	// moved to target on Close: the earlier file's real path, or another after SetAside.
	target  string
	file    file // nil once closed
	end     int64
	entries int
	replied bool
	err     error
}

// NewWriter starts a recording, so that a path that cannot be written is known before the run.
func NewWriter(path string, masker *mask.Masker) (*Writer, error) {
	w := &Writer{path: path, masker: masker}
	if err := w.open(); err != nil {
		return nil, w.explain(err)
	}
	if err := w.append([]byte(opening)); err != nil {
		w.file.Close()
		os.Remove(w.file.Name())
		return nil, w.explain(err)
	}
	return w, nil
}

func (w *Writer) open() error {
	info, err := os.Stat(w.path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && info.Mode().IsRegular() && info.Size() == 0 {
		return w.create()
	}
	if err != nil {
		return err
	}
	if err := disk.CheckReplaceable(w.path); err != nil {
		return err
	}
	if !isRecording(w.path, info.Size()) {
		return errors.New("the file that is there is not a HAR file, and would be lost; give another path, or delete it")
	}
	w.target, w.mode = disk.RealPath(w.path), info.Mode().Perm()
	w.file, err = createBeside(w.target)
	return err
}

func (w *Writer) create() error {
	created, err := os.OpenFile(w.path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	info, err := created.Stat()
	if err != nil {
		return errors.Join(err, created.Close())
	}
	w.file, w.mode = created, info.Mode().Perm()
	_ = created.Chmod(ownerOnly) // Not every file system has modes.
	return nil
}

// isRecording reports whether a file is a recording, or holds only white space.
func isRecording(path string, size int64) bool {
	if size < int64(len(`{"log":{"entries":[]}}`)) {
		text, err := os.ReadFile(path)
		return err == nil && len(bytes.TrimSpace(text)) == 0
	}
	_, err := readArchive[json.RawMessage](path)
	return err == nil
}

// createBeside creates a file, for its owner only, that is to take the place of another.
func createBeside(path string) (file, error) {
	return os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
}

// Add records an exchange, whose credentials the masker must know. After one error, nothing more is recorded.
func (w *Writer) Add(x *Exchange) error {
	w.HideNew()
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.err == nil && w.file != nil {
		w.replied = w.replied || x.Reply.Failure == ""
		w.err = w.explain(w.write(newEntry(x)))
	}
	return w.err
}

// HideNew takes the credentials that the masker has newly learnt out of the earlier entries. It does not wait for Close, which a killed run never reaches.
func (w *Writer) HideNew() {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.rewritten <= freeRewrites+2*w.end {
		w.refresh()
		return
	}
	if w.postponed == nil {
		pause := time.Second * time.Duration(1+w.end/freeRewrites)
		w.postponed = time.AfterFunc(pause, func() {
			w.mutex.Lock()
			defer w.mutex.Unlock()
			w.postponed = nil
			w.refresh()
		})
	}
}

// refresh rewrites the file if its entries may hold a credential.
func (w *Writer) refresh() {
	known := w.masker.All()
	if known != w.hidden && w.entries > 0 && w.err == nil && w.file != nil {
		w.err = w.explain(w.redactAgain())
	}
	w.hidden = known
}

func (w *Writer) write(e *entry) error {
	text, err := redactedJSON(e, w.masker)
	if err != nil {
		return err
	}
	text = "\n" + indent + text
	if w.entries > 0 {
		text = "," + text
	}
	w.entries++
	return w.append([]byte(text))
}

// redactAgain replaces the file with a copy whose early entries lack the credentials that later ones showed.
func (w *Writer) redactAgain() error {
	written, err := filepath.EvalSymlinks(w.file.Name())
	if err != nil {
		return err
	}
	copied, err := createBeside(written)
	if err != nil {
		return err
	}
	defer os.Remove(copied.Name())
	old := w.file
	w.file, w.rewritten = copied, w.rewritten+w.end
	err = cmp.Or(old.Close(), w.copyEntries(written), copied.Sync(), copied.Close()) // Windows renames no open file.
	w.file = old
	if err != nil {
		return err
	}
	if err := os.Rename(copied.Name(), written); err != nil {
		return err
	}
	reopened, err := os.OpenFile(written, os.O_WRONLY, 0)
	if err == nil {
		w.file = reopened
	}
	return err
}

// copyEntries starts the recording anew with the entries of a file that this writer wrote, one at a time.
func (w *Writer) copyEntries(path string) error {
	source, err := os.Open(path)
	if err != nil {
		return err
	}
	defer source.Close()
	bracket := int64(len(opening) - 1)
	list := json.NewDecoder(io.NewSectionReader(source, bracket, w.end-bracket+int64(len(closing))))
	w.end, w.entries = 0, 0
	_, err = list.Token()
	for err = cmp.Or(err, w.append([]byte(opening))); err == nil && list.More(); {
		var e entry
		if err = list.Decode(&e); err == nil {
			err = w.write(&e)
		}
	}
	return err
}

// Err returns the error that stopped the recording, if one did.
func (w *Writer) Err() error {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.err
}

func (w *Writer) append(text []byte) error {
	if _, err := w.file.WriteAt(append(text, closing...), w.end); err != nil {
		// Going back to the last whole state takes no new space.
		_ = w.file.Truncate(w.end + int64(len(closing)))
		_, _ = w.file.WriteAt([]byte(closing), w.end)
		return err
	}
	w.end += int64(len(text))
	return nil
}

// SetAside has Close leave an earlier file as it is. It returns the path that
// the recording gets instead, or "" if it would replace nothing.
func (w *Writer) SetAside() string {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.target == "" {
		return ""
	}
	extension := filepath.Ext(w.target)
	w.target = strings.TrimSuffix(w.target, extension) + ".partial" + extension
	if w.err != nil || !w.replied {
		return ""
	}
	return w.target
}

// Close ends the recording. An earlier file is replaced only by one that was
// written without error and holds at least one reply.
func (w *Writer) Close() error {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.file == nil {
		return w.err
	}
	w.refresh()
	written := w.file.Name()
	if w.err == nil {
		_ = os.Chmod(written, w.mode) // Not every file system has modes.
	}
	w.err = cmp.Or(w.err, w.explain(w.file.Sync()), w.explain(w.file.Close()))
	w.file = nil
	if w.target == "" {
		return w.err
	}
	if w.err != nil || !w.replied {
		os.Remove(written)
	} else if err := disk.Install(written, w.target); err != nil {
		w.err = fmt.Errorf("%w; the new recording is in %s", w.explain(err), written)
	}
	return w.err
}

func (w *Writer) explain(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write the recording %s: %w", w.path, withoutPath(err))
}

func withoutPath(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}
