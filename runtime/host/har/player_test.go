package har

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"bgltools/runtime/component"
	"bgltools/runtime/host/mask"
)

func saved(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "saved é.har")
	if err := os.WriteFile(path, []byte(text), 0o640); err != nil {
		t.Fatal(err)
	}
	return path
}

func archive(entries ...string) string {
	return `{"log": {"entries": [` + strings.Join(entries, ",") + `]}}`
}

func newPlayer(path string, masker *mask.Masker, migrations ...Migrate) (*Player, error) {
	p := &Player{Recording: &Recording{Path: path}, Repeats: true}
	return p, p.Start(masker, migrations)
}

func playerOf(t *testing.T, path string, secrets *mask.Masker) *Player {
	t.Helper()
	p, err := newPlayer(path, secrets)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func newExchange(method, address, body string) *Exchange {
	target, _ := url.Parse(address)
	return &Exchange{Method: method, URL: target, Header: http.Header{}, Body: []byte(body)}
}

// answer returns the body of the reply, or the error's text.
func answer(p *Player, method, address, body string) string {
	x := newExchange(method, address, body)
	if _, err := p.Answer(x); err != nil {
		return err.Error()
	}
	return string(x.Reply.Body) + x.Reply.Failure
}

func TestEntriesAreUsedInTurnAndTheLastRepeats(t *testing.T) {
	post := func(body, reply string) string {
		return `{"request": {"method": "POST", "url": "https://A.example:443/x#f", "postData": {"text": ` + body + `}}, "response": {"status": 200, "content": {"text": "` + reply + `"}}}`
	}
	p := playerOf(t, saved(t, archive(post(`"{\"a\": 1.0, \"b\": [2]}"`, "one"), post(`"plain"`, "other"), post(`"{\"b\":[2],\"a\":1}"`, "two"))), &mask.Masker{})
	for _, want := range []string{"one", "two", "two"} {
		if got := answer(p, "POST", "https://a.example/x", `{"a":1,"b":[2]}`); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	for _, c := range [][4]string{
		{"POST", "https://a.example/x", "plain", "other"},
		{"POST", "https://a.example/x", `"plain"`, "the body has `\"plain\"` where the nearest, entry 2, has `plain`"},
		{"PUT", "https://a.example/x", "plain", "the nearest, entry 2, is POST https://a.example/x."},
		{"POST", "https://a.example/x?", "plain", "the nearest, entry 2, is POST https://a.example/x."},
	} {
		if got := answer(p, c[0], c[1], c[2]); !strings.Contains(got, c[3]) {
			t.Errorf("%v: got %q", c, got)
		}
	}
}

func TestWhatBrowsersSave(t *testing.T) {
	text := archive(
		`{"request": {"method": "GET", "url": "https://a.example/logo"}, "response": {"status": 0, "_error": "net::ERR_ABORTED", "content": {"size": 0, "mimeType": "x-unknown"}}}`,
		`{"startedDateTime": "", "time": 1.5, "timings": {"dns": -1}, "request": {"method": "GET", "url": "https://a.example/logo", "bodySize": null, "headers": [{"name": ":path", "value": "/logo"}]},
		  "response": {"status": 304, "headers": [{"name": ":status", "value": "304"}], "cookies": [{"name": "a", "value": "b", "expires": null}], "content": {"mimeType": "image/gif", "encoding": "base64", "text": "R0lG"}}}`,
		`{"request": {"method": "POST", "url": "https://a.example/form", "postData": {"params": [{"name": "q", "value": "a b"}]}}, "response": {"status": 200, "content": {"text": "found"}}}`,
		`{"request": {"method": "POST", "url": "https://a.example/form", "postData": {"text": "--one\r\nContent-Disposition: form-data; name=\"q\"\r\n\r\nhi\r\n--one--\r\n"}}, "response": {"status": 200, "content": {"text": "uploaded"}}}`,
		`{"request": {"method": "GET", "url": "https://a.example/big"}, "response": {"status": 200, "content": {"size": 900}}}`,
		`{"request": {"method": "GET", "url": "chrome-extension://abc/x.js"}, "response": {"status": 200}}`,
		`{"request": {"method": "GET", "url": "https://a.example/?key=real%20key"}, "response": {"status": 200, "content": {"text": "keyed"}}}`,
	)
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	secrets := &mask.Masker{}
	secrets.Grant("real key")
	for _, file := range []string{text, "\uFEFF" + text, wide} {
		p := playerOf(t, saved(t, file), secrets)
		x := newExchange("GET", "https://a.example/logo", "")
		if _, err := p.Answer(x); err != nil || x.Reply.Status != 200 || string(x.Reply.Body) != "GIF" || len(x.Reply.Header) != 1 || x.Reply.Header.Get("Content-Type") != "image/gif" {
			t.Errorf("got %+v, %v", x.Reply, err)
		}
		for _, c := range [][4]string{
			{"POST", "https://a.example/form", "q=a+b", "found"},
			{"POST", "https://a.example/form", "--two\r\nContent-Disposition: form-data; name=\"q\"\r\n\r\nhi\r\n--two--\r\n", "uploaded"},
			{"GET", "https://a.example/big", "", "saved without its body"},
			{"GET", "https://a.example/?key=real+key", "", "keyed"},
		} {
			if got := answer(p, c[0], c[1], c[2]); !strings.HasSuffix(got, c[3]) {
				t.Errorf("%q: got %q", c, got)
			}
		}
	}
}

func TestUnusableFilesAreExplained(t *testing.T) {
	for text, want := range map[string]string{
		"{\n  oops": "it is not JSON: line 2",
		"{\"log\": {\"entries\": [], \"comment\": \"caf\xe9\"}}": "UTF-8",
		`{"nodes": []}`:              "it has no log.entries",
		`[]`:                         "its top level has the wrong type",
		`{"log": {"entries": "no"}}`: "log.entries has the wrong type",
		archive(`{}`):                "entry 1: its request lacks a method or a URL",
	} {
		if _, err := newPlayer(saved(t, text), &mask.Masker{}); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "saved é.har") {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestMissIsFatalAndShowsTheDifference(t *testing.T) {
	secrets := &mask.Masker{}
	secrets.Grant("granted-secret")
	entry := func(text string) string {
		return `{"request": {"method": "POST", "url": "https://a.example/", "postData": {"text": "{\"a\": \"***\", \"password\": \"typed-1\", \"q\": \"` + text + `\"}"}}, "response": {"status": 204}}`
	}
	p := playerOf(t, saved(t, archive(entry("Count the stars."), entry("Name three rivers."))), secrets)
	_, err := p.Answer(newExchange("POST", "https://a.example/", `{"q": "Name four rivers.", "a": "granted-secret", "password": "typed-1"}`))
	const want = "the body has `{\"a\":\"***\",\"password\":\"***\",\"q\":\"Name four rivers.\"}` where the nearest, entry 2, has `{\"a\":\"***\",\"password\":\"***\",\"q\":\"Name three rivers.\"}`"
	if _, isFatal := errors.AsType[*component.Fatal](err); !isFatal || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v", err)
	}
}

func TestNoBodyIsInvented(t *testing.T) {
	const absent, length = "it was saved without its body", `"headers": [{"name": "content-length", "value": "12"}], `
	for response, want := range map[string]string{
		`"status": 200`:                                                        absent,
		`"status": 404, "content": {"size": 9}`:                                absent,
		`"status": 200, "content": {"size": -1}`:                               absent,
		`"status": 200, "content": {"size": 9, "text": ""}`:                    absent,
		`"status": 304, "content": {"size": 0}`:                                absent,
		length + `"status": 200, "content": {"size": 0}`:                       absent,
		`"status": 200, "content": {"size": -1, "_file": "a.txt"}`:             `saved apart, as "a.txt"`,
		`"status": 200, "content": {"size": 3, "_sha1": "b.txt"}`:              `saved apart, as "b.txt"`,
		`"status": 200, "content": {"size": 0}`:                                "",
		`"status": 200, "content": {"size": -1, "text": ""}`:                   "",
		`"status": 204, "content": {"size": -1}`:                               "",
		`"status": 302, "redirectURL": "/b", "content": {"size": -1}`:          "",
		`"status": 200, "headers": [{"name": "Content-Length", "value": "0"}]`: "",
	} {
		p := playerOf(t, saved(t, archive(`{"request": {"method": "GET", "url": "https://a.example/"}, "response": {`+response+`}}`)), &mask.Masker{})
		_, err := p.Answer(newExchange("GET", "https://a.example/", ""))
		if _, isFatal := errors.AsType[*component.Fatal](err); isFatal != (want != "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", response, err)
		}
	}
	p := playerOf(t, saved(t, archive(`{"request": {"method": "POST", "url": "https://a.example/", "postData": {"text": "", "_file": "c.json"}}, "response": {"status": 204}}`)), &mask.Masker{})
	if got := answer(p, "POST", "https://a.example/", ""); !strings.Contains(got, `saved apart, as "c.json"`) {
		t.Errorf("got %q", got)
	}
}

func TestMigratedFormsAnswerAfterExactOnes(t *testing.T) {
	post := func(body string) string {
		return `{"request": {"method": "POST", "url": "https://a.example/", "postData": {"text": "` + body + `"}}, "response": {"status": 200, "content": {"text": "for ` + body + `"}}}`
	}
	lower := func(sent component.Post, _ bool) []component.Post {
		return []component.Post{{URL: sent.URL, Body: []byte(strings.ToLower(string(sent.Body)))}}
	}
	p, err := newPlayer(saved(t, archive(post("AB"), post("Ab"), post("ab"))), &mask.Masker{}, lower)
	must(t, err)
	for _, c := range [][2]string{{"Ab", "for Ab"}, {"aB", "for AB"}, {"aB", "for ab"}} {
		if got := answer(p, "POST", "https://a.example/", c[0]); got != c[1] {
			t.Errorf("%v: got %q", c, got)
		}
	}
}

func TestBodyThatWasCutShortIsNotReplayed(t *testing.T) {
	const cut, gzipped = "only 4 of its 20 bytes were saved", `"headers": [{"name": "content-encoding", "value": "gzip"}], `
	for response, want := range map[string]string{
		`"content": {"size": 20, "text": "a,b\n"}`:                          cut,
		`"content": {"size": 20, "text": "1234"}`:                           cut,
		`"content": {"size": 20, "text": "[1,2"}`:                           cut,
		`"content": {"size": 20, "text": "R0lGOA==", "encoding": "base64"}`: cut,
		gzipped + `"content": {"size": 2000, "text": "some"}`:               "only 4 of its 2000",
		gzipped + `"content": {"size": 24, "text": "whole"}`:                "whole",
		`"content": {"size": 8, "text": "whole"}`:                           "whole",
		`"content": {"size": -1, "text": "whole"}`:                          "whole",
		`"content": {"size": 90, "text": "[\"edited\"]"}`:                   "edited",
	} {
		p := playerOf(t, saved(t, archive(`{"request": {"method": "GET", "url": "https://a.example/"}, "response": {"status": 200, `+response+`}}`)), &mask.Masker{})
		if got := answer(p, "GET", "https://a.example/", ""); !strings.Contains(got, want) {
			t.Errorf("%s: got %q", response, got)
		}
	}

	path := saved(t, "")
	r := writerOf(t, path, &mask.Masker{})
	must(t, add(r, replied("https://a.example/", "a long reply of our own")), r.Close())
	edited := saved(t, strings.Replace(read(t, path), "a long reply of our own", "edited", 1))
	if got := answer(playerOf(t, edited, &mask.Masker{}), "GET", "https://a.example/", ""); got != "edited" {
		t.Errorf("got %q", got)
	}
}

func TestMissIsComparedWithTheEntryThatDiffersLeast(t *testing.T) {
	post := func(address, body string) string {
		return fmt.Sprintf(`{"request": {"method": "POST", "url": %q, "postData": {"text": %q}}, "response": {"status": 204}}`, address, body)
	}
	const long = `"prompt": "Name the three longest rivers of each continent, and say where they end."`
	p := playerOf(t, saved(t, archive(
		post("https://a.example/v1/small", `{"a": 1, "prompt": "Hi", "z": 1}`),
		post("https://a.example/v1/small", `{"a": 2, `+long+`, "z": 2}`),
		post("https://a.example/v1/large", `{"b": true, `+long+`, "more": "Use miles, and give each answer on a line of its own."}`),
	)), &mask.Masker{})
	for body, want := range map[string]string{
		`{"a": 1, ` + long + `, "z": 1}`: "the nearest, entry 2, has",
		`{"b": true, ` + long + `, "more": "Use miles, and give each answer on a line of its own."}`: "the nearest, entry 3, is POST https://a.example/v1/large",
	} {
		if got := answer(p, "POST", "https://a.example/v1/small", body); !strings.Contains(got, want) {
			t.Errorf("%s: got %s", body, got)
		}
	}
}

func TestReplayedPlaceholderIsNotSent(t *testing.T) {
	recording := &Recording{Path: saved(t, archive(`{"request": {"method": "GET", "url": "https://a.example/login"}, "response": {"status": 200, "content": {"text": "{\"access_token\": \"***\"}"}}}`))}
	for _, c := range []struct {
		query, authorization string
		isSent               bool
	}{{"", "Bearer ***", false}, {"", "Basic bWU6Kioq", false}, {"t=%2a%2A%2A", "", false}, {"q=public", "", true}} {
		p := &Player{Recording: recording, Records: true}
		must(t, p.Start(&mask.Masker{}, nil))
		answer(p, "GET", "https://a.example/login", "")
		x := newExchange("GET", "https://a.example/find?"+c.query, "")
		x.Header.Set("Authorization", c.authorization)
		if _, err := p.Answer(x); (err == nil) != c.isSent || p.NeedsLive() == c.isSent {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

func TestPlaceholderMatchesTheRealKeyInAnotherToolsRecording(t *testing.T) {
	masker := &mask.Masker{}
	masker.Grant("x123-placeholder", "https://x456-placeholder")
	p := playerOf(t, saved(t, archive(`{"request": {"method": "GET", "url": "https://a.example/?key=real&q=1"}, "response": {"status": 200, "content": {"text": "found"}}}`)), masker)
	for address, want := range map[string]string{
		"https://a.example/?key=x123-placeholder&q=1": "found",
		"https://a.example/?key=x123-placeholder&q=2": "has no reply",
		"https://x456-placeholder/?key=real&q=1":      "has no reply",
	} {
		if got := answer(p, "GET", address, ""); !strings.Contains(got, want) {
			t.Errorf("%s: got %s", address, got)
		}
	}
}
