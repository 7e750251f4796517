package mask

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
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
	m.Grant(secrets...)
	return &m
}

func hides(t *testing.T, m *Masker, cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		if got := m.Text(text); got != cmp.Or(want, text) {
			t.Errorf("Text(%q) = %q, want %q", text, got, cmp.Or(want, text))
		}
	}
}

func TestText(t *testing.T) {
	hides(t, knowing("k/é +1", "abcdefgh", "fghijklm", "abcdefgh-long", "Tenant-Name\r\n", "€😀", "Top&<Secret>", "bell\a\x01key", ""), map[string]string{
		"nothing 100% \\ + &;":          "",
		"<k/é +1>":                      "<***>",
		"k%2F%C3%A9%20%2B1":             "***",
		"k%2f%c3%a9+%2b1":               "***",
		"k/%C3%A9%20+1":                 "***",
		"k%252F%25C3%25A9%2520%252B1":   "***",
		`k\/\u00E9 \u002b1`:             "***",
		"k&#x2F;&eacute;&#32;&#43;1":    "***",
		"Top&amp;&lt;Secret&gt;":        "***",
		"abcdefghabcdefgh":              "******",
		"abcdefghijklm":                 "***",
		"abcdefgh-long abcdefgh-lo":     "*** ***-lo",
		"k/%E9%20+1 %u20AC%uD83D%uDE00": "*** ***",
		"Bearer Tenant-Name":            "Bearer ***",
		`no file "bell\a\x01key"`:       `no file "***"`,
	})
}

func TestNothingElseIsChanged(t *testing.T) {
	hides(t, knowing("Password#9f3kq", "https://hooks.example/T0/XXXX", "Tenant-Name", " "), map[string]string{
		"Reset your password, or Password":      "",
		"u.startsWith('https://') // see http…": "",
		"tenant-name": "",
	})
}

func TestShortSecretIsHiddenOnlyAsAWord(t *testing.T) {
	hides(t, knowing("2024"), map[string]string{
		"120245 a2024 2024é id_2024":  "",
		"2024, pin=2024.":             "***, pin=***.",
		`a%202024 a\n2024 \u003d2024`: `a%20*** a\n*** \u003d***`,
		"密码是2024吗":                    "密码是***吗",
		"MjAyNA==":                    "***==",
	})
}

func TestWhatAURLMakesOfASecretIsHiddenOnceItIsRequested(t *testing.T) {
	for secret, address := range map[string]string{
		"Tenant-Name":                      "https://%s.example/",
		"two\\\nlines#end":                 "https://a.example/%s",
		"Password#9f3kq":                   "https://a.example/?key=%s",
		"https://Hooks.example:443/T0/XXX": "%s",
	} {
		m := knowing(secret)
		other, _ := weburl.Target("https://a.example/tenant-name/Password/reset", "")
		m.LearnSpellings(other)
		target, _ := weburl.Target(fmt.Sprintf(address, secret), "")
		hides(t, m, map[string]string{other.String(): "", target.String(): ""})
		m.LearnSpellings(target)
		hides(t, m, map[string]string{target.String(): fmt.Sprintf(address, Hidden)})
	}
}

func TestInlinePartsStayValid(t *testing.T) {
	part := func(digits string) value.Value {
		return value.ObjectOf("inlineData", value.ObjectOf("data", digits, "mimeType", "image/png"))
	}
	encoded := func(data string) string { return base64.StdEncoding.EncodeToString([]byte(data)) }
	m := knowing("longsecretvalue1", "2024")
	for digits, want := range map[string]string{
		encoded("\x89PNG longsecretvalue1 2024"): encoded("\x89PNG *** 2024"),
		encoded("pin 2024"):                      encoded("pin ***"),
		"AAA/2024+AAA":                           "AAA/2024+AAA",
		"longsecretvalue1":                       Hidden,
		"2024":                                   Hidden,
	} {
		if got := m.Value(part(digits)); !value.Equal(got, part(want)) {
			t.Errorf("%s gives %s", digits, value.JSON(got))
		}
	}
}

func TestEveryEncodingIsHidden(t *testing.T) {
	unquoted := func(text string) string { return text[1 : len(text)-1] }
	encoders := []func(string) string{
		func(s string) string { return s },
		url.QueryEscape,
		url.PathEscape,
		html.EscapeString,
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
		secret := rapid.SampledFrom([]string{"k", "/", `"`, "é", "+"}).Draw(t, "start") + rapid.StringOfN(rapid.RuneFrom([]rune("aZ25u%+ /\\\"'&<=#\né\u2028😀")), 1, 12, -1).Draw(t, "secret") + "k"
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
	const given = `{"a":["x 4711 y",4711,147110,null],"id-4711":{"b":true}}`
	v, _ := jsontree.Decode(given)
	if got, want := value.JSON(knowing("4711").Value(v)), `{"a":["x *** y","***",147110,null],"id-***":{"b":true}}`; got != want {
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
