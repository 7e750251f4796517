package weburl

import (
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	for _, c := range []struct{ ref, base, want string }{
		{"HTTP://Shop.Example:80/a/./b/../c", "", "http://shop.example/a/c"},
		{" https://bücher.example/ü ö?q=ä'#x y\n", "", "https://xn--bcher-kva.example/%C3%BC%20%C3%B6?q=%C3%A4%27#x%20y"},
		{"http://0x7f.1", "", "http://127.0.0.1/"},
		{`..\up`, "https://a.example/one/two/three", "https://a.example/one/up"},
		{"", "https://a.example/p?q#f", "https://a.example/p?q"},
		{"next.json", "file:///C:/boards/first.json", "file:///C:/boards/next.json"},
	} {
		if got, err := Parse(c.ref, c.base); got != c.want || err != nil {
			t.Errorf("Parse(%q, %q) = %q, %v; want %q", c.ref, c.base, got, err, c.want)
		}
	}
}

func TestErrorsNameTheTextAtFault(t *testing.T) {
	for _, c := range []struct{ ref, base, want string }{
		{"shop.example/a", "", `"shop.example/a" is not a valid URL: it lacks a scheme`},
		{"http://a:70000/", "https://a.example/", `"http://a:70000/" is not a valid URL`},
		{"a", "nowhere", `the base "nowhere" is not`},
	} {
		if _, err := Parse(c.ref, c.base); err == nil || !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("Parse(%q, %q) fails with %v, want %q", c.ref, c.base, err, c.want)
		}
	}
}

func TestTargetKeepsEscapes(t *testing.T) {
	target, err := Target("https://me:pw@a.example/x%2Fy|100%?a=%zz|#part", "")
	if err != nil {
		t.Fatal(err)
	}
	if got, want := Display(target), "https://a.example/x%2Fy%7C100%25?a=%zz|"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
