package har

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bgltools/runtime/charset"
	"bgltools/runtime/host/mask"
)

func TestCredentialsAreHiddenThroughoutAndStillReplay(t *testing.T) {
	literal := "AQ." + strings.Repeat("LEAK5", 10)
	early := replied("https://a.example/start?id=LEAK-early", `{"id": "LEAK-late", "lang": "en-GB"}`)
	login := replied("https://me:LEAK-user@a.example/login?k="+literal, `{"access_token": "LEAK/body", "echo": "LEAK-cookie-0123 LEAK-user LEAK words"}`)
	login.Method, login.Body = "POST", []byte(`{"user": "ada", "password": "LEAK words"}`)
	login.Header = http.Header{"Ocp-Apim-Subscription-Key": {"LEAK-early"}, "Authorization": {"Bearer LEAK-late"}}
	login.Reply.Header = http.Header{"X-Auth-Token": {"LEAK-header"}, "Set-Cookie": {"sid=LEAK-cookie-0123; Path=/", "lang=en-GB"}}
	use := replied("https://a.example/use?t=LEAK%2Fbody&u=LEAK-header", "used")

	for _, path := range []string{filepath.Join(t.TempDir(), "new.har"), saved(t, archive())} {
		r := writerOf(t, path, &mask.Masker{})
		must(t, add(r, early), add(r, login), add(r, use))
		if killed := r.file.Name(); strings.Contains(read(t, killed), "LEAK") || len(logIn(t, killed).Get("entries").Items()) != 3 {
			t.Errorf("a run that is killed leaves %s", read(t, killed))
		}
		must(t, r.Close())
		if files, _ := os.ReadDir(filepath.Dir(path)); strings.Contains(read(t, path), "LEAK") || len(files) != 1 {
			t.Errorf("files %v, with %s", files, read(t, path))
		}
		p := playerOf(t, path, &mask.Masker{})
		for _, c := range [][4]string{
			{"GET", early.URL.String(), "", `{"id": "***", "lang": "en-GB"}`},
			{"POST", login.URL.String(), string(login.Body), `{"access_token": "***", "echo": "*** *** ***"}`},
			{"GET", "https://a.example/use?t=%2A%2A%2A&u=***", "", "used"},
			{"GET", "https://a.example/use?t=a&more=1&u=b", "", "has no reply"},
			{"POST", login.URL.String(), `{"user": "bob", "password": "LEAK words"}`, `"user":"bob"`},
		} {
			if got := answer(p, c[0], c[1], c[2]); !strings.Contains(got, c[3]) || strings.Contains(got, "LEAK") {
				t.Errorf("%q: got %q", c, got)
			}
		}
	}
}

func TestNewTokenInEachReplyIsNotQuadratic(t *testing.T) {
	path := filepath.Join(t.TempDir(), "run.har")
	r := writerOf(t, path, &mask.Masker{})
	r.rewritten = freeRewrites
	const count = 40
	for i := range count {
		must(t, add(r, replied("https://a.example/", fmt.Sprintf(`{"access_token": "LEAK-%03d", "next": "LEAK-%03d"}`, i, (i+1)%count))))
	}
	if extra := r.rewritten - freeRewrites; extra > 3*r.end {
		t.Errorf("rewrote %d bytes for a file of %d", extra, r.end)
	}
	must(t, r.Close())
	if strings.Contains(read(t, path), "LEAK") || len(logIn(t, path).Get("entries").Items()) != count {
		t.Error(read(t, path))
	}
}

func TestGrantedSecretMatchesNothingElse(t *testing.T) {
	path, secrets := filepath.Join(t.TempDir(), "run.har"), &mask.Masker{}
	secrets.Grant("granted-secret")
	r := writerOf(t, path, secrets)
	must(t, add(r, replied("https://a.example/?api_key=granted-secret", "hi")), r.Close())
	if got := answer(playerOf(t, path, secrets), "GET", "https://a.example/?api_key=undefined", ""); !strings.Contains(got, "differs only in a credential") {
		t.Errorf("got %q", got)
	}
}

func TestSecretsAreHiddenInAnyCharset(t *testing.T) {
	for contentType, body := range map[string]string{
		"text/plain; charset=latin1":   "\xe9 s\xe9same-1",
		"text/plain; charset=utf-16be": "\x00\xe9\x00 \x00s\x00\xe9\x00s\x00a\x00m\x00e\x00-\x001",
		"text/plain":                   "\xff\xfe\xe9\x00 \x00s\x00\xe9\x00s\x00a\x00m\x00e\x00-\x001\x00",
	} {
		path, secrets := filepath.Join(t.TempDir(), "run.har"), &mask.Masker{}
		secrets.Grant("sésame-1")
		r, x := writerOf(t, path, secrets), replied("https://a.example/", body)
		x.Reply.Header.Set("Content-Type", contentType)
		must(t, add(r, x), r.Close())
		replayed, _ := charset.Decode([]byte(answer(playerOf(t, path, secrets), "GET", "https://a.example/", "")), contentType)
		if kept := logIn(t, path).Find("/entries/0/response/content/text").Str(); kept != "é ***" || replayed != kept {
			t.Errorf("%s: kept %q, replayed %q", contentType, kept, replayed)
		}
	}
}
