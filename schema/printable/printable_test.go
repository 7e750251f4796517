package printable

import "testing"

func TestEscapes(t *testing.T) {
	for _, c := range []struct{ in, line, text string }{
		{"plain é 😀", "plain é 😀", "plain é 😀"},
		{"a\x1b[2Jb", `a\x1b[2Jb`, `a\x1b[2Jb`},
		{"a\r\n\tb\rc", `a\r\n\tb\rc`, "a\n\tb\\rc"},
		{"\u202eab\u009b\xff", `\u202eab\u009b\xff`, `\u202eab\u009b\xff`},
	} {
		if line, text := Line(c.in), Text(c.in); line != c.line || text != c.text {
			t.Errorf("%q gives %q and %q, want %q and %q", c.in, line, text, c.line, c.text)
		}
	}
}
