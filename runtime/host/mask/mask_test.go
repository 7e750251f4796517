package mask

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"bgltools/runtime/weburl"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

func knowing(secrets ...string) *Masker {
	var m Masker
	for _, secret := range secrets {
		m.Add(secret)
	}
	return &m
}

func TestText(t *testing.T) {
	m := knowing("k/é +1", "abcdef", "defghi", "abcdef-long", "Tenant-Name\r\n", "two\\\nlines#end", "€😀", "")
	for text, want := range map[string]string{
		"nothing 100% \\ +":             "nothing 100% \\ +",
		"<k/é +1>":                      "<***>",
		"k%2F%C3%A9%20%2B1":             "***",
		"k%2f%c3%a9+%2b1":               "***",
		"k/%C3%A9%20+1":                 "***",
		"k%252F%25C3%25A9%2520%252B1":   "***",
		`k\/\u00E9 \u002b1`:             "***",
		"abcdefabcdef":                  "******",
		"abcdefghi":                     "***",
		"abcdef-long":                   "***",
		"abcde and bcdef":               "abcde and bcdef",
		"cut abcde…":                    "cut ***…",
		"cut k%2F%C3%A9%20%2…":          "cut ***…",
		"/two/lines":                    "/***",
		"k/%E9%20+1 %u20AC%uD83D%uDE00": "*** ***",
		"a…":                            "a…",
		"Bearer Tenant-Name":            "Bearer ***",
		"https://tenant-name.example/":  "https://***.example/",
	} {
		if got := m.Text(text); got != want {
			t.Errorf("Text(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestEveryEncodingIsHidden(t *testing.T) {
	unquoted := func(text string) string { return text[1 : len(text)-1] }
	encoders := []func(string) string{
		func(s string) string { return s },
		url.QueryEscape,
		url.PathEscape,
		func(s string) string { return unquoted(value.JSON(s)) },
		func(s string) string { text, _ := json.Marshal(s); return unquoted(string(text)) },
		func(s string) string {
			if strings.ContainsAny(s, "#\n") { // These end a query, or vanish from it.
				return s
			}
			address, _ := weburl.Parse("http://a/?"+s, "")
			return strings.TrimPrefix(address, "http://a/?")
		},
	}
	rapid.Check(t, func(t *rapid.T) {
		secret := "k" + rapid.StringOfN(rapid.RuneFrom([]rune("aZ25u%+ /\\\"'&<=#\né\u2028😀")), 1, 12, -1).Draw(t, "secret") + "k"
		first, second := rapid.SampledFrom(encoders).Draw(t, "first"), rapid.SampledFrom(encoders).Draw(t, "second")
		text := "(" + second(first(secret)) + ")"
		if got := knowing(secret).Text(text); got != "(***)" {
			t.Fatalf("%s gives %s", text, got)
		}
	})
}

func TestBase64IsHidden(t *testing.T) {
	m := knowing("open sesame?")
	for _, around := range []string{"%s", "a%sbc", "ab%sc", "me:%s", "user:%s"} {
		encoded := base64.StdEncoding.EncodeToString(fmt.Appendf(nil, around, "open sesame?"))
		if got := m.Text(encoded); !strings.Contains(got, Hidden) || len(got) > len(encoded)-12 {
			t.Errorf("%s gives %s", encoded, got)
		}
	}
}

func TestValue(t *testing.T) {
	const given = `{"a":["x 4711 y",4711,47,null],"id-4711":{"b":true}}`
	v, _ := jsontree.Decode(given)
	if got, want := value.JSON(knowing("4711").Value(v)), `{"a":["x *** y","***",47,null],"id-***":{"b":true}}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if value.JSON(v) != given {
		t.Errorf("the value itself became %s", value.JSON(v))
	}
	if knowing("absent").Value(v) != v || knowing().Value(v) != v {
		t.Error("a value with no secret was copied")
	}
}

func BenchmarkText(b *testing.B) {
	m, text := knowing("example-key-0123456789"), strings.Repeat(`{"text": "an escaped \"line\" of 50% prose\n"}`, 20_000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		m.Text(text)
	}
}

func TestTextInErrorMessages(t *testing.T) {
	var m Masker
	m.Add("firsttoken-rest")
	m.Add("bell\a\x01key")
	for text, want := range map[string]string{
		"unexpected token: 'firsttoken'": "unexpected token: '***'",
		"'first' and firsttoken":         "'first' and firsttoken",
		`no file "bell\a\x01key"`:        `no file "***"`,
	} {
		if got := m.Text(text); got != want {
			t.Errorf("Text(%q) = %q, want %q", text, got, want)
		}
	}
}
