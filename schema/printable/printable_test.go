package printable

import "testing"

func TestEscapes(t *testing.T) {
	for _, c := range []struct{ in, line, text string }{
		{"plain é 😀", "plain é 😀", "plain é 😀"},
		{"a\x1b[2Jb", `a\x1b[2Jb`, `a\x1b[2Jb`},
		{"a\r\n\tb\rc", `a\r\n\tb\rc`, "a\n\tb\\rc"},
		{"x ##[error]a\n  ::error::b\n::c std::d", `x #\x23[error]a\n  ::error::b\n::c std::d`, "x #\\x23[error]a\n  \\x3a:error::b\n\\x3a:c std::d"},
		{"::stop-commands::x", `\x3a:stop-commands::x`, `\x3a:stop-commands::x`},
		{"##vso[task.complete] ## Title [1] ::1", `#\x23vso[task.complete] ## Title [1] ::1`, `#\x23vso[task.complete] ## Title [1] ::1`},
		{"\u202eab\u009b\xff", `\u202eab\u009b\xff`, `\u202eab\u009b\xff`},
	} {
		if line, text := Line(c.in), Text(c.in); line != c.line || text != c.text {
			t.Errorf("%q gives %q and %q, want %q and %q", c.in, line, text, c.line, c.text)
		}
	}
}

func TestJSONKeepsItsValue(t *testing.T) {
	const want = `["é \u202e\u009b\u007f #\u0023[error] \n"]`
	if got := JSON("[\"é \u202e\u009b\x7f ##[error] \\n\"]"); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestCut(t *testing.T) {
	for in, want := range map[string]string{"": "", "aé😀": "aé😀", "aé😀b": "aé😀…"} {
		if got := Cut(in, 3); got != want {
			t.Errorf("%q gives %q, want %q", in, got, want)
		}
	}
}
