package har

import (
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"bgltools/runtime/host/mask"
	"bgltools/schema/jsontree"
)

func writerOf(t *testing.T, path string, secrets *mask.Masker) *Writer {
	t.Helper()
	r, err := NewWriter(path, secrets)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { r.Close() })
	return r
}

// add records an exchange as a host does.
func add(w *Writer, x *Exchange) error {
	x.TeachRequest(w.masker)
	x.TeachReply(w.masker)
	return w.Add(x)
}

func replied(address, body string) *Exchange {
	x := newExchange("GET", address, "")
	x.Reply = Reply{Protocol: "HTTP/1.1", Status: 200, StatusText: "OK", Header: http.Header{}, Body: []byte(body)}
	return x
}

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	must(t, err)
	return string(text)
}

// logIn returns the log of a file that must be whole.
func logIn(t *testing.T, path string) *jsontree.Node {
	t.Helper()
	root, errs := jsontree.Parse(read(t, path))
	if len(errs) > 0 {
		t.Fatalf("%v in %s", errs, read(t, path))
	}
	return root.Get("log")
}

func TestRecordingHasEveryRequiredField(t *testing.T) {
	path := filepath.Join(t.TempDir(), "run.har")
	r := writerOf(t, path, &mask.Masker{})
	x := replied("https://a.example/?q=a%20b", "\xff\x00")
	x.Method, x.Body, x.Started, x.Wait, x.Receive = "POST", []byte("\xfe"), time.Unix(86400, 0), 3*time.Millisecond, 4*time.Millisecond
	must(t, add(r, x), r.Close())
	log := logIn(t, path)
	for parent, fields := range map[string]string{
		"":                            "version creator entries",
		"/creator":                    "name version",
		"/entries/0":                  "startedDateTime time request response cache timings",
		"/entries/0/request":          "method url httpVersion cookies headers queryString headersSize bodySize",
		"/entries/0/request/postData": "mimeType text",
		"/entries/0/response":         "status statusText httpVersion cookies headers content redirectURL headersSize bodySize",
		"/entries/0/response/content": "size mimeType",
		"/entries/0/timings":          "send wait receive",
	} {
		for field := range strings.FieldsSeq(fields) {
			if node := log.Find(parent + "/" + field); node == nil || node.Is(jsontree.Null) {
				t.Errorf("%s lacks %s", parent, field)
			}
		}
	}
	for pointer, want := range map[string]string{
		"/version":                               "1.2",
		"/entries/0/startedDateTime":             "1970-01-02T00:00:00.000Z",
		"/entries/0/time":                        "7",
		"/entries/0/request/queryString/0/value": "a b",
	} {
		if got := log.Find(pointer).Text(); got != want {
			t.Errorf("%s is %s, want %s", pointer, got, want)
		}
	}
	if got := answer(playerOf(t, path, &mask.Masker{}), "POST", "https://a.example/?q=a%20b", "\xfe"); got != "\xff\x00" {
		t.Errorf("replayed %q", got)
	}
}

func TestCredentialsAreNotRecorded(t *testing.T) {
	path, secrets := filepath.Join(t.TempDir(), "run.har"), &mask.Masker{}
	secrets.Grant("private one")
	secrets.Grant("90210")
	r := writerOf(t, path, secrets)
	x := replied("https://me:private@a.example/?key=private+one", `{"zip": 90210}`)
	x.Body = []byte("\xff private one")
	x.Header = http.Header{"Authorization": {"private"}, "Cookie": {"private"}, "X-Api-Key": {"private"}, "X-Note": {"private one"}}
	x.Reply.Header = http.Header{"Set-Cookie": {"private"}, "Location": {"/private%20one"}}
	must(t, add(r, x), r.Close())
	if text := read(t, path); strings.Contains(text, "private") || strings.Contains(text, "authorization") {
		t.Error(text)
	}
	if got := answer(playerOf(t, path, &mask.Masker{}), "GET", "https://a.example/?key=***", "\xff ***"); got != `{"zip":"***"}` {
		t.Errorf("replayed %q", got)
	}
}

// metered counts what is written, and fails past its room as a full disk does.
type metered struct {
	file
	written, room int
}

func (m *metered) WriteAt(text []byte, offset int64) (int, error) {
	fits := min(len(text), m.room-int(offset))
	m.written += fits
	n, err := m.file.WriteAt(text[:fits], offset)
	if fits < len(text) {
		err = &os.PathError{Op: "write", Path: m.Name(), Err: errors.New("no space left on device")}
	}
	return n, err
}

func TestFileIsWholeAfterEachEntryAndWrittenOnce(t *testing.T) {
	path := filepath.Join(t.TempDir(), "run.har")
	r := writerOf(t, path, &mask.Masker{})
	disk := &metered{file: r.file, room: 1 << 30}
	r.file = disk
	for count := range 50 {
		if got := len(logIn(t, path).Get("entries").Items()); got != count {
			t.Fatalf("%d entries, want %d", got, count)
		}
		must(t, add(r, replied("https://a.example/", "hi")))
	}
	if size := len(read(t, path)); disk.written > 2*size {
		t.Errorf("wrote %d bytes for a file of %d", disk.written, size)
	}
}

func TestFullDisk(t *testing.T) {
	for path, entries := range map[string]int{filepath.Join(t.TempDir(), "new.har"): 1, saved(t, archive("1", "2", "3")): 3} {
		r := writerOf(t, path, &mask.Masker{})
		r.file = &metered{file: r.file, room: 4000}
		must(t, add(r, replied("https://a.example/", "small")))
		for _, err := range []error{add(r, replied("https://a.example/", strings.Repeat("x", 5000))), r.Err(), r.Close()} {
			if err == nil || err.Error() != "cannot write the recording "+path+": no space left on device" {
				t.Errorf("got %v", err)
			}
		}
		files, _ := os.ReadDir(filepath.Dir(path))
		if got := len(logIn(t, path).Get("entries").Items()); got != entries || len(files) != 1 {
			t.Errorf("%d entries, want %d; files %v", got, entries, files)
		}
	}
}

func TestEarlierFileStaysUntilThereIsAWholeNewOne(t *testing.T) {
	path := saved(t, archive(`"earlier"`))
	before, _ := os.Stat(path)
	failed := newExchange("GET", "https://a.example/", "")
	failed.Reply.Failure = "no route"

	r := writerOf(t, path, &mask.Masker{})
	must(t, add(r, failed), r.Close())
	r = writerOf(t, path, &mask.Masker{})
	must(t, add(r, failed), add(r, replied("https://a.example/", "hi")))
	if got := read(t, path); got != archive(`"earlier"`) {
		t.Fatalf("the file became %s", got)
	}
	must(t, r.Close(), r.Close(), add(r, failed))

	p := playerOf(t, path, &mask.Masker{})
	if got := answer(p, "GET", "https://a.example/", "") + ", " + answer(p, "GET", "https://a.example/", ""); got != "no route, hi" {
		t.Errorf("replayed %q", got)
	}
	after, _ := os.Stat(path)
	if files, _ := os.ReadDir(filepath.Dir(path)); len(files) != 1 || after.Mode() != before.Mode() {
		t.Errorf("files %v, mode %v", files, after.Mode())
	}
}

func TestUnwritablePathIsKnownAtOnce(t *testing.T) {
	for _, path := range []string{t.TempDir(), filepath.Join(t.TempDir(), "absent", "run.har")} {
		if _, err := NewWriter(path, &mask.Masker{}); err == nil || !strings.HasPrefix(err.Error(), "cannot write the recording "+path) {
			t.Errorf("%s: got %v", path, err)
		}
	}
}

func TestOnlyARecordingIsReplaced(t *testing.T) {
	for text, isRefused := range map[string]bool{`{"nodes": [], "edges": [], "title": "A board"}`: true, "{}": true, "notes": true, "\n": false, "\uFEFF" + archive(): false} {
		path := saved(t, text)
		r, err := NewWriter(path, &mask.Masker{})
		if err == nil {
			must(t, r.Close())
		}
		if isRefused != (err != nil && strings.Contains(err.Error(), "not a HAR file")) || read(t, path) != text {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestEmptyFileIsNoEarlierRecording(t *testing.T) {
	path := saved(t, "")
	r := writerOf(t, path, &mask.Masker{})
	must(t, add(r, replied("https://a.example/", "hi")))
	aside := r.SetAside()
	must(t, r.Close())
	if entries := logIn(t, path).Get("entries").Items(); aside != "" || len(entries) != 1 {
		t.Errorf("set aside as %q, with %d entries left", aside, len(entries))
	}
}

func TestARecordingWithAHardLinkIsNotSplit(t *testing.T) {
	path := saved(t, archive())
	must(t, os.Link(path, path+".link"))
	if _, err := NewWriter(path, &mask.Masker{}); err == nil || !strings.Contains(err.Error(), "hard link") {
		t.Errorf("got %v", err)
	}
}
