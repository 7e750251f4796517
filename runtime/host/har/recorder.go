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
	indent  = "      "
	// freeRewrites is how many bytes may be rewritten before rewrites must wait for the file to grow.
	// A server that issues a token with each reply would otherwise make recording quadratic.
	freeRewrites = 4 << 20
)

// file is what a recorder needs of an *os.File.
type file interface {
	io.WriterAt
	io.Closer
	Name() string
	Truncate(size int64) error
	Sync() error
}

// Recorder writes exchanges to a file as they happen. Each entry is written over
// the closing brackets, with new ones after it, so the file is whole between any
// two entries and the cost of one does not grow with their number.
type Recorder struct {
	path string

	mutex    sync.Mutex
	redactor redactor
	// stale is set once a credential has come to light that earlier entries may hold.
	stale bool
	// rewritten counts the bytes that were written again for that reason.
	rewritten int64
	// target is set if a file was there before. The recording then goes to a file beside it, and is
	// moved to target on Close: the earlier file's real path, or another after SetAside.
	target  string
	file    file // nil once closed
	end     int64
	entries int
	replied bool
	err     error
}

// NewRecorder starts a recording, so that a path that cannot be written is known before the run.
func NewRecorder(path string, secrets *mask.Masker) (*Recorder, error) {
	r := &Recorder{path: path, redactor: redactor{granted: secrets}}
	if err := r.open(); err != nil {
		return nil, r.explain(err)
	}
	if err := r.append([]byte(opening)); err != nil {
		r.file.Close()
		os.Remove(r.file.Name())
		return nil, r.explain(err)
	}
	return r, nil
}

func (r *Recorder) open() error {
	info, err := os.Stat(r.path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && info.Mode().IsRegular() && info.Size() == 0 {
		r.file, err = os.OpenFile(r.path, os.O_WRONLY|os.O_CREATE, 0o666)
		return err
	}
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return errors.New("it is not a regular file")
	}
	if !isReplaceable(r.path, info.Size()) {
		return errors.New("the file that is there is not a HAR file, and would be lost; give another path, or delete it")
	}
	// Renaming would succeed over a file that its owner made read-only.
	probe, err := os.OpenFile(r.path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	probe.Close()
	if r.target, err = filepath.EvalSymlinks(r.path); err != nil {
		return err
	}
	r.file, err = createBeside(r.target, info)
	return err
}

// isReplaceable reports whether a file is a recording, or holds only white space.
func isReplaceable(path string, size int64) bool {
	if size < int64(len(`{"log":{"entries":[]}}`)) {
		text, err := os.ReadFile(path)
		return err == nil && len(bytes.TrimSpace(text)) == 0
	}
	_, err := readArchive[json.RawMessage](path)
	return err == nil
}

// createBeside creates a file that is to take the place of another.
func createBeside(path string, info fs.FileInfo) (file, error) {
	beside, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err != nil {
		return nil, err
	}
	_ = beside.Chmod(info.Mode().Perm()) // Not every file system has modes.
	return beside, nil
}

// Add records an exchange. After one error, nothing more is recorded.
func (r *Recorder) Add(x *Exchange) error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.err != nil || r.file == nil {
		return r.err
	}
	e := newEntry(x)
	r.stale = r.redactor.learn(x.URL.User, e) && r.entries > 0 || r.stale
	r.replied = r.replied || x.Reply.Failure == ""
	// A run that is killed never reaches Close.
	if r.stale && r.rewritten <= freeRewrites+2*r.end {
		r.err = r.explain(r.redactAgain())
	}
	if r.err == nil {
		r.err = r.explain(r.write(e))
	}
	return r.err
}

func (r *Recorder) write(e *entry) error {
	r.redactor.redact(e)
	var text bytes.Buffer
	if r.entries > 0 {
		text.WriteByte(',')
	}
	text.WriteString("\n" + indent)
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(indent, "  ")
	if err := encoder.Encode(e); err != nil {
		return err
	}
	r.entries++
	return r.append(bytes.TrimSuffix(text.Bytes(), []byte("\n")))
}

// redactAgain replaces the file with a copy whose early entries lack the credentials that later ones showed.
func (r *Recorder) redactAgain() error {
	written, err := filepath.EvalSymlinks(r.file.Name())
	if err != nil {
		return err
	}
	info, err := os.Stat(written)
	if err != nil {
		return err
	}
	copied, err := createBeside(written, info)
	if err != nil {
		return err
	}
	defer os.Remove(copied.Name())
	old := r.file
	r.file, r.stale, r.rewritten = copied, false, r.rewritten+r.end
	err = cmp.Or(old.Close(), r.copyEntries(written), copied.Sync(), copied.Close()) // Windows renames no open file.
	if r.file = old; err != nil {
		return err
	}
	if err := os.Rename(copied.Name(), written); err != nil {
		return err
	}
	reopened, err := os.OpenFile(written, os.O_WRONLY, 0)
	if err == nil {
		r.file = reopened
	}
	return err
}

// copyEntries starts the recording anew with the entries of a file that this recorder wrote, one at a time.
func (r *Recorder) copyEntries(path string) error {
	source, err := os.Open(path)
	if err != nil {
		return err
	}
	defer source.Close()
	bracket := int64(len(opening) - 1)
	list := json.NewDecoder(io.NewSectionReader(source, bracket, r.end-bracket+int64(len(closing))))
	r.end, r.entries = 0, 0
	_, err = list.Token()
	for err = cmp.Or(err, r.append([]byte(opening))); err == nil && list.More(); {
		var e entry
		if err = list.Decode(&e); err == nil {
			err = r.write(&e)
		}
	}
	return err
}

// Err returns the error that stopped the recording, if one did.
func (r *Recorder) Err() error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.err
}

func (r *Recorder) append(text []byte) error {
	if _, err := r.file.WriteAt(append(text, closing...), r.end); err != nil {
		// Going back to the last whole state takes no new space.
		_ = r.file.Truncate(r.end + int64(len(closing)))
		_, _ = r.file.WriteAt([]byte(closing), r.end)
		return err
	}
	r.end += int64(len(text))
	return nil
}

// SetAside has Close leave an earlier file as it is. It returns the path that
// the recording gets instead, or "" if it would replace nothing.
func (r *Recorder) SetAside() string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.target == "" {
		return ""
	}
	extension := filepath.Ext(r.target)
	r.target = strings.TrimSuffix(r.target, extension) + ".partial" + extension
	if r.err != nil || !r.replied {
		return ""
	}
	return r.target
}

// Close ends the recording. An earlier file is replaced only by one that was
// written without error and holds at least one reply.
func (r *Recorder) Close() error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.file == nil {
		return r.err
	}
	if r.stale && r.err == nil {
		r.err = r.explain(r.redactAgain())
	}
	written := r.file.Name()
	r.err = cmp.Or(r.err, r.explain(r.file.Sync()), r.explain(r.file.Close()))
	r.file = nil
	if r.target == "" {
		return r.err
	}
	if r.err != nil || !r.replied {
		os.Remove(written)
	} else if err := os.Rename(written, r.target); err != nil {
		r.err = fmt.Errorf("%w; the new recording is in %s", r.explain(err), written)
	}
	return r.err
}

func (r *Recorder) explain(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write the recording %s: %w", r.path, withoutPath(err))
}

func withoutPath(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}
