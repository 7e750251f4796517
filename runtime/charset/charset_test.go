package charset

import "testing"

func TestDecode(t *testing.T) {
	for _, c := range []struct{ contentType, body, want string }{
		{"text/plain", "é\xff", "é\uFFFD"},
		{`Text/HTML; Charset="ISO-8859-1"`, "caf\xe9 \x80", "café €"},
		{"text/plain;charset=Shift_JIS", "\x93\xfa\x96\x7b", "日本"},
		{"text/plain;charset=utf-16le", "h\x00i\x00", "hi"},
		{"text/plain;charset=latin1", "\uFEFFé", "é"},
		{"text/plain;charset=US-ASCII", "é", "é"},
		{"text/plain; charset=latin1; qs", "\xe9", "é"},
		{"text/plain; charset=latin1, text/plain; charset=latin1", "\xe9", "é"},
		{"text/plain;charset=binary", "é", "é"},
	} {
		if got, err := Decode([]byte(c.body), c.contentType); got != c.want || err != nil {
			t.Errorf("%s: got %q, %v", c.contentType, got, err)
		}
		if got, _ := Decode(Encode(c.want+"😀", c.contentType), c.contentType); got != c.want+"😀" {
			t.Errorf("%s: encoded as %q", c.contentType, got)
		}
	}
	if _, err := Decode([]byte("\x82"), "text/plain;charset=cp437"); err == nil {
		t.Error("an unknown charset was read as UTF-8")
	}
}
