package host

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"io"
	"strings"
	"testing"
)

func packed[W io.WriteCloser](newWriter func(io.Writer) W, body string) string {
	var out bytes.Buffer
	w := newWriter(&out)
	_, _ = io.WriteString(w, body)
	w.Close()
	return out.String()
}

func TestDecompress(t *testing.T) {
	raw := func(w io.Writer) *flate.Writer {
		writer, _ := flate.NewWriter(w, flate.DefaultCompression)
		return writer
	}
	gzipped := packed(gzip.NewWriter, "hello")
	for _, c := range []struct{ headers, body, want string }{
		{"deflate", packed(raw, "hello"), "hello"},
		{"gzip, GZIP", packed(gzip.NewWriter, gzipped), "hello"},
		{"gzip\nidentity, deflate", packed(zlib.NewWriter, gzipped), "hello"},
		{"utf-8", "hello", "hello"},
		{"gzip", "", ""},
		{"gzip", gzipped[:len(gzipped)-5], "cannot decompress the reply: its gzip data is cut short"},
		{"gzip", "not compressed", "cannot decompress the reply: gzip: invalid header"},
		{"br, gzip", gzipped, "cannot decompress the reply: it is encoded as br, which was not asked for"},
		{strings.Repeat("gzip,", 5) + "gzip", gzipped, "the reply has more encodings than the limit of 5"},
	} {
		body, err := decompress([]byte(c.body), strings.Split(c.headers, "\n"), 1<<20)
		if err != nil {
			body = []byte(err.Error())
		}
		if string(body) != c.want {
			t.Errorf("%q: got %q", c.headers, body)
		}
	}
}
